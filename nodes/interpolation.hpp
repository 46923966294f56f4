// Choosing, limiting and blending values without a jump, so that vector instructions can do it.
#pragma once

#include <cmath>

#include "runtime/value/vector.hpp"

namespace etho {

constexpr double choose(bool first, double a, double b) { return first ? a : b; }
constexpr Vec2 choose(bool first, Vec2 a, Vec2 b) { return {choose(first, a.x, b.x), choose(first, a.y, b.y)}; }
constexpr Vec3 choose(bool first, Vec3 a, Vec3 b) {
  return {choose(first, a.x, b.x), choose(first, a.y, b.y), choose(first, a.z, b.z)};
}

constexpr double clampBetween(double value, double low, double high) {
  const double raised = choose(value < low, low, value);
  return choose(high < raised, high, raised);
}

// Always below 1, though the difference rounds up to 1 for a tiny negative value.
inline double fract(double value) {
  const double rest = value - std::floor(value);
  return choose(rest == 1, 0, rest);
}

template <class T>
constexpr T mix(T a, T b, double t) {
  return a + (b - a) * t;
}

constexpr Color mix(Color a, Color b, double t) {
  return {mix(a.r, b.r, t), mix(a.g, b.g, t), mix(a.b, b.b, t), mix(a.a, b.a, t)};
}

template <class T>
inline constexpr auto kLerp = [](T a, T b, double t) { return mix(a, b, t); };

}  // namespace etho
