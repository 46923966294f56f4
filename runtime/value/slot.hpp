// The unit of storage. A slot carries no tag: the code that reads it knows its type.
// All-zero bits are the default of every type, the empty text and list included.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>
#include "schema/type.hpp"

namespace etho {

using Slot = uint64_t;

template <class T>
constexpr Slot toSlot(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<Slot>(value);
  } else {
    return std::bit_cast<Slot>(value);
  }
}

template <class T>
constexpr T fromSlot(Slot slot) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(slot);
  } else {
    return std::bit_cast<T>(slot);
  }
}

// What a component's bits are xored with in its slot. So a quaternion of zero slots has a w of 1, and turns nothing.
constexpr Slot componentMask(Type vector, size_t index) { return vector == kQuat && index == 3 ? toSlot(1.0) : 0; }

constexpr double componentAt(Type vector, const Slot* slots, size_t index) {
  return fromSlot<double>(slots[index] ^ componentMask(vector, index));
}

// Room for a value of any type.
struct ValueSlots : std::array<Slot, Type::kWidest> {
  ValueSlots() {}  // NOLINT(modernize-use-equals-default): clearing it would cost more than most uses.
};

// For a few slots. A library call would cost more, and its wide loads would wait for the narrow stores before them.
inline void copySlots(const volatile Slot* from, size_t count, Slot* to) {
  for (size_t i = 0; i < count; ++i) to[i] = from[i];
}

}  // namespace etho
