// Angles, which are radians.
#include <cmath>
#include <numbers>

#include "nodes/families.hpp"
#include "nodes/interpolation.hpp"
#include "runtime/value/portable_math.hpp"
#include "runtime/value/rotation.hpp"

namespace etho {
namespace {

constexpr double kPi = std::numbers::pi;

double angleDifference(double from, double to) { return wrapAngle(to - from); }

double turnToward(double from, double to, double step) {
  const double difference = angleDifference(from, to);
  if (std::abs(difference) <= step) return to;
  return difference < 0 ? from - step : from + step;
}

template <class T>
constexpr auto kAngleBetween = [](T a, T b) { return angleBetween(a, b); };

}  // namespace

void declareAngleNodes(Registry& nodes) {
  nodes.family("Angles");

  nodes.pure("Pi", "Half a turn, in radians.").value({}, kFloat, [](Lowering& node) {
    return node.code.constant(kPi);
  });
  nodes.pure("Radians", "Degrees as radians.").in("value").runVectorized([](double value) {
    return value * (kPi / 180);
  });
  nodes.pure("Degrees", "Radians as degrees.").in("value").runVectorized([](double value) {
    return value * (180 / kPi);
  });

  nodes.pure("Tan", "The tangent of an angle in radians.").in("value").touchesNothing().run([](double value) {
    return portable::tan(value);
  });
  nodes.pure("Asin", "The angle with this sine, from -pi/2 to pi/2. The value is clamped to -1..1.")
      .in("value")
      .touchesNothing()
      .run([](double value) { return portable::asin(clampBetween(value, -1, 1)); });
  nodes.pure("Acos", "The angle with this cosine, from 0 to pi. The value is clamped to -1..1.")
      .in("value")
      .touchesNothing()
      .run([](double value) { return portable::acos(clampBetween(value, -1, 1)); });
  nodes.pure("Atan", "The angle with this tangent, from -pi/2 to pi/2.")
      .in("value")
      .touchesNothing()
      .run([](double value) { return portable::atan(value); });
  nodes.pure("Atan2", "The angle of the point (x, y), from -pi to pi.")
      .in("y", "x")
      .touchesNothing()
      .run([](double y, double x) { return portable::atan2(y, x); });

  nodes.pure("Wrap angle", "The same direction as an angle from -pi to pi.")
      .in("value")
      .touchesNothing()
      .run([](double value) { return wrapAngle(value); });

  nodes.pure("Angle difference", "The shortest turn from one angle to another, from -pi to pi.")
      .in("from", "to")
      .touchesNothing()
      .run([](double from, double to) { return angleDifference(from, to); });

  nodes.pure("Lerp angle", "The angle a share t of the shortest way from a to b. It is not wrapped.")
      .in("a", "b", "t")
      .touchesNothing()
      .run([](double a, double b, double t) { return a + angleDifference(a, b) * t; });

  nodes
      .pure("Turn toward",
            "The angle 'step' from 'from' on the shortest way to 'to', or 'to' itself if that is no farther.")
      .in("from", "to", "step")
      .touchesNothing()
      .run([](double from, double to, double step) { return turnToward(from, to, step); });

  nodes.pure("Angle", "The angle of a vec2, from -pi to pi: 0 along +x and pi/2 along +y. A zero vector gives 0.")
      .in("value")
      .touchesNothing()
      .run([](Vec2 value) { return angleOf(value); });

  nodes.pure("From angle", "The vec2 of length 1 at this angle.").in("angle").touchesNothing().run([](double angle) {
    return fromAngle(angle);
  });

  nodes.pure("Angle between", "The angle between two vectors or two rotations, from 0 to pi. A zero vector gives 0.")
      .in("a", "b")
      .touchesNothing()
      .run(kAngleBetween<Vec2>)
      .run(kAngleBetween<Vec3>)
      .run(kAngleBetween<Quat>);
}

}  // namespace etho
