// The states of a machine (section 5 of the language). They are numbered parents first, from kNoState as the root,
// so the states inside one are the range that follows it.
//
// A region is a part of the tree that is in one leaf at a time: the machine itself, and each child of a state that has
// regions. Such a state is a leaf of the region around it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/value/handles.hpp"
#include "schema/behavior_document.hpp"

namespace etho {

class StateTree {
 public:
  static constexpr uint32_t kNoHistory = ~0U;

  struct State {
    std::string name;
    StateId parent = kNoState;
    StateId start = kNoState;
    StateId end = 0;  // One past the last state inside it.
    uint32_t depth = 0;
    uint32_t region = 0;
    uint32_t level = 0;  // Two states that can be active together never have the same.
    History history = History::None;
    uint32_t historyCell = kNoHistory;  // Which of the machine's history cells it has.
    std::vector<StateId> regions;

    bool operator==(const State&) const = default;
  };

  struct Region {
    StateId owner = kNoState;
    uint32_t firstLevel = 0;
    uint32_t endLevel = 1;
  };

  explicit StateTree(const MachineDocument& document);

  const State& operator[](StateId state) const { return states_[state]; }
  uint32_t size() const { return static_cast<uint32_t>(states_.size()); }
  uint32_t levels() const { return regions_.back().endLevel; }
  const std::vector<Region>& regions() const { return regions_; }
  const Region& regionOf(StateId state) const { return regions_[states_[state].region]; }
  uint32_t histories() const { return histories_; }
  StateId start() const { return states_[kNoState].start; }

  std::optional<StateId> find(std::string_view name) const;

  bool isLeaf(StateId state) const { return states_[state].end == state + 1 || !states_[state].regions.empty(); }
  bool contains(StateId outer, StateId inner) const { return inner >= outer && inner < states_[outer].end; }

  // The state at `depth` that is or holds `inner`.
  StateId around(StateId inner, uint32_t depth) const {
    while (states_[inner].depth > depth) inner = states_[inner].parent;
    return inner;
  }

  // Which of the machine's entry times is the state's while it is active: its region's first for a leaf or for none.
  uint32_t clockOf(StateId state) const {
    return state == kNoState || isLeaf(state) ? regionOf(state).firstLevel : states_[state].level + 1;
  }

  bool operator==(const StateTree& other) const { return states_ == other.states_; }

 private:
  std::vector<State> states_;
  std::vector<StateId> byName_;
  std::vector<Region> regions_{1};
  uint32_t histories_ = 0;
};

}  // namespace etho
