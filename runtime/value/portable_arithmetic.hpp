// What the portable functions are made of: access to a double's bits, numbers of twice its precision, and tables
// that the compiler works out, so that no digit of them has to be taken on trust.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

namespace etho::portable {

inline constexpr int kFractionBits = 52;
inline constexpr int kExponentBias = 1023;
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNan = std::bit_cast<double>(std::uint64_t{0x7ff8} << 48);

constexpr std::uint64_t toBits(double x) { return std::bit_cast<std::uint64_t>(x); }
constexpr double fromBits(std::uint64_t bits) { return std::bit_cast<double>(bits); }

// For exponents from -1022 to 1023.
constexpr double powerOfTwo(int exponent) {
  return fromBits(static_cast<std::uint64_t>(exponent + kExponentBias) << kFractionBits);
}

// Adding this to a number below 2^51 pushes its fraction out of the sum, which rounds it to a whole number.
inline constexpr double kRounder = 0x1.8p52;

// The multiple of `unit`, a power of two, that is nearest to x.
constexpr double roundTo(double x, double unit) { return (x + kRounder * unit) - kRounder * unit; }

struct Whole {
  double value;
  std::int32_t integer;
};

// The whole number nearest to x, which must fit 32 bits, in both forms and without a conversion's delay.
constexpr Whole nearestWhole(double x) {
  const double shifted = x + kRounder;
  return {shifted - kRounder, static_cast<std::int32_t>(toBits(shifted))};
}

// The number high + low, which is never summed. The operators keep about 104 bits of it.
struct DoubleDouble {
  double high = 0;
  double low = 0;
};

// x as its first 26 bits and its last 27, so that a product with a high half is exact.
constexpr DoubleDouble split(double x) {
  const double high = fromBits(toBits(x) >> 27 << 27);
  return {high, x - high};
}

// x with its high part on a multiple of `unit`. Sums of such parts are exact.
constexpr DoubleDouble alignTo(DoubleDouble x, double unit) {
  const double high = roundTo(x.high, unit);
  return {high, (x.high - high) + x.low};
}

// a + b and its rounding error, where a is a multiple of b's last place, as it is whenever |a| >= |b|.
constexpr DoubleDouble orderedSum(double a, double b) {
  const double sum = a + b;
  return {sum, (a - sum) + b};
}

constexpr DoubleDouble operator-(DoubleDouble x) { return {-x.high, -x.low}; }

constexpr DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
  const double sum = a.high + b.high;
  const double fromB = sum - a.high;
  const double error = (a.high - (sum - fromB)) + (b.high - fromB);
  return orderedSum(sum, error + (a.low + b.low));
}

constexpr DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
  const double product = a.high * b.high;
  const DoubleDouble x = split(a.high);
  const DoubleDouble y = split(b.high);
  const double error = (((x.high * y.high - product) + x.high * y.low) + x.low * y.high) + x.low * y.low;
  return orderedSum(product, error + (a.high * b.low + a.low * b.high));
}

constexpr DoubleDouble operator/(DoubleDouble a, double b) {
  const double quotient = a.high / b;
  const DoubleDouble rest = a + -(DoubleDouble{quotient} * DoubleDouble{b});
  return orderedSum(quotient, rest.high / b);
}

// a / b to about 75 bits, with one division. A low part, here and in the result, may be as much as 2^-24 of a high one.
constexpr DoubleDouble quickQuotient(DoubleDouble a, DoubleDouble b) {
  const double inverse = 1 / (b.high + b.low);
  const double head = split(a.high * inverse).high;
  const DoubleDouble halves = split(b.high);
  return {head, (((a.high - head * halves.high) - head * halves.low) + (a.low - head * b.low)) * inverse};
}

namespace detail {

// A constant for each row, because compilers limit the work that one constant may take.
template <auto MakeRow, int Index>
inline constexpr auto kRow = MakeRow(Index);

}  // namespace detail

// The table of MakeRow(0) to MakeRow(Size - 1).
template <auto MakeRow, int Size>
constexpr auto makeTable() {
  return []<int... Index>(std::integer_sequence<int, Index...>) {
    return std::array<decltype(MakeRow(0)), Size>{detail::kRow<MakeRow, Index>...};
  }
  (std::make_integer_sequence<int, Size>{});
}

}  // namespace etho::portable
