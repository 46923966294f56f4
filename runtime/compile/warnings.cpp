// Each search takes dead nodes for live ones, so that one mistake gives one warning.
#include "runtime/compile/warnings.hpp"

#include <algorithm>

#include "runtime/compile/site.hpp"

namespace etho {
namespace {

void warnOfUnreachedNodes(WarningContext& context, const Graph& graph) {
  const FlowOrder& order = graph.order;
  std::vector<bool> ledTo(order.groups.size());
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    for (const Wire& wire : graph.nodes[id].wires.of(graph.wires)) {
      if (wire.side == nullptr && order.groupOf[wire.target] != order.groupOf[id])
        ledTo[order.groupOf[wire.target]] = true;
    }
  }
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    const Node& node = graph.nodes[id];
    if (node.is(NodeKind::Pure) && !node.isRead) {
      context.warn(Warning::UnreachedNode, graph, id, "nothing reads this node",
                   concat(R"(read it with { "from": ")", printable(node.document->id.text), R"(" }, or remove it)"));
    } else if (node.is(NodeKind::Exec) && !ledTo[order.groupOf[id]]) {
      ledTo[order.groupOf[id]] = true;  // Once for a cycle.
      context.warn(Warning::UnreachedNode, graph, id, "no flow runs this node",
                   "name it in another node's 'then' or 'out', or remove it");
    }
  }
}

void warnOfUnusedFunctions(WarningContext& context) {
  std::vector<bool> called(context.graphs.size());
  const auto call = [&](uint32_t first) {
    for (std::vector<uint32_t> open{first}; !open.empty();) {
      const uint32_t graph = open.back();
      open.pop_back();
      if (called[graph]) continue;
      called[graph] = true;
      for (const CallGraph::Call& next : context.calls.callsOf(graph)) open.push_back(next.callee);
    }
  };
  std::vector<bool> libraries;  // The graphs of the behaviors come first.
  for (const Graph& graph : context.graphs) {
    if (graph.function == nullptr) libraries.push_back(isLibrary(graph));
    if (graph.function == nullptr || libraries[static_cast<size_t>(graph.behavior)]) call(graph.number);
  }
  for (const uint32_t number : context.calls.callersFirst()) {
    if (called[number]) continue;
    context.warn(Warning::UnusedFunction, context.graphs[number], kAbsent, "nothing in this scene calls this function",
                 "call it, or remove it");
    call(number);
  }
}

bool sends(const Node& node) { return node.type->with == PortSource::EventParameters; }

void warnOfUnheardEvents(WarningContext& context) {
  std::vector<bool> heard(context.program.events.size());
  for (const Graph& graph : context.graphs) {
    for (const Node& node : graph.nodes) {
      const bool isHostEvent = node.type->isHost() && node.is(NodeKind::Event);
      if (isHostEvent || (node.type->moreOutputs == PortSource::EventParameters && !node.document->isRule))
        heard[node.subject.id] = true;
    }
    for (const Rule& rule : graph.rules) {
      if (rule.trigger == Trigger::Event) heard[rule.heard] = true;
    }
  }
  for (const Graph& graph : context.graphs) {
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
      const Node& node = graph.nodes[id];
      if (!sends(node) || heard[node.subject.id]) continue;
      const Event& event = context.program.events[static_cast<EventId>(node.subject.id)];
      context.warn(Warning::UnheardEvent, graph, id,
                   concat("nothing in this scene hears the event ", quote(event.name)),
                   "hear it with On event, Wait for event or a rule's 'on'");
    }
  }
}

}  // namespace

void WarningContext::warn(Warning kind, const Graph& graph, uint32_t site, std::string message, std::string hint) {
  if (graph.document->allows(kind)) return;
  const Reporter::InFunction within(reporter, graph.functionName());
  const AtSite at(reporter, graph, site);
  reporter.warning(kind, at.location(), std::move(message), std::move(hint));
}

bool isWholeScene(const Project& project) {
  return project.isScene && (project.scene.steps == nullptr || project.scene.steps->items().empty());
}

bool isLibrary(const Graph& graph) {
  const auto isEvent = [](const Node& node) { return node.is(NodeKind::Event); };
  return graph.rules.empty() && std::none_of(graph.nodes.begin(), graph.nodes.end(), isEvent);
}

std::vector<StateId> statesSetBy(const Node& node, const Graph& graph, const Program& program) {
  std::vector<StateId> states;
  if (!node.type->stateEntries) return states;
  for (const ExecPort& entry : node.entries) {
    if (entry.value != kNoState) states.push_back(static_cast<StateId>(entry.value));
  }
  for (uint32_t i = 0; i < node.inputs.size; ++i) {
    const TermId input = graph.operands[node.inputs.first + i];
    if (!node.type->inputs[i].namesState || input == kAbsent) continue;
    const Term& name = graph.terms[input];
    const StateTree& tree = *program.machines[static_cast<MachineId>(node.subject.id)].tree;
    const auto state =
        name.kind == Term::Kind::Constant ? tree.find(graph.constants[name.index].asText()) : std::nullopt;
    states.push_back(state.value_or(kNoState));
  }
  return states;
}

Diagnostics findWarnings(const Project& project, const Program& program, const std::vector<Graph>& graphs,
                         const CallGraph& calls) {
  WarningContext context{project, program, graphs, calls, {}};
  for (const JsonFile& file : project.files) context.reporter.addSource(file.source());
  for (const Graph& graph : graphs) {
    warnOfUnreachedNodes(context, graph);
    if (graph.function == nullptr) warnOfHiddenRules(context, graph);
  }
  warnOfUnenteredStates(context);
  warnOfUncancelledWaits(context);
  if (isWholeScene(project)) {
    warnOfUnusedFunctions(context);
    warnOfUnheardEvents(context);
  }
  return context.reporter.diagnostics();
}

}  // namespace etho
