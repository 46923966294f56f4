#include "runtime/compile/wire_checker.hpp"

#include <algorithm>
#include <charconv>

#include "runtime/compile/scene_linker.hpp"
#include "runtime/compile/strong_components.hpp"
#include "schema/fields.hpp"

namespace etho {
namespace {

std::optional<ExecPort> numberedPort(std::string_view name) {
  ExecPort port{name};
  std::from_chars(name.data(), name.data() + name.size(), port.value);
  return std::to_string(port.value) == name ? std::optional(port) : std::nullopt;
}

class WireChecker {
 public:
  explicit WireChecker(CheckContext& context) : context_(context), graph_(context.graph), reporter_(context.reporter) {}

  void check() {
    for (Node& node : graph_.nodes) {
      const auto scope = within(node);
      const size_t errors = reporter_.count();
      connect(node);
      if (reporter_.count() != errors || node.type == nullptr || !node.document->valid) graph_.wiresAreWhole = false;
    }
    for (Node& node : graph_.nodes) checkEntries(node);
    graph_.order = strongComponents(
        static_cast<uint32_t>(graph_.nodes.size()), [&](NodeId id) { return graph_.nodes[id].wires.size; },
        [&](NodeId id, uint32_t index) {
          const Wire& wire = graph_.wires[graph_.nodes[id].wires.first + index];
          return wire.side != nullptr ? kAbsent : wire.target;
        });
    for (NodeId id = 0; id < graph_.nodes.size(); ++id) checkCycles(id);
  }

 private:
  struct NamedOutput {
    ExecPort port;
    const Json* targets;
  };

  Reporter::Within within(const Node& node) { return {reporter_, graph_.document->name.text, node.document->id.text}; }

  const Machine* machineOf(const Node& node) const {
    return node.subject.id != kAbsent ? &context_.program.machines[static_cast<MachineId>(node.subject.id)] : nullptr;
  }

  void connect(Node& node) {
    const NodeDocument& document = *node.document;
    node.wires.first = static_cast<uint32_t>(graph_.wires.size());
    node.ports.first = static_cast<uint32_t>(graph_.ports.size());
    if (node.type == nullptr) return;
    const NodeType& type = *node.type;
    const auto allowed = [&](const Json* json, bool has, const char* hint) {
      if (json == nullptr || has) return json != nullptr;
      reporter_.error(
          json->key().location, concat(quote(type.name), " has no ", quote(json->key().text)),
          node.is(NodeKind::Pure) ? "a pure node does not run in a flow; other nodes read its value" : hint);
      return false;
    };
    if (allowed(document.out, !node.is(NodeKind::Pure), "")) connectOutputs(node);
    const bool branches = std::count(type.execOutputs.begin(), type.execOutputs.end(), "false") != 0;
    if (allowed(document.otherwise, type.hasElse, branches ? R"(write "out": { "false": ... })" : "")) {
      node.otherwise = addWires(*document.otherwise);
    }
    if (allowed(document.then, !node.is(NodeKind::Pure) && !type.breaks && !type.returns,
                type.breaks ? "nothing runs after it; use the loop's 'then'" : "nothing runs after it")) {
      node.then = addWires(*document.then);
    }
    node.wires.size = static_cast<uint32_t>(graph_.wires.size()) - node.wires.first;
    if (node.then.size == 0) return;
    for (uint32_t wire = node.wires.first; wire < node.then.first; ++wire) graph_.wires[wire].workLeft = true;
  }

  // Whether the node may have work left after one of its outputs, apart from a loop's and its `then`.
  bool mayRunAnother(const Node& node, size_t output) const {
    const PortSource source = node.type->moreExecOutputs;
    if (source == PortSource::Branches) return true;
    if (output + 1 == outputs_.size()) return false;
    if (source != PortSource::States) return source == PortSource::Numbers;
    const StateTree& tree = *machineOf(node)->tree;
    const auto state = static_cast<StateId>(outputs_[output].port.value);
    const auto next = static_cast<StateId>(outputs_[output + 1].port.value);
    const StateId region = tree.regionOf(state).owner;
    return tree.contains(state, next) || (region != kNoState && tree.contains(tree.around(region, 1), next));
  }

  void connectOutputs(Node& node) {
    outputs_.clear();
    for (const Json& member : node.document->out->items()) {
      const bool wired = !oneOrMany(member).empty();
      if (const std::optional<ExecPort> port = findOutput(node, member); port && wired)
        outputs_.push_back({*port, &member});
    }
    std::stable_sort(outputs_.begin(), outputs_.end(),
                     [](const NamedOutput& a, const NamedOutput& b) { return a.port.value < b.port.value; });
    for (size_t i = 0; i < outputs_.size(); ++i) {
      const Range wires = addWires(*outputs_[i].targets);
      const bool moreFollow = mayRunAnother(node, i);
      for (uint32_t wire = wires.first; wire < wires.first + wires.size; ++wire) {
        graph_.wires[wire].inLoop = node.type->loops;
        graph_.wires[wire].workLeft |= node.type->loops || moreFollow;
      }
      graph_.ports.push_back(outputs_[i].port);
      graph_.portWires.push_back(wires);
      ++node.ports.size;
    }
  }

  std::optional<ExecPort> findOutput(const Node& node, const Json& member) {
    const NodeType& type = *node.type;
    const Name name = member.key();
    if (type.moreExecOutputs == PortSource::States) return findStatePort(node, name);
    if (type.moreExecOutputs == PortSource::Values) return findValuePort(node, name);
    if (type.moreExecOutputs == PortSource::Branches) return ExecPort{name.text};
    if (type.moreExecOutputs == PortSource::Numbers) {
      const std::optional<ExecPort> port = numberedPort(name.text);
      if (!port)
        reporter_.error(name.location, concat(quote(type.name), " has no exec output ", quote(name.text)),
                        R"(number its outputs: "1", "2", ...)");
      return port;
    }
    if (std::find(type.execOutputs.begin(), type.execOutputs.end(), name.text) != type.execOutputs.end()) {
      return ExecPort{name.text};
    }
    if (name.text == "comment" && member.is(Json::Kind::Text)) return std::nullopt;
    const std::string message = concat(quote(type.name), " has no exec output ", quote(name.text));
    if (type.execOutputs.empty() || name.text == "then") {
      reporter_.error(name.location, message, R"(write "then": ... beside "type" for what runs next)");
    } else {
      reporter_.unknown(name, message, [&](Suggestion& suggestion) {
        for (const std::string& known : type.execOutputs) suggestion.consider(known);
      });
    }
    return std::nullopt;
  }

  std::optional<ExecPort> findStatePort(const Node& node, const Name& name) {
    const Machine* machine = machineOf(node);
    const std::optional<StateId> state = machine != nullptr ? findState(*machine, name, reporter_) : std::nullopt;
    if (state) return ExecPort{name.text, *state};
    graph_.wiresAreWhole = false;
    return std::nullopt;
  }

  std::optional<ExecPort> findValuePort(const Node& node, const Name& name) {
    const TermId value = graph_.operands[node.inputs.first];
    if (value == kAbsent || graph_.terms[value].type != kInt) return ExecPort{name.text};
    if (const std::optional<ExecPort> port = numberedPort(name.text)) return port;
    reporter_.error(name.location, concat("the value is an int, so it is never ", quote(name.text)),
                    R"(name each output like an int, as in "3"; for the rest, write "else" beside "out")");
    return std::nullopt;
  }

  Range addWires(const Json& targets) {
    Range range{static_cast<uint32_t>(graph_.wires.size()), 0};
    const std::span<const Json> all = oneOrMany(targets);
    for (const Json& target : all) {
      if (!expectKind(target, Json::Kind::Text, "the target of a wire", reporter_)) continue;
      if (std::optional<Wire> wire = findTarget(target)) {
        wire->workLeft = &target != &all.back();
        graph_.wires.push_back(*wire);
        ++range.size;
      }
    }
    return range;
  }

  std::optional<Wire> findTarget(const Json& target) {
    const std::string_view text = target.text();
    const size_t dot = text.find('.');
    const std::optional<NodeId> id = context_.findNode(text.substr(0, dot));
    if (!id) {
      context_.reportUnknownNode({text.substr(0, dot), target.location()});
      return std::nullopt;
    }
    Node& node = graph_.nodes[*id];
    if (node.type == nullptr) return std::nullopt;
    if (!node.is(NodeKind::Exec)) {
      reporter_.error(
          target.location(),
          concat("no exec wire can lead to ", quote(text.substr(0, dot)), ": it is ",
                 node.is(NodeKind::Pure) ? "a pure node" : "an event node"),
          node.is(NodeKind::Pure) ? R"(read its value with { "from": ... })" : "wire to the node that follows it");
      return std::nullopt;
    }
    Wire wire;
    wire.target = *id;
    wire.json = &target;
    if (dot != std::string_view::npos &&
        !findEntry(node, {text.substr(dot + 1), target.locate(dot + 1, text.size() - dot - 1)}, wire)) {
      return std::nullopt;
    }
    if (wire.side == nullptr && node.type->stateEntries) node.entries.push_back(wire.entry);
    return wire;
  }

  bool findEntry(const Node& node, const Name& name, Wire& wire) {
    if (node.type->stateEntries) {
      const std::optional<ExecPort> port = findStatePort(node, name);
      wire.entry = port.value_or(ExecPort());
      return port.has_value();
    }
    for (const NodeType::SideEntry& side : node.type->sideEntries) {
      if (side.name == name.text) wire.side = &side;
    }
    if (wire.side != nullptr) return true;
    reporter_.unknown(name, concat(quote(node.type->name), " has no exec input ", quote(name.text)),
                      [&](Suggestion& suggestion) {
                        for (const NodeType::SideEntry& side : node.type->sideEntries) suggestion.consider(side.name);
                      });
    return false;
  }

  void checkEntries(Node& node) {
    auto& entries = node.entries;
    std::sort(entries.begin(), entries.end(), [](const ExecPort& a, const ExecPort& b) { return a.value < b.value; });
    const auto same = [](const ExecPort& a, const ExecPort& b) { return a.value == b.value; };
    entries.erase(std::unique(entries.begin(), entries.end(), same), entries.end());
    if (entries.empty() || entries[0].value != kNoState) return;
    for (uint32_t i = 0; i < node.inputs.size; ++i) {
      const Input& input = node.type->inputs[i];
      if (!input.namesState || graph_.operands[node.inputs.first + i] != kAbsent) continue;
      const auto scope = within(node);
      reporter_.error(
          node.document->id.location,
          concat("a wire leads to this node's plain input, so it needs the input ", quote(input.name)),
          concat("add it, or name the state in the wire: \"", printable(node.document->id.text), ".STATE\""));
    }
  }

  void checkCycles(NodeId id) {
    const Node& node = graph_.nodes[id];
    for (const Wire& wire : node.wires.of(graph_.wires)) {
      if (!wire.workLeft || wire.side != nullptr || graph_.order.groupOf[wire.target] != graph_.order.groupOf[id])
        continue;
      const auto scope = within(node);
      if (node.type->moreExecOutputs == PortSource::Branches)
        return reporter_.error(wire.json->location(), "this branch leads back to its own Fork",
                               "to begin again, wire back from the Fork's 'then'");
      reporter_.error(wire.json->location(), "this wire leads back to its own node, which may still have work left",
                      wire.inLoop ? "a loop runs its next pass by itself; remove the wire that leads back"
                                  : "a wire that leads back must be the last thing that each node on the way does");
      return;
    }
  }

  CheckContext& context_;
  Graph& graph_;
  Reporter& reporter_;
  std::vector<NamedOutput> outputs_;
};

}  // namespace

void checkWires(CheckContext& context) { WireChecker(context).check(); }

}  // namespace etho
