// The parts of rotation.hpp that need trigonometry.
#include "runtime/value/rotation.hpp"

#include <numbers>

#include "runtime/value/portable_math.hpp"

namespace etho {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr Vec3 kXAxis{1, 0, 0};
constexpr Vec3 kYAxis{0, 1, 0};
constexpr Vec3 kZAxis{0, 0, 1};

// A vector this much shorter than those that it was made from may point wherever rounding has left it.
constexpr double kNoise = 1e-12;

// The shortest turn from one rotation to another, in the frame of the first.
struct Arc {
  Quat start;
  Vec3 axis;
  double angle = 0;

  Arc(Quat from, Quat to) : start(normalize(from)) {
    const Quat turn = quatOf(vectorPart(start) * -1, start.w) * normalize(to);
    axis = vectorPart(turn) * (turn.w < 0 ? -1 : 1);
    angle = 2 * angleOf({std::abs(turn.w), length(axis)});
  }

  Quat after(double turned) const { return start * axisAngle(axis, turned); }
};

// As near to up as it can be, so that a character who turns round stays upright.
Vec3 perpendicularTo(Vec3 direction) {
  const Vec3 side = cross(kYAxis, direction);
  return cross(direction, length(side) > kNoise ? side : cross(kXAxis, direction));
}

}  // namespace

Vec2 fromAngle(double angle) { return {portable::cos(angle), portable::sin(angle)}; }

// Adding 0 turns -0 into 0, so that equal vectors have equal angles.
double angleOf(Vec2 value) { return portable::atan2(value.y + 0.0, value.x + 0.0); }

Vec2 rotate(Vec2 value, double by) {
  const Vec2 turn = fromAngle(by);
  return {value.x * turn.x - value.y * turn.y, value.x * turn.y + value.y * turn.x};
}

double wrapAngle(double angle) {
  if (std::abs(angle) <= kPi) return angle;
  const double inTurn = portable::modulo(angle, 2 * kPi);
  return inTurn > kPi ? inTurn - 2 * kPi : inTurn;
}

double angleBetween(Vec2 a, Vec2 b) { return angleOf({dot(a, b), length(cross(a, b))}); }
double angleBetween(Vec3 a, Vec3 b) { return angleOf({dot(a, b), length(cross(a, b))}); }
double angleBetween(Quat a, Quat b) { return Arc(a, b).angle; }

Quat axisAngle(Vec3 axis, double angle) {
  if (length(axis) == 0) return {};
  const Vec2 half = fromAngle(angle / 2);
  return quatOf(normalize(axis) * half.y, half.x);
}

Quat rotationBetween(Vec3 from, Vec3 to) {
  // Working from the sum keeps the digits that 1 + dot(from, to) would lose when the two are nearly opposite.
  const Vec3 start = normalize(from);
  const Vec3 sum = start + normalize(to);
  if (length(sum) < kNoise) return normalize(quatOf(perpendicularTo(start), 0));
  return normalize(quatOf(cross(start, sum), dot(sum, sum) / 2));
}

Quat lookRotation(Vec3 forward, Vec3 up) {
  if (forward == Vec3{}) return {};
  const Vec2 heading{forward.z, forward.x};
  const Quat level = fromEuler(angleOf({length(heading), -forward.y}), angleOf(heading), 0);
  const Vec3 seen = rotate(normalize(up), inverse(level));
  const Vec2 tilt{seen.y, -seen.x};
  return length(tilt) < kNoise ? level : level * axisAngle(kZAxis, angleOf(tilt));
}

Quat fromEuler(double pitch, double yaw, double roll) {
  return axisAngle(kYAxis, yaw) * axisAngle(kXAxis, pitch) * axisAngle(kZAxis, roll);
}

Vec3 toEuler(Quat q) {
  // These have the angles (yaw + roll) / 2 and (yaw - roll) / 2, and the product of their lengths is cos(pitch).
  const auto [x, y, z, w] = normalize(q);
  const Vec2 sum{w - x, y + z};
  const Vec2 difference{w + x, y - z};
  const double pitch = angleOf({length(sum) * length(difference), 2 * (w * x - y * z)});

  // Straight up or down, one of the two vanishes. Using the other for both leaves the whole turn to the yaw.
  const double halfSum = angleOf(length(sum) < kNoise ? difference : sum);
  const double halfDifference = angleOf(length(difference) < kNoise ? sum : difference);
  return {pitch, wrapAngle(halfSum + halfDifference), wrapAngle(halfSum - halfDifference)};
}

Quat slerp(Quat a, Quat b, double t) {
  if (t == 0) return a;
  if (t == 1) return b;
  const Arc arc(a, b);
  return arc.after(arc.angle * t);
}

Quat rotateToward(Quat from, Quat to, double step) {
  const Arc arc(from, to);
  return arc.angle <= step ? to : arc.after(step);
}

}  // namespace etho
