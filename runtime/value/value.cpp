#include "runtime/value/value.hpp"

#include <algorithm>

namespace etho {

Value Value::fromSlots(Type type, std::span<const Slot> slots) {
  Value value;
  value.type_ = type;
  std::copy(slots.begin(), slots.end(), value.slots_.begin());
  return value;
}

Value Value::defaultOf(Type type) {
  if (!type.isStruct()) return fromSlots(type, {});
  std::vector<Value> fields;
  for (const Field& field : type.fields()) fields.push_back(defaultOf(field.type));
  return of(type, std::move(fields));
}

Value Value::fromComponents(Type vector, std::span<const double> components) {
  Value value = fromSlots(vector, {});
  for (size_t i = 0; i < components.size(); ++i) value.slots_[i] = toSlot(components[i]) ^ componentMask(vector, i);
  return value;
}

Value Value::of(Type type, std::vector<Value> items) {
  Value value = fromSlots(type, {});
  value.items_ = std::move(items);
  return value;
}

const Value* Value::field(std::string_view name) const {
  for (size_t i = 0; type_.isStruct() && i < items_.size(); ++i) {
    if (type_.fields()[i].name == name) return &items_[i];
  }
  return nullptr;
}

size_t Value::countParts() const {
  size_t parts = 1 + text_.size() / 64;
  for (const Value& item : items_) parts += item.countParts();
  return parts;
}

bool Value::fits(Type type) const {
  if (type_.untyped() != type.untyped()) return type_ == kInt && type == kFloat;
  if (type.isStruct() && items_.size() != type.fields().size()) return false;
  if (type.isMap() && items_.size() % 2 != 0) return false;
  if (!type.isList() && type.fields().empty()) return items_.empty();
  for (size_t i = 0; i < items_.size(); ++i) {
    if (!items_[i].fits(typeOfItem(type, i))) return false;
  }
  return true;
}

bool Value::operator==(const Value& other) const {
  return type_ == other.type_ && slots_ == other.slots_ && text_ == other.text_ && items_ == other.items_;
}

}  // namespace etho
