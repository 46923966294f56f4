#include "tools/edits/parts.hpp"

#include <charconv>

#include "schema/behavior_document.hpp"

namespace etho::tools {
namespace {

void addInPlace(std::span<SourceValue> uses, std::vector<SourceValue*>& found) {
  for (SourceValue& use : uses) {
    if (!use.isObject()) continue;
    found.push_back(&use);
    addInPlace(use.itemsOf("uses"), found);
  }
}

void addStates(SourceValue& parent, std::vector<StateSource>& found) {
  SourceValue* children = parent.find(childrenKey(parent));
  if (children == nullptr) return;
  for (SourceValue& child : children->items) {
    if (children->isObject() || child.isText()) found.push_back({&child, &parent});
    addStates(child, found);
  }
}

}  // namespace

std::vector<SourceValue*> behaviorsIn(SourceValue& file) {
  std::vector<SourceValue*> found;
  if (file.isObject() && file.find("instances") == nullptr && file.find("steps") == nullptr) found.push_back(&file);
  addInPlace(file.itemsOf("uses"), found);
  for (SourceValue& step : file.itemsOf("steps")) addInPlace(step.itemsOf("reload"), found);
  return found;
}

SourceValue& behaviorNamed(SourceValue& file, std::string_view name) {
  for (SourceValue* behavior : behaviorsIn(file)) {
    if ((*behavior)["name"].text() == name) return *behavior;
  }
  throw Refusal(concat("this file has no behavior ", quote(name)));
}

GraphSource GraphSource::find(SourceValue& file, std::string_view id) {
  for (SourceValue* behavior : behaviorsIn(file)) {
    for (const GraphSource& graph : graphsOf(*behavior)) {
      if (graph.id() == id && graph.holder().isObject()) return graph;
    }
  }
  throw Refusal(concat("this file has no graph ", quote(id)));
}

std::string GraphSource::id() const {
  return concat((*behavior)["name"].text(), function != nullptr ? "." : "", functionName());
}

SourceValue& GraphSource::node(std::string_view id) const {
  SourceValue* nodes = holder().find("nodes");
  SourceValue* found = nodes != nullptr ? nodes->find(id) : nullptr;
  if (const std::optional<RuleId> rule = RuleId::of(id); rule && holder().find("transitions") != nullptr) {
    const std::span<SourceValue> rules = holder().find("transitions")->itemsOf(rule->machine);
    if (rule->index < rules.size()) found = &rules[rule->index];
  }
  if (found == nullptr) throw Refusal(concat("there is no node ", quote(id)));
  if (!found->isObject()) throw Refusal(concat("the node ", quote(id), " must be an object; mend that in the text"));
  return *found;
}

std::vector<GraphSource> graphsOf(SourceValue& behavior) {
  std::vector<GraphSource> graphs{{&behavior, nullptr}};
  for (SourceValue& function : behavior.membersOf("functions")) graphs.push_back({&behavior, &function});
  return graphs;
}

std::optional<RuleId> RuleId::of(std::string_view node) {
  const size_t dot = node.find('.');
  const size_t bracket = node.rfind('[');
  if (bracket == std::string_view::npos || dot > bracket) return std::nullopt;
  RuleId rule{std::string(node.substr(dot + 1, bracket - dot - 1))};
  std::from_chars(node.data() + bracket + 1, node.data() + node.size(), rule.index);
  return ruleName(rule.machine, rule.index) == node ? std::optional(rule) : std::nullopt;
}

std::string_view childrenKey(const SourceValue& parent) {
  return parent.find("regions") != nullptr ? "regions" : "states";
}

std::vector<StateSource> statesIn(SourceValue& parent) {
  std::vector<StateSource> found;
  addStates(parent, found);
  return found;
}

std::optional<StateSource> findState(SourceValue& machine, std::string_view name) {
  for (const StateSource& state : statesIn(machine)) {
    if (state.name().text == name) return state;
  }
  return std::nullopt;
}

void requireIdentifier(std::string_view name, std::string_view what) {
  if (isIdentifier(name)) return;
  throw Refusal(concat(what, " cannot be named ", quote(name),
                       ": use letters, digits and '_', with no digit first, and no keyword"));
}

void requireName(std::string_view name, std::string_view what) {
  if (!isName(name))
    throw Refusal(concat(what, " cannot be named ", quote(name), ": use letters, digits, '_', '-' and spaces"));
}

}  // namespace etho::tools
