// Lists node types, alone and with each name that their first setting can take, and asks the checker which fit a wire.
#include "tools/view/palette.hpp"

#include <set>

#include "runtime/compile/typing.hpp"
#include "tools/text/refusal.hpp"
#include "tools/view/behavior_view.hpp"
#include "tools/view/graph_view.hpp"
#include "tools/view/node_view.hpp"

namespace etho::tools {
namespace {

// A node with its ports, whether it is in the graph or on offer.
struct Candidate {
  // Whether the input would take a value of the type, beside what the other inputs have.
  bool takes(const PortView& input, Type type) const {
    if (!input.wirable || input.isExec) return false;
    if (!type.isValid() || node.type == nullptr) return true;
    if (type == kMachine || input.type == kMachine) return type == input.type;

    Graph scratch;
    Reporter reporter;
    Typing typing(scratch, reporter);
    const auto valueOf = [&](Type given) { return Use{typing.add(Term::Kind::Variable, given)}; };
    const std::vector<Input>& declared = node.type->inputs;
    const auto isIt = [&](const Input& one) { return concat("in.", one.name) == input.id; };
    if (std::none_of(declared.begin(), declared.end(), isIt)) {
      NodeType argument;
      argument.overloads.emplace_back().inputs = {input.type};
      return !input.type.isValid() || typing.choose(argument, std::array{valueOf(type)}, std::nullopt);
    }

    std::vector<Use> uses(declared.size());
    const auto first = std::find_if(view.inputs.begin(), view.inputs.end(), [](auto& one) { return !one.isExec; });
    for (size_t i = 0; i < uses.size(); ++i) {
      const PortView& other = first[static_cast<ptrdiff_t>(i)];
      const bool counts = (other.isWired || other.written) && declared[i].setting == Setting::None;
      if (&other == &input || (counts && other.type.isValid())) uses[i] = valueOf(&other == &input ? type : other.type);
    }
    const bool isFixed = subjectKind(*node.type) == Setting::Variable && node.subject.generic.isValid();
    return typing.choose(*node.type, uses, isFixed ? std::optional(node.subject.generic) : std::nullopt).has_value();
  }

  // The types that an output can come to. A generic one stands for many.
  std::vector<Type> typesOf(const PortView& output) const {
    if (output.type.isValid() || !node.is(NodeKind::Pure)) return {output.type};
    std::vector<Type> types;
    types.reserve(node.type->overloads.size());
    for (const Overload& overload : node.type->overloads) types.push_back(overload.result);
    return types;
  }

  Node node;
  NodeView view;
};

class Palette {
 public:
  Palette(OpenedFile& file, const Graph& graph)
      : file_(file),
        graph_(graph),
        behavior_(static_cast<size_t>(graph.behavior)),
        declarations_(viewDeclarations(file, behavior_)),
        sight_(file, behavior_, declarations_) {}

  void fit(const LooseWire& wire) {
    GraphView view = viewGraph(graph_, sight_);
    const auto node =
        std::find_if(view.nodes.begin(), view.nodes.end(), [&](auto& one) { return one.id == wire.node; });
    if (node == view.nodes.end()) throw Refusal(concat("there is no node ", quote(wire.node)));
    held_ = {graph_.nodes[node - view.nodes.begin()], std::move(*node)};
    isFromInput_ = wire.isFromInput;
    std::vector<PortView>& ports = isFromInput_ ? held_.view.inputs : held_.view.outputs;
    const auto port = std::find_if(ports.begin(), ports.end(), [&](auto& one) { return one.id == wire.port; });
    const bool isNew = !isFromInput_ && held_.view.canAddOutputs && wire.port.starts_with("out.");
    if (port == ports.end() && !isNew)
      throw Refusal(concat("the node ", quote(wire.node), " has no port ", quote(wire.port)));
    loose_ = port != ports.end() ? &*port : &ports.emplace_back(portNamed(wire.port));
  }

  std::vector<PaletteEntry> list() {
    std::set<const NodeType*> declared;
    for (const NodeType& type : file_.registry().types()) {
      if (belongs(type)) offer(type, {}, type.name, "");
    }
    for (const size_t seen : file_.inSightOf(behavior_)) {
      const auto add = [&](const Name& name) {
        const NodeType* type = file_.declaredNode(behavior_, name.text);
        if (type != nullptr && declared.insert(type).second && belongs(*type)) offer(*type, {}, type->name, "");
      };
      for (const FunctionDocument& function : file_.project().behaviors[seen].functions) add(function.name);
      for (const RecordDocument& structure : file_.project().behaviors[seen].structs) add(structure.name);
    }
    for (const NodeType& type : file_.registry().types()) {
      if (belongs(type)) offerWithNames(type);
    }
    return std::move(entries_);
  }

 private:
  // A function begins with On call alone, and a pure one has no effects.
  bool belongs(const NodeType& type) const {
    if (type.kind == NodeKind::Event) return (type.trigger == Trigger::Call) == (graph_.function != nullptr);
    const bool inPure = graph_.function != nullptr && graph_.function->document->isPure;
    return !inPure || type.kind == NodeKind::Pure || type.onlySteers;
  }

  template <class Id>
  void offerEach(const NodeType& type, const auto& all, const auto& find) {
    for (const auto& one : all) {
      if (const std::optional<Id> id = find(one))
        offer(type, subjectOf(*id), concat(type.name, " ", one.name), one.name);
    }
  }

  void offerWithNames(const NodeType& type) {
    const Program& program = file_.program();
    const Setting setting = type.inputs.empty() ? Setting::None : type.inputs[0].setting;
    if (namesVariable(setting)) {
      const std::string verb = type.name.substr(0, type.name.find(" variable"));
      if (setting == Setting::Variable && verb == type.name) return;  // Whether it suits the variable is not known.
      for (const auto& [name, variable] : sight_.variables(graph_, setting)) {
        Subject subject;
        subject.generic = setting == Setting::ListVariable ? variable.item() : variable;
        offer(type, subject, concat(verb, " ", name), name);
      }
    } else if (setting == Setting::Event) {
      offerEach<EventId>(type, declarations_.events,
                         [&](const EventView& event) { return lookUp(program.eventsByName, event.name); });
    } else if (setting == Setting::Machine) {
      offerEach<MachineId>(type, declarations_.machines, [&](const MachineView& machine) {
        return lookUp(machine.global ? program.globalMachines : program.behaviors[graph_.behavior].machines,
                      machine.name);
      });
    } else if (setting == Setting::Behavior && type.kind == NodeKind::Exec) {
      for (const size_t seen : file_.inSightOf(behavior_)) {
        const std::string name(file_.project().behaviors[seen].name.text);
        Subject subject = subjectOf(seen);
        subject.generic = Type::instanceOf(name);
        offer(type, subject, concat(type.name, " ", name), name);
      }
    }
  }

  bool gives(const Candidate& candidate, const PortView& output) const {
    const auto fits = [&](Type type) {
      if (!type.isGeneric() && type.isValid()) return held_.takes(*loose_, type);
      // It becomes what its inputs make it.
      const Type wanted = loose_->type;
      if (!loose_->wirable || wanted == kMachine) return false;
      return !wanted.isValid() || (type == kAnyMap ? wanted.isMap() : wanted.depth() >= type.depth());
    };
    const std::vector<Type> types = candidate.typesOf(output);
    return std::any_of(types.begin(), types.end(), fits);
  }

  // One of the very type comes before one that only converts.
  const PortView* fittingPort(const Candidate& candidate, const std::string& settled) const {
    const PortView* best = nullptr;
    for (const PortView& port : isFromInput_ ? candidate.view.outputs : candidate.view.inputs) {
      if (port.isExec != loose_->isExec || port.id == settled) continue;
      if (port.id == "else") continue;
      if (port.isExec) return &port;
      if (!(isFromInput_ ? gives(candidate, port) : candidate.takes(port, loose_->type))) continue;
      const auto isOther = [&](const PortView& one) { return one.type.isValid() && one.type != loose_->type; };
      if (best == nullptr || (isOther(*best) && port.type == loose_->type)) best = &port;
    }
    return best;
  }

  void offer(const NodeType& type, Subject subject, std::string title, const std::string& name) {
    Candidate candidate;
    candidate.node.type = &type;
    candidate.node.subject = subject;
    if (type.ofOwnBehavior) candidate.node.subject.generic = Type::instanceOf(declarations_.name);
    candidate.view = viewNode(candidate.node, graph_, sight_);
    PaletteEntry entry{type.name, std::move(title), candidate.view.kind, candidate.view.family, type.help, {}, {}};
    const std::string settled = name.empty() ? "" : concat("in.", type.inputs[0].name);
    if (!name.empty()) entry.settings.emplace_back(settled, name);
    if (loose_ != nullptr) {
      const PortView* port = fittingPort(candidate, settled);
      if (port == nullptr) return;
      entry.port = port->id;
    }
    entries_.push_back(std::move(entry));
  }

  OpenedFile& file_;
  const Graph& graph_;
  size_t behavior_;
  BehaviorView declarations_;
  Sight sight_;
  Candidate held_;                   // The node that the loose wire hangs from,
  const PortView* loose_ = nullptr;  // and its port.
  bool isFromInput_ = false;
  std::vector<PaletteEntry> entries_;
};

}  // namespace

std::vector<PaletteEntry> listPalette(OpenedFile& file, const std::string& graph,
                                      const std::optional<LooseWire>& fitting) {
  for (const size_t behavior : file.ownBehaviors()) {
    for (const Graph* one : file.graphsOf(behavior)) {
      if (graphId(one->document->name.text, one->functionName()) != graph) continue;
      Palette palette(file, *one);
      if (fitting) palette.fit(*fitting);
      return palette.list();
    }
  }
  throw Refusal(concat("there is no graph ", quote(graph)));
}

}  // namespace etho::tools
