// A value that knows its type, for hosts and for literals. The interpreter never sees one.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "runtime/value/handles.hpp"
#include "runtime/value/slot.hpp"
#include "runtime/value/vector.hpp"
#include "schema/type.hpp"

namespace etho {

class Value {
 public:
  Value() = default;
  Value(bool value) : type_(kBool), slots_{toSlot(value)} {}
  Value(int value) : Value(int64_t{value}) {}
  Value(int64_t value) : type_(kInt), slots_{toSlot(value)} {}
  Value(double value) : type_(kFloat), slots_{toSlot(value)} {}
  Value(Vec2 value) : type_(kVec2), slots_{toSlot(value.x), toSlot(value.y)} {}
  Value(Vec3 value) : type_(kVec3), slots_{toSlot(value.x), toSlot(value.y), toSlot(value.z)} {}
  Value(Quat value) : Value(fromComponents(kQuat, std::array{value.x, value.y, value.z, value.w})) {}
  Value(Color value) : Value(fromComponents(kColor, std::array{value.r, value.g, value.b, value.a})) {}
  Value(Instance value) : type_(kInstance), slots_{toSlot(value)} {}
  Value(std::string value) : type_(kText), text_(std::move(value)) {}
  Value(const char* value) : Value(std::string(value)) {}

  static Value defaultOf(Type type);

  // Of a type that is no text, list, map or struct.
  static Value fromSlots(Type type, std::span<const Slot> slots);
  static Value fromComponents(Type vector, std::span<const double> components);

  // A list, a map or a struct; see items().
  static Value of(Type type, std::vector<Value> items);
  static Value list(Type item, std::vector<Value> items) { return of(item.list(), std::move(items)); }

  Type type() const { return type_; }

  // Each is meaningful for a value of its type only.
  bool asBool() const { return slots_[0] != 0; }
  int64_t asInt() const { return fromSlot<int64_t>(slots_[0]); }
  double asFloat() const { return component(0); }
  Vec2 asVec2() const { return {component(0), component(1)}; }
  Vec3 asVec3() const { return {component(0), component(1), component(2)}; }
  Quat asQuat() const { return {component(0), component(1), component(2), component(3)}; }
  Color asColor() const { return {component(0), component(1), component(2), component(3)}; }
  Instance asInstance() const { return fromSlot<Instance>(slots_[0]); }
  const std::string& asText() const { return text_; }
  double component(int index) const { return componentAt(type_, slots_.data(), index); }
  std::span<const Slot> slots() const { return std::span(slots_).first(type_.isStruct() ? 0 : type_.width()); }

  // A list's items, a struct's fields by name, or a map's keys and values in turn.
  const std::vector<Value>& items() const { return items_; }

  // The type that one of those has in a value of `type`.
  static Type typeOfItem(Type type, size_t index) {
    return type.isList() ? type.item() : type.fields()[index % type.fields().size()].type;
  }

  // Null unless it is a struct with that field.
  const Value* field(std::string_view name) const;

  // Itself and its items, at any depth, and one for each 64 bytes of text.
  size_t countParts() const;

  // Whether it can be stored where `type` is needed: it is of that type, or an int where a float is needed.
  bool fits(Type type) const;

  // Bit for bit.
  bool operator==(const Value& other) const;

 private:
  Type type_;
  std::array<Slot, Type::kMostComponents> slots_{};
  std::string text_;
  std::vector<Value> items_;
};

}  // namespace etho
