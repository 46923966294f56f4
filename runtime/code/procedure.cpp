#include "runtime/code/procedure.hpp"
#include "schema/text.hpp"

namespace etho {

uint64_t checkedIndex(Slot list, Slot index) {
  if (index < sizeOf(list)) return index;
  const uint64_t size = sizeOf(list);
  throw Fault(
      ErrorCode::OutOfRange,
      concat("the index ", fromSlot<int64_t>(index), " is outside a list of ", size, size == 1 ? " item" : " items"),
      size > 0 ? concat("the indexes run from 0 to ", size - 1) : "");
}

}  // namespace etho
