// The logarithm and the exponential with more than a double's precision between them. Each looks up a nearby point
// in a table and covers the short way from there with a few terms of the Taylor series.
#pragma once

#include <cmath>
#include <cstdint>

#include "runtime/value/portable_arithmetic.hpp"

namespace etho::portable {
namespace detail {

// log x = 2 (s + s^3/3 + s^5/5 + ...) with s = (x - 1) / (x + 1). For an x of few bits, from 1/2 to 2.
constexpr DoubleDouble logBySeries(double x) {
  const DoubleDouble s = DoubleDouble{x - 1} / (x + 1);
  const DoubleDouble square = s * s;
  DoubleDouble power = s + s;
  DoubleDouble sum;
  for (int n = 1; power.high * power.high > 0x1p-200; n += 2) {
    sum = sum + power / n;
    power = power * square;
  }
  return sum;
}

// For x from 0 to 1.
constexpr DoubleDouble expBySeries(DoubleDouble x) {
  DoubleDouble term{1};
  DoubleDouble sum;
  for (int n = 1; term.high > 0x1p-100; ++n) {
    sum = sum + term;
    term = term * x / n;
  }
  return sum;
}

inline constexpr DoubleDouble kLogOfTwo = logBySeries(2);

// A logarithm is below 2^10, so sums of its parts are exact while they are multiples of this.
inline constexpr double kLogUnit = 0x1p-42;

// The rows divide the doubles from 0.75 to 1.5 evenly by their bits. One row is centred on 1, where nothing may cancel.
inline constexpr int kLogRows = 256;
inline constexpr std::uint64_t kLogRowWidth = (std::uint64_t{1} << kFractionBits) / kLogRows;
inline constexpr std::uint64_t kFirstLogCentre = toBits(0.75);

struct LogRow {
  double inverse;          // About 1 / centre, in so few bits that x * inverse - 1 is a double for every x of the row.
  DoubleDouble logarithm;  // Of 1 / inverse.
};

constexpr LogRow makeLogRow(int index) {
  const double centre = fromBits(kFirstLogCentre + static_cast<std::uint64_t>(index) * kLogRowWidth);
  const double inverse = roundTo(1 / centre, centre < 1 ? 0x1p-8 : 0x1p-9);
  return {inverse, alignTo(-logBySeries(inverse), kLogUnit)};
}

inline constexpr int kExpRowBits = 7;
inline constexpr int kExpRows = 1 << kExpRowBits;
inline constexpr DoubleDouble kExpStep = kLogOfTwo / kExpRows;

// 2 to the power of index / kExpRows.
constexpr DoubleDouble makeExpRow(int index) {
  return expBySeries(kExpStep * DoubleDouble{static_cast<double>(index)});
}

inline constexpr auto kLogTable = makeTable<makeLogRow, kLogRows>();
inline constexpr auto kExpTable = makeTable<makeExpRow, kExpRows>();

}  // namespace detail

// log(x * 2^scale) to about 68 bits, for a positive normal x. The low part may be as much as 2^-16 of the high one.
inline DoubleDouble extendedLog(double x, int scale = 0) {
  constexpr DoubleDouble kPerDoubling = alignTo(detail::kLogOfTwo, detail::kLogUnit);
  const std::uint64_t offset = toBits(x) - (detail::kFirstLogCentre - detail::kLogRowWidth / 2);
  const std::int64_t exponent = static_cast<std::int64_t>(offset) >> kFractionBits;
  const detail::LogRow& row = detail::kLogTable[offset / detail::kLogRowWidth % detail::kLogRows];
  const DoubleDouble mantissa = split(fromBits(toBits(x) - (static_cast<std::uint64_t>(exponent) << kFractionBits)));
  const auto doublings = static_cast<double>(exponent + scale);

  // What is left is log(1 + r) = r - r^2/2 + r^3/3 - ..., with r exact and below 2^-8.
  const double r = (mantissa.high * row.inverse - 1) + mantissa.low * row.inverse;
  const double coarse = roundTo(r, 0x1p-20);  // Half its square is a multiple of kLogUnit.
  const DoubleDouble head = orderedSum((doublings * kPerDoubling.high + row.logarithm.high) - 0.5 * coarse * coarse, r);
  const double restOfSquare = 0.5 * (r - coarse) * (r + coarse);
  const double r2 = r * r;
  const double series =
      r * r2 * ((1.0 / 3 - r * (1.0 / 4)) + r2 * (1.0 / 5 - r * (1.0 / 6)) + r2 * r2 * (1.0 / 7 - r * (1.0 / 8)));
  return {head.high, (((doublings * kPerDoubling.low + row.logarithm.low) - restOfSquare) + head.low) + series};
}

// e to the power of a finite x, whose low part is at most 2^-16 of its high one.
inline double extendedExp(DoubleDouble x) {
  constexpr DoubleDouble kStep = alignTo(detail::kExpStep, detail::kLogUnit);
  const double rough = x.high + x.low;
  const Whole steps = nearestWhole(rough * (1 / detail::kExpStep.high));
  const DoubleDouble& row = detail::kExpTable[static_cast<std::uint32_t>(steps.integer) % detail::kExpRows];
  const int doublings = steps.integer >> detail::kExpRowBits;

  const double r = (x.high - steps.value * kStep.high) + (x.low - steps.value * kStep.low);
  const double r2 = r * r;
  const double series = (r + r2 * (1.0 / 2 + r * (1.0 / 6))) + r2 * r2 * (1.0 / 24 + r * (1.0 / 120));
  const double mantissa = row.high + (row.low + row.high * series);
  if (std::fabs(rough) < 700) return mantissa * powerOfTwo(doublings);

  // Near the ends of the range the scale is no double itself, and past them `steps` means nothing.
  if (std::fabs(rough) > 800) return rough < 0 ? 0 : kInfinity;
  return mantissa * powerOfTwo(doublings / 2) * powerOfTwo(doublings - doublings / 2);
}

}  // namespace etho::portable
