// Turns a plain C++ function into a Kernel, and reads its ports' types off its signature.
//
// Each parameter is an input, but for a Self and a latent node's Token. The result is the one output, a std::tuple
// of several, or void; or an OrError of any of those.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include "runtime/code/kernel.hpp"
#include "runtime/value/native.hpp"
#include "schema/result.hpp"

namespace etho {

// The result of a function that can fail: `return fail("why")`, or a value; for no value, `return Done()`.
using Done = std::tuple<>;
template <class T = Done>
using OrError = Result<T, std::string>;
inline Failure<std::string> fail(std::string why) { return {std::move(why)}; }

template <class R>
struct Returned {
  using Outputs = std::tuple<R>;
  static constexpr bool kCanFail = false;
};
template <>
struct Returned<void> : Returned<int> {
  using Outputs = std::tuple<>;
};
template <class... Ts>
struct Returned<std::tuple<Ts...>> : Returned<int> {
  using Outputs = std::tuple<Ts...>;
};
template <class T>
struct Returned<OrError<T>> : Returned<T> {
  static constexpr bool kCanFail = true;
};

template <class Function, class Signature = decltype(std::function(std::declval<Function>()))>
class FunctionKernel;

template <class Function, class R, class... Parameters>
class FunctionKernel<Function, std::function<R(Parameters...)>> {
 public:
  static Kernel make(Function function) {
    static_assert(std::is_invocable_v<const Function&, Parameters...>,
                  "a node's function cannot be mutable: worlds share it. Keep state behind Self::context()");
    Kernel kernel;
    (addInput<std::remove_cvref_t<Parameters>>(kernel), ...);
    [&]<size_t... kIndexes>(std::index_sequence<kIndexes...> /*outputs*/) {
      kernel.outputs = {Output<kIndexes>::type()...};
    }
    (OutputIndexes());
    kernel.canFail = Returned<R>::kCanFail;
    kernel.function = std::make_shared<const Function>(std::move(function));
    kernel.one = one;
    kernel.each = each;
    return kernel;
  }

  static void all(const void* function, const Arguments& firstLane, Mask written) {
    static_assert(Native<R>::kPlain && (Native<std::remove_cvref_t<Parameters>>::kPlain && ...),
                  "a vectorized function takes and returns numbers and vectors only; use run() for anything else");
    const Columns columns = columnsOf(firstLane);
    forLanesAround(written, [&](size_t lane) {
      const auto slot = [&columns, lane](size_t index) -> Slot& { return columns[index][lane]; };
      std::array<Slot, Native<R>::kWidth> result{};
      Native<R>::write(slotsFrom(result.data()), invoke(function, slot, nullptr, nullptr, InputIndexes()));
      for (size_t i = 0; i < result.size(); ++i)
        slot(kInputSlots + i) = ifActive(written, lane, result[i], slot(kInputSlots + i));
    });
  }

 private:
  using Outputs = typename Returned<R>::Outputs;
  using InputIndexes = std::index_sequence_for<Parameters...>;
  using OutputIndexes = std::make_index_sequence<std::tuple_size_v<Outputs>>;
  template <size_t kIndex>
  using Output = Native<std::tuple_element_t<kIndex, Outputs>>;

  template <class T>
  static constexpr size_t widthOf() {
    if constexpr (std::is_same_v<T, Self> || std::is_same_v<T, Token>) {
      return 0;
    } else {
      return Native<T>::kWidth;
    }
  }

  template <class... Ts>
  static constexpr size_t slotsBefore(size_t index, const std::tuple<Ts...>* /*types*/) {
    size_t slots = 0;
    size_t passed = 0;
    ((slots += passed++ < index ? widthOf<std::remove_cvref_t<Ts>>() : 0), ...);
    return slots;
  }

  static constexpr const std::tuple<Parameters...>* kInputTypes = nullptr;
  static constexpr const Outputs* kOutputTypes = nullptr;
  static constexpr size_t kInputSlots = slotsBefore(SIZE_MAX, kInputTypes);
  static constexpr size_t kSlots = kInputSlots + slotsBefore(SIZE_MAX, kOutputTypes);
  using Columns = std::array<Slot*, kSlots>;

  template <class T>
  static void addInput(Kernel& kernel) {
    kernel.takesToken |= std::is_same_v<T, Token>;
    if constexpr (widthOf<T>() > 0) kernel.inputs.push_back(Native<T>::type());
  }

  static Columns columnsOf(const Arguments& firstLane) {
    return [&]<size_t... kIndexes>(std::index_sequence<kIndexes...> /*slots*/) {
      return Columns{&firstLane[kIndexes]...};
    }
    (std::make_index_sequence<kSlots>());
  }

  template <size_t kFirst>
  static auto from(auto slot) {
    return [slot](size_t index) -> Slot& { return slot(kFirst + index); };
  }

  template <class T>
  static T argument([[maybe_unused]] auto at, [[maybe_unused]] const Slot* own, [[maybe_unused]] const HostLink* host) {
    if constexpr (std::is_same_v<T, Self>) {
      return {own, *host};
    } else if constexpr (std::is_same_v<T, Token>) {
      return host->token;
    } else {
      return Native<T>::read(at);
    }
  }

  template <size_t... kIndexes>
  static R invoke(const void* function, [[maybe_unused]] auto slot, [[maybe_unused]] const Slot* own,
                  [[maybe_unused]] const HostLink* host, std::index_sequence<kIndexes...> /*inputs*/) {
    return (*static_cast<const Function*>(function))(
        argument<std::remove_cvref_t<Parameters>>(from<slotsBefore(kIndexes, kInputTypes)>(slot), own, host)...);
  }

  template <size_t kFirst, class T>
  static void give(const T& result, auto slot, const KernelCall& call) {
    if constexpr (Returned<T>::kCanFail) {
      return result ? give<kFirst>(*result, slot, call) : call.fail(result.error());
    } else if constexpr (std::is_same_v<T, Outputs>) {
      [&]<size_t... kIndexes>(std::index_sequence<kIndexes...> /*outputs*/) {
        (give<kFirst + slotsBefore(kIndexes, kOutputTypes)>(std::get<kIndexes>(result), slot, call), ...);
      }
      (OutputIndexes());
    } else if constexpr (Native<T>::kPlain) {
      Native<T>::write(from<kFirst>(slot), result);
    } else if constexpr (std::is_same_v<T, std::string>) {
      call.setText(slot(kFirst), result);
    } else {
      call.setValue(slot(kFirst), toValue(result));
    }
  }

  static void run(const void* function, auto slot, const Slot* own, const KernelCall& call) {
    if constexpr (std::is_void_v<R>) {
      invoke(function, slot, own, call.host, InputIndexes());
    } else {
      give<kInputSlots>(invoke(function, slot, own, call.host, InputIndexes()), slot, call);
    }
  }

  static void one(const void* function, KernelCall& call) {
    run(
        function, [&call](size_t index) -> Slot& { return call.arguments[index]; }, call.arguments.ownSlots(), call);
  }

  static void each(const void* function, KernelCall& firstLane, Mask lanes) {
    const Columns columns = columnsOf(firstLane.arguments);
    const Slot* own = firstLane.arguments.ownSlots();
    forEachLaneQuickly(lanes, [&](size_t lane) {
      run(
          function, [&columns, lane](size_t index) -> Slot& { return columns[index][lane]; }, own + lane, firstLane);
    });
  }
};

}  // namespace etho
