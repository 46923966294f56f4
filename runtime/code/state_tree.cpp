#include "runtime/code/state_tree.hpp"

#include <algorithm>

namespace etho {

StateTree::StateTree(const MachineDocument& document) {
  std::vector<bool> insideDeep{false};
  for (const StateDocument& written : document.states) {
    const auto id = static_cast<StateId>(states_.size());
    State& state = states_.emplace_back();
    state.name = written.name.text;
    state.parent = written.parent;
    state.start = written.start;
    state.end = id + 1;
    if (id == kNoState) continue;
    byName_.push_back(id);

    State& parent = states_[state.parent];
    state.depth = parent.depth + 1;
    state.region = parent.region;
    if (document.states[state.parent].hasRegions) {
      parent.regions.push_back(id);
      state.region = static_cast<uint32_t>(regions_.size());
      regions_.push_back({state.parent});
    }
    Region& region = regions_[state.region];
    state.level = state.depth - states_[region.owner].depth - 1;
    region.endLevel = std::max(region.endLevel, state.level + 1);

    state.history = written.history;
    insideDeep.push_back(insideDeep[state.parent] || written.history == History::Deep);
    if ((insideDeep.back() || written.history == History::Shallow) && written.start != 0)
      state.historyCell = histories_++;
  }

  for (size_t region = 1; region < regions_.size(); ++region) {
    regions_[region].firstLevel = regions_[region - 1].endLevel;
    regions_[region].endLevel += regions_[region].firstLevel;
  }
  for (State& state : states_) state.level += regions_[state.region].firstLevel;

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
