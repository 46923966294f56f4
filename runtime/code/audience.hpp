// Who hears what: the flows that each kind of happening starts.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "runtime/value/handles.hpp"

namespace etho {

enum class Trigger : uint8_t {
  Start,
  Destroy,
  Turn,
  FixedUpdate,
  KeyDown,
  KeyUp,
  ActionDown,
  ActionUp,
  CollisionEnter,
  CollisionExit,
  // Those below belong to an event, a machine, a timer or a flow rather than to the program.
  Event,
  StateEntered,
  StateExited,
  StateCaughtUp,  // The entries that a spawned instance has missed.
  Timer,
  Call,  // Of a function.
  Rule,  // Its `then`.
};
inline constexpr size_t kProgramTriggers = static_cast<size_t>(Trigger::Event);

constexpr uint32_t filterOf(ActionId action) { return static_cast<uint32_t>(action) + 1; }

struct Listener {
  uint32_t entry = 0;
  uint32_t filter = 0;  // The one key, action or state that it hears; 0 for all.
  uint32_t order = 0;
  uint32_t site = 0;
};

// One behavior's listeners for one happening.
struct Audience {
  // Shows `visit` those that hear `filter`, in order.
  template <class Visit>
  void forEach(uint32_t filter, Visit&& visit) const {
    auto some = std::partition_point(filtered.begin(), filtered.end(),
                                     [filter](const Listener& listener) { return listener.filter < filter; });
    auto all = unfiltered.begin();
    while (true) {
      const bool hasSome = some != filtered.end() && some->filter == filter;
      if (!hasSome && all == unfiltered.end()) return;
      visit(hasSome && (all == unfiltered.end() || some->order < all->order) ? *some++ : *all++);
    }
  }

  uint32_t number = 0;  // Among all of the program's.
  BehaviorId behavior{};
  Trigger trigger = Trigger::Start;
  uint32_t subject = 0;  // The event or machine, if the trigger belongs to one.
  std::vector<Listener> unfiltered;
  std::vector<Listener> filtered;  // By filter, then in order.
};

// In world order.
using Audiences = std::vector<Audience>;

inline const Audience* audienceOf(const Audiences& audiences, BehaviorId behavior) {
  const auto found = std::partition_point(audiences.begin(), audiences.end(), [behavior](const Audience& audience) {
    return audience.behavior < behavior;
  });
  return found != audiences.end() && found->behavior == behavior ? &*found : nullptr;
}

}  // namespace etho
