// Chooses each instruction's handler.
#include "runtime/vm/scalar.hpp"

// Every handler takes all of the interpreter's registers, whether it needs them or not.
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-but-set-parameter"
#include "runtime/vm/scalar_handlers.hpp"

namespace etho {
namespace {

using handler::Mode;

template <Mode kMode>
using ModeTag = std::integral_constant<Mode, kMode>;

// Calls `use` with each mode as a type.
template <class Use>
Handler withModes(Use use) {
  return use();
}

template <class Use, class... Modes>
Handler withModes(Use use, Mode first, Modes... rest) {
  const auto fix = [&](auto tag) { return withModes([&](auto... tags) { return use(tag, tags...); }, rest...); };
  if (first == Mode::Slots) return fix(ModeTag<Mode::Slots>());
  return first == Mode::Self ? fix(ModeTag<Mode::Self>()) : fix(ModeTag<Mode::Last>());
}

class Threader {
 public:
  Threader(const Program& program, ScalarCode& out) : program_(program), code_(program.code), out_(out) {}

  void thread() {
    out_.addresses.reserve(code_.operands.size());
    for (const Operand operand : code_.operands)
      out_.addresses.push_back(offsetOf(operand) | (operand.in(Space::Local) ? 1U : 0U));
    choices_.resize(code_.instructions.size());
    writtenAt_.resize(program_.slotCount() - program_.slotOf({Space::Temporary, 0}));
    for (uint32_t at = 0; at < choices_.size(); ++at) chooseModes(at);
    out_.steps.reserve(choices_.size());
    for (uint32_t at = 0; at < choices_.size(); ++at) out_.steps.push_back(stepFor(at));
  }

 private:
  struct Choice {
    Op op = Op::End;
    Mode a = Mode::Slots;
    Mode b = Mode::Slots;
    Mode result = Mode::Slots;
  };

  struct Kinds {
    bool readsReal;
    bool writesReal;
  };

  static Kinds kindsOf(Op op) {
    return withOperation(op, []<class Body>(Body /*body*/) {
      return Kinds{std::is_same_v<typename Operation<Body>::A, double>,
                   std::is_same_v<typename Operation<Body>::Result, double>};
    });
  }

  uint32_t offsetOf(Operand operand) const {
    return static_cast<uint32_t>(operand.in(Space::Local) ? operand.index() * sizeof(Column)
                                                          : program_.slotOf(operand) * sizeof(Slot));
  }

  static bool hasShortcut(const Instruction& instruction) {
    if (instruction.op == Op::ListGet) return instruction.outputs == 1;
    const bool changes = instruction.op == Op::ListSet || instruction.op == Op::ListAdd;
    return changes && !instruction.type.item().isReference() && instruction.type.item().width() == 1;
  }

  // A temporary is stored only if something reads it from memory.
  Mode readFromMemory(Operand operand) {
    if (operand.in(Space::Temporary)) choices_[writtenAt_[operand.index()]].result = Mode::Slots;
    return operand.in(Space::Local) ? Mode::Self : Mode::Slots;
  }

  Mode read(Operand operand, bool real) {
    return operand == (real ? real_ : whole_) ? Mode::Last : readFromMemory(operand);
  }

  Mode write(Operand operand, uint32_t at) {
    if (whole_ == operand) whole_ = {};
    if (real_ == operand) real_ = {};
    if (!operand.in(Space::Temporary)) return operand.in(Space::Local) ? Mode::Self : Mode::Slots;
    writtenAt_[operand.index()] = at;
    return Mode::Last;
  }

  void chooseModes(uint32_t at) {
    const Instruction& instruction = code_.instructions[at];
    const std::span<const Operand> inputs = code_.inputs(instruction);
    Choice& choice = choices_[at];
    choice.op = instruction.op == Op::JumpIf ? instruction.test : instruction.op;
    if (instruction.isTarget) whole_ = real_ = {};
    if (choice.op == Op::Copy && inputs[0] == real_ && inputs[0] != whole_) choice.op = Op::CopyFloat;
    if (isOperation(choice.op)) {
      const Kinds kinds = kindsOf(choice.op);
      choice.a = read(inputs.front(), kinds.readsReal);
      choice.b = read(inputs.back(), kinds.readsReal);
      if (instruction.op == Op::JumpIf) return;
      choice.result = write(code_.outputs(instruction)[0], at);
      (kinds.writesReal ? real_ : whole_) = code_.outputs(instruction)[0];
      return;
    }
    for (const Operand input : inputs) readFromMemory(input);
    if (hasShortcut(instruction)) {
      choice.a = instruction.op == Op::ListGet ? readFromMemory(inputs.front()) : read(inputs.front(), false);
      choice.b = read(inputs.back(), false);
    }
    if (instruction.op != Op::Drop) {
      for (const Operand output : code_.outputs(instruction)) choice.result = write(output, at);
    }
    const bool gets = instruction.op == Op::ListGet && hasShortcut(instruction);
    whole_ = real_ = gets ? code_.outputs(instruction)[0] : Operand();
  }

  static Handler operationHandler(const Choice& choice) {
    return withOperation(choice.op, [&]<class Body>(Body /*body*/) {
      if constexpr (Operation<Body>::kBinary) {
        return withModes([](auto a, auto b, auto result) -> Handler { return handler::compute<Body, a, b, result>; },
                         choice.a, choice.b, choice.result);
      } else {
        return withModes([](auto a, auto result) -> Handler { return handler::compute<Body, a, a, result>; }, choice.a,
                         choice.result);
      }
    });
  }

  static Handler jumpHandler(const Choice& choice, bool outcome) {
    return withOperation(choice.op, [&]<class Body>(Body /*body*/) -> Handler {
      if constexpr (std::is_same_v<typename Operation<Body>::Result, bool>) {
        return withModes(
            [outcome](auto a, auto b) -> Handler {
              return outcome ? handler::jumpIf<Body, true, a, b> : handler::jumpIf<Body, false, a, b>;
            },
            choice.a, choice.b);
      } else {
        return nullptr;
      }
    });
  }

  static Handler shortcutHandler(const Choice& choice) {
    return withModes(
        [&](auto a, auto b, auto result) -> Handler {
          if (choice.op == Op::ListGet) return handler::listGet<a, b, result>;
          return choice.op == Op::ListSet ? handler::listSet<a, b, result> : handler::listAdd<a, result>;
        },
        choice.a, choice.b, choice.result);
  }

  Handler handlerFor(uint32_t at) const {
    const Instruction& instruction = code_.instructions[at];
    if (isOperation(instruction.op)) return operationHandler(choices_[at]);
    if (hasShortcut(instruction)) return shortcutHandler(choices_[at]);
    switch (instruction.op) {
      case Op::Jump: return handler::jump;
      case Op::JumpIf: return jumpHandler(choices_[at], instruction.mode != 0);
      case Op::Next: return handler::next;
      case Op::Link: return code_.instructions[at + 1].op == Op::Jump ? handler::call : handler::link;
      case Op::Return: return handler::goBack;
      case Op::Charge: return handler::charge;
      case Op::Wait: return program_.profiled ? handler::waitProfiled : handler::wait;
      case Op::End: return program_.profiled ? handler::endProfiled : handler::end;
      case Op::Mark: return handler::mark;
      default:
        return withAction(instruction.op, []<class Body>(Body /*body*/) -> Handler { return handler::act<Body>; });
    }
  }

  Step stepFor(uint32_t at) const {
    const Instruction& instruction = code_.instructions[at];
    Step step;
    step.handler = handlerFor(at);
    if (instruction.inputs > 0) {
      step.a = offsetOf(code_.inputs(instruction).front());
      step.b = offsetOf(code_.inputs(instruction).back());
    }
    if (instruction.outputs > 0) step.result = offsetOf(code_.outputs(instruction)[0]);
    if (instruction.op == Op::Link) step.a = instruction.extra;
    if (info(instruction.op).has(OpInfo::kTarget))
      step.jump = static_cast<int32_t>((int64_t{instruction.extra} - at) * static_cast<int64_t>(sizeof(Step)));
    step.steps = instruction.steps;
    step.firstAddress = instruction.first;
    return step;
  }

  const Program& program_;
  const Code& code_;
  ScalarCode& out_;
  std::vector<Choice> choices_;
  std::vector<uint32_t> writtenAt_;  // For each temporary.
  Operand whole_;                    // What the machine registers hold.
  Operand real_;
};

}  // namespace

ScalarCode::ScalarCode(const Program& program) { Threader(program, *this).thread(); }

}  // namespace etho
