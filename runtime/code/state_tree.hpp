// The states of a machine (section 5 of the language). They are numbered parents first, from kNoState as the root,
// so the states inside one are the range that follows it.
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
    uint32_t history = kNoHistory;  // Which of the machine's history cells it has.

    bool operator==(const State&) const = default;
  };

  explicit StateTree(const MachineDocument& document);

  const State& operator[](StateId state) const { return states_[state]; }
  uint32_t size() const { return static_cast<uint32_t>(states_.size()); }
  uint32_t depth() const { return depth_; }
  uint32_t histories() const { return histories_; }
  StateId start() const { return states_[kNoState].start; }

  std::optional<StateId> find(std::string_view name) const;

  bool isLeaf(StateId state) const { return states_[state].end == state + 1; }
  bool contains(StateId outer, StateId inner) const { return inner >= outer && inner < states_[outer].end; }

  // The state at `depth` that is or holds `inner`.
  StateId around(StateId inner, uint32_t depth) const {
    while (states_[inner].depth > depth) inner = states_[inner].parent;
    return inner;
  }

  // Which of the machine's entry times is the state's while it is active: the first for the leaf or the lack of one.
  uint32_t clockOf(StateId state) const { return isLeaf(state) ? 0 : states_[state].depth; }

  bool operator==(const StateTree& other) const { return states_ == other.states_; }

 private:
  std::vector<State> states_;
  std::vector<StateId> byName_;
  uint32_t depth_ = 1;
  uint32_t histories_ = 0;
};

}  // namespace etho
