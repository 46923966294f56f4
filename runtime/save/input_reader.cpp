#include "runtime/save/input_reader.hpp"
#include <cmath>

namespace etho {
namespace {

Clocks::Set hearersOf(const Program& program, Part saved) {
  Clocks::Set clocks = 0;
  for (const Part name : saved["clocks"].items()) {
    if (const std::optional<ClockId> clock = lookUp(program.clocksByName, name.text()))
      clocks |= Clocks::Set{1} << static_cast<unsigned>(*clock);
  }
  return clocks;
}

}  // namespace

void readInput(Restoring& restoring, Part input) {
  const Program& program = restoring.program;
  InputState& state = restoring.store.input;
  for (const Part key : input["keys"].items()) state.keysDown[toLower(key["key"].bytes())] = hearersOf(program, key);
  for (const Part action : input["actions"].items()) {
    if (const auto id = lookUp(program.actionsByName, action["action"].text()))
      state.actions[*id] = {action["held_by_host"].boolean(), hearersOf(program, action)};
  }
  for (const Part axis : input["axes"].items()) {
    if (std::isnan(axis["value"].real())) axis["value"].fail("an axis cannot be nan");
    if (const auto id = lookUp(program.axesByName, axis["axis"].text())) state.hostAxes[*id] = axis["value"].real();
  }
  for (const Part release : input["releases"].items()) {
    restoring.store.clocks.beginToDiffer();  // Only then does a tick look for releases.
    if (const std::optional<Part> key = release.find("key")) {
      const auto named = program.keys.find(toLower(key->bytes()));
      state.missed.push_back({Trigger::KeyUp, named != program.keys.end() ? named->second.filter : 0, key->bytes(),
                              hearersOf(program, release)});
    } else if (const auto id = lookUp(program.actionsByName, release["action"].text())) {
      state.missed.push_back({Trigger::ActionUp, filterOf(*id), {}, hearersOf(program, release)});
    }
  }
}

}  // namespace etho
