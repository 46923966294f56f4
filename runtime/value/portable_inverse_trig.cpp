// asin, acos, atan and atan2, each as the angle of a point. The point is mirrored into the first eighth of the turn,
// and turned back by the nearest angle of a table. A few terms of the Taylor series give the small angle that is left.
#include <cmath>
#include <cstddef>

#include "runtime/value/portable_arithmetic.hpp"
#include "runtime/value/portable_math.hpp"

namespace etho::portable {
namespace {

constexpr int kSlopes = 64;

// Multiples of this add exactly at the size of an angle.
constexpr double kAngleUnit = 0x1p-50;

// atan(index / kSlopes), by Euler's series, which gains at least a bit a term.
constexpr DoubleDouble makeArcTangent(int index) {
  const double x = static_cast<double>(index) / kSlopes;
  DoubleDouble term = DoubleDouble{x} / (1 + x * x);
  DoubleDouble sum;
  for (int n = 2; term.high > 0x1p-100; n += 2) {
    sum = sum + term;
    term = term * DoubleDouble{n * x * x} / ((n + 1) * (1 + x * x));
  }
  return alignTo(sum, kAngleUnit);
}

constexpr auto kArcTangents = makeTable<makeArcTangent, kSlopes + 1>();

// The angle of (run, rise), for a rise from 0 to run, and a run whose products neither overflow nor vanish.
inline DoubleDouble angleInFirstEighth(DoubleDouble rise, DoubleDouble run) {
  const Whole index = nearestWhole(rise.high / run.high * kSlopes);
  const double slope = index.value / kSlopes;
  const DoubleDouble y = split(rise.high);
  const DoubleDouble x = split(run.high);

  // What is left has the tangent (rise - slope * run) / (run + slope * rise). The high parts of both are exact.
  const DoubleDouble above{(rise.high - slope * x.high) - slope * x.low, rise.low - slope * run.low};
  const DoubleDouble along = orderedSum(run.high, slope * y.high);
  const DoubleDouble rest = quickQuotient(above, {along.high, (along.low + run.low) + slope * (y.low + rise.low)});

  const double r = rest.high + rest.low;
  const double r2 = r * r;
  const double series = r * r2 * ((r2 * (1.0 / 5) - 1.0 / 3) + r2 * r2 * (r2 * (1.0 / 9) - 1.0 / 7));
  const DoubleDouble& row = kArcTangents[static_cast<std::size_t>(index.integer)];
  const DoubleDouble head = orderedSum(row.high, rest.high);
  return {head.high, ((head.low + row.low) + series) + rest.low};
}

// Undoes the mirroring: in the diagonal if the point was steep, and in the y axis if its x was negative.
inline double unfold(DoubleDouble angle, bool steep, bool leftward) {
  constexpr DoubleDouble kEighth = kArcTangents[kSlopes];
  const double level = leftward ? 4 : 0;
  const double eighths = steep ? 2 : level;
  const double sign = steep == leftward ? 1 : -1;
  const DoubleDouble head = orderedSum(eighths * kEighth.high, sign * angle.high);
  return head.high + ((head.low + eighths * kEighth.low) + sign * angle.low);
}

// The angle of (x, y) or of (-x, y), where neither is negative and the larger is near 1.
inline double angleOf(DoubleDouble y, DoubleDouble x, bool leftward) {
  const bool steep = y.high > x.high;
  return unfold(angleInFirstEighth(steep ? x : y, steep ? y : x), steep, leftward);
}

// sqrt(1 - x^2), for x from 0 to 1.
inline DoubleDouble otherLeg(double x) {
  if (x == 1) return {};
  const DoubleDouble square = orderedSum(1, -x) * orderedSum(1, x);
  const double root = portable::sqrt(square.high);
  const double head = split(root).high;
  return orderedSum(head, ((square.high - head * head) + square.low) / (root + head));
}

// Below this, a slope or a sine is its own angle, to far more bits than a double has.
constexpr double kTinySlope = 0x1p-40;

// As angleInFirstEighth(), for any run.
inline DoubleDouble angleOfSlope(double rise, double run) {
  if (rise == run) return run == 0 ? DoubleDouble{} : kArcTangents[kSlopes];
  if (rise / run < kTinySlope) return {rise / run};
  const double scale = run > 1 ? 0x1p-500 : 0x1p500;
  return angleInFirstEighth({rise * scale}, {run * scale});
}

}  // namespace

double asin(double x) {
  const double size = std::fabs(x);
  if (size < kTinySlope) return x;
  return size <= 1 ? std::copysign(angleOf({size}, otherLeg(size), false), x) : kNan;
}

double acos(double x) {
  const double size = std::fabs(x);
  return size <= 1 ? angleOf(otherLeg(size), {size}, x < 0) : kNan;
}

double atan(double x) { return atan2(x, 1); }

double atan2(double y, double x) {
  if (std::isnan(y) || std::isnan(x)) return kNan;
  const double height = std::fabs(y);
  const double width = std::fabs(x);
  const bool steep = height > width;
  const DoubleDouble angle = angleOfSlope(steep ? width : height, steep ? height : width);
  return std::copysign(unfold(angle, steep, std::signbit(x)), y);
}

}  // namespace etho::portable
