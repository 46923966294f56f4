// Keys, and the actions and axes that they stand for.
#pragma once

#include <map>
#include <string>
#include "runtime/world/hearing.hpp"

namespace etho {

class Controls {
 public:
  Controls(Store& store, Hearing& hearing) : store_(store), hearing_(hearing), input_(store.input) {}

  // Works out all that graphs read from what is held down, and tells nobody.
  void refresh();

  void key(std::string_view name, bool down);
  void action(ActionId action, bool down);
  void axis(AxisId axis, double value);

  // A behavior that heard a press, and was paused at its release, hears that once its clock runs again.
  // Says whether there was any.
  bool deliverMissed() { return !input_.missed.empty() && deliverMissedTo(running()); }

 private:
  Clocks::Set running() { return store_.clocks.differ() ? store_.clocks.findRunning() : store_.clocks.all(); }
  bool anyIsDown(const std::vector<std::string>& keys) const;
  bool updateAction(ActionId action);
  void updateAxis(AxisId axis);
  void announce(ActionId action, Clocks::Set running);
  void hear(Trigger trigger, uint32_t filter, std::string_view key, Clocks::Set clocks);
  bool deliverMissedTo(Clocks::Set running);

  Store& store_;
  Hearing& hearing_;
  InputState& input_;
  std::vector<ActionId> changed_;
};

}  // namespace etho
