// Directions, angles and rotations. Space is right-handed, forward is +z, up is +y, and angles are radians.
// A quat of any length stands for the rotation of its unit quat, and a zero quat for no rotation.
#pragma once

#include <cmath>

#include "runtime/value/portable_math.hpp"
#include "runtime/value/vector.hpp"

namespace etho {

constexpr double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
constexpr Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
constexpr double dot(Quat a, Quat b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

inline double length(double value) { return std::abs(value); }
inline double length(Vec2 value) { return portable::sqrt(dot(value, value)); }
inline double length(Vec3 value) { return portable::sqrt(dot(value, value)); }

// Dividing by this leaves a zero vector as it is.
constexpr double oneIfZero(double divisor) { return divisor == 0 ? 1 : divisor; }

// q / divisor, or no rotation for a divisor of 0.
constexpr Quat divideOrIdentity(Quat q, double divisor) {
  const double by = oneIfZero(divisor);
  return {q.x / by, q.y / by, q.z / by, divisor == 0 ? 1 : q.w / by};
}

inline Vec2 normalize(Vec2 value) { return value / oneIfZero(length(value)); }
inline Vec3 normalize(Vec3 value) { return value / oneIfZero(length(value)); }
inline Quat normalize(Quat q) { return divideOrIdentity(q, portable::sqrt(dot(q, q))); }

constexpr Vec3 vectorPart(Quat q) { return {q.x, q.y, q.z}; }
constexpr Quat quatOf(Vec3 vector, double w) { return {vector.x, vector.y, vector.z, w}; }
constexpr Quat inverse(Quat q) { return divideOrIdentity({-q.x, -q.y, -q.z, q.w}, dot(q, q)); }

// The rotation b, and then a.
constexpr Quat operator*(Quat a, Quat b) {
  const Vec3 u = vectorPart(a);
  const Vec3 v = vectorPart(b);
  return quatOf(v * a.w + u * b.w + cross(u, v), a.w * b.w - dot(u, v));
}

constexpr Vec3 rotate(Vec3 value, Quat by) {
  const Vec3 across = cross(vectorPart(by), value);
  return value + (across * by.w + cross(vectorPart(by), across)) * (2 / oneIfZero(dot(by, by)));
}

// From +x toward +y.
Vec2 rotate(Vec2 value, double by);
Vec2 fromAngle(double angle);
double angleOf(Vec2 value);

// From -pi to pi. An angle that is there already, at either end too, stays as it is.
double wrapAngle(double angle);

// From 0 to pi, and 0 for a zero vector.
double angleBetween(Vec2 a, Vec2 b);
double angleBetween(Vec3 a, Vec3 b);
double angleBetween(Quat a, Quat b);

// These three give no rotation for a zero axis or direction.
Quat axisAngle(Vec3 axis, double angle);
Quat rotationBetween(Vec3 from, Vec3 to);
Quat lookRotation(Vec3 forward, Vec3 up);

// Rolls about z, then pitches about x, then yaws about y.
Quat fromEuler(double pitch, double yaw, double roll);
Vec3 toEuler(Quat q);

// Both go the shortest way, and end on their second argument itself.
Quat slerp(Quat a, Quat b, double t);
Quat rotateToward(Quat from, Quat to, double step);

}  // namespace etho
