// What the scalar interpreter's handlers are made of. A handler's body is a type with `static const Step* run(Cpu)`.
#pragma once

#include <cstdint>
#include <type_traits>

#include "runtime/vm/scalar.hpp"

namespace etho {

// Where an operand is. A result is always kept in a machine register; with Last, it is kept nowhere else.
enum class Mode : uint8_t { Slots, Self, Last, Second, Third, Fourth };

// The handler that an instruction gets, but for a few details that the instruction itself gives.
struct Choice {
  Op op = Op::End;  // For a JumpIf, its comparison.
  Mode a = Mode::Slots;
  Mode b = Mode::Slots;
  Mode result = Mode::Slots;
};

// The operations that can also read the floats before the last.
constexpr bool readsOlderReals(Op op) {
  return op == Op::CopyFloat || (op >= Op::AddFloat && op <= Op::DivideFloat) || op == Op::LessFloat ||
         op == Op::LessEqualFloat;
}

// In scalar_arithmetic.cpp.
Handler operationHandler(const Choice& choice);
Handler jumpHandler(const Choice& choice, bool outcome);

// In scalar_control.cpp.
Handler controlHandler(const Program& program, uint32_t address);

// In scalar_actions.cpp.
Handler actionHandler(const Program& program, uint32_t address, const Choice& choice);
bool hasListShortcut(const Instruction& instruction);

const Step* refuel(const Step* step, const Step* next, std::byte* self, int64_t fuel, ScalarState& state);

// The machine registers that pass from handler to handler. Once all is inlined, this never lies in memory.
struct Cpu {
  template <Mode kMode>
  Slot& slot(uint32_t offset) const {
    return *reinterpret_cast<Slot*>((kMode == Mode::Self ? self : slots) + offset);
  }

  template <class T, Mode kMode>
  T load(uint32_t offset) const {
    if constexpr (kMode < Mode::Last) {
      return fromSlot<T>(slot<kMode>(offset));
    } else if constexpr (std::is_same_v<T, double>) {
      return std::get<static_cast<size_t>(kMode) - static_cast<size_t>(Mode::Last)>(reals);
    } else {
      return fromSlot<T>(whole);
    }
  }

  template <Mode kMode, class T>
  void keep(T value) {
    if constexpr (kMode != Mode::Last) slot<kMode>(step->result) = toSlot(value);
    if constexpr (std::is_same_v<T, double>) {
      reals = {value, reals[0], reals[1], reals[2]};
    } else {
      whole = toSlot(value);
    }
  }

  const Step* handOver(Handler handler) const {
    return handler(step, slots, self, fuel, state, whole, reals[0], reals[1], reals[2], reals[3]);
  }

  const Step* goTo(const Step* next) {
    step = next;
    if constexpr (ETHO_TAIL_CALLS) return handOver(next->handler);
    state.fuel = fuel;
    state.whole = whole;
    state.reals = reals;
    return next;
  }

  const Step* next() { return goTo(step + 1); }

  // Pays for this step's jump, and takes it.
  const Step* jumpTo(const Step* target) {
    return (fuel -= step->steps) < 0 ? refuel(step, target, self, fuel, state) : goTo(target);
  }
  const Step* jump() {
    return jumpTo(reinterpret_cast<const Step*>(reinterpret_cast<const std::byte*>(step) + step->jump));
  }

  const Step* step;
  std::byte* slots;
  std::byte* self;
  int64_t fuel;
  ScalarState& state;
  Slot whole;
  std::array<double, kRecentReals> reals;
};

template <class Body>
[[gnu::flatten, gnu::noinline]] const Step* handle(const Step* step, std::byte* slots, std::byte* self, int64_t fuel,
                                                   ScalarState& state, Slot whole, double last, double second,
                                                   double third, double fourth) {
  return Body::run({step, slots, self, fuel, state, whole, {last, second, third, fourth}});
}

inline void mayFail(const Step* step, const std::byte* self, ScalarState& state) {
  state.failing = step;
  state.self = fromSlot<Instance>(*reinterpret_cast<const Slot*>(self + kSelf.index() * sizeof(Column)));
}

// A mode, and the last that it could be.
template <Mode kMost>
struct UpTo {
  Mode mode;
};

// Calls `use` with each mode as a constant.
template <class Use>
Handler withModes(Use use) {
  return use();
}

template <class Use, Mode kMost, class... Rest>
Handler withModes(Use use, UpTo<kMost> first, Rest... rest) {
  if constexpr (kMost != Mode::Slots) {
    if (first.mode != kMost)
      return withModes(use, UpTo<static_cast<Mode>(static_cast<int>(kMost) - 1)>{first.mode}, rest...);
  }
  return withModes([&](auto... modes) { return use(std::integral_constant<Mode, kMost>(), modes...); }, rest...);
}

}  // namespace etho
