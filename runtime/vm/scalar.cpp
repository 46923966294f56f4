// Decides where each step finds its operands, and so which handler it gets.
#include "runtime/vm/scalar.hpp"

#include "runtime/code/operations.hpp"
#include "runtime/vm/scalar_dispatch.hpp"

namespace etho {
namespace {

struct Kinds {
  bool readsReal;
  bool writesReal;
};

Kinds kindsOf(Op op) {
  return withOperation(op, []<class Body>(Body /*body*/) {
    return Kinds{std::is_same_v<typename Operation<Body>::A, double>,
                 std::is_same_v<typename Operation<Body>::Result, double>};
  });
}

// Follows what the machine registers hold, through code that has one way in.
class ModeChooser {
 public:
  explicit ModeChooser(const Program& program)
      : code_(program.code),
        choices_(code_.instructions.size()),
        writtenAt_(program.slotCount() - program.slotOf({Space::Temporary, 0})) {}

  std::vector<Choice> choose() && {
    for (at_ = 0; at_ < choices_.size(); ++at_) {
      const Instruction& instruction = code_.instructions[at_];
      if (instruction.isTarget) forget();
      choices_[at_].op = instruction.op == Op::JumpIf ? instruction.test : instruction.op;
      if (isOperation(choices_[at_].op)) {
        chooseForOperation(instruction, choices_[at_]);
      } else {
        chooseForOther(instruction, choices_[at_]);
      }
    }
    return std::move(choices_);
  }

 private:
  void forget() {
    whole_ = {};
    reals_ = {};
  }

  // A temporary is stored only if something reads it from memory.
  Mode readFromMemory(Operand operand) {
    if (operand.in(Space::Temporary)) choices_[writtenAt_[operand.index()]].result = Mode::Slots;
    return operand.in(Space::Local) ? Mode::Self : Mode::Slots;
  }

  size_t ageOf(Operand real) const { return std::find(reals_.begin(), reals_.end(), real) - reals_.begin(); }
  Mode readWhole(Operand operand) { return operand == whole_ ? Mode::Last : readFromMemory(operand); }

  Mode readReal(Operand operand, Op op) {
    const bool held = ageOf(operand) < (readsOlderReals(op) ? kRecentReals : 1);
    return held ? static_cast<Mode>(static_cast<size_t>(Mode::Last) + ageOf(operand)) : readFromMemory(operand);
  }

  Mode write(Operand operand) {
    if (whole_ == operand) whole_ = {};
    std::replace(reals_.begin(), reals_.end(), operand, Operand());
    if (!operand.in(Space::Temporary)) return operand.in(Space::Local) ? Mode::Self : Mode::Slots;
    writtenAt_[operand.index()] = at_;
    return Mode::Last;
  }

  void holdReal(Operand operand) {
    std::shift_right(reals_.begin(), reals_.end(), 1);
    reals_[0] = operand;
  }

  void chooseForOperation(const Instruction& instruction, Choice& choice) {
    const std::span<const Operand> inputs = code_.inputs(instruction);
    if (choice.op == Op::Copy && ageOf(inputs[0]) < kRecentReals && inputs[0] != whole_) choice.op = Op::CopyFloat;
    const Kinds kinds = kindsOf(choice.op);
    choice.a = kinds.readsReal ? readReal(inputs.front(), choice.op) : readWhole(inputs.front());
    choice.b = kinds.readsReal ? readReal(inputs.back(), choice.op) : readWhole(inputs.back());
    if (instruction.op == Op::JumpIf) return;
    const Operand result = code_.outputs(instruction)[0];
    choice.result = write(result);
    if (kinds.writesReal) {
      holdReal(result);
    } else {
      whole_ = result;
    }
  }

  // Each input is in memory even where a shortcut reads it from a register, since the action's body may take over.
  void chooseForOther(const Instruction& instruction, Choice& choice) {
    const std::span<const Operand> inputs = code_.inputs(instruction);
    for (const Operand input : inputs) choice.b = readFromMemory(input);
    if (!inputs.empty()) choice.a = readFromMemory(inputs.front());
    const bool gets = instruction.op == Op::ListGet && hasListShortcut(instruction);
    if (hasListShortcut(instruction)) {
      if (!gets) choice.a = readWhole(inputs.front());
      choice.b = readWhole(inputs.back());
    }
    if (!gets) forget();
    if (instruction.op == Op::Drop) return;
    for (const Operand output : code_.outputs(instruction)) choice.result = write(output);
    if (!gets) return;
    whole_ = code_.outputs(instruction)[0];
    holdReal(whole_);
  }

  const Code& code_;
  std::vector<Choice> choices_;
  std::vector<uint32_t> writtenAt_;  // For each temporary.
  uint32_t at_ = 0;
  Operand whole_;
  std::array<Operand, kRecentReals> reals_;
};

uint32_t offsetOf(Operand operand, const Program& program) {
  return static_cast<uint32_t>(operand.in(Space::Local) ? operand.index() * sizeof(Column)
                                                        : program.slotOf(operand) * sizeof(Slot));
}

Handler handlerFor(const Program& program, uint32_t at, const Choice& choice) {
  const Instruction& instruction = program.code.instructions[at];
  if (instruction.op == Op::JumpIf) return jumpHandler(choice, instruction.mode != 0);
  if (isAction(instruction.op)) return actionHandler(program, at, choice);
  return isOperation(instruction.op) ? operationHandler(choice) : controlHandler(program, at);
}

}  // namespace

ScalarCode::ScalarCode(const Program& program) {
  const Code& code = program.code;
  addresses.reserve(code.operands.size());
  for (const Operand operand : code.operands)
    addresses.push_back(operand.in(Space::Local) ? addressOfLocal(operand) : offsetOf(operand, program));

  const std::vector<Choice> choices = ModeChooser(program).choose();
  steps.reserve(choices.size());
  for (uint32_t at = 0; at < choices.size(); ++at) {
    const Instruction& instruction = code.instructions[at];
    Step& step = steps.emplace_back();
    step.handler = handlerFor(program, at, choices[at]);
    step.steps = instruction.steps;
    step.firstAddress = instruction.first;
    if (instruction.inputs > 0) {
      step.a = offsetOf(code.inputs(instruction).front(), program);
      step.b = offsetOf(code.inputs(instruction).back(), program);
    }
    if (instruction.outputs > 0) step.result = offsetOf(code.outputs(instruction)[0], program);
    if (info(instruction.op).has(OpInfo::kTarget)) {
      step.jump = static_cast<int32_t>((int64_t{instruction.extra} - at) * static_cast<int64_t>(sizeof(Step)));
    }
    if (instruction.op >= Op::ListGet && instruction.op <= Op::Open && !hasListShortcut(instruction)) {
      step.a = instruction.isIndirect ? 1 : 0;
      step.b = instruction.extra;
    }
    if (instruction.op == Op::Link) step.a = instruction.extra;
    if (instruction.op == Op::Enter || instruction.op == Op::Function || instruction.op == Op::HostCall)
      step.b = instruction.extra;
    if (instruction.op == Op::Spill || instruction.op == Op::Unspill)
      step.a = offsetOf(program.frames[instruction.extra][0], program);
  }
}

void ScalarInterpreter::goOn(const Step* step) {
  auto* const self = reinterpret_cast<std::byte*>(state_.store.flow.row.slots());
  while (step != nullptr)
    step = Cpu{step, slots_, self, state_.fuel, state_, state_.whole, state_.reals}.handOver(step->handler);
}

void ScalarInterpreter::locate(Fault& fault) const {
  if (state_.failing != nullptr) fault.locate(state_.instructions[state_.failing - state_.steps].site, state_.self);
}

}  // namespace etho
