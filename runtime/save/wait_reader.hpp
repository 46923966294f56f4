// Puts back timers and waiting flows, in the order in which they were begun.
#pragma once

#include <map>
#include <vector>
#include "runtime/save/flow_reader.hpp"

namespace etho {

class WaitReader {
 public:
  WaitReader(Restoring& restoring, ValueReader& values);

  // Those that a behavior had. Each behavior in the save is told of before read().
  void addTimers(BehaviorId behavior, Part timers);

  // Once instances, machines and suspensions are back.
  void read();

  // 0 if it is lost.
  WaitId waitAt(Part index) const { return records_[index.index(records_.size())].id; }

 private:
  struct Record {
    Row row;
    const FoundPlace* place = nullptr;  // Null for a timer, and for a flow that is lost.
    Visit visit = Visit::none();
    WaitId id = 0;
    bool keepsBranch = false;
    bool losesBranch = false;
  };

  struct SavedTimer {
    std::optional<uint32_t> index;
    Time period = 0;
  };

  const Instruction& instructionOf(const FoundPlace& place) const;
  Record* forkOf(size_t index);
  void findFlow(size_t index);
  std::optional<Visit> findVisit(Part saved, Row row);
  Time dueOf(Part saved, Row row) const;
  static bool isHeld(Part saved, Row row);
  void putBackTimer(Part saved, Row row);
  void putBackFlow(size_t index);
  void beginNewTimers(BehaviorId id, const Directory<SavedTimer>& saved);

  Restoring& restoring_;
  Store& store_;
  const Program& program_;
  FlowReader flows_;
  Part waits_;
  std::vector<Record> records_;
  std::map<size_t, Innermost> forks_;
  std::map<BehaviorId, Directory<SavedTimer>> timers_;
  uint64_t lastToken_ = 0;
};

}  // namespace etho
