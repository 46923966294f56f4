#include "runtime/compile/path.hpp"
#include <algorithm>

namespace etho {

std::optional<Path> Path::of(const Graph& graph, TermId term) {
  Path path;
  while (graph.terms[term].kind != Term::Kind::Variable) {
    const Term& step = graph.terms[term];
    const std::span<const TermId> operands = step.operands.of(graph.operands);
    if (step.kind == Term::Kind::Component && graph.terms[operands[0]].type != kQuat) {
      path.offset += step.index;
    } else if (step.kind == Term::Kind::Node && step.nodeType->indexes &&
               (operands.size() == 2 || operands[2] == kAbsent)) {
      path.indexes.push_back({graph.terms[operands[0]].type, operands[1], std::exchange(path.offset, 0)});
    } else {
      return std::nullopt;
    }
    term = operands[0];
  }
  path.variable = static_cast<VariableId>(graph.terms[term].subject.id);
  std::reverse(path.indexes.begin(), path.indexes.end());
  return path.indexes.empty() ? std::nullopt : std::optional(path);
}

}  // namespace etho
