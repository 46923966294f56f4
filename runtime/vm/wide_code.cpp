#include "runtime/vm/wide_code.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "schema/text.hpp"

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

Kind kindOfKernel(const Kernel& kernel) {
  const Touches& touches = kernel.traits->touches;
  if (!touches.declared || kernel.allocates) return Kind::Block;
  if (touches.writesOwn != 0) return kernel.canFail ? Kind::Block : Kind::HostWrite;
  return kernel.all[0] != nullptr ? Kind::Vectorized : Kind::Kernel;
}

const Kernel* kernelOf(const Program& program, const Instruction& instruction) {
  const bool calls = instruction.op == Op::Function || instruction.op == Op::HostCall || instruction.op == Op::Begin;
  return calls ? &program.kernels[instruction.extra] : nullptr;
}

Kind kindOfAction(const Program& program, const Instruction& instruction) {
  const std::span<const Operand> outputs = program.code.outputs(instruction);
  switch (instruction.op) {
    case Op::Assign: return outputs[0].in(Space::Register) ? Kind::Compute : Kind::Assign;
    case Op::ListGet: return Kind::ListGet;
    case Op::Drop: return Kind::Clear;
    case Op::Spawn: return outputs.empty() ? Kind::Defer : Kind::Block;
    case Op::SetState:
      return program.machines[static_cast<MachineId>(instruction.extra)].scope == Machine::Scope::Local ? Kind::SetState
                                                                                                        : Kind::Block;
    case Op::HostCall:
    case Op::Function: return kindOfKernel(program.kernels[instruction.extra]);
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

bool writesGlobal(const Program& program, const Instruction& instruction) {
  const std::span<const Operand> outputs = program.code.outputs(instruction);
  return std::any_of(outputs.begin(), outputs.end(), [](Operand output) { return output.in(Space::Global); });
}

Kind kindOf(const Program& program, const Instruction& instruction) {
  if (writesGlobal(program, instruction)) return Kind::Block;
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
      return frame.owners == 0 && !frame.isCall && instruction.mode == 0 ? Kind::Wait : Kind::Block;
    }
    default: return kindOfAction(program, instruction);
  }
}

bool mayBlockAt(const WideStep& step) {
  if (step.kind == Kind::EachLane) return !info(step.instruction->op).has(OpInfo::kPure);
  if (step.kind == Kind::ListGet) return true;
  if (step.kind == Kind::Kernel) return step.kernel->canFail || !step.kernel->referenceInputs.empty();
  return step.jumpsBack || step.kind == Kind::Return || step.kind == Kind::Check || step.kind == Kind::Mark;
}

}  // namespace

std::string whyNotWide(const Program& program, const Instruction& instruction) {
  if (const Kernel* kernel = kernelOf(program, instruction);
      kernel != nullptr && kernel->isHost && !kernel->allocates) {
    if (kernel->isLatent) return "it is a latent node";
    if (!kernel->traits->touches.declared) return concat(quote(kernel->name), " does not declare what it touches");
    return concat(quote(kernel->name), " may fail or give outputs as it writes, or reads what the same turn writes");
  }
  if (kindOf(program, instruction) != Kind::Block) return "it fails, or does too much at once";
  if (writesGlobal(program, instruction)) return "it writes a global";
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
  WideTranslator(const Store& store, const Behavior& behavior, InstructionSet set)
      : program_(store.program), code_(program_.code), set_(set), intercepted_(store.intercept) {
    for (const auto& [name, id] : behavior.machines) leaves_.insert(program_.machines[id].leaf.read().key());
  }

  std::optional<WideCode> translate(std::span<const uint32_t> entries) {
    const auto found = reachable({entries.begin(), entries.end()}, [&](uint32_t at, auto reach) {
      const Instruction& instruction = code_.instructions[at];
      const OpInfo& op = info(instruction.op);

      if (const Kernel* kernel = kernelOf(program_, instruction)) hostWrites_ |= kernel->traits->touches.writesOwn;
      if (op.has(OpInfo::kTarget)) reach(instruction.extra);
      if (!op.has(OpInfo::kStops)) reach(at + 1);
    });
    std::vector<uint32_t> order(found.begin(), found.end());
    std::sort(order.begin(), order.end());
    out_.targets_.resize(std::bit_ceil(2 * order.size()));
    for (uint32_t step = 0; step < order.size(); ++step) {
      if (!code_.instructions[order[step]].isTarget) continue;
      size_t bucket = out_.bucketOf(order[step]);
      while (out_.targets_[bucket].address != WideStep::kNowhere) bucket = (bucket + 1) & (out_.targets_.size() - 1);
      out_.targets_[bucket] = {order[step], step};
    }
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
    step.kernel = kernelOf(program_, instruction);
    if (step.kernel != nullptr && step.kernel->isHost) {
      // One instance must see what those before it have written, and an interceptor must see every call in order.
      if ((step.kernel->traits->touches.reads & hostWrites_) != 0 || intercepted_) step.kind = Kind::Block;
    }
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
      if (step.kind == Kind::Vectorized) step.vectorized = step.kernel->all[static_cast<size_t>(set_)];
    }
  }

  const Program& program_;
  const Code& code_;
  InstructionSet set_;
  bool intercepted_;
  uint64_t hostWrites_ = 0;
  WideCode out_;
  std::unordered_map<uint32_t, uint32_t> columns_;
  std::unordered_set<uint32_t> leaves_;
  std::map<std::pair<Address, Address>, uint32_t> stateTests_;
};

std::optional<WideCode> WideCode::translate(const Store& store, const Behavior& behavior,
                                            std::span<const uint32_t> entries, InstructionSet set) {
  return WideTranslator(store, behavior, set).translate(entries);
}

WideCode::Traits WideCode::traitsOf(const Store& store, std::span<const Listener> listeners) const {
  Traits traits;
  bool writesHost = false;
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
      traits.staysOwn &=
          step.kind != Kind::Block && step.kind != Kind::Defer && step.kind != Kind::Wait && step.kind != Kind::Assign;
      if (!traits.staysOwn) return;
      mostSteps += step.steps;
      traits.mayBlock |= mayBlockAt(step);
      writesHost |= step.kind == Kind::HostWrite;
      if (step.target != WideStep::kNowhere) reach(step.target);
      if (!info(step.instruction->op).has(OpInfo::kStops)) reach(at + 1);
      if (step.kind != Kind::SetState) return;

      mostMoves += kLanes;
      traits.mayBlock |= round > 0 || store.limits.rounds == 0 || mostMoves > kMostMoves;
      const Machine& machine = store.program.machines[static_cast<MachineId>(step.instruction->extra)];
      traits.staysOwn &= !machine.tracksVisits() && !store.watch;
      if (!machines.insert(step.instruction->extra).second) return;
      for (const Audiences* audiences : {&machine.entered, &machine.exited}) {
        for (const Audience& audience : *audiences) {
          addRoots(audience.unfiltered);
          addRoots(audience.filtered);
        }
      }
    });
  }
  traits.mayBlock |= !traits.staysOwn || mostSteps > store.limits.steps;
  traits.staysOwn &= !(writesHost && traits.mayBlock);
  return traits;
}

}  // namespace etho
