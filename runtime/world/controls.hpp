// Keys, and the actions and axes that they stand for.
#pragma once

#include <map>
#include <string>
#include "runtime/world/hearing.hpp"

namespace etho {

class Controls {
 public:
  Controls(Store& store, Hearing& hearing);

  void key(std::string_view name, bool down);
  void action(ActionId action, bool down);
  void axis(AxisId axis, double value);

  // A behavior that heard a press, and was paused at its release, hears that once its clock runs again.
  // Says whether there was any.
  bool deliverMissed() { return !missed_.empty() && deliverMissedTo(running()); }

 private:
  struct Release {
    Trigger trigger;
    uint32_t filter;
    std::string key;
    Clocks::Set clocks;
  };

  struct ActionState {
    bool heldByHost = false;
    Clocks::Set heardBy = 0;
  };

  Clocks::Set running() { return store_.clocks.differ() ? store_.clocks.findRunning() : Clocks::kAll; }
  bool anyIsDown(const std::vector<std::string>& keys) const;
  bool updateAction(ActionId action);
  void updateAxis(AxisId axis);
  void announce(ActionId action, Clocks::Set running);
  void hear(Trigger trigger, uint32_t filter, std::string_view key, Clocks::Set clocks);
  bool deliverMissedTo(Clocks::Set running);

  Store& store_;
  Hearing& hearing_;
  std::map<std::string, Clocks::Set> keysDown_;  // In lower case, with the clocks that heard the press.
  Table<ActionId, ActionState> actions_;
  Table<AxisId, double> hostAxes_;
  std::vector<Release> missed_;
  std::vector<ActionId> changed_;
};

}  // namespace etho
