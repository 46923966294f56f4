// What each operation computes, written once as scalar C++: the optimiser folds with it, one interpreter runs it on
// a slot and the other on 64.
//
// `apply` is safe on any bits, since a wide run computes idle lanes too, unless the operation has `fails`. Then it is
// only for operands that do not fail. One that vector units cannot do has a `quick` form for operands that are
// `isQuick`.
#pragma once

#include <cmath>
#include <cstdint>
#include <tuple>
#include <utility>

#include "runtime/code/instruction.hpp"
#include "runtime/value/clock.hpp"
#include "runtime/value/fault.hpp"
#include "runtime/value/portable_math.hpp"
#include "runtime/value/slot.hpp"

namespace etho {
namespace operation {

using Int = int64_t;
using Bits = uint64_t;  // For ints that wrap.

// clang-format off
struct Copy           { static Bits apply(Bits a) { return a; } };
struct CopyFloat      { static double apply(double a) { return a; } };
struct ToFloat        { static double apply(Int a) { return static_cast<double>(a); } };
struct Not            { static Bits apply(Bits a) { return a ^ 1U; } };
struct And            { static Bits apply(Bits a, Bits b) { return a & b; } };
struct Xor            { static Bits apply(Bits a, Bits b) { return a ^ b; } };

struct AddInt         { static Bits apply(Bits a, Bits b) { return a + b; } };
struct SubtractInt    { static Bits apply(Bits a, Bits b) { return a - b; } };
struct MultiplyInt    { static Bits apply(Bits a, Bits b) { return a * b; } };
struct MinInt         { static Int apply(Int a, Int b) { return b < a ? b : a; } };
struct MaxInt         { static Int apply(Int a, Int b) { return a < b ? b : a; } };
struct NegateInt      { static Bits apply(Bits a) { return 0 - a; } };
struct AbsInt         { static Bits apply(Int a) { return a < 0 ? NegateInt::apply(a) : a; } };
struct MaskInt : And  {};
struct ShiftInt       { static Int apply(Int a, Bits b) { return a >> (b & 63U); } };

struct AddFloat       { static double apply(double a, double b) { return a + b; } };
struct SubtractFloat  { static double apply(double a, double b) { return a - b; } };
struct MultiplyFloat  { static double apply(double a, double b) { return a * b; } };
struct DivideFloat    { static double apply(double a, double b) { return a / b; } };
struct MinFloat       { static double apply(double a, double b) { return b < a ? b : a; } };
struct MaxFloat       { static double apply(double a, double b) { return a < b ? b : a; } };
struct NegateFloat    { static double apply(double a) { return -a; } };
struct AbsFloat       { static double apply(double a) { return std::abs(a); } };
struct SqrtFloat      { static double apply(double a) { return portable::sqrt(a); } };

struct EqualInt       { static bool apply(Int a, Int b) { return a == b; } };
struct LessInt        { static bool apply(Int a, Int b) { return a < b; } };
struct LessEqualInt   { static bool apply(Int a, Int b) { return a <= b; } };
struct BelowInt       { static bool apply(Bits a, Bits b) { return a < b; } };
struct EqualFloat     { static bool apply(double a, double b) { return a == b; } };
struct LessFloat      { static bool apply(double a, double b) { return a < b; } };
struct LessEqualFloat { static bool apply(double a, double b) { return a <= b; } };
// clang-format on

struct ModuloFloat {
  static double apply(double a, double b) { return portable::modulo(a, b); }
  static bool isQuick(double a, double b) { return portable::hasSmallQuotient(a, b); }
  static double quick(double a, double b) { return portable::smallModulo(a, b); }
};

struct ToInt {
  static bool fails(double a) { return !(a >= -0x1p63 && a < 0x1p63); }
  [[noreturn]] static void fail(double a);
  static double fraction(double a) { return a - static_cast<double>(static_cast<Int>(a)); }
};
struct Floor : ToInt {
  static Int apply(double a) { return static_cast<Int>(a) - (fraction(a) < 0 ? 1 : 0); }
};
struct Ceil : ToInt {
  static Int apply(double a) { return static_cast<Int>(a) + (fraction(a) > 0 ? 1 : 0); }
};
struct Round : ToInt {
  static Int apply(double a) {
    return static_cast<Int>(a) + (fraction(a) >= 0.5 ? 1 : 0) - (fraction(a) <= -0.5 ? 1 : 0);
  }
};

struct ToDuration {
  static bool fails(double a) { return std::isnan(a); }
  [[noreturn]] static void fail(double a);
  static Int apply(double a) { return toDuration(a); }
};

// No vector unit divides ints, so a wide run divides small ones as floats, which is exact: `quick`, where `isQuick`.
struct Division {
  struct Answer {
    Int quotient;
    Int remainder;
  };

  static bool fails(Int /*a*/, Int b) { return b == 0; }
  [[noreturn]] static void fail(Int a, Int b);

  static Answer divide(Int a, Int b) {
    if (b == -1) return {static_cast<Int>(NegateInt::apply(a)), 0};  // The least int would overflow.
    const Int remainder = a % b;
    return remainder != 0 && (remainder ^ b) < 0 ? Answer{a / b - 1, remainder + b} : Answer{a / b, remainder};
  }

  static bool isQuick(Int a, Int b) {
    return (((static_cast<Bits>(a) + kSmall) | (static_cast<Bits>(b) - 1)) >> 50U) == 0;
  }

  static Answer divideQuickly(Int a, Int b) {
    const double dividend = asFloat(a);
    const double divisor = asFloat(b);
    const double nearest = (dividend / divisor + kShift) - kShift;
    const double remainder = dividend - nearest * divisor;
    return {asInt(remainder < 0 ? nearest - 1 : nearest), asInt(remainder < 0 ? remainder + divisor : remainder)};
  }

 private:
  static constexpr Bits kSmall = Bits{1} << 49U;

  // Near this float the last bit is worth 1, so small ints convert by addition, which every vector unit has.
  static constexpr double kShift = 0x1.8p52;
  static double asFloat(Int a) { return fromSlot<double>(toSlot(kShift) + static_cast<Bits>(a)) - kShift; }
  static Int asInt(double a) { return static_cast<Int>(toSlot(a + kShift) - toSlot(kShift)); }
};
struct DivideInt : Division {
  static Int apply(Int a, Int b) { return divide(a, b).quotient; }
  static Int quick(Int a, Int b) { return divideQuickly(a, b).quotient; }
};
struct ModuloInt : Division {
  static Int apply(Int a, Int b) { return divide(a, b).remainder; }
  static Int quick(Int a, Int b) { return divideQuickly(a, b).remainder; }
};

}  // namespace operation

template <class Function>
struct SignatureOf;
template <class R, class... Arguments>
struct SignatureOf<R(Arguments...)> {
  using Result = R;
  using A = std::tuple_element_t<0, std::tuple<Arguments...>>;
  static constexpr bool kBinary = sizeof...(Arguments) == 2;
};

// An operation on slots. The operands of a binary one are of one kind, and a unary one ignores `b`.
template <class Body>
struct Operation : SignatureOf<decltype(Body::apply)> {
  using Signature = SignatureOf<decltype(Body::apply)>;
  using A = typename Signature::A;
  static constexpr bool kCanFail = requires { &Body::fails; };
  static constexpr bool kHasQuick = requires { &Body::quick; };

  template <auto kFunction>
  static auto call(A a, A b) {
    if constexpr (Signature::kBinary) {
      return kFunction(a, b);
    } else {
      return kFunction(a);
    }
  }

  static auto apply(A a, A b) { return call<Body::apply>(a, b); }
  static Slot onSlots(Slot a, Slot b) { return toSlot(apply(fromSlot<A>(a), fromSlot<A>(b))); }

  static bool fails(Slot a, Slot b) {
    if constexpr (kCanFail) {
      return call<Body::fails>(fromSlot<A>(a), fromSlot<A>(b));
    } else {
      return false;
    }
  }
};

// Calls `use` with the body of an operation, as a type.
template <class Use>
decltype(auto) withOperation(Op op, Use&& use) {
  switch (op) {
#define ETHO_ROW(name) \
  case Op::name: return use(operation::name());
    ETHO_OPERATIONS(ETHO_ROW)
#undef ETHO_ROW
    default: return use(operation::Copy());
  }
}

}  // namespace etho
