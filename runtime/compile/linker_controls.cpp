// The clocks that behaviors declare, and the actions and axes of the scene.
#include "runtime/compile/linker.hpp"
#include "runtime/compile/scene_linker.hpp"

namespace etho {

void Linker::nameClock(const Name& name) {
  if (!program_.clocksByName.contains(name.text)) {
    if (program_.clocks.size() == Clock::kMost) {
      if (!std::exchange(hasTooManyClocks_, true))
        reporter_.error(name.location,
                        concat("a world can have at most ", Clock::kMost, " clocks, with 'game' and 'real'"));
      return;
    }
    program_.clocksByName.emplace(name.text, program_.clocks.add({std::string(name.text), {}, {}}));
    clocks_.seenIn.push_back(0);
    clocks_.declarer.push_back(current_);
  }
  if (!clocks_.declared.empty()) clocks_.declared[current_].push_back(*lookUp(program_.clocksByName, name.text));
}

void Linker::linkClocks(const BehaviorDocument& document) {
  for (const MachineDocument& written : document.machines) {
    if (!written.global || written.clock == nullptr) continue;
    Machine& machine = program_.machines[*lookUp(program_.globalMachines, written.name.text)];
    const ClockId before = std::exchange(machine.clock, clockOr(written.clock, machine.clock));
    if (!machinesWithClock_.insert(machine.id).second && before != machine.clock)
      reporter_.error(written.clock->location(), concat("another declaration puts this machine on the clock ",
                                                        quote(program_.clocks[before].name)));
  }

  for (const ClockDocument& written : document.clocks) {
    const std::optional<ClockId> id = lookUp(program_.clocksByName, written.name.text);
    if (id == ClockId::Real) reporter_.error(written.name.location, std::string(kRealClockRule));
    for (const ClockDocument::Condition& condition : written.conditions) {
      const std::optional<MachineId> found = machine(condition.machine);
      if (!found || !id) continue;
      if (program_.machines[*found].scope != Machine::Scope::Global) {
        reporter_.error(condition.machine.location, "only a global machine can scale a clock",
                        R"(give it "scope": "global", or use Set time scale for one instance)");
      } else if (const std::optional<StateId> state =
                     findState(program_.machines[*found], condition.state, reporter_)) {
        program_.clocks[*id].conditions.push_back({*found, *state, condition.scale});
      }
    }
  }
}

template <class Id>
std::optional<Id> Linker::control(const Name& name, std::string_view what, Table<Id, Control>& table,
                                  Directory<Id>& directory) {
  if (controlsAreFixed_) return findIn(directory, name, what, reporter_);
  const auto [entry, isNew] = directory.try_emplace(std::string(name.text), static_cast<Id>(table.size()));
  if (isNew) table.add({entry->first, program_.globals.place(), {}, {}});
  return entry->second;
}

std::optional<ActionId> Linker::action(const Name& name) {
  return control(name, "action", program_.actions, program_.actionsByName);
}
std::optional<AxisId> Linker::axis(const Name& name) {
  return control(name, "axis", program_.axes, program_.axesByName);
}

void Linker::linkInput(const InputDocument& input) {
  const auto bind = [&]<class Id>(const InputDocument::Binding& binding, Id id, Control& control,
                                  std::vector<Id> Key::*list) {
    control.keys = binding.keys;
    control.negative = binding.negative;
    for (const auto* keys : {&binding.keys, &binding.negative}) {
      for (const std::string& key : *keys) (program_.key(key).*list).push_back(id);
    }
  };
  for (const InputDocument::Binding& binding : input.actions) {
    const ActionId id = *action(binding.name);
    bind(binding, id, program_.actions[id], &Key::actions);
  }
  for (const InputDocument::Binding& binding : input.axes) {
    const AxisId id = *axis(binding.name);
    bind(binding, id, program_.axes[id], &Key::axes);
  }
  controlsAreFixed_ = true;
}

ClockId Linker::clockOr(const Json* name, ClockId fallback) {
  const ClockId id = name != nullptr ? clock(name->name()).value_or(fallback) : fallback;
  program_.mixesClocks |= id != ClockId::Game;
  return id;
}

}  // namespace etho
