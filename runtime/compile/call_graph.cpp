#include "runtime/compile/call_graph.hpp"
#include "runtime/compile/strong_components.hpp"

namespace etho {

std::vector<bool> reachedNodes(const Graph& graph, bool asCall) {
  std::vector<bool> reachedGroups(graph.order.groups.size());
  std::vector<bool> reached(graph.nodes.size());
  for (const NodeId id : graph.order.nodes) {
    const Node& node = graph.nodes[id];
    const bool starts = node.is(NodeKind::Event) &&
                        (!asCall || node.type->trigger == Trigger::Start || node.type->trigger == Trigger::Call);
    if (!starts && !reachedGroups[graph.order.groupOf[id]]) continue;
    reached[id] = true;
    for (const Wire& wire : node.wires.of(graph.wires)) {
      if (wire.side == nullptr) reachedGroups[graph.order.groupOf[wire.target]] = true;
    }
  }
  return reached;
}

CallGraph::CallGraph(const std::vector<Graph>& graphs) : calls_(graphs.size()) {
  std::vector<bool> hasWait(graphs.size());
  for (const Graph& graph : graphs) {
    const std::vector<bool> reached = reachedNodes(graph, true);
    std::vector<Call>& calls = calls_[graph.number];
    for (NodeId id = 0; id < reached.size(); ++id) {
      const Node& node = graph.nodes[id];
      if (reached[id] && node.type->waits) hasWait[graph.number] = true;
      if (node.is(NodeKind::Exec) && node.type->calls) calls.push_back({node.subject.id, id, reached[id]});
    }
    for (const Term& term : graph.terms) {
      if (term.kind == Term::Kind::Call) calls.push_back({term.subject.id, term.site, true});
    }
  }

  order_ = strongComponents(
      static_cast<uint32_t>(graphs.size()), [&](uint32_t caller) { return calls_[caller].size(); },
      [&](uint32_t caller, uint32_t index) {
        return calls_[caller][index].whenCalled ? calls_[caller][index].callee : kAbsent;
      });
  recursive_.resize(order_.groups.size());
  waits_.resize(order_.groups.size());
  for (size_t at = order_.nodes.size(); at-- > 0;) {
    const uint32_t caller = order_.nodes[at];
    const uint32_t cycle = order_.groupOf[caller];
    if (hasWait[caller]) waits_[cycle] = true;
    for (const Call& call : calls_[caller]) {
      if (call.whenCalled && waits(call.callee)) waits_[cycle] = true;
      if (call.whenCalled && inOneCycle(caller, call.callee)) recursive_[cycle] = true;
    }
  }
}

}  // namespace etho
