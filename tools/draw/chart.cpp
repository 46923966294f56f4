// Gathers a machine's arrows from its rules, and from the flows that lead to its Set state nodes.
#include "tools/draw/chart.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace etho::tools {
namespace {

constexpr const char* kAnyState = "any state";

std::string joined(const Names& names) {
  std::string list;
  for (const std::string& name : names) list += concat(list.empty() ? "" : ", ", name);
  return list;
}

std::string afterDot(const std::string& port) { return port.substr(port.find('.') + 1); }

class ChartBuilder {
 public:
  ChartBuilder(const MachineView& machine, const std::string& behavior) {
    chart_.owner = machine.global ? "global" : behavior;
    chart_.boxes.emplace_back().name = machine.name;
    for (const StateView& state : machine.states) {
      Chart::Box& box = chart_.boxes[add(state.name, state.parent ? states_.at(*state.parent) : 0)];
      box.history = state.history;
      box.hasRegions = state.hasRegions;
      states_.emplace(state.name, chart_.boxes.size() - 1);
    }
    if (machine.start) chart_.boxes[0].start = states_.at(*machine.start);
    for (const StateView& state : machine.states) {
      if (state.start) chart_.boxes[states_.at(state.name)].start = states_.at(*state.start);
    }
  }

  void addRules(const std::vector<RuleView>& rules) {
    for (size_t i = 0; i < rules.size(); ++i) {
      const RuleView& rule = rules[i];
      const std::string except = joined(rule.except);
      Chart::Arrow& arrow = chart_.arrows.emplace_back();
      for (const std::string& from : rule.from) arrow.from.push_back(states_.at(from));
      arrow.anyState = except.empty() ? kAnyState : concat("any but ", except);
      arrow.to = rule.to ? states_.at(*rule.to) : 0;
      arrow.label = concat(mover, rule.label, rule.from.empty() || except.empty() ? "" : ", unless in " + except);
      arrow.then = joined(rule.then);
      arrow.ruleNumber = rules.size() > 1 ? i + 1 : 0;
    }
  }

  // An empty `from` is any state, and an empty `to` one whose name is computed.
  void addMove(const std::string& from, const std::string& to, const std::string& cause) {
    const std::string label = concat(mover, cause, to.empty() ? ", to a computed state" : "");
    if (!moves_.emplace(from, to, label).second) return;
    Chart::Arrow& arrow = chart_.arrows.emplace_back();
    if (!from.empty()) arrow.from = {states_.at(from)};
    arrow.anyState = kAnyState;
    arrow.to = to.empty() ? 0 : states_.at(to);
    arrow.label = label;
    arrow.isRule = false;
  }

  bool isDeclared = false;  // By one of the behaviors that are drawn.
  std::string mover;        // Begins each new label, where several behaviors can move the machine.

  const Chart& chart() const { return chart_; }

 private:
  size_t add(const std::string& name, size_t parent) {
    Chart::Box& box = chart_.boxes.emplace_back();
    box.name = name;
    box.parent = parent;
    chart_.boxes[parent].children.push_back(chart_.boxes.size() - 1);
    return chart_.boxes.size() - 1;
  }

  Chart chart_;
  std::map<std::string, size_t> states_;
  std::set<std::tuple<std::string, std::string, std::string>> moves_;
};

// Follows exec wires back from each Set state node, to the events that start its flows. The move is drawn from the
// nearest state on the way whose output the flow took.
class MoveFinder {
 public:
  explicit MoveFinder(const GraphView& graph) : graph_(graph), wiresTo_(graph.nodes.size()) {
    for (const WireView& wire : graph.wires) {
      const bool runsNode = wire.to.port == "exec" || setsState(graph.nodes[wire.to.node]);
      if (wire.kind == WireView::Kind::Exec && runsNode) wiresTo_[wire.to.node].push_back(&wire);
    }
  }

  void addMoves(const std::map<std::string, ChartBuilder*>& charts) {
    for (size_t node = 0; node < graph_.nodes.size(); ++node) {
      if (!setsState(graph_.nodes[node])) continue;
      const std::string plain = writtenState(graph_.nodes[node]);
      for (const WireView* wire : wiresTo_[node])
        follow(*wire, wire->to.port == "exec" ? plain : afterDot(wire->to.port),
               *charts.at(graph_.nodes[node].machine));
    }
  }

 private:
  // A search for each node would otherwise take the square of a long flow's time.
  static constexpr size_t kMostSteps = 256;

  static bool setsState(const NodeView& node) { return node.declaration->stateEntries; }

  static std::string writtenState(const NodeView& node) {
    for (const PortView& port : node.inputs) {
      if (port.id == "in.state" && port.written && port.written->form == "literal") return port.written->text;
    }
    return "";
  }

  std::string causeOf(const NodeView& event, const std::string& port) const {
    if (!graph_.function.empty()) return concat("in ", graph_.function, "()");
    if (event.kind == "rule") return concat("a rule of ", event.machine);
    std::string cause = event.type;
    for (const PortView& input : event.inputs) {
      if (input.written && &input == event.inputs.data()) cause += concat(" ", input.written->text);
    }
    return port.starts_with("out.") ? concat(event.type, " ", afterDot(port)) : cause;
  }

  void follow(const WireView& last, const std::string& to, ChartBuilder& chart) const {
    const NodeView& setter = graph_.nodes[last.to.node];
    std::vector<std::pair<const WireView*, std::string>> open{{&last, ""}};
    std::set<std::pair<size_t, std::string>> seen;
    for (size_t next = 0; next < open.size(); ++next) {
      auto [wire, from] = open[next];
      const NodeView& node = graph_.nodes[wire->from.node];
      const bool isInState = node.machine == setter.machine && wire->from.port.starts_with("out.") &&
                             node.declaration->moreExecOutputs == PortSource::States &&
                             node.declaration->trigger != Trigger::StateExited;
      if (from.empty() && isInState) from = afterDot(wire->from.port);
      if (node.declaration->kind == NodeKind::Event) {
        const bool isObvious = isInState && from == afterDot(wire->from.port);
        chart.addMove(from, to, isObvious ? node.type : causeOf(node, wire->from.port));
      } else if (open.size() + wiresTo_[wire->from.node].size() > kMostSteps) {
        chart.addMove(from, to, concat("at ", setter.id));
      } else if (seen.emplace(wire->from.node, from).second) {
        for (const WireView* before : wiresTo_[wire->from.node]) open.emplace_back(before, from);
      }
    }
  }

  const GraphView& graph_;
  std::vector<std::vector<const WireView*>> wiresTo_;
};

}  // namespace

std::vector<Chart> chartsOf(const std::vector<BehaviorView>& behaviors) {
  std::map<std::pair<std::string, std::string>, ChartBuilder> builders;  // By behavior, "" for a global, and name.
  std::vector<const ChartBuilder*> inOrder;
  for (const BehaviorView& behavior : behaviors) {
    std::map<std::string, ChartBuilder*> seen;
    for (const MachineView& machine : behavior.machines) {
      const auto [entry, isNew] =
          builders.try_emplace({machine.global ? "" : behavior.name, machine.name}, machine, behavior.name);
      ChartBuilder& builder = entry->second;
      if (isNew) inOrder.push_back(&builder);
      seen[machine.name] = &builder;
      builder.isDeclared |= machine.declaredIn.empty();
      builder.mover = machine.global && behaviors.size() > 1 ? concat(behavior.name, ": ") : "";
      builder.addRules(machine.rules);
    }
    for (const GraphView& graph : behavior.graphs) MoveFinder(graph).addMoves(seen);
  }
  std::vector<Chart> charts;
  for (const ChartBuilder* builder : inOrder) {
    if (builder->isDeclared || !builder->chart().arrows.empty()) charts.push_back(builder->chart());
  }
  return charts;
}

std::string historyMark(const Chart::Box& box) {
  constexpr const char* kMarks[] = {"", "H", "H*"};
  return kMarks[static_cast<size_t>(box.history)];
}

}  // namespace etho::tools
