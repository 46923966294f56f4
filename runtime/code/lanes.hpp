// The wide interpreter's unit of work: a column of 64 slots, and a mask that says which of its lanes count.
// A loop over lanes is written once in plain C++, and built for each instruction set by the compiler's vectoriser.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "runtime/value/slot.hpp"

namespace etho {

inline constexpr int kLanes = 64;
using Mask = uint64_t;
inline constexpr Mask kAllLanes = ~Mask{0};

struct alignas(64) Column {
  Slot lanes[kLanes];
};

constexpr Mask laneBit(int lane) { return Mask{1} << static_cast<unsigned>(lane); }
constexpr Mask lanesBelow(size_t lane) { return lane >= kLanes ? kAllLanes : laneBit(static_cast<int>(lane)) - 1; }
constexpr int firstLane(Mask lanes) { return std::countr_zero(lanes); }

// The baseline has no instruction for this, and std::popcount would be a library call there.
constexpr int countLanes(Mask lanes) {
  lanes -= lanes >> 1U & 0x5555555555555555U;
  lanes = (lanes & 0x3333333333333333U) + (lanes >> 2U & 0x3333333333333333U);
  return static_cast<int>(((lanes + (lanes >> 4U)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56U);
}

// A table rather than a shift, since not every vector unit can shift each lane by its own amount.
inline constexpr Column kLaneBits = [] {
  Column bits{};
  for (int lane = 0; lane < kLanes; ++lane) bits.lanes[lane] = laneBit(lane);
  return bits;
}();

// For loops over all lanes: `value` if the lane is among `lanes`, else `idle`.
constexpr Slot ifActive(Mask lanes, size_t lane, Slot value, Slot idle) {
  return (kLaneBits.lanes[lane] & lanes) != 0 ? value : idle;
}

template <class Visit>
void forEachLane(Mask lanes, Visit&& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(firstLane(lanes));
}

// The same, for a visit so short that finding the next lane would be much of it.
template <class Visit>
void forEachLaneQuickly(Mask lanes, Visit&& visit) {
  if (lanes != kAllLanes) return forEachLane(lanes, visit);
#pragma GCC unroll 4
  for (size_t lane = 0; lane < kLanes; ++lane) visit(lane);
}

enum class InstructionSet : uint8_t { Baseline, Avx2, Avx512 };
inline constexpr size_t kInstructionSets = 3;

// On x86 the baseline is SSE4.2, the first that compares 64-bit ints. Without it, instances run one by one.
bool canRunWide();

// The widest that this processor runs.
InstructionSet bestInstructionSet();
std::string_view name(InstructionSet set);

// Tells the vectoriser that columns overlap lane for lane or not at all.
#if defined(__clang__)
#define ETHO_INDEPENDENT_LANES _Pragma("clang loop vectorize(assume_safety)")
#elif defined(__GNUC__)
#define ETHO_INDEPENDENT_LANES _Pragma("GCC ivdep")
#else
#define ETHO_INDEPENDENT_LANES
#endif

// Visits the lanes, and others beside them, in loops that become vector instructions. Where the lanes are few, it
// skips each group of eight that has none.
template <class Visit>
void forLanesAround(Mask lanes, Visit&& visit) {
  if (countLanes(lanes) > kLanes / 4) {
    ETHO_INDEPENDENT_LANES
    for (size_t lane = 0; lane < kLanes; ++lane) visit(lane);
    return;
  }
  for (const unsigned shift : {4U, 2U, 1U}) lanes |= lanes >> shift;
  forEachLane(lanes & 0x0101010101010101U, [&](size_t first) {
    ETHO_INDEPENDENT_LANES
    for (size_t lane = 0; lane < 8; ++lane) visit(first + lane);
  });
}

// Under the sanitizers nothing is vectorised, so three builds would only take three times as long.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(ETHO_SANITIZED)
#define ETHO_BUILT_FOR(features) [[gnu::target(features), gnu::flatten]]
#else
#define ETHO_BUILT_FOR(features)
#endif

// The builds of a function, indexed by InstructionSet.
template <auto kFunction>
struct Builds;

template <class R, class... Arguments, R (*kFunction)(Arguments...)>
struct Builds<kFunction> {
  ETHO_BUILT_FOR("sse4.2,popcnt") static R baseline(Arguments... arguments) { return kFunction(arguments...); }
  ETHO_BUILT_FOR("avx2,bmi,popcnt") static R avx2(Arguments... arguments) { return kFunction(arguments...); }
  ETHO_BUILT_FOR("avx512f,avx512dq,avx512vl,avx512bw,bmi,popcnt") static R avx512(Arguments... arguments) {
    return kFunction(arguments...);
  }

  static constexpr std::array<R (*)(Arguments...), kInstructionSets> kAll = {baseline, avx2, avx512};
};

template <auto kFunction>
auto buildFor(InstructionSet set) {
  return Builds<kFunction>::kAll[static_cast<size_t>(set)];
}

}  // namespace etho
