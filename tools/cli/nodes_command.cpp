// `etho nodes`: prints the reference, whole or for one node type.
#include "schema/names.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/node_reference.hpp"

namespace etho::cli {

int nodesCommand(const NodesRequest& request, const Registry& nodes) {
  std::vector<const NodeType*> types;
  if (!request.type) {
    for (const NodeType& type : nodes.types()) types.push_back(&type);
  } else if (const NodeType* type = nodes.find(*request.type)) {
    types.push_back(type);
  } else {
    Suggestion suggestion(*request.type);
    for (const NodeType& known : nodes.types()) suggestion.consider(known.name);
    complain(concat("unknown node type ", quote(*request.type)),
             suggestion.best().empty() ? "'etho nodes' lists them all" : suggestion.hint());
    return kWrongCall;
  }

  if (request.json) {
    out().write(referenceJson(types));
  } else if (request.markdown) {
    out().write(referenceMarkdown(types));
  } else {
    out().write(request.type ? referenceText(*types.front()) : overviewText(types));
  }
  return kSuccess;
}

}  // namespace etho::cli
