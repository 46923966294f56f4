// Vectors.
#include <string_view>

#include "nodes/families.hpp"
#include "nodes/interpolation.hpp"
#include "runtime/value/rotation.hpp"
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

template <class Vector>
constexpr auto kDot = [](Vector a, Vector b) { return dot(a, b); };
template <class Vector>
constexpr auto kLength = [](Vector value) { return length(value); };
template <class Vector>
constexpr auto kDistance = [](Vector a, Vector b) { return length(a - b); };
template <class Vector>
constexpr auto kDistanceSquared = [](Vector a, Vector b) { return dot(a - b, a - b); };

template <class Vector>
constexpr auto kCross = [](Vector a, Vector b) { return cross(a, b); };
template <class Vector>
constexpr auto kNormalize = [](Vector value) { return normalize(value); };

template <class Vector>
constexpr auto kProject =
    [](Vector value, Vector onto) { return onto * (dot(value, onto) / oneIfZero(dot(onto, onto))); };
template <class Vector>
constexpr auto kReflect = [](Vector value, Vector normal) { return value - kProject<Vector>(value, normal) * 2; };

template <class Vector>
constexpr auto kLimitLength = [](Vector value, double max) {
  const double limit = choose(max < 0, 0, max);
  return choose(length(value) > limit, normalize(value) * limit, value);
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

  nodes.pure("Dot", "The dot product.")
      .in("a", "b")
      .runVectorized(kDot<Vec2>)
      .runVectorized(kDot<Vec3>)
      .runVectorized(kDot<Quat>);

  nodes.pure("Cross", "The cross product. Of two vec2 it is a float: a.x * b.y - a.y * b.x.")
      .in("a", "b")
      .runVectorized(kCross<Vec3>)
      .runVectorized(kCross<Vec2>);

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

  nodes
      .pure("Normalize",
            "The vector divided by its length. A zero vector stays as it is; a zero quat gives no rotation.")
      .in("value")
      .runVectorized(kNormalize<Vec2>)
      .runVectorized(kNormalize<Vec3>)
      .runVectorized(kNormalize<Quat>);

  nodes.pure("Limit length", "The vector, shortened to 'max' if it is longer. A negative 'max' counts as 0.")
      .in("value", "max")
      .runVectorized(kLimitLength<Vec2>)
      .runVectorized(kLimitLength<Vec3>);

  nodes.pure("Project", "The part of the vector that lies along 'onto', of any length. A zero 'onto' gives zero.")
      .in("value", "onto")
      .runVectorized(kProject<Vec2>)
      .runVectorized(kProject<Vec3>);

  nodes
      .pure("Reflect",
            "The vector bounced off a surface with this normal, of any length. A zero normal changes nothing.")
      .in("value", "normal")
      .runVectorized(kReflect<Vec2>)
      .runVectorized(kReflect<Vec3>);

  nodes.pure("Move toward", "The point 'step' from 'from' toward 'to', or 'to' itself if that is no farther.")
      .in("from", "to", "step")
      .runVectorized(kMoveToward<double>)
      .runVectorized(kMoveToward<Vec2>)
      .runVectorized(kMoveToward<Vec3>);
}

}  // namespace etho
