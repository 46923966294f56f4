// Turns a plain C++ function into a Kernel, and reads its ports' types off its signature.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "runtime/code/kernel.hpp"

namespace etho {

// How a C++ type lies in slots. `at(i)` gives the value's i-th slot.
template <class T>
struct PortTraits {
  static_assert(!std::is_same_v<T, T>,
                "a node's function takes and returns bool, int64_t, double, Vec2, Vec3 or Instance; "
                "it takes a text as std::string_view and returns one as std::string");
};

template <class T, Type::Base kBase>
struct SingleSlotPort {
  static constexpr Type kType{kBase};
  static T read(auto at) { return fromSlot<T>(at(0)); }
  static void write(auto at, T value) { at(0) = toSlot(value); }
};

template <>
struct PortTraits<bool> : SingleSlotPort<bool, Type::Base::Bool> {};
template <>
struct PortTraits<int64_t> : SingleSlotPort<int64_t, Type::Base::Int> {};
template <>
struct PortTraits<double> : SingleSlotPort<double, Type::Base::Float> {};
template <>
struct PortTraits<Instance> : SingleSlotPort<Instance, Type::Base::Instance> {};

template <>
struct PortTraits<Vec2> {
  static constexpr Type kType = kVec2;
  static Vec2 read(auto at) { return {fromSlot<double>(at(0)), fromSlot<double>(at(1))}; }
  static void write(auto at, Vec2 value) {
    at(0) = toSlot(value.x);
    at(1) = toSlot(value.y);
  }
};

template <>
struct PortTraits<Vec3> {
  static constexpr Type kType = kVec3;
  static Vec3 read(auto at) { return {fromSlot<double>(at(0)), fromSlot<double>(at(1)), fromSlot<double>(at(2))}; }
  static void write(auto at, Vec3 value) {
    PortTraits<Vec2>::write(at, {value.x, value.y});
    at(2) = toSlot(value.z);
  }
};

template <>
struct PortTraits<std::string_view> {
  static constexpr Type kType = kText;
  static std::string_view read(auto at) { return textOf(at(0)); }
};

template <>
struct PortTraits<std::string> {
  static constexpr Type kType = kText;
  static std::string read(auto at) { return std::string(textOf(at(0))); }
};

template <class Function, class Signature = decltype(std::function(std::declval<Function>()))>
struct FunctionKernel;

template <class Function, class R, class... Parameters>
struct FunctionKernel<Function, std::function<R(Parameters...)>> {
  template <class T>
  using Port = PortTraits<std::remove_cvref_t<T>>;

  static constexpr Type kResult = Port<R>::kType;
  static constexpr std::array<Type, sizeof...(Parameters)> kInputs = {Port<Parameters>::kType...};

  static constexpr size_t firstSlotOf(size_t input) {
    size_t first = 0;
    for (size_t i = 0; i < input; ++i) first += kInputs[i].width();
    return first;
  }
  static constexpr size_t kInputSlots = firstSlotOf(sizeof...(Parameters));
  static constexpr size_t kSlots = kInputSlots + kResult.width();

  template <size_t kFirst>
  static auto from(auto slot) {
    return [slot](size_t index) -> Slot& { return slot(kFirst + index); };
  }

  template <size_t... kIndexes>
  static R invoke(const void* function, [[maybe_unused]] auto slot, std::index_sequence<kIndexes...> /*inputs*/) {
    return (*static_cast<const Function*>(function))(Port<Parameters>::read(from<firstSlotOf(kIndexes)>(slot))...);
  }

  static void one(const void* function, KernelCall& call) {
    const auto slot = [&call](size_t index) -> Slot& { return call.arguments[index]; };
    if constexpr (((Port<Parameters>::kType == kText) || ...)) {
      for (size_t i = 0; i < kInputs.size(); ++i) {
        if (kInputs[i] == kText) call.fuel.chargeItems(sizeOf(slot(firstSlotOf(i))));
      }
    }
    const R result = invoke(function, slot, std::index_sequence_for<Parameters...>());
    if constexpr (kResult == kText) {
      call.heap->replace(slot(kInputSlots), result);
    } else {
      Port<R>::write(from<kInputSlots>(slot), result);
    }
  }

  static void all(const void* function, const Arguments& firstLane, Mask written) {
    static_assert(!kResult.isReference() && (!Port<Parameters>::kType.isReference() && ...),
                  "a vectorized function takes and returns numbers and vectors only; use run() for texts");
    const auto columns = [&]<size_t... kIndexes>(std::index_sequence<kIndexes...> /*slots*/) {
      return std::array<Slot*, kSlots>{&firstLane[kIndexes]...};
    }
    (std::make_index_sequence<kSlots>());
    forLanesAround(written, [&](size_t lane) {
      const auto slot = [&columns, lane](size_t index) -> Slot& { return columns[index][lane]; };
      std::array<Slot, kResult.width()> result{};
      Port<R>::write([&result](size_t index) -> Slot& { return result[index]; },
                     invoke(function, slot, std::index_sequence_for<Parameters...>()));
      for (size_t i = 0; i < result.size(); ++i)
        slot(kInputSlots + i) = ifActive(written, lane, result[i], slot(kInputSlots + i));
    });
  }

  static Kernel make(Function function) {
    Kernel kernel;
    kernel.function = std::make_shared<const Function>(std::move(function));
    kernel.one = one;
    kernel.allocates = kResult.isReference();
    return kernel;
  }
};

}  // namespace etho
