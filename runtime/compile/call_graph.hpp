// Which graphs call which, by Run behavior or as functions.
#pragma once

#include "runtime/compile/graph.hpp"

namespace etho {

class CallGraph {
 public:
  struct Call {
    uint32_t callee;
    uint32_t site;
    bool whenCalled;  // False if only an instance's own events reach it, and no call of the behavior does.
  };

  explicit CallGraph(const std::vector<Graph>& graphs);

  const std::vector<Call>& callsOf(uint32_t graph) const { return calls_[graph]; }
  bool inOneCycle(uint32_t a, uint32_t b) const { return order_.groupOf[a] == order_.groupOf[b]; }
  bool isRecursive(uint32_t graph) const { return recursive_[order_.groupOf[graph]]; }

  // Whether a call of the graph can wait, and whether the node itself can.
  bool waits(uint32_t graph) const { return waits_[order_.groupOf[graph]]; }
  bool waits(const Node& node) const {
    return node.type->waits || (node.is(NodeKind::Exec) && node.type->calls && waits(node.subject.id));
  }

  // Each comes before those that it calls, but for cycles.
  const std::vector<uint32_t>& callersFirst() const { return order_.nodes; }

 private:
  std::vector<std::vector<Call>> calls_;
  FlowOrder order_;
  std::vector<bool> recursive_;  // By cycle.
  std::vector<bool> waits_;
};

// The nodes that the graph's event nodes reach or, `asCall`, those that a call of it does.
std::vector<bool> reachedNodes(const Graph& graph, bool asCall);

}  // namespace etho
