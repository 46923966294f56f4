// sin, cos and tan. An angle is cut into a whole number of steps, 256 to the turn, and a small rest r. A table has the
// sine S and the cosine C at each step, and sin(step + r) = S cos r + C sin r. cos is sin a quarter of a turn later.
// tan divides the two before either is rounded.
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "runtime/value/portable_arithmetic.hpp"
#include "runtime/value/portable_math.hpp"

namespace etho::portable {
namespace {

constexpr int kStepBits = 8;
constexpr int kSteps = 1 << kStepBits;
constexpr int kQuarterTurn = kSteps / 4;

// Multiples of this add exactly at the size of a sine.
constexpr double kSineUnit = 0x1p-50;

// pi = 6 asin(1/2), by the Taylor series.
constexpr DoubleDouble piBySeries() {
  DoubleDouble factor{3};
  DoubleDouble sum;
  for (int n = 1; factor.high > 0x1p-110; n += 2) {
    sum = sum + factor / n;
    factor = factor * DoubleDouble{static_cast<double>(n)} / (4 * (n + 1));
  }
  return sum;
}

constexpr DoubleDouble kStep = piBySeries() / (0.5 * kSteps);

constexpr DoubleDouble sineOfSteps(int steps) {
  // Folding into the first quarter keeps the zeros exact and the symmetries perfect.
  const int inHalf = steps % (2 * kQuarterTurn);
  const int folded = inHalf > kQuarterTurn ? 2 * kQuarterTurn - inHalf : inHalf;
  const DoubleDouble x = kStep * DoubleDouble{static_cast<double>(folded)};
  const DoubleDouble ratio = -(x * x);
  DoubleDouble term = x;
  DoubleDouble sum;
  for (int n = 2; term.high * term.high > 0x1p-200; n += 2) {
    sum = sum + term;
    term = term * ratio / (n * (n + 1));
  }
  return steps % kSteps == inHalf ? sum : -sum;
}

struct Row {
  DoubleDouble sine;   // The high part is a multiple of kSineUnit.
  DoubleDouble slope;  // The cosine. The high part is -1, 0 or 1, so that a product with it is exact.
};

constexpr Row makeRow(int steps) {
  return {alignTo(sineOfSteps(steps), kSineUnit), alignTo(sineOfSteps(steps + kQuarterTurn), 1)};
}

constexpr auto kTable = makeTable<makeRow, kSteps>();

// The callers see to it that `head` is exact, which leaves the last addition as the only rounding that counts.
inline DoubleDouble sineNear(std::uint32_t steps, DoubleDouble rest) {
  const Row& row = kTable[steps % kSteps];
  const double head = row.sine.high + row.slope.high * rest.high;
  const double r = rest.high + rest.low;
  const double r2 = r * r;
  const double r4 = r2 * r2;
  const double linear = (row.sine.low + row.slope.high * rest.low) + row.slope.low * r;
  const double even = row.sine.high * r2 * ((r2 * (1.0 / 24) - 1.0 / 2) - r4 * (1.0 / 720));
  const double odd = (row.slope.high + row.slope.low) * r * r2 * ((r2 * (1.0 / 120) - 1.0 / 6) - r4 * (1.0 / 5040));
  return orderedSum(head, (linear + even) + odd);
}

// A long fixed-point number, most significant word first. The binary point follows the first kWholeWords.
constexpr int kWordBits = 32;
constexpr std::size_t kWholeWords = 2;
using LongNumber = std::array<std::uint32_t, 42>;

constexpr void multiply(LongNumber& number, std::uint64_t factor) {
  std::uint64_t carry = 0;
  for (std::size_t i = number.size(); i-- > 0; carry >>= kWordBits) {
    carry += number[i] * factor;
    number[i] = static_cast<std::uint32_t>(carry);
  }
}

constexpr void divide(LongNumber& number, std::uint64_t divisor) {
  std::uint64_t rest = 0;
  for (std::uint32_t& word : number) {
    rest = rest << kWordBits | word;
    word = static_cast<std::uint32_t>(rest / divisor);
    rest %= divisor;
  }
}

// 1 / (2 pi), from Ramanujan's 16 / pi = sum of (42 n + 5) C(2n, n)^3 / 4096^n, which gains six bits a term.
constexpr LongNumber turnsPerRadian() {
  LongNumber sum{};
  for (std::uint64_t n = sum.size() * kWordBits / 6; n-- > 0;) {
    multiply(sum, (2 * n + 1) * (2 * n + 1) * (2 * n + 1));
    divide(sum, (n + 1) * (n + 1) * (n + 1));
    divide(sum, 512);
    sum[kWholeWords - 1] += static_cast<std::uint32_t>(42 * n + 5);
  }
  divide(sum, 32);
  return sum;
}

constexpr LongNumber kTurnsPerRadian = turnsPerRadian();

// 192 bits are enough: the mantissa spoils the last 53, and no double is within 2^-64 turns of a zero of sin or cos.
using TurnFraction = std::array<std::uint32_t, 6>;

// The fraction of x / (2 pi), for a finite x of at least 1. With x = mantissa * 2^exponent, the bits of 1 / (2 pi)
// down to 2^-exponent give only whole turns, so the product starts after them.
TurnFraction fractionOfTurn(double x) {
  constexpr std::uint64_t kLeadingOne = std::uint64_t{1} << kFractionBits;
  const std::uint64_t mantissa = toBits(x) % kLeadingOne + kLeadingOne;
  const std::size_t skipped = kWholeWords * kWordBits + (toBits(x) >> kFractionBits) - kExponentBias - kFractionBits;
  TurnFraction fraction{};
  std::uint64_t carry = 0;
  for (std::size_t i = fraction.size(); i-- > 0;) {
    const std::size_t at = skipped / kWordBits + i;
    const std::uint64_t pair = std::uint64_t{kTurnsPerRadian[at]} << kWordBits | kTurnsPerRadian[at + 1];
    const std::uint64_t word = pair << (skipped % kWordBits) >> kWordBits;
    const std::uint64_t low = word * static_cast<std::uint32_t>(mantissa) + static_cast<std::uint32_t>(carry);
    fraction[i] = static_cast<std::uint32_t>(low);
    carry = (carry >> kWordBits) + (low >> kWordBits) + word * (mantissa >> kWordBits);
  }
  return fraction;
}

// For any x from 1 up in size, however large or close to a zero of the result.
DoubleDouble sineOfHardAngle(double x, std::uint32_t phase) {
  if (!std::isfinite(x)) return {kNan};
  const TurnFraction fraction = fractionOfTurn(std::fabs(x));
  // The first word starts with the steps. Reading its other bits as signed rounds them to the nearest.
  const std::int32_t firstBits = static_cast<std::int32_t>(fraction[0] << kStepBits) >> kStepBits;
  std::uint32_t steps = (fraction[0] - static_cast<std::uint32_t>(firstBits)) >> (kWordBits - kStepBits);
  double weight = powerOfTwo(kStepBits - kWordBits);
  DoubleDouble rest{firstBits * weight};
  for (std::size_t i = 1; i < fraction.size(); ++i) {
    weight *= powerOfTwo(-kWordBits);
    const DoubleDouble sum = orderedSum(rest.high, fraction[i] * weight);
    rest = {sum.high, rest.low + sum.low};
  }
  rest = rest * kStep;
  if (x < 0) {
    steps = kSteps - steps;
    rest = -rest;
  }
  steps += phase;
  // At a zero of the sine the rest is the result, and is added to nothing.
  return sineNear(steps, steps % (2 * kQuarterTurn) == 0 ? rest : alignTo(rest, kSineUnit));
}

// sin(x + phase steps).
inline DoubleDouble sine(double x, std::uint32_t phase) {
  // Below 2^23 there are under 2^29 steps, and the step's first two parts have 24 bits at most: the products are exact.
  constexpr double kFirst = roundTo(kStep.high, 0x1p-29);
  constexpr DoubleDouble kOthers = alignTo({kStep.high - kFirst, kStep.low}, kSineUnit);
  const double size = std::fabs(x);
  if (size < 0x1p23) {
    const Whole steps = nearestWhole(x * (1 / kStep.high));
    const DoubleDouble rest{(x - steps.value * kFirst) - steps.value * kOthers.high, steps.value * -kOthers.low};
    const DoubleDouble result = sineNear(static_cast<std::uint32_t>(steps.integer) + phase, rest);
    // The rest is off by some 2^-98 of x, which only a result very near zero can feel.
    if (std::fabs(result.high) >= size * 0x1p-37) return result;
  }
  return sineOfHardAngle(x, phase);
}

// Below this, sin x and tan x round to x, and cos x to 1.
constexpr double kTinyAngle = 0x1p-27;

}  // namespace

double sin(double x) { return std::fabs(x) < kTinyAngle ? x : sine(x, 0).high; }

double cos(double x) { return std::fabs(x) < kTinyAngle ? 1 : sine(x, kQuarterTurn).high; }

double tan(double x) {
  if (std::fabs(x) < kTinyAngle) return x;
  if (!std::isfinite(x)) return kNan;
  const DoubleDouble quotient = quickQuotient(sine(x, 0), sine(x, kQuarterTurn));
  return quotient.high + quotient.low;
}

}  // namespace etho::portable
