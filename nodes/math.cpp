// Arithmetic.
#include "nodes/families.hpp"
#include "runtime/value/portable_math.hpp"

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
constexpr auto kLerp = [](T a, T b, double t) { return a + (b - a) * t; };

}  // namespace

void declareMathNodes(Registry& nodes) {
  nodes.family("Maths");

  onNumbersAndVectors(nodes.pure("Add", "a + b. Ints wrap, and texts are joined."), Op::AddInt, Op::AddFloat)
      .joins({kText, kText});
  onNumbersAndVectors(nodes.pure("Subtract", "a - b."), Op::SubtractInt, Op::SubtractFloat);

  onNumbers(nodes.pure("Multiply", "a * b. A vector is scaled by a number."), Op::MultiplyInt, Op::MultiplyFloat)
      .operation({kVec2, kFloat}, kVec2, Op::MultiplyFloat)
      .operation({kVec3, kFloat}, kVec3, Op::MultiplyFloat)
      .operation({kFloat, kVec2}, kVec2, Op::MultiplyFloat)
      .operation({kFloat, kVec3}, kVec3, Op::MultiplyFloat);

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

  nodes.pure("Sqrt", "The square root.").in("value").operation({kFloat}, kFloat, Op::SqrtFloat);
  nodes.pure("Sin", "The sine of an angle in radians.").in("value").touchesNothing().run([](double value) {
    return portable::sin(value);
  });
  nodes.pure("Cos", "The cosine of an angle in radians.").in("value").touchesNothing().run([](double value) {
    return portable::cos(value);
  });

  toInt(nodes.pure("Floor", "The int at or below the number."), Op::Floor);
  toInt(nodes.pure("Ceil", "The int at or above the number."), Op::Ceil);
  toInt(nodes.pure("Round", "The nearest int; halves go away from 0."), Op::Round);

  nodes.pure("Clamp", "min(max(value, min), max).")
      .in("value", "min", "max")
      .value({kInt, kInt, kInt}, kInt, clamp(Op::MinInt, Op::MaxInt))
      .value({kFloat, kFloat, kFloat}, kFloat, clamp(Op::MinFloat, Op::MaxFloat));

  nodes.pure("Lerp", "The point a share t of the way from a to b: a + (b - a) * t.")
      .in("a", "b", "t")
      .runVectorized(kLerp<double>)
      .runVectorized(kLerp<Vec2>)
      .runVectorized(kLerp<Vec3>);
}

}  // namespace etho
