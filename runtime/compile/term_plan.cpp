#include "runtime/compile/term_plan.hpp"

#include <algorithm>
#include <tuple>

namespace etho {
namespace {

constexpr uint32_t kLargestRepeated = 32;
constexpr uint32_t kDeepestWrittenOut = 48;  // Bounds the compiler's recursion.

// 0, 1, or 2 for more.
std::vector<uint8_t> countUses(const Graph& graph) {
  std::vector<uint8_t> uses(graph.terms.size());
  const auto use = [&](TermId term) {
    if (term != kAbsent && uses[term] < 2) ++uses[term];
  };
  for (const Node& node : graph.nodes) graph.forEachInput(node, use);
  graph.forEachOtherRoot(use);
  for (size_t term = uses.size(); term-- > 0;) {
    if (uses[term] == 0) continue;
    for (const TermId operand : graph.terms[term].operands.of(graph.operands)) use(operand);
  }
  return uses;
}

// The terms that a reading may skip on one path and still need later.
std::vector<bool> findLazy(const Graph& graph) {
  std::vector<bool> lazy(graph.terms.size());
  for (size_t id = lazy.size(); id-- > 0;) {
    const Term& term = graph.terms[id];
    const std::span<const TermId> operands = term.operands.of(graph.operands);
    for (size_t i = 0; i < operands.size(); ++i) {
      const bool skips = i > 0 && term.overload != nullptr && term.overload->lazy;
      if (operands[i] != kAbsent && (lazy[id] || skips)) lazy[operands[i]] = true;
    }
  }
  return lazy;
}

// For each node that has one way in: a node that has certainly run before it, in the same flow.
class Predecessors {
 public:
  explicit Predecessors(const Graph& graph) : graph_(graph), links_(graph.nodes.size()) {
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
      const Node& node = graph.nodes[id];
      for (const Range wires : node.ports.of(graph.portWires)) addTargets(id, wires);
      addTargets(id, node.otherwise);
      addTargets(id, node.then);
    }
  }

  bool hasSetOutputs(NodeId source, NodeId reader) const {
    constexpr int kFarthest = 32;
    for (int i = 0; i < kFarthest && reader < links_.size() && links_[reader].wires == 1; ++i) {
      const Link& link = links_[reader];
      if (link.node == source) return link.inLoop || !graph_.nodes[source].type->loops;
      reader = link.node;
    }
    return false;
  }

 private:
  struct Link {
    NodeId node = kAbsent;
    bool inLoop = false;  // A loop sets its outputs only for a pass.
    uint32_t wires = 0;
  };

  void addTargets(NodeId from, Range wires) {
    bool first = true;
    for (const Wire& wire : wires.of(graph_.wires)) {
      if (wire.side != nullptr) continue;
      Link& link = links_[wire.target];
      link = {std::exchange(from, wire.target), std::exchange(first, false) && wire.inLoop, link.wires + 1};
    }
  }

  const Graph& graph_;
  std::vector<Link> links_;
};

}  // namespace

TermPlan::TermPlan(const Graph& graph, const WaitPlan& waits) : entries_(graph.terms.size()) {
  struct Extent {
    uint32_t size = 1;
    uint32_t depth = 1;
  };
  const std::vector<uint8_t> uses = countUses(graph);
  const std::vector<bool> lazy = findLazy(graph);
  std::vector<Extent> extents(uses.size());
  for (TermId term = 0; term < uses.size(); ++term) {
    Entry& entry = entries_[term];
    Extent extent;
    entry.callsHost = graph.terms[term].kind == Term::Kind::Call ||
                      (graph.terms[term].overload != nullptr && graph.terms[term].overload->callsHost);
    for (const TermId operand : graph.terms[term].operands.of(graph.operands)) {
      if (operand == kAbsent) continue;
      extent.size = std::min(extent.size + extents[operand].size, kLargestRepeated + 1);
      extent.depth = std::max(extent.depth, extents[operand].depth + 1);
      entry.usesRoutine |= entries_[operand].usesRoutine;
      entry.callsHost |= entries_[operand].callsHost && !entries_[operand].routine;
    }
    entry.shared = uses[term] > 1;
    const bool mustNotRepeat = extent.size > kLargestRepeated || (entry.callsHost && lazy[term]);
    entry.routine = (entry.shared && mustNotRepeat) || extent.depth > kDeepestWrittenOut;
    entry.usesRoutine |= entry.routine;
    if (!entry.routine) extents[term] = extent;
  }
  findOutputs(graph, uses, waits);
}

void TermPlan::findOutputs(const Graph& graph, const std::vector<uint8_t>& uses, const WaitPlan& waits) {
  std::vector<TermId> terms;
  for (TermId term = 0; term < uses.size(); ++term) {
    const Term& read = graph.terms[term];
    if (uses[term] == 0 || read.kind != Term::Kind::Output) continue;
    terms.push_back(term);
    outputs_.push_back({read.subject.id, read.index, read.type, true, false});
  }
  for (const auto& [node, port, type] : waits.keptOutputs()) outputs_.push_back({node, port, type, true, false});
  const auto key = [](const ReadOutput& output) { return std::pair(output.node, output.port); };
  std::sort(outputs_.begin(), outputs_.end(), [&](const auto& a, const auto& b) { return key(a) < key(b); });
  outputs_.erase(
      std::unique(outputs_.begin(), outputs_.end(), [&](const auto& a, const auto& b) { return key(a) == key(b); }),
      outputs_.end());

  const Predecessors predecessors(graph);
  for (const TermId term : terms) {
    const Term& read = graph.terms[term];
    ReadOutput& output = outputs_[entries_[term].output = firstOutputFrom(read.subject.id, read.index)];
    output.isRead = true;
    output.setBeforeRead &= predecessors.hasSetOutputs(output.node, read.site);
  }
}

uint32_t TermPlan::firstOutputFrom(NodeId node, uint32_t port) const {
  const auto found = std::partition_point(outputs_.begin(), outputs_.end(), [&](const ReadOutput& output) {
    return std::tie(output.node, output.port) < std::tie(node, port);
  });
  return static_cast<uint32_t>(found - outputs_.begin());
}

}  // namespace etho
