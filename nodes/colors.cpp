// Colours. Add, Subtract, Multiply and Lerp take them too, and are declared with the maths.
#include <algorithm>
#include <cmath>

#include "nodes/families.hpp"
#include "nodes/interpolation.hpp"

namespace etho {
namespace {

// A channel is full within a sixth of a turn of its own hue, and fades out over the next sixth.
Color fromHsv(double hue, double saturation, double value, double alpha) {
  const auto channel = [=](double ownHue) {
    const double sixthsAway = 6 * std::abs(fract(hue - ownHue + 0.5) - 0.5);
    return value * (1 - saturation * clampBetween(sixthsAway - 1, 0, 1));
  };
  return {channel(0), channel(1.0 / 3), channel(2.0 / 3), alpha};
}

Vec3 toHsv(Color color) {
  const auto [r, g, b, a] = color;
  const double most = std::max({r, g, b});
  const double spread = most - std::min({r, g, b});
  if (spread == 0 || most == 0) return {0, 0, most};
  double sixths = 4 + (r - g) / spread;
  if (most == g) sixths = 2 + (b - r) / spread;
  if (most == r) sixths = (g - b) / spread;
  return {fract(sixths / 6), spread / most, most};
}

}  // namespace

void declareColorNodes(Registry& nodes) {
  nodes.family("Colours");

  nodes.pure("Color", "A color from its components, where 1 is full. No node clamps them or corrects for gamma.")
      .in("r", "g", "b", "a")
      .byDefault(1.0)
      .runVectorized([](double r, double g, double b, double a) {
        return Color{r, g, b, a};
      });

  nodes.pure("From hsv", "A color from hue, saturation and value. The hue is in turns and wraps: 0 is red, 1/3 green.")
      .in("h", "s", "v", "a")
      .byDefault(1.0)
      .runVectorized([](double h, double s, double v, double a) { return fromHsv(h, s, v, a); });

  nodes.pure("To hsv", "The (hue, saturation, value) that From hsv takes. A grey has a hue and a saturation of 0.")
      .in("value")
      .touchesNothing()
      .run([](Color value) { return toHsv(value); });
}

}  // namespace etho
