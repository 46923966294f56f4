// The scalar interpreter's handlers. Only scalar.cpp includes this.
#pragma once

#include <type_traits>

#include "runtime/code/operations.hpp"
#include "runtime/vm/actions.hpp"
#include "runtime/vm/scalar.hpp"

#define ETHO_HANDLER(name)                                                                                            \
  const Step* name(const Step* step, std::byte* slots, std::byte* self, Slot whole, int64_t fuel, ScalarState& state, \
                   double real)

#if defined(__clang__) && ETHO_TAIL_CALLS
#define ETHO_TAIL [[clang::musttail]]
#else
#define ETHO_TAIL
#endif

#define ETHO_HAND_OVER(handler) ETHO_TAIL return handler(step, slots, self, whole, fuel, state, real)

#if ETHO_TAIL_CALLS
#define ETHO_GO_TO(next) \
  step = next;           \
  ETHO_HAND_OVER(step->handler)
#else
#define ETHO_GO_TO(next) \
  state.whole = whole;   \
  state.real = real;     \
  state.fuel = fuel;     \
  return next
#endif

// Pays for a jump that is taken.
#define ETHO_CHARGE()                           \
  if ((fuel -= step->steps) < 0) [[unlikely]] { \
    ETHO_HAND_OVER(outOfFuel);                  \
  }

namespace etho::handler {

enum class Mode : uint8_t { Slots, Self, Last };

template <Mode kMode>
Slot& slotAt(uint32_t offset, std::byte* slots, std::byte* self) {
  return *reinterpret_cast<Slot*>((kMode == Mode::Self ? self : slots) + offset);
}

template <class T, Mode kMode>
T load(uint32_t offset, std::byte* slots, std::byte* self, Slot whole, double real) {
  if constexpr (kMode != Mode::Last) {
    return fromSlot<T>(slotAt<kMode>(offset, slots, self));
  } else if constexpr (std::is_same_v<T, double>) {
    return real;
  } else {
    return fromSlot<T>(whole);
  }
}

template <Mode kMode, class T>
void keep(T value, uint32_t offset, std::byte* slots, std::byte* self, Slot& whole, double& real) {
  if constexpr (kMode != Mode::Last) slotAt<kMode>(offset, slots, self) = toSlot(value);
  if constexpr (std::is_same_v<T, double>) {
    real = value;
  } else {
    whole = toSlot(value);
  }
}

inline const Step* targetOf(const Step* step) {
  return reinterpret_cast<const Step*>(reinterpret_cast<const std::byte*>(step) + step->jump);
}

inline void mayFail(const Step* step, std::byte* self, ScalarState& state) {
  state.failing = step;
  state.self = fromSlot<Instance>(slotAt<Mode::Self>(kSelf.index() * sizeof(Column), nullptr, self));
}

[[gnu::cold, gnu::noinline]] inline ETHO_HANDLER(outOfFuel) {
  mayFail(step, self, state);
  Fuel::runOut();
}

template <class Body, Mode kA, Mode kB>
[[gnu::cold, gnu::noinline]] ETHO_HANDLER(fail) {
  using A = typename Operation<Body>::A;
  mayFail(step, self, state);
  Operation<Body>::template call<Body::fail>(load<A, kA>(step->a, slots, self, whole, real),
                                             load<A, kB>(step->b, slots, self, whole, real));
  return nullptr;
}

template <class Body, Mode kA, Mode kB, Mode kResult>
ETHO_HANDLER(compute) {
  using A = typename Operation<Body>::A;
  const A a = load<A, kA>(step->a, slots, self, whole, real);
  const A b = load<A, kB>(step->b, slots, self, whole, real);
  if constexpr (Operation<Body>::kCanFail) {
    if (Operation<Body>::fails(toSlot(a), toSlot(b))) [[unlikely]] {
      ETHO_HAND_OVER((fail<Body, kA, kB>));
    }
  }
  keep<kResult>(Operation<Body>::apply(a, b), step->result, slots, self, whole, real);
  ETHO_GO_TO(step + 1);
}

inline ETHO_HANDLER(jump) {
  ETHO_CHARGE();
  ETHO_GO_TO(targetOf(step));
}

template <class Body, bool kOutcome, Mode kA, Mode kB>
ETHO_HANDLER(jumpIf) {
  using A = typename Operation<Body>::A;
  if (Body::apply(load<A, kA>(step->a, slots, self, whole, real), load<A, kB>(step->b, slots, self, whole, real)) ==
      kOutcome) {
    ETHO_CHARGE();
    ETHO_GO_TO(targetOf(step));
  }
  ETHO_GO_TO(step + 1);
}

inline ETHO_HANDLER(next) {
  Slot& index = slotAt<Mode::Slots>(step->a, slots, self);
  if (index + 1 != slotAt<Mode::Slots>(step->b, slots, self)) [[likely]] {
    ++index;
    ETHO_CHARGE();
    ETHO_GO_TO(targetOf(step));
  }
  ETHO_GO_TO(step + 1);
}

inline ETHO_HANDLER(link) {
  slotAt<Mode::Slots>(step->result, slots, self) = step->a;
  ETHO_GO_TO(step + 1);
}

// A Link and the Jump after it.
inline ETHO_HANDLER(call) {
  slotAt<Mode::Slots>(step->result, slots, self) = step->a;
  ++step;
  ETHO_CHARGE();
  ETHO_GO_TO(targetOf(step));
}

inline ETHO_HANDLER(goBack) {
  ETHO_CHARGE();
  ETHO_GO_TO(state.steps + slotAt<Mode::Slots>(step->a, slots, self));
}

inline ETHO_HANDLER(charge) {
  ETHO_CHARGE();
  ETHO_GO_TO(step + 1);
}

inline ETHO_HANDLER(end) {
  ETHO_CHARGE();
  return nullptr;
}

// Apart from the handler, since no function whose locals escape can end in a jump.
template <class Body>
[[gnu::noinline]] int64_t perform(const Step* step, std::byte* slots, std::byte* self, int64_t fuel,
                                  ScalarState& state) {
  mayFail(step, self, state);
  ActionCall call{{{{slots, self}, state.addresses + step->firstAddress}, {fuel}, &state.store.heap},
                  state.store,
                  state.instructions[step - state.steps]};
  Body::run(call);
  return call.fuel.steps;
}

template <class Body>
ETHO_HANDLER(act) {
  fuel = perform<Body>(step, slots, self, fuel, state);
  whole = 0;
  real = 0;
  ETHO_GO_TO(step + 1);
}

inline ETHO_HANDLER(wait) {
  ETHO_CHARGE();
  perform<action::Wait>(step, slots, self, fuel, state);
  return nullptr;
}

// Shortcuts through the list actions, for items of one plain slot when all is well.

template <Mode kList, Mode kIndex, Mode kResult>
ETHO_HANDLER(listGet) {
  const Slot list = slotAt<kList>(step->a, slots, self);
  const Slot index = load<Slot, kIndex>(step->b, slots, self, whole, real);
  if (index >= sizeOf(list)) [[unlikely]] {
    ETHO_HAND_OVER(act<action::ListGet>);
  }
  keep<kResult>(objectAt(list)->slots()[index], step->result, slots, self, whole, real);
  real = fromSlot<double>(whole);
  ETHO_GO_TO(step + 1);
}

template <Mode kIndex, Mode kItem, Mode kList>
ETHO_HANDLER(listSet) {
  Object* list = objectAt(slotAt<kList>(step->result, slots, self));
  const Slot index = load<Slot, kIndex>(step->a, slots, self, whole, real);
  if (list == nullptr || list->references != 1 || index >= list->size) [[unlikely]] {
    ETHO_HAND_OVER(act<action::ListSet>);
  }
  list->slots()[index] = load<Slot, kItem>(step->b, slots, self, whole, real);
  ETHO_GO_TO(step + 1);
}

template <Mode kItem, Mode kList>
ETHO_HANDLER(listAdd) {
  Object* list = objectAt(slotAt<kList>(step->result, slots, self));
  if (list == nullptr || list->references != 1 || (list->size + 1) * sizeof(Slot) > list->capacity) [[unlikely]] {
    ETHO_HAND_OVER(act<action::ListAdd>);
  }
  list->slots()[list->size++] = load<Slot, kItem>(step->a, slots, self, whole, real);
  ETHO_GO_TO(step + 1);
}

[[gnu::noinline]] inline void markNode(const Step* step, ScalarState& state) {
  state.profiler->mark(state.instructions[step - state.steps].site, 1);
}

inline ETHO_HANDLER(mark) {
  markNode(step, state);
  ETHO_GO_TO(step + 1);
}

inline ETHO_HANDLER(endProfiled) {
  state.profiler->pause();
  ETHO_HAND_OVER(end);
}

inline ETHO_HANDLER(waitProfiled) {
  state.profiler->pause();
  ETHO_HAND_OVER(wait);
}

}  // namespace etho::handler
