// Lists names by the kind of setting that takes them.
#include "tools/view/sight.hpp"

#include <set>

#include "tools/view/behavior_view.hpp"

namespace etho::tools {

std::vector<Sight::Typed> Sight::variables(const Graph& graph, Setting setting) const {
  const Program& program = file_.program();
  std::vector<Typed> all;
  const auto add = [&](VariableId id) {
    const Variable& variable = program.variables[id];
    if (setting == Setting::ListVariable ? variable.type.isList()
                                         : setting != Setting::MapVariable || variable.type.isMap())
      all.push_back({variable.name, variable.type});
  };
  if (graph.function != nullptr) {
    for (const auto& entry : graph.function->variables) add(entry.second);
  }
  for (const VariableView& variable : declarations_.variables) {
    if (graph.function != nullptr && graph.function->variables.contains(variable.name)) continue;
    const auto& directory = variable.global ? program.globalVariables : program.behaviors[graph.behavior].variables;
    if (const auto id = lookUp(directory, variable.name)) add(*id);
  }
  return all;
}

Names Sight::states(MachineId id, bool onlyRegions) const {
  const Machine& machine = file_.program().machines[id];
  const auto& documents = file_.project().behaviors[static_cast<size_t>(machine.owner)].machines;
  const auto document = std::partition_point(documents.begin(), documents.end(),
                                             [&](const MachineDocument& one) { return one.name.text < machine.name; });
  Names names;
  std::set<std::string> withRegions;
  for (const StateView& state : viewStates(*document)) {
    if (state.hasRegions) withRegions.insert(state.name);
    if (!onlyRegions || (state.parent && withRegions.contains(*state.parent))) names.push_back(state.name);
  }
  return names;
}

Names Sight::list(const Graph& graph, Setting setting, uint32_t machine) const {
  Names names;
  const auto addAll = [&](const auto& all) {
    for (const auto& one : all) names.push_back(one.name);
  };
  switch (setting) {
    case Setting::Variable:
    case Setting::ListVariable:
    case Setting::MapVariable: addAll(variables(graph, setting)); break;
    case Setting::Machine: addAll(declarations_.machines); break;
    case Setting::Event: addAll(declarations_.events); break;
    case Setting::Action: addAll(file_.program().actions); break;
    case Setting::Axis: addAll(file_.program().axes); break;
    case Setting::State:
    case Setting::Region:
      return machine != kAbsent ? states(static_cast<MachineId>(machine), setting == Setting::Region) : names;
    case Setting::Behavior:
      for (const size_t seen : file_.inSightOf(behavior_))
        names.emplace_back(file_.project().behaviors[seen].name.text);
      break;
    case Setting::Clock: {
      std::set<std::string_view> clocks{"game"};
      for (const size_t seen : file_.inSightOf(behavior_)) {
        for (const ClockDocument& clock : file_.project().behaviors[seen].clocks) clocks.insert(clock.name.text);
      }
      return {clocks.begin(), clocks.end()};
    }
    default: break;
  }
  return names;
}

std::shared_ptr<const Names> Sight::choices(const Graph& graph, Setting setting, uint32_t machine) {
  if (setting < Setting::Variable || setting == Setting::Field) return nullptr;
  const bool ofMachine = setting == Setting::State || setting == Setting::Region;
  const uint32_t owner = namesVariable(setting) ? graph.number : 0;
  const auto [entry, isNew] = known_.try_emplace({setting, ofMachine ? machine : owner});
  if (!isNew) return entry->second;
  if (namesVariable(setting) && declarations_.variables.size() > kMostOffered) return nullptr;
  if (Names names = list(graph, setting, machine); names.size() <= kMostOffered)
    entry->second = std::make_shared<const Names>(std::move(names));
  return entry->second;
}

}  // namespace etho::tools
