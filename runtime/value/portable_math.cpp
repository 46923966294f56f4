// exp, log, pow, and the rare cases of modulo.
#include "runtime/value/portable_math.hpp"

#include <cmath>
#include <cstdint>
#include <limits>

#include "runtime/value/portable_arithmetic.hpp"
#include "runtime/value/portable_exp_log.hpp"

namespace etho::portable {
namespace {

constexpr double kSmallestNormal = std::numeric_limits<double>::min();

// Beyond this, any base but 1 overflows or vanishes; within it, no product with a logarithm overflows.
constexpr double kHugeExponent = 0x1p64;

inline DoubleDouble logOfPositive(double x) {
  return x < kSmallestNormal ? extendedLog(x * 0x1p52, -52) : extendedLog(x);
}

// e to the power of exponent * logarithm. The product may be as large as 745 and the result needs its fraction to
// the last bit, which is why both are kept in two parts.
inline double expOfProduct(double exponent, DoubleDouble logarithm) {
  const DoubleDouble a = split(exponent);
  const DoubleDouble b = split(logarithm.high);
  return extendedExp({a.high * b.high, a.low * b.high + exponent * (b.low + logarithm.low)});
}

// For a base that is not negative, and no nan.
double powOfMagnitude(double base, double exponent) {
  if (base == 1) return 1;
  if (base == 0 || base == kInfinity || std::fabs(exponent) >= kHugeExponent) {
    return (base < 1) == (exponent < 0) ? kInfinity : 0;
  }
  return expOfProduct(exponent, logOfPositive(base));
}

double powOfUnusual(double base, double exponent) {
  if (exponent == 0 || base == 1) return 1;
  if (std::isnan(base) || std::isnan(exponent)) return kNan;
  // Every double from 2^53 on is even, and C counts infinity among them.
  const bool large = std::fabs(exponent) >= 0x1p53;
  const std::int64_t truncated = large ? 0 : static_cast<std::int64_t>(exponent);
  const bool whole = large || static_cast<double>(truncated) == exponent;
  if (!whole && base < 0 && base != -kInfinity) return kNan;
  const double magnitude = powOfMagnitude(std::fabs(base), exponent);
  return whole && truncated % 2 != 0 ? std::copysign(magnitude, base) : magnitude;
}

}  // namespace

double exp(double x) {
  if (std::isfinite(x)) return extendedExp({x});
  if (std::isnan(x)) return kNan;
  return x < 0 ? 0 : kInfinity;
}

double log(double x) {
  if (x > 0 && x < kInfinity) {
    const DoubleDouble logarithm = logOfPositive(x);
    return logarithm.high + logarithm.low;
  }
  if (x == 0) return -kInfinity;
  return x > 0 ? kInfinity : kNan;
}

double pow(double base, double exponent) {
  if (exponent == 2 && !std::isnan(base)) return base * base;
  const bool usual = base >= kSmallestNormal && base < kInfinity && std::fabs(exponent) < kHugeExponent;
  if (!usual) return powOfUnusual(base, exponent);
  if (exponent == 0.5) return portable::sqrt(base);
  return expOfProduct(exponent, extendedLog(base));
}

double detail::anyRemainder(double a, double b) {
  // Hashes and random numbers give quotients that two small steps cover.
  const double multiple = b * kSmallQuotient;
  if (a < multiple * kSmallQuotient && multiple < kInfinity) return smallRemainder(smallRemainder(a, multiple), b);
  return std::fmod(a, b);
}

}  // namespace etho::portable
