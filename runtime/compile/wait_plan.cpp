#include "runtime/compile/wait_plan.hpp"
#include <algorithm>
#include "schema/names.hpp"

namespace etho {
namespace {

// Of outputs that come from declarations, so that a few nodes cannot make each wait of a graph slow.
constexpr size_t kMostDeclaredSlots = 1024;

const RuleDocument& documentOf(const Rule& rule, const Graph& graph) {
  const std::vector<TransitionsDocument>& all = graph.document->transitions;
  const auto isBefore = [&](const TransitionsDocument& one) { return one.machine.text < rule.machineName; };
  return std::partition_point(all.begin(), all.end(), isBefore)->rules[rule.number];
}

}  // namespace

WaitPlan::WaitPlan(const Graph& graph, const CallGraph& calls, const Program& program)
    : graph_(graph), program_(program), leads_(graph.order.groups.size()) {
  nameRules();
  waits_ = std::any_of(graph.nodes.begin(), graph.nodes.end(), [&](const Node& node) { return calls.waits(node); });
  if (!waits_) return;

  const FlowOrder& order = graph.order;
  const auto forEachWire = [&](NodeId id, auto visit) {
    for (const Wire& wire : graph.nodes[id].wires.of(graph.wires)) {
      if (wire.side == nullptr) visit(wire, order.groupOf[wire.target]);
    }
  };
  size_t starts = 0;
  const auto isStart = [](const Node& node) {
    return node.is(NodeKind::Event) && (node.type->trigger == Trigger::Start || node.type->trigger == Trigger::Call);
  };
  for (size_t at = order.nodes.size(); at-- > 0;) {
    const NodeId id = order.nodes[at];
    bool leads = calls.waits(graph.nodes[id]);
    forEachWire(id, [&](const Wire& /*wire*/, uint32_t target) { leads = leads || leads_[target]; });
    if (leads) leads_[order.groupOf[id]] = true;
    starts += isStart(graph.nodes[id]) ? 1 : 0;
  }

  // A wait may also follow in the work that an earlier node has left.
  std::vector<bool> returns(leads_.size());
  for (const NodeId id : order.nodes) {
    const uint32_t group = order.groupOf[id];
    if (isStart(graph.nodes[id]) && starts > 1 && calls.waits(graph.number)) returns[group] = true;
    forEachWire(id, [&](const Wire& wire, uint32_t target) {
      if (returns[group] || (wire.workLeft && leads_[group])) returns[target] = true;
    });
    if ((leads_[group] || returns[group]) && !graph.nodes[id].is(NodeKind::Pure)) keepOutputs(id);
  }
}

void WaitPlan::keepOutputs(NodeId id) {
  const Node& node = graph_.nodes[id];
  const NodeType& type = *node.type;
  if (type.moreOutputs != PortSource::None && node.subject.id == kAbsent) return;
  const auto keep = [&](size_t port, Type ofPort, bool isDeclared) {
    if (isDeclared) declaredSlots_ += ofPort.width();
    if (!isDeclared || declaredSlots_ <= kMostDeclaredSlots)
      keptOutputs_.push_back({id, static_cast<uint32_t>(port), ofPort});
  };
  size_t port = 0;
  for (const Output& output : type.outputs) keep(port++, substitute(output.type, node.subject.generic), type.calls);
  if (declaredSlots_ > kMostDeclaredSlots) return;
  if (type.moreOutputs == PortSource::EventParameters) {
    for (const Event::Parameter& parameter : program_.events[static_cast<EventId>(node.subject.id)].parameters)
      keep(port++, parameter.type, true);
  } else if (type.moreOutputs == PortSource::BehaviorVariables) {
    for (const auto& [name, variable] : program_.behaviors[static_cast<BehaviorId>(node.subject.id)].variables)
      keep(static_cast<size_t>(variable), program_.variables[variable].type, true);
  }
}

// Only rules that are alike in all else are told apart by their conditions, since those are often tuned.
void WaitPlan::nameRules() {
  Directory<std::vector<const Rule*>> alike;
  for (const Rule& rule : graph_.rules) {
    if (!rule.heldFor && !rule.then) continue;
    const Machine& machine = program_.machines[rule.machine];
    const RuleDocument& written = documentOf(rule, graph_);
    std::set<std::string> from;
    for (const StateId state : rule.from) from.insert((*machine.tree)[state].name);
    std::string trigger = "polled";
    for (const Json* heard : {written.on, written.key, written.action}) {
      if (heard != nullptr) trigger = concat(heard->key().text, " ", heard->text());
    }
    alike[savedRuleName(machine.name, (*machine.tree)[rule.to].name, from, trigger)].push_back(&rule);
  }
  for (const auto& [common, rules] : alike) {
    Directory<int> before;
    for (const Rule* rule : rules) {
      const Json* when = documentOf(*rule, graph_).when;
      std::string name = rules.size() > 1 && when != nullptr ? concat(common, " when ", when->text()) : common;
      if (const int repeats = before[name]++; repeats > 0) name += concat(" ", repeats + 1);
      ruleNames_[graph_.siteOf(*rule)] = name;
      if (rule->then) ruleNames_[*rule->then] = name;
    }
  }
}

std::string WaitPlan::nameOf(uint32_t site) const {
  const auto rule = ruleNames_.find(site);
  return rule != ruleNames_.end() ? rule->second
                                  : nodeName(graph_.functionName(), graph_.nodes[site].document->id.text);
}

std::string_view WaitPlan::typeOf(uint32_t site) const {
  return site < graph_.nodes.size() ? std::string_view(graph_.nodes[site].type->name) : "transition";
}

std::string_view WaitPlan::nameOfOutput(NodeId id, uint32_t port) const {
  const Node& node = graph_.nodes[id];
  const std::vector<Output>& outputs = node.type->outputs;
  if (node.type->moreOutputs == PortSource::BehaviorVariables)
    return program_.variables[static_cast<VariableId>(port)].name;
  if (port < outputs.size()) return outputs[port].name;
  return program_.events[static_cast<EventId>(node.subject.id)].parameters[port - outputs.size()].name;
}

}  // namespace etho
