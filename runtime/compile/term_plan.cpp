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
  for (const Rule& rule : graph.rules) use(rule.when);
  for (size_t term = uses.size(); term-- > 0;) {
    if (uses[term] == 0) continue;
    for (const TermId operand : graph.terms[term].operands.of(graph.operands)) use(operand);
  }
  return uses;
}

}  // namespace

TermPlan::TermPlan(const Graph& graph) : entries_(graph.terms.size()) {
  struct Extent {
    uint32_t size = 1;
    uint32_t depth = 1;
  };
  const std::vector<uint8_t> uses = countUses(graph);
  std::vector<Extent> extents(uses.size());
  for (TermId term = 0; term < uses.size(); ++term) {
    Entry& entry = entries_[term];
    Extent extent;
    for (const TermId operand : graph.terms[term].operands.of(graph.operands)) {
      if (operand == kAbsent) continue;
      extent.size = std::min(extent.size + extents[operand].size, kLargestRepeated + 1);
      extent.depth = std::max(extent.depth, extents[operand].depth + 1);
      entry.usesRoutine |= entries_[operand].usesRoutine;
    }
    entry.shared = uses[term] > 1;
    entry.routine = (entry.shared && extent.size > kLargestRepeated) || extent.depth > kDeepestWrittenOut;
    entry.usesRoutine |= entry.routine;
    if (!entry.routine) extents[term] = extent;
  }
  findOutputs(graph, uses);
}

void TermPlan::findOutputs(const Graph& graph, const std::vector<uint8_t>& uses) {
  std::vector<TermId> terms;
  for (TermId term = 0; term < uses.size(); ++term) {
    if (uses[term] > 0 && graph.terms[term].kind == Term::Kind::Output) terms.push_back(term);
  }
  const auto key = [&](TermId term) { return std::pair(graph.terms[term].subject.id, graph.terms[term].index); };
  std::sort(terms.begin(), terms.end(), [&](TermId a, TermId b) { return key(a) < key(b); });
  for (const TermId term : terms) {
    const auto [node, port] = key(term);
    if (outputs_.empty() || outputs_.back().node != node || outputs_.back().port != port) {
      outputs_.push_back({node, port, graph.terms[term].type});
    }
    entries_[term].output = static_cast<uint32_t>(outputs_.size()) - 1;
  }
}

uint32_t TermPlan::firstOutputFrom(NodeId node, uint32_t port) const {
  const auto found = std::partition_point(outputs_.begin(), outputs_.end(), [&](const ReadOutput& output) {
    return std::tie(output.node, output.port) < std::tie(node, port);
  });
  return static_cast<uint32_t>(found - outputs_.begin());
}

}  // namespace etho
