// Equality as graphs see it: nan differs from itself, 0 equals -0, and the order of a map does not count.
#pragma once

#include <optional>
#include "runtime/value/heap.hpp"

namespace etho {

bool equalValues(Type type, const Slot* a, const Slot* b, Fuel& fuel);

// The index of the first item that equals `wanted`.
std::optional<uint64_t> findItem(Type item, Slot list, const Slot* wanted, Fuel& fuel);
uint64_t countItems(Type item, Slot list, const Slot* wanted, Fuel& fuel);

}  // namespace etho
