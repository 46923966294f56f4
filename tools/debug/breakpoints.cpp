// Finds breakpoints in a program.
#include "tools/debug/breakpoints.hpp"

#include <algorithm>
#include <set>

#include "runtime/store/set_state.hpp"
#include "schema/names.hpp"

namespace etho::tools {
namespace {

std::optional<MachineId> machineOf(const Breakpoint& breakpoint, const Program& program) {
  const std::optional<BehaviorId> behavior = lookUp(program.behaviorsByName, breakpoint.owner);
  const auto local = behavior ? lookUp(program.behaviors[*behavior].machines, breakpoint.machine) : std::nullopt;
  return local ? local : lookUp(program.globalMachines, breakpoint.machine);
}

}  // namespace

std::string graphOf(const Program& program, const Site& site) {
  const std::string& behavior = program.behaviors[site.behavior].name;
  return site.functionLength == 0 ? behavior : nodeName(behavior, site.node.substr(0, site.functionLength));
}

std::string nodeOf(const Site& site) {
  return site.node.substr(site.functionLength == 0 ? 0 : std::min<size_t>(site.functionLength + 1, site.node.size()));
}

Breakpoints::Breakpoints(const std::vector<Breakpoint>& all, const Program& program) {
  std::set<std::pair<std::string, std::string>> nodes;
  for (const Breakpoint& breakpoint : all) {
    if (breakpoint.machine.empty()) {
      nodes.emplace(breakpoint.owner, breakpoint.name);
    } else if (const std::optional<MachineId> machine = machineOf(breakpoint, program)) {
      if (const auto state = program.machines[*machine].tree->find(breakpoint.name))
        states_.emplace_back(*machine, *state);
    }
  }
  std::ranges::sort(states_);
  for (const Site& site : program.sites) sites_.push_back(nodes.contains({graphOf(program, site), nodeOf(site)}));
}

std::optional<StateId> Breakpoints::enteredBy(const Move& move) const {
  const StateTree& tree = *move.machine->tree;
  std::optional<StateId> entered;
  for (StateId state = move.to; tree[state].depth > move.kept; state = tree[state].parent) {
    if (std::ranges::binary_search(states_, std::pair(move.machine->id, state))) entered = state;
  }
  return entered;
}

}  // namespace etho::tools
