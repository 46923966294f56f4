// Maths that gives the same bits on every platform, which the system's library does not (rule 4.11).
// It rests on IEEE + - * / and sqrt alone, so it needs rounding to nearest and -ffp-contract=off.
// Every nan that it returns is the same one, since processors disagree about a nan's sign and payload.
#pragma once

#include <cmath>
#include <limits>

#include "runtime/value/portable_arithmetic.hpp"

namespace etho::portable {

// These three are within one unit in the last place for every argument, are exact whenever the true result is a
// double, and treat nan, infinities and signed zeros as C does.
double sin(double x);
double cos(double x);
double pow(double base, double exponent);

namespace detail {

inline constexpr double kSmallQuotient = 0x1p26;

// fmod of magnitudes, for a finite b and a quotient a / b below kSmallQuotient. No step rounds: the whole quotient
// times either half of b fits a double, and so does each difference.
inline double smallRemainder(double a, double b) {
  const auto times = static_cast<double>(static_cast<int>(a / b));
  const DoubleDouble halves = split(b);
  const double rest = (a - times * halves.high) - times * halves.low;
  return rest < 0 ? rest + b : rest;  // The division may have rounded up to a whole number.
}

// fmod of any magnitudes.
double anyRemainder(double a, double b);

}  // namespace detail

// The language's float `%`: fmod, plus b if that is not 0 and the signs differ.
inline double modulo(double a, double b) {
  const double sizeA = std::fabs(a);
  const double sizeB = std::fabs(b);
  const bool small = sizeA < sizeB * detail::kSmallQuotient && sizeB <= std::numeric_limits<double>::max();
  const double size = small ? detail::smallRemainder(sizeA, sizeB) : detail::anyRemainder(sizeA, sizeB);
  if (!small && std::isnan(size)) return kNan;
  const double rest = std::copysign(size, a);
  return (a < 0) != (b < 0) && size != 0 ? rest + b : rest;
}

}  // namespace etho::portable
