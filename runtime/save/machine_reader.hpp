// Puts a machine back in the states that it was in. That is no move, so it writes the cells itself. Where the graph has
// changed so that those states end short of a leaf, it asks for a move, which setState makes later.
#pragma once

#include <vector>
#include "runtime/save/restoring.hpp"

namespace etho {

class MachineReader {
 public:
  MachineReader(Restoring& restoring, const Machine& machine, Part savedStates);

  void read(Part value, Cells cells, Row row, Time now);

 private:
  struct SavedState {
    std::optional<StateId> state;
    std::optional<StateId> parent;
    uint64_t* loss = nullptr;
  };

  struct Activity {
    bool isActive = false;
    bool lostChild = false;
    StateId child = kNoState;
    Time since = 0;
  };

  bool canActivate(StateId state) const;
  void activate(StateId state, Time since);
  void remember(StateId state, Cells cells) const;
  void settle(StateId top, Cells cells, Row row);

  Restoring& restoring_;
  const Machine& machine_;
  const StateTree& tree_;
  std::map<std::string_view, SavedState> saved_;
  std::vector<Activity> states_;
  std::vector<StateId> touched_;
};

}  // namespace etho
