// Which of a graph's nodes a waiting flow can have passed, and the names by which a save knows them.
#pragma once

#include <string>
#include <vector>
#include "runtime/compile/call_graph.hpp"
#include "runtime/compile/graph.hpp"

namespace etho {

class WaitPlan {
 public:
  struct DataOutput {
    NodeId node;
    uint32_t port;
    Type type;
  };

  WaitPlan(const Graph& graph, const CallGraph& calls, const Program& program);

  bool waits() const { return waits_; }

  // Whether the group is on the way to a wait, or has one.
  bool leadsToWait(uint32_t group) const { return leads_[group]; }

  // Those that may be set when a flow waits. It keeps them even if nothing reads them, since an edited graph may.
  const std::vector<DataOutput>& keptOutputs() const { return keptOutputs_; }

  std::string nameOf(uint32_t site) const;
  std::string_view typeOf(uint32_t site) const;
  std::string_view nameOfOutput(NodeId id, uint32_t port) const;

 private:
  void keepOutputs(NodeId id);
  void nameRules();

  const Graph& graph_;
  const Program& program_;
  bool waits_ = false;
  std::vector<bool> leads_;
  std::vector<DataOutput> keptOutputs_;
  size_t declaredSlots_ = 0;
  std::map<uint32_t, std::string> ruleNames_;  // By site: a rule's, and that of the node for its `then`.
};

}  // namespace etho
