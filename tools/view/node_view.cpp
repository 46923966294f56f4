// Works out a node's ports and their types, from as much as the checker has settled.
#include "tools/view/node_view.hpp"

#include <algorithm>

#include "runtime/value/text_form.hpp"

namespace etho::tools {
namespace {

constexpr std::string_view kPortOrder[] = {"exec", "entry", "out", "else", "then", "in", "with", "data"};
constexpr ptrdiff_t kExecPrefixes = 5;

ptrdiff_t rankOf(std::string_view id) {
  return std::find(std::begin(kPortOrder), std::end(kPortOrder), id.substr(0, id.find('.'))) - std::begin(kPortOrder);
}

class NodePorts {
 public:
  NodePorts(const Node& node, const Graph& graph, Sight& sight, NodeView& view)
      : node_(node), type_(*node.type), graph_(graph), program_(sight.file().program()), sight_(sight), view_(view) {}

  void add() {
    if (subjectKind(type_) == Setting::Machine) machine_ = node_.subject.id;
    if (machine_ != kAbsent) view_.machine = program_.machines[static_cast<MachineId>(machine_)].name;
    addExecPorts();
    for (size_t i = 0; i < type_.inputs.size(); ++i) addInput(i);
    addNamed(type_.with, "with.", view_.inputs);
    if (node_.is(NodeKind::Pure)) addData(view_.outputs, "data.value", resultType());
    // A parameter hides an output of the same name.
    addNamed(type_.moreOutputs, "data.", view_.outputs);
    for (const Output& output : type_.outputs) {
      const std::string id = concat("data.", output.name);
      if (std::none_of(view_.outputs.begin(), view_.outputs.end(), [&](const PortView& one) { return one.id == id; }))
        addData(view_.outputs, id, resolved(output.type));
    }
  }

 private:
  static PortView& addData(std::vector<PortView>& ports, std::string id, Type type) {
    PortView& port = ports.emplace_back(portNamed(std::move(id)));
    port.type = type;
    return port;
  }

  void addStates(std::string_view prefix, std::vector<PortView>& ports) {
    const auto states = sight_.choices(graph_, Setting::State, machine_);
    if (states == nullptr) return;
    for (const std::string& state : *states) ports.emplace_back(portNamed(concat(prefix, state))).isState = true;
  }

  void addExecPorts() {
    if (node_.is(NodeKind::Pure)) return;
    if (node_.is(NodeKind::Exec)) view_.inputs.push_back(portNamed("exec"));
    if (type_.stateEntries) addStates("entry.", view_.inputs);
    for (const NodeType::SideEntry& side : type_.sideEntries)
      view_.inputs.push_back(portNamed(concat("entry.", side.name)));

    for (const std::string& name : type_.execOutputs) view_.outputs.push_back(portNamed(concat("out.", name)));
    if (type_.moreExecOutputs == PortSource::States) addStates("out.", view_.outputs);
    if (type_.moreExecOutputs == PortSource::Numbers) {
      for (const ExecPort& port : node_.ports.of(graph_.ports))
        view_.outputs.push_back(portNamed(concat("out.", port.name)));
    }
    view_.canAddOutputs = type_.moreExecOutputs != PortSource::None && type_.moreExecOutputs != PortSource::States;
    if (type_.hasElse) view_.outputs.push_back(portNamed("else"));
    if (!type_.breaks && !type_.returns) view_.outputs.push_back(portNamed("then"));
  }

  Type resolved(Type pattern) const {
    const Type type = substitute(pattern, node_.subject.generic);
    return type.isGeneric() || !type.isValid() ? Type() : type;
  }

  // The type that all of the overloads have in one place, if they agree.
  template <class Pick>
  Type agreedType(Pick pick) const {
    const Type first = pick(type_.overloads[0]);
    const auto agrees = [&](const Overload& overload) { return pick(overload) == first; };
    return std::all_of(type_.overloads.begin(), type_.overloads.end(), agrees) ? resolved(first) : Type();
  }

  const Term* valueTerm() const {
    return node_.value != kAbsent && graph_.terms[node_.value].type.isValid() ? &graph_.terms[node_.value] : nullptr;
  }

  Type resultType() const {
    const Term* value = valueTerm();
    return value != nullptr ? value->type : agreedType([](const Overload& overload) { return overload.result; });
  }

  Type inputType(size_t index) const {
    const Setting setting = type_.inputs[index].setting;
    if (setting == Setting::Machine) return kMachine;
    if (setting >= Setting::Choice) return kText;
    const Term* value = valueTerm();
    const Range operands = value != nullptr ? value->operands : node_.inputs;
    const TermId term = index < operands.size ? graph_.operands[operands.first + index] : kAbsent;
    if (term != kAbsent && graph_.terms[term].type.isValid()) return graph_.terms[term].type;
    return agreedType([&](const Overload& overload) { return overload.inputs[index]; });
  }

  void addInput(size_t index) {
    const Input& input = type_.inputs[index];
    PortView& port = addData(view_.inputs, concat("in.", input.name), inputType(index));
    port.wirable = input.setting == Setting::None || input.setting == Setting::Machine;
    port.required = input.isRequired();
    if (!port.required) port.placeholder = input.fallback ? shown(*input.fallback) : input.absentMeans;
    port.choices = input.choices.empty()
                       ? sight_.choices(graph_, input.namesState ? Setting::State : input.setting, machine_)
                       : std::make_shared<const Names>(input.choices);
  }

  // Each node repeats it, and a variable's first value can be as large as the file.
  static std::string shown(const Value& value) {
    constexpr size_t kLongest = 64;
    if (!value.type().isValid()) return "";
    if (value.countParts() > kLongest || (value.type() == kText && value.asText().size() > kLongest)) return "...";
    return toText(value, InstanceNames());
  }

  void addVariable(std::vector<PortView>& ports, std::string_view prefix, VariableId id) {
    const Variable& variable = program_.variables[id];
    PortView& port = addData(ports, concat(prefix, variable.name), variable.type);
    if (&ports == &view_.inputs) port.placeholder = shown(variable.initial);
  }

  void addNamed(PortSource source, std::string_view prefix, std::vector<PortView>& ports) {
    if (source == PortSource::FunctionOutputs && graph_.function != nullptr) {
      for (const VariableId output : graph_.function->outputs) addVariable(ports, prefix, output);
    }
    if (node_.subject.id == kAbsent) return;
    if (source == PortSource::EventParameters) {
      for (const Event::Parameter& parameter : program_.events[static_cast<EventId>(node_.subject.id)].parameters)
        addData(ports, concat(prefix, parameter.name), parameter.type);
    } else if (source == PortSource::BehaviorVariables) {
      const Directory<VariableId>& variables = program_.behaviors[static_cast<BehaviorId>(node_.subject.id)].variables;
      if (variables.size() > kMostOffered) return;
      for (const auto& entry : variables) addVariable(ports, prefix, entry.second);
    }
  }

  const Node& node_;
  const NodeType& type_;
  const Graph& graph_;
  const Program& program_;
  Sight& sight_;
  NodeView& view_;
  uint32_t machine_ = kAbsent;
};

}  // namespace

PortView portNamed(std::string id) {
  PortView port;
  port.isExec = rankOf(id) < kExecPrefixes;
  port.label = id == "exec" ? "" : id.substr(id.find('.') + 1);
  port.id = std::move(id);
  return port;
}

void sortPorts(std::vector<PortView>& ports) {
  const auto before = [](const PortView& a, const PortView& b) { return rankOf(a.id) < rankOf(b.id); };
  if (!std::is_sorted(ports.begin(), ports.end(), before)) std::stable_sort(ports.begin(), ports.end(), before);
}

NodeView viewNode(const Node& node, const Graph& graph, Sight& sight) {
  constexpr const char* kKinds[] = {"event", "exec", "pure"};
  NodeView view;
  view.kind = "unknown";
  if (node.type == nullptr) return view;
  view.declaration = node.type;
  view.type = node.type->name;
  view.kind = node.type->trigger == Trigger::Rule ? "rule" : kKinds[static_cast<size_t>(node.type->kind)];
  view.help = node.type->help;
  view.family = node.type->family;
  if (node.type->function) view.family = "Functions";
  if (node.type->makesStruct) view.family = "Structs";
  NodePorts(node, graph, sight, view).add();
  return view;
}

std::string signatureOf(const Function& function, const Program& program) {
  const auto listOf = [&](const std::vector<VariableId>& ids) {
    std::string list;
    for (const VariableId id : ids)
      list += concat(list.empty() ? "" : ", ", program.variables[id].name, ": ", program.variables[id].type.name());
    return list;
  };
  const std::string results =
      function.document->isPure ? program.variables[function.outputs[0]].type.name() : listOf(function.outputs);
  return concat(function.document->name.text, "(", listOf(function.inputs), ")", results.empty() ? "" : " -> ",
                results);
}

}  // namespace etho::tools
