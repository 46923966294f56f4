// The C++ types that stand for Etho's: in node functions, and in typed handles.
#pragma once

#include <array>
#include <concepts>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "runtime/value/heap.hpp"

namespace etho {

// Makes a host's type, of at most 8 bytes, a value type of graphs. They can store, compare, print and pass it on.
//
//   template <> inline constexpr std::string_view etho::kHostType<Entity> = "game:entity";
template <class T>
inline constexpr std::string_view kHostType{};

// Each gives the type's `type()`, its `kWidth` in slots, and `read(at)`, where at(i) is its i-th slot. A plain one
// also has `write(at, value)`; a text or a list has `toValue` and `fromValue`.
template <class T>
struct Native {
  static_assert(!std::is_same_v<T, T>,
                "Etho knows bool, integers, float, double, Vec2, Vec3, Quat, Color, Instance, std::string, "
                "std::string_view and "
                "std::vector of these; for a type of your own, specialize etho::kHostType");
};

template <class T, class Stored, Type::Base kBase>
struct NativeSlot {
  static constexpr int kWidth = 1;
  static constexpr bool kPlain = true;
  static Type type() { return Type(kBase); }
  static T read(auto at) { return static_cast<T>(fromSlot<Stored>(at(0))); }
  static void write(auto at, T value) { at(0) = toSlot(static_cast<Stored>(value)); }
};

template <>
struct Native<bool> : NativeSlot<bool, bool, Type::Base::Bool> {};
template <std::integral T>
struct Native<T> : NativeSlot<T, int64_t, Type::Base::Int> {};
template <std::floating_point T>
struct Native<T> : NativeSlot<T, double, Type::Base::Float> {};
template <>
struct Native<Instance> : NativeSlot<Instance, Instance, Type::Base::Instance> {};

template <class T>
concept HostValue = !kHostType<T>.empty();

template <HostValue T>
struct Native<T> {
  static_assert(sizeof(T) <= sizeof(Slot) && std::has_unique_object_representations_v<T>,
                "a host's value type is an id: at most 8 bytes of integers, with no padding");

  static constexpr int kWidth = 1;
  static constexpr bool kPlain = true;
  static Type type() {
    static const Type kType = Type::host(kHostType<T>);
    return kType;
  }
  static T read(auto at) {
    std::array<std::byte, sizeof(T)> bytes{};
    std::memcpy(bytes.data(), &at(0), sizeof(T));
    return std::bit_cast<T>(bytes);
  }
  static void write(auto at, T value) { std::memcpy(&(at(0) = 0), &value, sizeof(T)); }
};

template <>
struct Native<Vec2> {
  static constexpr int kWidth = 2;
  static constexpr bool kPlain = true;
  static Type type() { return kVec2; }
  static Vec2 read(auto at) { return {fromSlot<double>(at(0)), fromSlot<double>(at(1))}; }
  static void write(auto at, Vec2 value) {
    at(0) = toSlot(value.x);
    at(1) = toSlot(value.y);
  }
};

template <>
struct Native<Vec3> {
  static constexpr int kWidth = 3;
  static constexpr bool kPlain = true;
  static Type type() { return kVec3; }
  static Vec3 read(auto at) { return {fromSlot<double>(at(0)), fromSlot<double>(at(1)), fromSlot<double>(at(2))}; }
  static void write(auto at, Vec3 value) {
    Native<Vec2>::write(at, {value.x, value.y});
    at(2) = toSlot(value.z);
  }
};

template <class T, Type::Base kBase>
struct NativeFourFloats {
  static constexpr int kWidth = 4;
  static constexpr bool kPlain = true;
  static constexpr Slot kLastMask = componentMask(Type(kBase), 3);
  static Type type() { return Type(kBase); }
  static T read(auto at) {
    return {fromSlot<double>(at(0)), fromSlot<double>(at(1)), fromSlot<double>(at(2)),
            fromSlot<double>(at(3) ^ kLastMask)};
  }
  static void write(auto at, T value) {
    const auto [first, second, third, last] = value;
    Native<Vec3>::write(at, {first, second, third});
    at(3) = toSlot(last) ^ kLastMask;
  }
};

template <>
struct Native<Quat> : NativeFourFloats<Quat, Type::Base::Quat> {};
template <>
struct Native<Color> : NativeFourFloats<Color, Type::Base::Color> {};

inline auto slotsFrom(auto* first) {
  return [first](size_t index) -> auto& { return first[index]; };
}

template <class T>
Value toValue(const T& native) {
  if constexpr (std::is_convertible_v<const T&, std::string_view>) {
    return std::string(native);
  } else if constexpr (Native<T>::kPlain) {
    std::array<Slot, Native<T>::kWidth> slots{};
    Native<T>::write(slotsFrom(slots.data()), native);
    return Value::fromSlots(Native<T>::type(), slots);
  } else {
    return Native<T>::toValue(native);
  }
}

// The value must be of T's type.
template <class T>
T fromValue(const Value& value) {
  if constexpr (Native<T>::kPlain) {
    return Native<T>::read(slotsFrom(value.slots().data()));
  } else {
    return Native<T>::fromValue(value);
  }
}

template <class T>
struct NativeText {
  static constexpr int kWidth = 1;
  static constexpr bool kPlain = false;
  static Type type() { return kText; }
  static T read(auto at) { return T(textOf(at(0))); }
};

template <>
struct Native<std::string_view> : NativeText<std::string_view> {};
template <>
struct Native<std::string> : NativeText<std::string> {
  static std::string fromValue(const Value& value) { return value.asText(); }
};

template <class Item>
struct Native<std::vector<Item>> {
  static constexpr int kWidth = 1;
  static constexpr bool kPlain = false;
  static Type type() { return Native<Item>::type().list(); }

  static std::vector<Item> read(auto at) {
    const Slot list = at(0);
    std::vector<Item> items;
    items.reserve(sizeOf(list));
    for (size_t i = 0; i < sizeOf(list); ++i)
      items.push_back(Native<Item>::read(slotsFrom(objectAt(list)->slots() + i * Native<Item>::kWidth)));
    return items;
  }

  static Value toValue(const std::vector<Item>& items) {
    std::vector<Value> values;
    values.reserve(items.size());
    for (const Item& item : items) values.push_back(etho::toValue(item));
    return Value::list(Native<Item>::type(), std::move(values));
  }

  static std::vector<Item> fromValue(const Value& list) {
    std::vector<Item> items;
    items.reserve(list.items().size());
    for (const Value& item : list.items()) items.push_back(etho::fromValue<Item>(item));
    return items;
  }
};

}  // namespace etho
