// The actions that call a node's C++ function.
#include "runtime/vm/actions.hpp"

namespace etho::action {
namespace {

void invoke(const Kernel& kernel, ActionCall& call) {
  const auto& intercept = call.store.intercept;
  try {
    if (!kernel.isHost || !intercept || !intercept(etho::HostCall(kernel, call)))
      kernel.one(kernel.function.get(), call);
  } catch (...) {
    call.host->fault = currentFault();
  }
}

void throwIfFailed(HostLink& host) {
  if (host.fault) [[unlikely]]
    throw *std::exchange(host.fault, std::nullopt);  // NOLINT(misc-throw-by-value-catch-by-reference)
}

// The host may change the variables that the inputs are borrowed from, so they are held meanwhile.
void invokeFreely(const Kernel& kernel, ActionCall& call) {
  Store& store = call.store;
  std::vector<Slot>& held = store.heldForHost;
  for (const uint32_t slot : kernel.referenceInputs) held.push_back(Heap::retain(call.input(slot)));
  const std::pair queued{store.moves.size(), store.mail.messages.size()};
  store.hostMayAct = !kernel.traits->touches.declared;
  invoke(kernel, call);
  store.hostMayAct = false;
  if (store.moves.size() != queued.first) store.lastMover = call.origin();
  if (store.mail.messages.size() != queued.second) store.lastSender = call.origin();
  for (; !held.empty(); held.pop_back()) store.heap.release(held.back());
  throwIfFailed(*call.host);
}

const Kernel& kernelOf(const ActionCall& call) { return call.store.program.kernels[call.instruction.extra]; }

}  // namespace

void Function::run(ActionCall& call) {
  const Kernel& kernel = kernelOf(call);
  for (const uint32_t slot : kernel.referenceInputs) call.fuel.chargeItems(sizeOf(call.input(slot)));
  invoke(kernel, call);
  throwIfFailed(*call.host);
}

void HostCall::run(ActionCall& call) { invokeFreely(kernelOf(call), call); }

void Begin::run(ActionCall& call) {
  const Token token = call.host->token = call.store.issueToken(call.instruction.extra);
  call.output(0) = toSlot(token);
  try {
    invokeFreely(kernelOf(call), call);
  } catch (const Fault&) {
    call.store.withdrawToken(token);
    throw;
  }
}

}  // namespace etho::action
