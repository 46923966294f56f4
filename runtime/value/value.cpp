#include "runtime/value/value.hpp"

#include <algorithm>

namespace etho {

Value Value::fromSlots(Type type, std::span<const Slot> slots) {
  Value value;
  value.type_ = type;
  std::copy(slots.begin(), slots.end(), value.slots_.begin());
  return value;
}

Value Value::list(Type item, std::vector<Value> items) {
  Value value = defaultOf(item.list());
  value.items_ = std::move(items);
  return value;
}

bool Value::fits(Type type) const {
  if (type_ != type) return type_ == kInt && type == kFloat;
  return std::all_of(items_.begin(), items_.end(), [type](const Value& item) { return item.fits(type.item()); });
}

bool Value::operator==(const Value& other) const {
  return type_ == other.type_ && slots_ == other.slots_ && text_ == other.text_ && items_ == other.items_;
}

}  // namespace etho
