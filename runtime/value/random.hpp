// Each instance's stream of random numbers: SplitMix64. The manual states the algorithm, so it can never change.
#pragma once

#include <cstdint>

namespace etho::random {

// A draw adds this to the stream's state, and gives the new state, mixed.
inline constexpr uint64_t kStep = 0x9E3779B97F4A7C15U;

constexpr uint64_t mix(uint64_t state) {
  state = (state ^ state >> 30U) * 0xBF58476D1CE4E5B9U;
  state = (state ^ state >> 27U) * 0x94D049BB133111EBU;
  return state ^ state >> 31U;
}

constexpr uint64_t firstState(int64_t seed, uint64_t serial) {
  return mix(mix(static_cast<uint64_t>(seed)) + serial * kStep);
}

// From 0 up to, not including, 1.
constexpr double fraction(uint64_t state) {
  return static_cast<double>(static_cast<int64_t>(mix(state) >> 11U)) * 0x1p-53;
}

// From 0 to `most`.
constexpr uint64_t upTo(uint64_t state, uint64_t most) {
  return static_cast<uint64_t>(mix(state) * (static_cast<unsigned __int128>(most) + 1) >> 64U);
}

}  // namespace etho::random
