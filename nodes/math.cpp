// Arithmetic, and numbers within ranges.
#include <cmath>
#include <cstdint>

#include "nodes/families.hpp"
#include "nodes/interpolation.hpp"

#include "runtime/value/portable_math.hpp"
#include "runtime/value/rotation.hpp"

namespace etho {
namespace {

NodeDeclaration onNumbers(NodeDeclaration node, Op ints, Op floats) {
  return node.in("a", "b").operation({kInt, kInt}, kInt, ints).operation({kFloat, kFloat}, kFloat, floats);
}

NodeDeclaration onNumber(NodeDeclaration node, Op ints, Op floats) {
  return node.in("value").operation({kInt}, kInt, ints).operation({kFloat}, kFloat, floats);
}

NodeDeclaration onNumbersAndVectors(NodeDeclaration node, Op ints, Op floats) {
  return onNumbers(node, ints, floats)
      .operation({kVec2, kVec2}, kVec2, floats)
      .operation({kVec3, kVec3}, kVec3, floats);
}

// An int is whole already, and a float could not hold every one.
void toInt(NodeDeclaration node, Op op) {
  node.in("value").operation({kFloat}, kInt, op).operation({kInt}, kInt, Op::Copy);
}

auto clamp(Op min, Op max) {
  return [=](Lowering& node) {
    const Operand value = node.read(0)[0];
    const Operand low = node.read(1)[0];
    const Operand high = node.read(2)[0];
    return Operands{node.code.compute(min, {node.code.compute(max, {value, low}), high})};
  };
}

template <class T>
constexpr auto kSign = [](T value) { return static_cast<T>(value > 0) - static_cast<T>(value < 0); };

// Equal infinities are near, though their difference is nan.
template <class Point>
constexpr auto kNear = [](Point a, Point b, double tolerance) { return choose(a == b, 0, length(a - b)) <= tolerance; };

double snap(double value, double step) {
  const double steps = value / step;
  return std::abs(steps) < 0x1p52 ? portable::round(steps) * step + 0.0 : value;  // Adding 0 turns -0 into 0.
}

// Unsigned, since the distance between two ints may not fit one.
constexpr auto kWrapInt = [](int64_t value, int64_t min, int64_t max) {
  if (max <= min) return min;
  const auto at = static_cast<uint64_t>(value);
  const auto first = static_cast<uint64_t>(min);
  const auto last = static_cast<uint64_t>(max - 1);
  const uint64_t size = last - first + 1;
  return static_cast<int64_t>(value >= min ? first + (at - first) % size : last - (first - 1 - at) % size);
};

constexpr auto kWrapFloat = [](double value, double min, double max) {
  if (max <= min) return min;
  if (value >= min && value < max) return value;
  const double wrapped = min + portable::modulo(value - min, max - min);
  return wrapped >= max ? min : wrapped;  // The sum may have rounded up.
};

constexpr auto kPingPong = [](double value, double length) {
  if (length <= 0) return 0.0;
  const double travelled = portable::modulo(std::abs(value), 2 * length);
  return travelled > length ? 2 * length - travelled : travelled;
};

constexpr auto kInverseLerp = [](double a, double b, double value) { return choose(a == b, 0, (value - a) / (b - a)); };

constexpr auto kRemap = [](double value, double fromMin, double fromMax, double toMin, double toMax) {
  return mix(toMin, toMax, kInverseLerp(fromMin, fromMax, value));
};

constexpr auto kSmoothstep = [](double a, double b, double value) {
  const double t = clampBetween(kInverseLerp(a, b, value), 0, 1);
  return choose(a == b, choose(value < a, 0, 1), t * t * (3 - 2 * t));
};

// Measuring from the target makes a high rate land on it exactly.
template <class Point>
constexpr auto kDamp = [](Point from, Point to, double rate, double dt) {
  return rate <= 0 || dt <= 0 ? from : mix(to, from, portable::exp(-rate * dt));
};

void declareRangeNodes(Registry& nodes) {
  nodes.pure("Clamp", "min(max(value, min), max).")
      .in("value", "min", "max")
      .value({kInt, kInt, kInt}, kInt, clamp(Op::MinInt, Op::MaxInt))
      .value({kFloat, kFloat, kFloat}, kFloat, clamp(Op::MinFloat, Op::MaxFloat));

  nodes.pure("Wrap", "The number wrapped round to be at least 'min' and below 'max'. An empty range gives 'min'.")
      .in("value", "min", "max")
      .touchesNothing()
      .run(kWrapInt)
      .run(kWrapFloat);

  nodes.pure("Ping pong", "Goes from 0 to 'length' and back as the value grows. A length of 0 or less gives 0.")
      .in("value", "length")
      .touchesNothing()
      .run(kPingPong);

  nodes.pure("Lerp", "The point a share t of the way from a to b: a + (b - a) * t.")
      .in("a", "b", "t")
      .runVectorized(kLerp<double>)
      .runVectorized(kLerp<Vec2>)
      .runVectorized(kLerp<Vec3>)
      .runVectorized(kLerp<Color>);

  nodes
      .pure("Inverse lerp", "The share of the way from a to b at which the value lies, not clamped. It is 0 if a == b.")
      .in("a", "b", "value")
      .runVectorized(kInverseLerp);

  nodes
      .pure("Remap", "The value carried from one range to another, not clamped. If from_min == from_max, it is to_min.")
      .in("value", "from_min", "from_max", "to_min", "to_max")
      .runVectorized(kRemap);

  nodes.pure("Smoothstep", "Rises smoothly from 0 at a to 1 at b. If a == b, it is 0 below them and 1 from there on.")
      .in("a", "b", "value")
      .runVectorized(kSmoothstep);

  nodes
      .pure("Damp",
            "Moves 'from' toward 'to' alike at any frame rate: exp(-rate * dt) of the gap is left. "
            "A rate or dt of 0 or less gives 'from'.")
      .in("from", "to", "rate", "dt")
      .touchesNothing()
      .run(kDamp<double>)
      .run(kDamp<Vec2>)
      .run(kDamp<Vec3>);
}

}  // namespace

void declareMathNodes(Registry& nodes) {
  nodes.family("Maths");

  onNumbersAndVectors(nodes.pure("Add", "a + b. Ints wrap, and texts are joined."), Op::AddInt, Op::AddFloat)
      .joins({kText, kText})
      .operation({kColor, kColor}, kColor, Op::AddFloat);
  onNumbersAndVectors(nodes.pure("Subtract", "a - b."), Op::SubtractInt, Op::SubtractFloat)
      .operation({kColor, kColor}, kColor, Op::SubtractFloat);

  onNumbers(
      nodes.pure(
          "Multiply",
          "a * b. A number scales a vector or a color, alpha too. A quat turns a vec3, or follows the rotation b."),
      Op::MultiplyInt, Op::MultiplyFloat)
      .operation({kVec2, kFloat}, kVec2, Op::MultiplyFloat)
      .operation({kVec3, kFloat}, kVec3, Op::MultiplyFloat)
      .operation({kFloat, kVec2}, kVec2, Op::MultiplyFloat)
      .operation({kFloat, kVec3}, kVec3, Op::MultiplyFloat)
      .runVectorized([](Quat a, Quat b) { return a * b; })
      .runVectorized([](Quat a, Vec3 b) { return rotate(b, a); })
      .operation({kColor, kColor}, kColor, Op::MultiplyFloat)
      .operation({kColor, kFloat}, kColor, Op::MultiplyFloat)
      .operation({kFloat, kColor}, kColor, Op::MultiplyFloat);

  nodes.pure("Divide", "a / b, always as floats. Div divides ints.")
      .in("a", "b")
      .operation({kFloat, kFloat}, kFloat, Op::DivideFloat)
      .operation({kVec2, kFloat}, kVec2, Op::DivideFloat)
      .operation({kVec3, kFloat}, kVec3, Op::DivideFloat);

  nodes.pure("Modulo", "a % b, which takes the sign of b. An int b of 0 stops the run.")
      .in("a", "b")
      .operation({kInt, kInt}, kInt, Op::ModuloInt)
      .operation({kFloat, kFloat}, kFloat, Op::ModuloFloat);

  nodes.pure("Div", "a divided by b, rounded down. A b of 0 stops the run.")
      .in("a", "b")
      .operation({kInt, kInt}, kInt, Op::DivideInt);

  onNumbers(nodes.pure("Min", "The smaller number."), Op::MinInt, Op::MinFloat);
  onNumbers(nodes.pure("Max", "The larger number."), Op::MaxInt, Op::MaxFloat);

  nodes.pure("Pow", "a to the power b.").in("a", "b").touchesNothing().run([](double a, double b) {
    return portable::pow(a, b);
  });

  onNumber(nodes.pure("Negate", "-value."), Op::NegateInt, Op::NegateFloat)
      .operation({kVec2}, kVec2, Op::NegateFloat)
      .operation({kVec3}, kVec3, Op::NegateFloat);
  onNumber(nodes.pure("Abs", "The number without its sign."), Op::AbsInt, Op::AbsFloat);
  nodes.pure("Sign", "-1, 0 or 1.").in("value").runVectorized(kSign<int64_t>).runVectorized(kSign<double>);

  nodes.pure("Sqrt", "The square root.").in("value").operation({kFloat}, kFloat, Op::SqrtFloat);
  nodes.pure("Exp", "e to the power of the value.").in("value").touchesNothing().run([](double value) {
    return portable::exp(value);
  });
  nodes.pure("Ln", "The natural logarithm: -inf for 0, and nan below.")
      .in("value")
      .touchesNothing()
      .run([](double value) { return portable::log(value); });
  nodes.pure("Sin", "The sine of an angle in radians.").in("value").touchesNothing().run([](double value) {
    return portable::sin(value);
  });
  nodes.pure("Cos", "The cosine of an angle in radians.").in("value").touchesNothing().run([](double value) {
    return portable::cos(value);
  });

  toInt(nodes.pure("Floor", "The int at or below the number."), Op::Floor);
  toInt(nodes.pure("Ceil", "The int at or above the number."), Op::Ceil);
  toInt(nodes.pure("Round", "The nearest int; halves go away from 0."), Op::Round);

  nodes.pure("Fract", "How far the number is above its floor: at least 0, and below 1.")
      .in("value")
      .runVectorized([](double value) { return fract(value); });

  nodes.pure("Snap", "The nearest multiple of 'step'; halves go away from 0. A step of 0 changes nothing.")
      .in("value", "step")
      .touchesNothing()
      .run([](double value, double step) { return snap(value, step); });

  nodes.pure("Near", "Whether two numbers or points are no farther apart than 'tolerance'.")
      .in("a", "b", "tolerance")
      .byDefault(1e-6)
      .runVectorized(kNear<double>)
      .runVectorized(kNear<Vec2>)
      .runVectorized(kNear<Vec3>);

  declareRangeNodes(nodes);
}

}  // namespace etho
