#include "runtime/world/controls.hpp"
#include <algorithm>
#include "schema/text.hpp"

namespace etho {

void Controls::refresh() {
  const Program& program = store_.program;
  for (const auto& [name, key] : program.keys) {
    if (key.held) store_.at(*key.held) = toSlot(input_.keysDown.contains(name));
  }
  for (const auto& [name, action] : program.actionsByName) updateAction(action);
  for (const auto& [name, axis] : program.axesByName) updateAxis(axis);
}

bool Controls::anyIsDown(const std::vector<std::string>& keys) const {
  return std::any_of(keys.begin(), keys.end(),
                     [this](const std::string& key) { return input_.keysDown.contains(key); });
}

// Says whether it has changed.
bool Controls::updateAction(ActionId action) {
  const Control& control = store_.program.actions[action];
  const Slot held = toSlot(input_.actions[action].heldByHost || anyIsDown(control.keys));
  return std::exchange(store_.at(control.value), held) != held;
}

void Controls::updateAxis(AxisId axis) {
  const Control& control = store_.program.axes[axis];
  const double keys = (anyIsDown(control.keys) ? 1 : 0) - (anyIsDown(control.negative) ? 1 : 0);
  store_.at(control.value) = toSlot(std::clamp(keys + input_.hostAxes[axis], -1.0, 1.0));
}

void Controls::hear(Trigger trigger, uint32_t filter, std::string_view key, Clocks::Set clocks) {
  Slot& text = store_.fixed(kKey);
  store_.heap.append(text, key);
  ++store_.fixed(kOccasion);
  hearing_.hearAll(store_.program.audiencesOf(trigger), filter, clocks);
  store_.heap.release(std::exchange(text, 0));
}

void Controls::announce(ActionId action, Clocks::Set running) {
  const bool held = store_.at(store_.program.actions[action].value) != 0;
  const Clocks::Set heardPress = std::exchange(input_.actions[action].heardBy, held ? running : 0);
  if ((heardPress & ~running) != 0)
    input_.missed.push_back({Trigger::ActionUp, filterOf(action), {}, heardPress & ~running});
  hear(held ? Trigger::ActionDown : Trigger::ActionUp, filterOf(action), {}, held ? running : running & heardPress);
}

void Controls::key(std::string_view name, bool down) {
  const Clocks::Set clocks = running();
  std::string lower = toLower(name);
  const auto named = store_.program.keys.find(lower);
  static const Key kUnnamed;
  const Key& key = named != store_.program.keys.end() ? named->second : kUnnamed;

  Clocks::Set hearers = clocks;
  if (down) {
    input_.keysDown[std::move(lower)] |= clocks;
  } else if (const auto press = input_.keysDown.extract(lower)) {
    hearers &= press.mapped();
    if (press.mapped() != hearers)
      input_.missed.push_back({Trigger::KeyUp, key.filter, std::string(name), press.mapped() & ~clocks});
  }
  if (key.held) store_.at(*key.held) = toSlot(down);
  for (const AxisId axis : key.axes) updateAxis(axis);
  changed_.clear();
  std::copy_if(key.actions.begin(), key.actions.end(), std::back_inserter(changed_),
               [this](ActionId action) { return updateAction(action); });

  hear(down ? Trigger::KeyDown : Trigger::KeyUp, key.filter, name, hearers);
  for (const ActionId action : changed_) announce(action, clocks);
}

void Controls::action(ActionId action, bool down) {
  input_.actions[action].heldByHost = down;
  if (updateAction(action)) announce(action, running());
}

void Controls::axis(AxisId axis, double value) {
  input_.hostAxes[axis] = value;
  updateAxis(axis);
}

bool Controls::deliverMissedTo(Clocks::Set running) {
  bool heard = false;
  for (InputState::Release& release : input_.missed) {
    const Clocks::Set clocks = std::exchange(release.clocks, release.clocks & ~running) & running;
    if (clocks != 0) hear(release.trigger, release.filter, release.key, clocks);
    heard |= clocks != 0;
  }
  std::erase_if(input_.missed, [](const InputState::Release& release) { return release.clocks == 0; });
  return heard;
}

}  // namespace etho
