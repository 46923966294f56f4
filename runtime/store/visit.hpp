// The visit of a state that a flow belongs to (rule 5.8).
#pragma once

#include <cstdint>

#include "runtime/value/handles.hpp"

namespace etho {

// A visit that has ended has no waits left, so one that goes on is known by its machine and its state's depth.
struct Visit {
  static constexpr Visit none() { return {}; }
  static constexpr Visit over() { return {static_cast<MachineId>(~0U), 0}; }

  bool goesOn() const { return depth != 0; }

  // What a flow of this visit belongs to once it has itself made a move that keeps `kept` levels, and sets `next`.
  Visit afterOwnMove(uint32_t kept, Visit next) const { return machine == next.machine && depth > kept ? next : *this; }

  bool operator==(const Visit&) const = default;

  MachineId machine;
  uint32_t depth;
};

}  // namespace etho
