#include "runtime/compile/call_checker.hpp"

#include <algorithm>
#include <set>

#include "runtime/compile/site.hpp"

namespace etho {
namespace {

void report(const Graph& graph, uint32_t site, std::string message, std::string hint, Reporter& reporter) {
  const AtSite at(reporter, graph, site);
  reporter.error(at.location(), std::move(message), std::move(hint));
}

void checkPurity(const Graph& graph, NodeId id, const Program& program, Reporter& reporter) {
  const Node& node = graph.nodes[id];
  if (node.type->onlySteers) return;
  std::string what = concat(quote(node.type->name), " has an effect");
  if (subjectKind(*node.type) == Setting::Variable && !node.type->drawsRandom) {
    if (node.subject.id == kAbsent) return;
    const Variable& variable = program.variables[static_cast<VariableId>(node.subject.id)];
    if (variable.places.empty()) return;
    what = concat("this changes the variable ", quote(variable.name));
  }
  report(graph, id, concat(what, ", but the function is pure"),
         "give the function 'outputs' in place of 'returns', and run it as an exec node", reporter);
}

// The local variables and machines of its own behavior that a function names.
struct Needs {
  Needs(const Graph& graph, const Program& program) {
    const auto note = [&](Setting kind, uint32_t id) {
      if (kind == Setting::Variable) {
        const Variable& variable = program.variables[static_cast<VariableId>(id)];
        if (variable.owner && !variable.places.empty()) variables.insert(static_cast<VariableId>(id));
      } else if (kind == Setting::Machine &&
                 program.machines[static_cast<MachineId>(id)].scope == Machine::Scope::Local) {
        machines.insert(static_cast<MachineId>(id));
      }
    };
    if (graph.function == nullptr) return;
    for (const Node& node : graph.nodes) note(subjectKind(*node.type), node.subject.id);
    for (const Term& term : graph.terms) {
      if (term.kind == Term::Kind::Variable) note(Setting::Variable, term.subject.id);
      if (term.kind == Term::Kind::Node) note(subjectKind(*term.nodeType), term.subject.id);
    }
  }

  // What `caller` lacks, and the declaration that would mend that.
  std::optional<std::pair<std::string, std::string>> unmet(const Program& program, BehaviorId caller) const {
    const Behavior& behavior = program.behaviors[caller];
    const auto lack = [](std::string_view what, const std::string& name, bool isDeclared) {
      return concat(what, " ", quote(name), ", which this behavior ", isDeclared ? "declares differently" : "lacks");
    };
    for (const VariableId id : variables) {
      const Variable& variable = program.variables[id];
      if (!counterpart(program, id, caller))
        return std::pair(lack("variable", variable.name, behavior.variables.contains(variable.name)),
                         concat("declare it here as a local ", printable(variable.type.name())));
    }
    for (const MachineId id : machines) {
      const std::string& name = program.machines[id].name;
      if (!counterpart(program, id, caller))
        return std::pair(lack("machine", name, behavior.machines.contains(name)),
                         std::string("declare it here as a local machine with the same states"));
    }
    return std::nullopt;
  }

  std::set<VariableId> variables;
  std::set<MachineId> machines;
};

void checkCallers(const std::vector<Graph>& graphs, const CallGraph& calls, const Program& program,
                  Reporter& reporter) {
  std::vector<Needs> needs;
  needs.reserve(graphs.size());
  for (const Graph& graph : graphs) needs.emplace_back(graph, program);

  std::vector<uint32_t> seenBy(graphs.size(), kAbsent);

  for (const Graph& caller : std::span(graphs).first(program.behaviors.size())) {
    for (const CallGraph::Call& first : calls.callsOf(caller.number)) {
      for (std::vector<uint32_t> open{first.callee}; !open.empty();) {
        const Graph& callee = graphs[open.back()];
        open.pop_back();
        if (callee.function == nullptr || std::exchange(seenBy[callee.number], caller.number) == caller.number)
          continue;
        for (const CallGraph::Call& call : calls.callsOf(callee.number)) open.push_back(call.callee);
        if (callee.behavior == caller.behavior) continue;

        reporter.spend(1 + calls.callsOf(callee.number).size() + needs[callee.number].variables.size());
        if (const auto lack = needs[callee.number].unmet(program, caller.behavior))
          report(caller, first.site,
                 concat("the function ", quote(callee.functionName()), " works on its caller's ", lack->first),
                 lack->second, reporter);
      }
    }
  }
}

// For each group of nodes, whether a flow can wait in it or after it.
std::vector<bool> findWaits(const Graph& graph, const CallGraph& calls) {
  const FlowOrder& order = graph.order;
  std::vector<bool> waits(order.groups.size());
  for (auto id = order.nodes.rbegin(); id != order.nodes.rend(); ++id) {
    const auto leadsToWait = [&](const Wire& wire) {
      return wire.side == nullptr && waits[order.groupOf[wire.target]];
    };
    const auto wires = graph.nodes[*id].wires.of(graph.wires);
    if (calls.waits(graph.nodes[*id]) || std::any_of(wires.begin(), wires.end(), leadsToWait))
      waits[order.groupOf[*id]] = true;
  }
  return waits;
}

// A node is busy only with the flows that wait at the node itself.
void checkBusyLoops(const Graph& graph, const std::vector<bool>& waits, Reporter& reporter) {
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    const Node& node = graph.nodes[id];
    if (!node.type->canBeBusy) continue;
    const Value& choice = graph.constants[graph.terms[node.inputs.of(graph.operands).back()].index];
    const auto wires = node.wires.of(graph.wires);
    const auto bodyWaits = [&](const Wire& wire) {
      return wire.inLoop && wire.side == nullptr && waits[graph.order.groupOf[wire.target]];
    };
    if (choice != node.type->inputs.back().fallback && std::any_of(wires.begin(), wires.end(), bodyWaits))
      report(graph, id, concat("with 'busy' set to ", quote(choice.asText()), ", nothing in the body can wait"),
             "wait in another branch of a Fork", reporter);
  }
}

// The branches of a Fork share their flow's registers, so no two may be at one node while either waits.
void checkBranches(const Graph& graph, std::vector<bool> waits, Reporter& reporter) {
  const auto forks = [](const Node& node) { return node.type->moreExecOutputs == PortSource::Branches; };
  const FlowOrder& order = graph.order;
  std::vector<uint32_t> branchOf(order.groups.size(), kAbsent);
  const auto follow = [&](Range wires, uint32_t branch) {
    for (const Wire& wire : wires.of(graph.wires)) {
      const uint32_t group = order.groupOf[wire.target];
      if (wire.side != nullptr || branch == kAbsent) continue;
      if (branchOf[group] != kAbsent && branchOf[group] != branch && waits[group]) {
        waits[group] = false;
        report(graph, wire.target,
               "this node is in two branches, of one Fork or of two, and a flow can wait at it or after it",
               "give each branch a node of its own, or put what they share in a function", reporter);
      }
      if (branchOf[group] == kAbsent) branchOf[group] = branch;
    }
  };
  for (const NodeId id : order.nodes) {
    const Node& node = graph.nodes[id];
    const uint32_t branch = branchOf[order.groupOf[id]];
    if (node.type->returns && branch != kAbsent)
      report(graph, id, "a branch of a Fork cannot return", "return after the Fork, from its 'then'", reporter);
    for (uint32_t port = node.ports.first; forks(node) && port < node.ports.first + node.ports.size; ++port)
      follow(graph.portWires[port], port);
    follow(forks(node) ? node.then : node.wires, branch);
  }
}

}  // namespace

std::optional<VariableId> counterpart(const Program& program, VariableId id, BehaviorId caller) {
  if (program.variables[id].owner == caller) return id;
  const std::optional<VariableId> own = lookUp(program.behaviors[caller].variables, program.variables[id].name);
  return own && program.variables[*own].type == program.variables[id].type ? own : std::nullopt;
}

std::optional<MachineId> counterpart(const Program& program, MachineId id, BehaviorId caller) {
  if (program.machines[id].owner == caller) return id;
  const std::optional<MachineId> own = lookUp(program.behaviors[caller].machines, program.machines[id].name);
  return own && *program.machines[*own].tree == *program.machines[id].tree ? own : std::nullopt;
}

void checkPlaceOfNodes(const Graph& graph, const Program& program, Reporter& reporter) {
  const FunctionDocument* function = graph.function != nullptr ? graph.function->document : nullptr;
  bool hasBody = function == nullptr || !function->valid || function->value != nullptr;
  for (NodeId id = 0; id < graph.nodes.size(); ++id) {
    const Node& node = graph.nodes[id];
    hasBody = hasBody || node.type == nullptr || node.is(NodeKind::Event);
    if (node.is(NodeKind::Exec) && function != nullptr && function->isPure) checkPurity(graph, id, program, reporter);
    if (!node.is(NodeKind::Event)) continue;
    if (function == nullptr && node.type->trigger == Trigger::Call) {
      report(graph, id, "only a function has an 'On call'", "a behavior begins at 'On start'", reporter);
    } else if (function != nullptr && node.type->trigger != Trigger::Call) {
      report(graph, id, concat("a function cannot hear ", quote(node.type->name)), "it begins at 'On call'", reporter);
    } else if (function != nullptr && function->value != nullptr) {
      report(graph, id, "a function has a 'value' or an 'On call', but not both", "give the value to a Return node",
             reporter);
    }
  }
  if (!hasBody)
    report(graph, kAbsent, "nothing begins this function",
           function->isPure ? "give it a 'value', or a node of the type 'On call'"
                            : "give it a node of the type 'On call'",
           reporter);
}

void checkCalls(const std::vector<Graph>& graphs, const CallGraph& calls, const Program& program, Reporter& reporter) {
  for (const Graph& graph : graphs) {
    const Reporter::InFunction within(reporter, graph.functionName());
    const std::vector<bool> waits = findWaits(graph, calls);
    checkBusyLoops(graph, waits, reporter);
    checkBranches(graph, waits, reporter);

    // The function would work on variables that the inner run has put aside.
    for (const CallGraph::Call& call : calls.callsOf(graph.number)) {
      if (graph.function != nullptr && graphs[call.callee].function == nullptr && call.whenCalled &&
          calls.inOneCycle(graph.number, call.callee))
        report(graph, call.site, "this runs a behavior that leads back to this function",
               "let functions call each other, or behaviors run each other", reporter);
    }
  }
  checkCallers(graphs, calls, program, reporter);
}

}  // namespace etho
