// Which nodes a unit runs, and which of them can be in one flow and so share a frame.
#pragma once

#include <optional>
#include <vector>

#include "runtime/compile/unit.hpp"

namespace etho {

class Flows {
 public:
  struct Flow {
    uint32_t frame = 0;
    Label end{};
    uint32_t site = 0;
    uint32_t events = 0;
    bool waits = false;
    std::vector<Place> cleared;  // Must be 0 when the flow begins.
    std::vector<Place> owners;   // Must be emptied when it ends.
    std::optional<SharedCode> clear;
  };

  // Gives the unit's data outputs their registers.
  explicit Flows(Unit& unit);

  bool reaches(NodeId node) const { return flowOf_[node] != kAbsent; }
  Flow& of(NodeId node) { return flows_[flowOf_[node]]; }
  Flow& ofCall() { return flows_.front(); }

  // Whether a Break may leave the loop that the group is run from.
  bool mayBreak(uint32_t group) const { return mayBreak_[group]; }

  Places addRegisters(Flow& flow, Type type);
  void writeBeginning(Flow& flow);

  // Once all the nodes are written.
  void writeEnds();

 private:
  void findFlows();
  void findBreaks();
  void placeOutputs();
  bool namesState(NodeId node, uint32_t port) const;
  void describeOutput(const TermPlan::ReadOutput& read, const Places& places, bool isState);
  void writeClearing(const Flow& flow);

  Unit& unit_;
  const Graph& graph_;
  Assembler& code_;
  std::vector<uint32_t> flowOf_;
  std::vector<Flow> flows_;
  std::vector<bool> mayBreak_;
};

}  // namespace etho
