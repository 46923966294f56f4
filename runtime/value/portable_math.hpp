// Maths that gives the same bits on every platform, which the system's library does not (rule 4.11).
// It rests on IEEE + - * / and sqrt alone, so it needs rounding to nearest and -ffp-contract=off.
// Every nan that it returns is the same one, since processors disagree about a nan's sign and payload.
#pragma once

#include <cmath>
#include <limits>

#include "runtime/value/portable_arithmetic.hpp"

namespace etho::portable {

// These are within one unit in the last place for every argument, are exact whenever the true result is a
// double, and treat nan, infinities and signed zeros as C does.
double sin(double x);
double cos(double x);
double tan(double x);
double asin(double x);
double acos(double x);
double atan(double x);
double atan2(double y, double x);
double exp(double x);
double log(double x);
double pow(double base, double exponent);

// The processor's own instruction. Without optimisation std::sqrt calls the library, and MinGW's rounds twice.
inline double sqrt(double x) { return __builtin_sqrt(x); }

// As std::round, which in MinGW's library takes the float just below 0.5 to 1.
inline double round(double x) {
  const double whole = std::trunc(x);
  return std::fabs(x - whole) >= 0.5 ? whole + std::copysign(1.0, x) : whole;
}

namespace detail {

inline constexpr double kSmallQuotient = 0x1p26;

// fmod of magnitudes, for a finite b and a quotient a / b below kSmallQuotient. No step rounds: the whole quotient
// times either half of b fits a double, and so does each difference.
inline double smallRemainder(double a, double b) {
  const double quotient = a / b;
  const double nearest = (quotient + 0x1p52) - 0x1p52;
  const double times = nearest > quotient ? nearest - 1 : nearest;
  const DoubleDouble halves = split(b);
  const double rest = (a - times * halves.high) - times * halves.low;
  return rest < 0 ? rest + b : rest;  // The division may have rounded up to a whole number.
}

// fmod of any magnitudes.
double anyRemainder(double a, double b);

inline double withSign(double size, double a, double b) {
  const double rest = std::copysign(size, a);
  const double signsDiffer = a < 0 ? -b : b;
  return signsDiffer < 0 && size != 0 ? rest + b : rest;
}

}  // namespace detail

inline bool hasSmallQuotient(double a, double b) {
  const double bound = std::fabs(b) * detail::kSmallQuotient;
  return std::fabs(a) < (bound <= std::numeric_limits<double>::max() ? bound : 0);
}

// modulo(), where hasSmallQuotient(). It has no jump and no call, so vector units can run it.
inline double smallModulo(double a, double b) {
  return detail::withSign(detail::smallRemainder(std::fabs(a), std::fabs(b)), a, b);
}

// The language's float `%`: fmod, plus b if that is not 0 and the signs differ.
inline double modulo(double a, double b) {
  if (a >= 0 && a < b) return a;
  if (hasSmallQuotient(a, b)) [[likely]]
    return smallModulo(a, b);
  const double size = detail::anyRemainder(std::fabs(a), std::fabs(b));
  return std::isnan(size) ? kNan : detail::withSign(size, a, b);
}

}  // namespace etho::portable
