// The clock's unit (rule 4.9).
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

namespace etho {

using Time = int64_t;

// Divisible by all the common frame rates.
inline constexpr double kUnitsPerSecond = 705'600'000;

// Later than any clock can get.
inline constexpr Time kNever = std::numeric_limits<Time>::max();

// Negative durations, and nan, are 0.
inline Time toDuration(double seconds) {
  const double units = seconds * kUnitsPerSecond;
  if (units >= 0x1p63) return kNever;
  if (!(units > 0)) return 0;
  const auto whole = static_cast<Time>(units);
  return whole + (units - static_cast<double>(whole) >= 0.5 ? 1 : 0);
}

constexpr double toSeconds(Time time) { return static_cast<double>(time) / kUnitsPerSecond; }

constexpr Time after(Time start, Time duration) {
  return start > 0 && duration >= kNever - start ? kNever : start + duration;
}

}  // namespace etho
