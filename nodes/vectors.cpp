// Vectors.
#include <cmath>
#include <string_view>

#include "nodes/families.hpp"
#include "schema/text.hpp"

namespace etho {
namespace {

auto fromComponents(int count) {
  return [count](Lowering& node) {
    Operands vector;
    for (int component = 0; component < count; ++component) vector.add(node.read(component)[0]);
    return vector;
  };
}

// Selects component by component, which vector instructions can do without a jump.
double choose(bool first, double a, double b) { return first ? a : b; }
Vec2 choose(bool first, Vec2 a, Vec2 b) { return {choose(first, a.x, b.x), choose(first, a.y, b.y)}; }
Vec3 choose(bool first, Vec3 a, Vec3 b) {
  return {choose(first, a.x, b.x), choose(first, a.y, b.y), choose(first, a.z, b.z)};
}

double length(double value) { return std::abs(value); }
template <class Vector>
double length(Vector value) {
  return std::sqrt(dot(value, value));
}

template <class Vector>
constexpr auto kDot = [](Vector a, Vector b) { return dot(a, b); };
template <class Vector>
constexpr auto kLength = [](Vector value) { return length(value); };
template <class Vector>
constexpr auto kDistance = [](Vector a, Vector b) { return length(a - b); };
template <class Vector>
constexpr auto kDistanceSquared = [](Vector a, Vector b) { return dot(a - b, a - b); };

template <class Vector>
constexpr auto kNormalize = [](Vector value) {
  const double size = length(value);
  return value / choose(size == 0, 1, size);
};

template <class Point>
constexpr auto kMoveToward = [](Point from, Point to, double step) {
  const double distance = length(to - from);
  return choose(distance <= step, to, from + (to - from) * (step / distance));
};

}  // namespace

void declareVectorNodes(Registry& nodes) {
  nodes.family("Vectors");

  nodes.pure("Vec2", "A vec2 from its components.").in("x", "y").value({kFloat, kFloat}, kVec2, fromComponents(2));
  nodes.pure("Vec3", "A vec3 from its components.")
      .in("x", "y", "z")
      .value({kFloat, kFloat, kFloat}, kVec3, fromComponents(3));

  nodes.pure("Dot", "The dot product.").in("a", "b").runVectorized(kDot<Vec2>).runVectorized(kDot<Vec3>);

  nodes.pure("Cross", "The cross product.").in("a", "b").runVectorized([](Vec3 a, Vec3 b) {
    return Vec3{a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  });

  nodes.pure("Distance", "The distance between two points.")
      .in("a", "b")
      .runVectorized(kDistance<Vec2>)
      .runVectorized(kDistance<Vec3>);

  nodes.pure("Distance squared", "The square of the distance, which is cheaper to compare.")
      .in("a", "b")
      .runVectorized(kDistanceSquared<Vec2>)
      .runVectorized(kDistanceSquared<Vec3>);

  nodes.pure("Length", "The length of a vector, or the number of a list's items, a map's keys or a text's code points.")
      .in("value")
      .runVectorized(kLength<Vec2>)
      .runVectorized(kLength<Vec3>)
      .operation({kAny.list()}, kInt, Op::Length)
      .operation({kAnyMap}, kInt, Op::Length)
      .touchesNothing()
      .run([](std::string_view text) { return static_cast<int64_t>(countCodePoints(text)); });

  nodes.pure("Normalize", "The vector divided by its length. A zero vector stays as it is.")
      .in("value")
      .runVectorized(kNormalize<Vec2>)
      .runVectorized(kNormalize<Vec3>);

  nodes.pure("Move toward", "The point 'step' from 'from' toward 'to', or 'to' itself if that is no farther.")
      .in("from", "to", "step")
      .runVectorized(kMoveToward<double>)
      .runVectorized(kMoveToward<Vec2>)
      .runVectorized(kMoveToward<Vec3>);
}

}  // namespace etho
