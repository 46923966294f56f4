#include "runtime/compile/site.hpp"

namespace etho {

AtSite::AtSite(Reporter& reporter, const Graph& graph, uint32_t site)
    : place_(placeOf(graph, site)), within_(reporter, graph.document->name.text, place_.name) {}

AtSite::Place AtSite::placeOf(const Graph& graph, uint32_t site) {
  if (site < graph.nodes.size()) {
    const Name& id = graph.nodes[site].document->id;
    return {std::string(id.text), id.location};
  }
  if (graph.function != nullptr) return {"", graph.function->document->name.location};

  const Rule& rule = graph.rules[site - graph.nodes.size()];
  return {ruleName(rule.machineName, rule.number), rule.location};
}

}  // namespace etho
