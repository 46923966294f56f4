// The host's calls for input and for time.
#include <cmath>
#include "runtime/world/simulation.hpp"
#include "runtime/world/world.hpp"
#include "schema/text.hpp"

namespace etho {
namespace {

Status pressKey(Simulation& simulation, std::string_view key, bool down) {
  return simulation.phase([&] {
    if (Observer* observer = simulation.store().observer) observer->key(key, down);
    simulation.phases().controls().key(key, down);
  });
}

Status pressAction(Simulation& simulation, std::string_view name, bool down) {
  const std::optional<ActionId> action = lookUp(simulation.program().actionsByName, name);
  if (!action) return simulation.refuse(concat("there is no action ", quote(name)));
  return simulation.phase([&] {
    if (Observer* observer = simulation.store().observer) observer->action(name, down);
    simulation.phases().controls().action(*action, down);
  });
}

template <class Change>
Status changeTime(Simulation& simulation, double scale, Change change) {
  if (const Status ready = simulation.readyToAct(); !ready) return ready;
  if (!isTimeScale(scale)) return simulation.refuse(wrongScale(scale));
  return simulation.act([&] { change(simulation.store().clocks); });
}

template <class Change>
Status changeClock(Simulation& simulation, std::string_view name, double scale, Change change) {
  const std::optional<ClockId> clock = lookUp(simulation.program().clocksByName, name);
  if (!clock) return simulation.refuse(concat("there is no clock ", quote(name)));
  if (clock == ClockId::Real) return simulation.refuse(kRealClockRule);
  return changeTime(simulation, scale, [&](Clocks& clocks) { change(clocks, *clock); });
}

}  // namespace

Status World::keyDown(std::string_view key) { return pressKey(*simulation_, key, true); }
Status World::keyUp(std::string_view key) { return pressKey(*simulation_, key, false); }

Status World::actionDown(std::string_view action) { return pressAction(*simulation_, action, true); }
Status World::actionUp(std::string_view action) { return pressAction(*simulation_, action, false); }

Status World::setAxis(std::string_view axis, double value) {
  const std::optional<AxisId> id = lookUp(simulation_->program().axesByName, axis);
  if (!id) return simulation_->refuse(concat("there is no axis ", quote(axis)));
  if (std::isnan(value)) return simulation_->refuse("an axis cannot be nan");
  return simulation_->phase([&] {
    if (observer_) observer_->axis(axis, value);
    simulation_->phases().controls().axis(*id, value);
  });
}

Status World::setClockScale(std::string_view clock, double scale) {
  return changeClock(*simulation_, clock, scale, [&](Clocks& clocks, ClockId id) {
    if (observer_) observer_->clockScale(clock, scale);
    clocks.setScale(id, scale);
  });
}

Status World::setClockPaused(std::string_view clock, bool paused) {
  return changeClock(*simulation_, clock, 1, [&](Clocks& clocks, ClockId id) {
    if (observer_) observer_->clockPaused(clock, paused);
    clocks.setPaused(id, paused);
  });
}

Status World::setTimeScale(Instance instance, double scale, double seconds) {
  if (std::isnan(seconds)) return simulation_->refuse("the duration is nan");
  return changeTime(*simulation_, scale, [&](Clocks& clocks) {
    if (observer_) observer_->timeScale(instance, scale, seconds);
    clocks.setTimeScale(instance, scale, toDuration(seconds));
  });
}

Time World::clock() const { return simulation_->store().now(ClockId::Real); }

std::optional<Time> World::clock(std::string_view name) const {
  const std::optional<ClockId> clock = lookUp(simulation_->program().clocksByName, name);
  return clock ? std::optional(simulation_->store().now(*clock)) : std::nullopt;
}

}  // namespace etho
