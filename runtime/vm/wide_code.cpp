#include "runtime/vm/wide_code.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

namespace etho {
namespace {

using Kind = WideStep::Kind;

constexpr uint32_t kMostColumns = 4096;

// Visits each index that `roots` lead to. `expand(index, reach)` calls `reach` with the index's successors.
template <class Expand>
std::unordered_set<uint32_t> reachable(std::vector<uint32_t> roots, Expand expand) {
  std::unordered_set<uint32_t> seen;
  while (!roots.empty()) {
    const uint32_t at = roots.back();
    roots.pop_back();
    if (seen.insert(at).second) expand(at, [&](uint32_t next) { roots.push_back(next); });
  }
  return seen;
}

Kind kindOfAction(const Program& program, const Instruction& instruction) {
  const std::span<const Operand> outputs = program.code.outputs(instruction);
  switch (instruction.op) {
    case Op::Assign: return outputs[0].in(Space::Register) ? Kind::Compute : Kind::Block;
    case Op::Drop: return Kind::Clear;
    case Op::Spawn: return outputs.empty() ? Kind::Defer : Kind::Block;
    case Op::SetState:
      return program.machines[static_cast<MachineId>(instruction.extra)].scope == Machine::Scope::Local ? Kind::SetState
                                                                                                        : Kind::Block;
    case Op::Function: {
      const Kernel& kernel = program.kernels[instruction.extra];
      if (kernel.allocates) return Kind::Block;
      return kernel.all[0] != nullptr ? Kind::Vectorized : Kind::EachLane;
    }
    default: break;
  }
  const Reach reach = info(instruction.op).reach;
  if (reach == Reach::Ordered) return Kind::Block;
  return reach == Reach::Deferred ? Kind::Defer : Kind::EachLane;
}

bool canFail(const Program& program, const Instruction& operation) {
  const Operand divisor = program.code.inputs(operation).back();
  const bool divides = operation.op == Op::DivideInt || operation.op == Op::ModuloInt;
  return info(operation.op).has(OpInfo::kFails) &&
         !(divides && divisor.in(Space::Constant) && program.constants[divisor.index()] != 0);
}

Kind kindOf(const Program& program, const Instruction& instruction) {
  const std::span<const Operand> outputs = program.code.outputs(instruction);
  if (std::any_of(outputs.begin(), outputs.end(), [](Operand output) { return output.in(Space::Global); }))
    return Kind::Block;
  if (isOperation(instruction.op)) return canFail(program, instruction) ? Kind::Check : Kind::Compute;
  switch (instruction.op) {
    case Op::End:
    case Op::Jump: return Kind::Jump;
    case Op::JumpIf: return Kind::JumpIf;
    case Op::Next: return Kind::Next;
    case Op::Link: return Kind::Link;
    case Op::Return: return Kind::Return;
    case Op::Charge: return Kind::Charge;

    case Op::Mark: return Kind::Mark;
    case Op::Wait: {
      const Frame& frame = program.frames[instruction.extra];
      return frame.owners == 0 && !frame.isCall ? Kind::Wait : Kind::Block;
    }
    default: return kindOfAction(program, instruction);
  }
}

}  // namespace

std::string whyNotWide(const Program& program, const Instruction& instruction) {
  if (kindOf(program, instruction) != Kind::Block) return "it fails, or does too much at once";
  const std::span<const Operand> outputs = program.code.outputs(instruction);
  if (std::any_of(outputs.begin(), outputs.end(), [](Operand output) { return output.in(Space::Global); }))
    return "it writes a global";
  switch (instruction.op) {
    case Op::SetState: return "it moves a machine that is not the instance's own";
    case Op::Spawn: return "the new instance is read";
    case Op::Destroy: return "it destroys an instance";
    case Op::Wait: return "it waits inside a call, or with a text or a list";
    case Op::Spill: return "the call is recursive";
    default: return "it makes or changes a text or a list";
  }
}

class WideTranslator {
 public:
  WideTranslator(const Program& program, const Behavior& behavior, InstructionSet set)
      : program_(program), code_(program.code), set_(set) {
    for (const auto& [name, id] : behavior.machines) leaves_.insert(program.machines[id].leaf.read().key());
  }

  std::optional<WideCode> translate(std::span<const uint32_t> entries) {
    const auto found = reachable({entries.begin(), entries.end()}, [&](uint32_t at, auto reach) {
      const Instruction& instruction = code_.instructions[at];
      const OpInfo& op = info(instruction.op);
      const bool blocks = kindOf(program_, instruction) == Kind::Block;
      if (op.has(OpInfo::kTarget)) reach(instruction.extra);
      if (!op.has(OpInfo::kStops) && (!blocks || instruction.op == Op::Wait)) reach(at + 1);
    });
    std::vector<uint32_t> order(found.begin(), found.end());
    std::sort(order.begin(), order.end());
    out_.firstAddress_ = order.front();
    out_.stepsByAddress_.resize(order.back() - order.front() + 1);
    for (uint32_t step = 0; step < order.size(); ++step) out_.stepsByAddress_[order[step] - order.front()] = step;
    for (const uint32_t at : order) {
      out_.steps.push_back(stepFor(code_.instructions[at]));
      if (out_.columns > kMostColumns) return std::nullopt;
    }
    return std::move(out_);
  }

 private:
  Address addressOf(Operand operand) {
    if (operand.in(Space::Local)) return static_cast<Address>(operand.index() * sizeof(Column)) | 1U;
    const auto [entry, isNew] = columns_.try_emplace(operand.key(), out_.columns);
    if (isNew) {
      const WideCode::Uniform uniform{out_.columns++, program_.slotOf(operand)};
      if (operand.in(Space::Constant)) out_.constants.push_back(uniform);
      if (operand.in(Space::Global)) out_.globals.push_back(uniform);
      if (operand == kHeardState) out_.heardStateColumn = uniform.column;
      if (operand == kOtherLeaf) out_.otherLeafColumn = uniform.column;
    }
    return static_cast<Address>(entry->second * sizeof(Column));
  }

  void addAddresses(std::span<const Operand> operands) {
    for (const Operand operand : operands) out_.addresses.push_back(addressOf(operand));
  }

  WideStep stepFor(const Instruction& instruction) {
    WideStep step;
    step.kind = kindOf(program_, instruction);
    step.instruction = &instruction;
    if (step.kind == Kind::Block) return step;

    const std::span<const Operand> inputs = code_.inputs(instruction);
    const std::span<const Operand> outputs = code_.outputs(instruction);
    step.steps = std::max(instruction.steps, 0);
    step.firstAddress = static_cast<uint32_t>(out_.addresses.size());
    addAddresses(inputs);

    addAddresses(outputs);
    for (uint32_t i = 0; step.kind == Kind::Wait && i < program_.frames[instruction.extra].size(); ++i) {
      out_.addresses.push_back(addressOf(program_.frames[instruction.extra][i]));
    }
    step.addresses = static_cast<uint32_t>(out_.addresses.size()) - step.firstAddress;
    if (!inputs.empty()) {
      step.a = addressOf(inputs.front());
      step.b = addressOf(inputs.back());
    }
    if (!outputs.empty()) step.result = addressOf(outputs[0]);
    if (info(instruction.op).has(OpInfo::kTarget)) {
      const Instruction& target = code_.instructions[instruction.extra];
      step.target = target.op == Op::End ? WideStep::kNowhere : out_.stepAt(instruction.extra);
      step.jumpsBack = step.target <= out_.steps.size();
      if (target.op == Op::End) step.steps += target.steps;
    }
    chooseFunctions(step, outputs);
    return step;
  }

  void chooseFunctions(WideStep& step, std::span<const Operand> outputs) {
    const Instruction& instruction = *step.instruction;
    if (step.kind == Kind::Compute || step.kind == Kind::Check) {
      const bool borrows = instruction.op == Op::Assign;
      step.function = columnOperation(borrows ? Op::Copy : instruction.op, !outputs[0].in(Space::Temporary), set_);
      if (borrows) out_.owners.push_back(step.result / sizeof(Column));
    } else if (step.kind == Kind::JumpIf) {
      step.function = columnTest(instruction.test, set_);
      step.inverts = instruction.mode != 0 ? 0 : kAllLanes;
      const std::span<const Operand> inputs = code_.inputs(instruction);
      if (instruction.test != Op::EqualInt || !leaves_.contains(inputs[0].key()) || !inputs[1].in(Space::Constant))
        return;
      step.kind = Kind::JumpIfState;
      step.result = stateTests_.try_emplace({step.a, step.b}, stateTests_.size()).first->second;
      out_.stateTests = static_cast<uint32_t>(stateTests_.size());
    } else {
      step.action = withAction(instruction.op, []<class Body>(Body /*body*/) { return &Body::run; });
      if (step.kind == Kind::Vectorized)
        step.vectorized = program_.kernels[instruction.extra].all[static_cast<size_t>(set_)];
    }
  }

  const Program& program_;
  const Code& code_;
  InstructionSet set_;
  WideCode out_;
  std::unordered_map<uint32_t, uint32_t> columns_;
  std::unordered_set<uint32_t> leaves_;
  std::map<std::pair<Address, Address>, uint32_t> stateTests_;
};

std::optional<WideCode> WideCode::translate(const Program& program, const Behavior& behavior,
                                            std::span<const uint32_t> entries, InstructionSet set) {
  return WideTranslator(program, behavior, set).translate(entries);
}

WideCode::Traits WideCode::traitsOf(const Program& program, std::span<const Listener> listeners,
                                    const Limits& limits) const {
  Traits traits;
  int64_t mostSteps = 0;
  std::vector<uint32_t> roots;
  std::unordered_set<uint32_t> machines;
  const auto addRoots = [&](std::span<const Listener> some) {
    for (const Listener& listener : some) roots.push_back(stepAt(listener.entry));
  };
  addRoots(listeners);
  for (int round = 0; !roots.empty(); ++round) {
    size_t mostMoves = 0;
    reachable(std::exchange(roots, {}), [&](uint32_t at, auto reach) {
      const WideStep& step = steps[at];
      traits.staysOwn &= step.kind != Kind::Block && step.kind != Kind::Defer && step.kind != Kind::Wait;
      if (!traits.staysOwn) return;
      mostSteps += step.steps;
      traits.mayBlock |= step.jumpsBack || step.kind == Kind::Return || step.kind == Kind::Check ||
                         step.kind == Kind::Mark ||
                         (step.kind == Kind::EachLane && !info(step.instruction->op).has(OpInfo::kPure));
      if (step.target != WideStep::kNowhere) reach(step.target);
      if (!info(step.instruction->op).has(OpInfo::kStops)) reach(at + 1);
      if (step.kind != Kind::SetState) return;

      mostMoves += kLanes;
      traits.mayBlock |= round > 0 || limits.rounds == 0 || mostMoves > kMostMoves;
      const Machine& machine = program.machines[static_cast<MachineId>(step.instruction->extra)];
      traits.staysOwn &= !machine.tracksVisits();
      if (!machines.insert(step.instruction->extra).second) return;
      for (const Audiences* audiences : {&machine.entered, &machine.exited}) {
        for (const Audience& audience : *audiences) {
          addRoots(audience.unfiltered);
          addRoots(audience.filtered);
        }
      }
    });
  }
  traits.mayBlock |= !traits.staysOwn || mostSteps > limits.steps;
  return traits;
}

}  // namespace etho
