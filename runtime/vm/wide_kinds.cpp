#include "runtime/vm/wide_kinds.hpp"

#include <algorithm>

#include "schema/text.hpp"

namespace etho {
namespace {

using Kind = WideStep::Kind;

Kind kindOfKernel(const Kernel& kernel) {
  const Touches& touches = kernel.traits->touches;
  if (!touches.declared || kernel.allocates) return Kind::Block;
  if (touches.writesOwn != 0) return kernel.canFail ? Kind::Block : Kind::HostWrite;
  return kernel.all[0] != nullptr ? Kind::Vectorized : Kind::Kernel;
}

Kind kindOfAction(const Program& program, const Instruction& instruction) {
  const std::span<const Operand> outputs = program.code.outputs(instruction);
  switch (instruction.op) {
    case Op::Assign: return outputs[0].in(Space::Register) ? Kind::Compute : Kind::Assign;
    case Op::ListGet: return outputs.size() <= Type::kMostComponents ? Kind::ListGet : Kind::EachLane;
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

}  // namespace

const Kernel* kernelOf(const Program& program, const Instruction& instruction) {
  const bool calls = instruction.op == Op::Function || instruction.op == Op::HostCall || instruction.op == Op::Begin;
  return calls ? &program.kernels[instruction.extra] : nullptr;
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
      const auto mode = static_cast<WaitMode>(instruction.mode);
      return frame.isPlain() && (mode == WaitMode::Seconds || mode == WaitMode::Tick) ? Kind::Wait : Kind::Block;
    }
    default: return kindOfAction(program, instruction);
  }
}

std::string whyNotWide(const Program& program, const Instruction& instruction) {
  if (const Kernel* kernel = kernelOf(program, instruction);
      kernel != nullptr && kernel->isHost && !kernel->allocates) {
    if (kernel->isLatent) return "it is a latent node";
    if (!kernel->traits->touches.declared) return concat(quote(kernel->name), " does not declare what it touches");
    return concat(quote(kernel->name), " may fail or give outputs as it writes, or reads what the same turn writes");
  }
  if (instruction.op == Op::Peek) return "it reads a variable of another instance that this behavior writes";
  if (kindOf(program, instruction) != Kind::Block) return "it fails, or does too much at once";
  if (writesGlobal(program, instruction)) return "it writes a global";
  switch (instruction.op) {
    case Op::SetState: return "it moves a machine that is not the instance's own";
    case Op::Spawn: return "the new instance is read";
    case Op::Destroy: return "it destroys an instance";
    case Op::Wait: return "it waits inside a call, with a text or a list, or for something other than time";
    case Op::Busy: return "it looks for a flow that waits here already";
    case Op::Fork: return "it forks";
    case Op::SetClock:
    case Op::SetTimeScale: return "it scales or pauses time";
    case Op::Spill: return "the call is recursive";
    default: return "it makes or changes a text, a list or a map";
  }
}

}  // namespace etho
