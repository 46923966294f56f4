#include "runtime/code/state_tree.hpp"

#include <algorithm>

namespace etho {

StateTree::StateTree(const MachineDocument& document) {
  for (const StateDocument& written : document.states) {
    const auto id = static_cast<StateId>(states_.size());
    State& state = states_.emplace_back();
    state.name = written.name.text;
    state.parent = written.parent;
    state.start = written.start;
    state.end = id + 1;
    if (id == kNoState) continue;
    state.depth = states_[state.parent].depth + 1;
    if (written.history) state.history = histories_++;
    depth_ = std::max(depth_, state.depth);
    byName_.push_back(id);
  }
  for (StateId id = size() - 1; id != kNoState; --id) {
    StateId& end = states_[states_[id].parent].end;
    end = std::max(end, states_[id].end);
  }
  std::sort(byName_.begin(), byName_.end(), [this](StateId a, StateId b) { return states_[a].name < states_[b].name; });
}

std::optional<StateId> StateTree::find(std::string_view name) const {
  const auto found =
      std::partition_point(byName_.begin(), byName_.end(), [&](StateId state) { return states_[state].name < name; });
  return found != byName_.end() && states_[*found].name == name ? std::optional(*found) : std::nullopt;
}

}  // namespace etho
