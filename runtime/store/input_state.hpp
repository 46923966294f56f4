// What is held down, and who has heard of that.
#pragma once

#include <map>
#include <string>
#include <vector>
#include "runtime/store/clocks.hpp"

namespace etho {

struct InputState {
  struct Action {
    bool heldByHost = false;
    Clocks::Set heardBy = 0;
  };

  // One that the behaviors on these clocks, which were paused, have still to hear.
  struct Release {
    Trigger trigger;
    uint32_t filter;
    std::string key;
    Clocks::Set clocks;
  };

  std::map<std::string, Clocks::Set> keysDown;  // In lower case, with the clocks that heard the press.
  Table<ActionId, Action> actions;
  Table<AxisId, double> hostAxes;
  std::vector<Release> missed;
};

}  // namespace etho
