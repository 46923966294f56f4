// Where a node goes when it has finished, or meets a Break.
//
// Each node is written once, after all the wires that lead to it. If they all go on at the same place, as they
// mostly do, it just jumps there. Otherwise each wire leaves its own address in a register. One register will do,
// since no node runs again before it has finished (rule 3.2).
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/compile/unit.hpp"

namespace etho {

struct Continuation {
  Label next{};
  Label breakTo{};
};

class Continuations {
 public:
  explicit Continuations(Unit& unit)
      : unit_(unit), code_(unit.shop.code), lastWire_(unit.graph.order.groups.size(), kAbsent) {}

  // Runs the code at `entry`, in a group that is not written yet, and goes on from here.
  void run(uint32_t group, Label entry, Label breakTo);

  // For the wire last run, if a wait can follow it.
  void describe(uint32_t group, Route::Way way);

  // False for an event node, and behind an output that its node never runs.
  bool leadsTo(uint32_t group) const { return lastWire_[group] != kAbsent; }

  // Joins up the wires into a group that is about to be written.
  Continuation resolve(uint32_t group, uint32_t frame, bool mayBreak);

 private:
  struct Incoming {
    Label start;
    Label entry;
    Continuation continuation;
    uint32_t site;
    uint32_t previous;
  };

  struct Merged {
    Label label{};
    std::optional<Place> link;
  };

  Merged merge(uint32_t group, uint32_t frame, Label Continuation::*which);
  Route::Junction* junctionOf(uint32_t group) const;

  Unit& unit_;
  Assembler& code_;
  std::vector<Incoming> wires_;
  std::vector<uint32_t> lastWire_;
};

}  // namespace etho
