// Checks the portable maths against the system's long double library, and pins its bits.
#include "runtime/value/portable_math.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <ios>
#include <limits>
#include <numbers>
#include <random>
#include <utility>
#include <vector>

namespace etho::portable {
namespace {

using Limits = std::numeric_limits<double>;
using Pair = std::pair<double, double>;

constexpr int kDraws = 100000;

// Seeded inputs that are the same everywhere, which the standard's distributions are not.
class Draw {
 public:
  double between(double low, double high) {
    return low + (high - low) * (static_cast<double>(engine_() >> 11) * 0x1p-53);
  }
  int whole(int low, int high) { return low + static_cast<int>(engine_() % static_cast<unsigned>(high - low + 1)); }
  // Of either sign, and spread evenly over the binary exponents.
  double scaled(int low, int high) {
    const double size = between(1, 2);
    const double sign = whole(0, 1) == 0 ? 1 : -1;
    return sign * size * powerOfTwo(whole(low, high));
  }
  double anyBits() { return fromBits(engine_()); }
  double nextTo(double x) { return fromBits(toBits(x) + static_cast<std::uint64_t>(whole(-2, 2))); }

 private:
  std::mt19937_64 engine_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp)
};

std::vector<double> edgeValues() {
  std::vector<double> values;
  for (const double size : {0.0, Limits::denorm_min(), Limits::min(), 0.5, 1 - 0x1p-53, 1.0, 1 + 0x1p-52, 2.0, 2.5, 3.0,
                            1024.0, 1074.0, 1075.0, 0x1p53 - 1, 0x1p53, 0x1p64, Limits::max(), kInfinity, kNan}) {
    values.insert(values.end(), {size, -size});
  }
  return values;
}

std::vector<Pair> edgePairs() {
  std::vector<Pair> pairs;
  for (const double a : edgeValues()) {
    for (const double b : edgeValues()) pairs.emplace_back(a, b);
  }
  return pairs;
}

std::vector<double> angles() {
  Draw draw;
  std::vector<double> all = edgeValues();
  all.push_back(6381956970095103 * 0x1p797);  // The double that is closest to a multiple of pi / 2.
  for (int i = 1; i <= kDraws; ++i) {
    all.insert(all.end(), {draw.between(-7, 7), draw.scaled(-30, 0), draw.scaled(0, 26), draw.anyBits(),
                           draw.nextTo(i * std::numbers::pi / 2), draw.nextTo(i * std::numbers::pi / 256)});
    all.push_back(i * std::numbers::pi / 2 + draw.scaled(-45, -10));
  }
  return all;
}

std::vector<Pair> powers() {
  Draw draw;
  std::vector<Pair> all = edgePairs();
  for (int i = 0; i < kDraws; ++i) {
    all.insert(all.end(), {{draw.between(0, 100), draw.between(-10, 10)},
                           {draw.between(-20, 20), draw.whole(-40, 40)},
                           {draw.between(0.5, 2), draw.between(-2000, 2000)},
                           {std::fabs(draw.anyBits()), draw.between(-1.1, 1.1)},
                           {draw.between(0, 1) * Limits::min(), draw.between(-1, 1.1)},
                           {draw.anyBits(), draw.anyBits()}});
    // A base near 1 under an exponent that spans the whole range asks the most of the logarithm.
    const double offset = draw.scaled(-52, -5);
    all.emplace_back(1 + offset, draw.between(-750, 750) / offset);
  }
  return all;
}

std::vector<double> sines() {
  Draw draw;
  std::vector<double> all = edgeValues();
  for (int i = 0; i < kDraws; ++i) {
    all.insert(all.end(), {draw.between(-1, 1), draw.scaled(-70, 0), 1 + draw.scaled(-53, -2),
                           -1 + draw.scaled(-53, -2), draw.anyBits()});
  }
  return all;
}

// As y and x.
std::vector<Pair> points() {
  Draw draw;
  std::vector<Pair> all = edgePairs();
  for (int i = 0; i < kDraws; ++i) {
    all.insert(all.end(), {{draw.between(-10, 10), draw.between(-10, 10)},
                           {draw.scaled(-70, 70), draw.scaled(-5, 5)},
                           {draw.scaled(1000, 1023), draw.scaled(1000, 1023)},
                           {draw.between(-1, 1) * Limits::min(), draw.scaled(-1022, -950)},
                           {draw.anyBits(), draw.anyBits()}});
    // On the rows of the table, and half way between them.
    const double x = draw.scaled(-5, 5);
    all.emplace_back(draw.nextTo(x * draw.whole(1, 128) / 128), x);
  }
  return all;
}

std::vector<double> exponents() {
  Draw draw;
  std::vector<double> all = edgeValues();
  for (int i = 0; i < kDraws; ++i) {
    all.insert(all.end(), {draw.between(-760, 720), draw.between(-746, -700), draw.scaled(-60, 4), draw.anyBits()});
  }
  return all;
}

std::vector<Pair> divisions() {
  Draw draw;
  std::vector<Pair> all = edgePairs();
  for (int i = 0; i < kDraws; ++i) {
    all.insert(all.end(), {{draw.scaled(-5, 60), draw.scaled(-5, 5)},
                           {draw.whole(-1000, 1000), draw.whole(-20, 20)},
                           {draw.scaled(1000, 1023), draw.scaled(960, 1023)},
                           {draw.scaled(-1022, -990), draw.between(-1, 1) * Limits::min()},
                           {draw.anyBits(), draw.anyBits()}});
    // Next to a multiple of b, the quotient rounds to the wrong side.
    const double b = draw.scaled(-10, 10);
    all.emplace_back(draw.nextTo(b * std::floor(draw.scaled(0, 54))), b);
  }
  return all;
}

// The error in units of the last place. A wrong sign, nan or infinity is an infinite error.
double errorInUlps(double actual, long double exact) {
  const auto rounded = static_cast<double>(exact);
  if (std::isnan(rounded)) return toBits(actual) == toBits(kNan) ? 0 : kInfinity;
  if (std::isnan(actual) || std::signbit(actual) != std::signbit(rounded)) return kInfinity;
  if (std::isinf(rounded) || exact == 0) return actual == rounded ? 0 : kInfinity;
  const int exponent = std::max(std::ilogb(exact), Limits::min_exponent - 1);
  return static_cast<double>(std::ldexp(std::fabs(actual - exact), kFractionBits - exponent));
}

// Where long double is only a double, the reference is itself an ulp off at times.
constexpr double kReferenceError = std::numeric_limits<long double>::digits > Limits::digits ? 0 : 1;

// A subnormal result is rounded twice.
double powerBound(long double exact) { return (std::fabs(exact) < Limits::min() ? 0.8 : 0.6) + kReferenceError; }

TEST(PortableMath, SinAndCosAreNearlyCorrectlyRounded) {
  for (const double x : angles()) {
    const long double wide = x;
    ASSERT_LE(errorInUlps(sin(x), std::sin(wide)), 0.55 + kReferenceError) << std::hexfloat << x;
    ASSERT_LE(errorInUlps(cos(x), std::cos(wide)), 0.55 + kReferenceError) << std::hexfloat << x;
  }
}

TEST(PortableMath, SinIsOddAndCosIsEven) {
  for (const double x : angles()) {
    if (!std::isfinite(x)) continue;
    ASSERT_EQ(sin(-x), -sin(x)) << std::hexfloat << x;
    ASSERT_EQ(cos(-x), cos(x)) << std::hexfloat << x;
  }
}

TEST(PortableMath, TanIsNearlyCorrectlyRounded) {
  for (const double x : angles()) {
    ASSERT_LE(errorInUlps(tan(x), std::tan(static_cast<long double>(x))), 0.55 + kReferenceError) << std::hexfloat << x;
  }
}

TEST(PortableMath, AsinAndAcosAreNearlyCorrectlyRounded) {
  for (const double x : sines()) {
    const long double wide = x;
    ASSERT_LE(errorInUlps(asin(x), std::asin(wide)), 0.51 + kReferenceError) << std::hexfloat << x;
    ASSERT_LE(errorInUlps(acos(x), std::acos(wide)), 0.51 + kReferenceError) << std::hexfloat << x;
  }
}

TEST(PortableMath, AtanAndAtan2AreNearlyCorrectlyRoundedAndHaveTheSpecialCasesOfC) {
  for (const auto& [y, x] : points()) {
    const long double wide = y;
    ASSERT_LE(errorInUlps(atan(y), std::atan(wide)), 0.51 + kReferenceError) << std::hexfloat << y;
    ASSERT_LE(errorInUlps(atan2(y, x), std::atan2(wide, static_cast<long double>(x))), 0.51 + kReferenceError)
        << std::hexfloat << y << ", " << x;
  }
}

TEST(PortableMath, ExpIsNearlyCorrectlyRounded) {
  for (const double x : exponents()) {
    const long double exact = std::exp(static_cast<long double>(x));
    ASSERT_LE(errorInUlps(exp(x), exact), powerBound(exact)) << std::hexfloat << x;
  }
}

TEST(PortableMath, LogIsNearlyCorrectlyRounded) {
  for (const auto& [x, unused] : powers()) {
    ASSERT_LE(errorInUlps(log(x), std::log(static_cast<long double>(x))), 0.51 + kReferenceError) << std::hexfloat << x;
  }
}

TEST(PortableMath, PowIsNearlyCorrectlyRoundedAndHasTheSpecialCasesOfC) {
  for (const auto& [base, exponent] : powers()) {
    const long double exact = std::pow(static_cast<long double>(base), static_cast<long double>(exponent));
    ASSERT_LE(errorInUlps(pow(base, exponent), exact), powerBound(exact)) << std::hexfloat << base << " ^ " << exponent;
  }
}

TEST(PortableMath, PowIsExactWhereItCanBe) {
  for (int n = -1074; n <= 1023; ++n) ASSERT_EQ(pow(2, n), std::ldexp(1, n)) << n;
  for (int base = 2; base <= 2000; ++base) {
    double power = base;
    for (int n = 1; power < 0x1p53; ++n) {
      ASSERT_EQ(pow(base, n), power) << base << " ^ " << n;
      ASSERT_EQ(pow(-base, n), n % 2 == 0 ? power : -power) << -base << " ^ " << n;
      ASSERT_EQ(pow(base * base, n / 2.0), power) << base * base << " ^ " << n / 2.0;
      power *= base;
    }
  }
  EXPECT_EQ(pow(10, 22), 1e22);
  EXPECT_EQ(pow(81, 0.75), 27);
  EXPECT_EQ(pow(Limits::max(), 1), Limits::max());
  EXPECT_EQ(pow(Limits::denorm_min(), 0.5), 0x1p-537);
}

TEST(PortableMath, ModuloIsTheContractBitForBit) {
  for (const auto& [a, b] : divisions()) {
    double expected = std::fmod(a, b);
    if (expected != 0 && (expected < 0) != (b < 0)) expected += b;
    ASSERT_EQ(toBits(modulo(a, b)), toBits(std::isnan(expected) ? kNan : expected)) << std::hexfloat << a << " % " << b;
  }
}

// Recorded runs depend on these bits. If this fails on a new platform, look first for fused multiply-adds.
TEST(PortableMath, ResultsArePinned) {
  std::uint64_t hash = 0;
  const auto mix = [&hash](double x) { hash = (std::rotl(hash, 23) ^ toBits(x)) * 0x9e3779b97f4a7c15; };
  for (const double x : angles()) {
    mix(sin(x));
    mix(cos(x));
  }
  for (const auto& [base, exponent] : powers()) mix(pow(base, exponent));
  for (const auto& [a, b] : divisions()) mix(modulo(a, b));
  EXPECT_EQ(hash, 3220280499809750921U);

  for (const double x : angles()) mix(tan(x));
  for (const double x : sines()) {
    mix(asin(x));
    mix(acos(x));
  }
  for (const auto& [y, x] : points()) {
    mix(atan(y));
    mix(atan2(y, x));
  }
  for (const double x : exponents()) mix(exp(x));
  for (const auto& [x, unused] : powers()) mix(log(x));
  EXPECT_EQ(hash, 1868766688671939954U);
}

}  // namespace
}  // namespace etho::portable
