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

// The host may change the variables that the inputs are borrowed from, so they are held meanwhile.
void invokeFreely(const Kernel& kernel, ActionCall& call) {
  Store& store = call.store;
  std::vector<Slot>& held = store.heldForHost;
  for (const uint32_t slot : kernel.referenceInputs) held.push_back(Heap::retain(call.input(slot)));

  store.hostMayAct = !kernel.traits->touches.declared;
  invoke(kernel, call);
  store.hostMayAct = false;
  for (; !held.empty(); held.pop_back()) store.heap.release(held.back());
  afterFunction(call.store, *call.host, call.origin());
}

const Kernel& kernelOf(const ActionCall& call) { return call.store.program.kernels[call.instruction.extra]; }

}  // namespace

void afterFunction(Store& store, HostLink& host, const Origin& origin) {
  if (std::exchange(store.hostHasActed, false)) store.lastMover = store.lastSender = origin;
  if (host.fault) throw *std::exchange(host.fault, std::nullopt);  // NOLINT(misc-throw-by-value-catch-by-reference)
}

void Function::run(ActionCall& call) {
  const Kernel& kernel = kernelOf(call);
  for (const uint32_t slot : kernel.referenceInputs) call.fuel.chargeItems(sizeOf(call.input(slot)));
  invoke(kernel, call);
  afterFunction(call.store, *call.host, call.origin());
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
