// The unit of storage. A slot carries no tag: the code that reads it knows its type.
// All-zero bits are the default of every type, the empty text and list included.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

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

}  // namespace etho
