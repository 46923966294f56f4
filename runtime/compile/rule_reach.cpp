#include "runtime/compile/rule_reach.hpp"
#include "schema/fields.hpp"

namespace etho {

std::vector<NodeId> findRulesBefore(const CheckContext& context) {
  const std::vector<Node>& nodes = context.graph.nodes;
  std::vector<NodeId> rules(nodes.size(), kAbsent);
  std::vector<NodeId> changed;
  for (NodeId id = 0; id < nodes.size(); ++id) {
    if (nodes[id].document->on != nullptr) changed.push_back(rules[id] = id);
  }

  const auto follow = [&](const Json& targets, NodeId rule) {
    for (const Json& target : oneOrMany(targets)) {
      const std::string_view text = target.is(Json::Kind::Text) ? target.text() : "";
      const std::optional<NodeId> id = context.findNode(text.substr(0, text.find('.')));
      if (!id || rules[*id] == rule || rules[*id] == kSeveralRules || nodes[*id].type == nullptr) continue;
      if (text.find('.') != std::string_view::npos && !nodes[*id].type->stateEntries) continue;
      rules[*id] = rules[*id] == kAbsent ? rule : kSeveralRules;
      changed.push_back(*id);
    }
  };
  while (!changed.empty()) {
    const NodeDocument& node = *nodes[changed.back()].document;
    const NodeId rule = rules[changed.back()];
    changed.pop_back();
    for (const Json* targets : {node.otherwise, node.then}) {
      if (targets != nullptr) follow(*targets, rule);
    }
    for (const Json& targets : node.out != nullptr ? node.out->items() : std::span<const Json>()) follow(targets, rule);
  }
  return rules;
}

}  // namespace etho
