// The visit of a state that a flow belongs to (rule 5.8).
#pragma once

#include <cstdint>

#include "runtime/value/handles.hpp"

namespace etho {

// Some of a machine's levels; see StateTree::State::level.
struct Levels {
  uint32_t first = 0;
  uint32_t end = 0;
};

// A visit that has ended has no waits left, so one that goes on is known by its machine and its state's level.
struct Visit {
  static constexpr Visit none() { return {}; }
  static constexpr Visit over() { return {static_cast<MachineId>(~0U), 0}; }
  static constexpr Visit of(MachineId machine, uint32_t level) { return {machine, level + 1}; }

  bool goesOn() const { return levelPlusOne != 0; }
  uint32_t level() const { return levelPlusOne - 1; }

  bool isAmong(MachineId other, Levels levels) const {
    return machine == other && level() >= levels.first && level() < levels.end;
  }

  bool operator==(const Visit&) const = default;

  MachineId machine;
  uint32_t levelPlusOne;
};

}  // namespace etho
