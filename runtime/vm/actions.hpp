// What each action does, for one instance. The wide interpreter runs the same bodies, lane by lane.
// A body reads all of its inputs before it writes an output, since the two may be the same slot.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "runtime/store/store.hpp"

namespace etho {

struct ActionCall : ProcedureCall {
  // For an action that is never indirect, and should not wait to learn that.
  Slot& result() const { return arguments[instruction.inputs]; }

  const Machine& machine() const { return store.program.machines[static_cast<MachineId>(instruction.extra)]; }

  uint32_t nextAddress() const {
    return static_cast<uint32_t>(&instruction - store.program.code.instructions.data()) + 1;
  }
  Origin origin() const { return {instruction.site, Self(arguments.ownSlots(), *host).instance()}; }

  Store& store;
};

namespace action {

#define ETHO_ROW(name, ...)            \
  struct name {                        \
    static void run(ActionCall& call); \
  };
ETHO_ACTIONS(ETHO_ROW)
ETHO_ROW(Wait)
#undef ETHO_ROW

// The bodies that are short enough to be built into the interpreter's own code.

inline void Assign::run(ActionCall& call) { call.heap->assign(call.arguments[1], call.input(0)); }

inline void Drop::run(ActionCall& call) {
  for (uint32_t i = 0; i < call.instruction.outputs; ++i) call.heap->release(std::exchange(call.arguments[i], 0));
}

inline void Pick::run(ActionCall& call) {
  call.arguments[1] = call.store.read({Space::Constant, call.instruction.extra + static_cast<uint32_t>(call.input(0))});
}

inline void Length::run(ActionCall& call) { call.arguments[1] = sizeOf(call.input(0)); }

inline void Inspect::run(ActionCall& call) { call.store.program.procedures[call.instruction.extra].run(call); }
inline void Build::run(ActionCall& call) { Inspect::run(call); }

inline void Exists::run(ActionCall& call) {
  call.arguments[1] = toSlot(call.store.exists(fromSlot<Instance>(call.input(0))));
}

inline void SetState::run(ActionCall& call) {
  Store& store = call.store;
  call.fuel.chargeItems(call.machine().leaves.size());
  const size_t queued = store.moves.size();
  store.setState(call.machine(), store.flow.row, static_cast<StateId>(call.input(0)),
                 static_cast<MoveMode>(call.instruction.mode));
  if (store.moves.size() != queued) store.lastMover = call.origin();
}

inline void Destroy::run(ActionCall& call) {
  const auto instance = fromSlot<Instance>(call.input(0));
  if (call.store.exists(instance)) call.store.lastSender = call.origin();
  call.store.destroy(instance);
}

// Once a node's function has returned: notes what it has queued, and throws its fault if it has one.
void afterFunction(Store& store, HostLink& host, const Origin& origin);

}  // namespace action

// Calls `use` with the body of an action, or of Wait, as a type.
template <class Use>
decltype(auto) withAction(Op op, Use&& use) {
  switch (op) {
#define ETHO_ROW(name, ...) \
  case Op::name: return use(action::name());
    ETHO_ACTIONS(ETHO_ROW)
#undef ETHO_ROW
    default: return use(action::Wait());
  }
}

}  // namespace etho
