#include "tests/bench/hosts/engine.hpp"

#include <array>

namespace {
std::array<Body, kBodies> bodies;
}

Body* engineBody(int index) { return &bodies[index]; }
const Body* enginePosition(const Body* body) { return body; }
void engineSetPosition(Body* body, double x, double y) { *body = {x, y}; }

double engineChecksum() {
  double sum = 0;
  for (int i = 0; i < kBodies; ++i) sum += (i + 1) * (bodies[i].x + 3 * bodies[i].y);
  return sum;
}
