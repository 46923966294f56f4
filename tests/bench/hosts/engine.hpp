// The engine that every side of the benchmark calls.
#pragma once

extern "C" {

struct Body {
  double x, y;
};

Body* engineBody(int index);
const Body* enginePosition(const Body* body);
void engineSetPosition(Body* body, double x, double y);

// Changes if any body is out of place.
double engineChecksum();
}

inline constexpr int kBodies = 10'000;
