// The view and the palette as JSON.
#include "tools/view/view.hpp"

#include "tools/text/refusal.hpp"
#include "tools/view/behavior_view.hpp"
#include "tools/view/palette.hpp"

namespace etho::tools {
namespace {

// Builds an object with no copy of its members, which a list in braces and a growing object would both make.
class Object {
 public:
  explicit Object(size_t most) { members_.reserve(most); }

  Object& add(const char* key, JsonOutput value) {
    members_.emplace_back(key, std::move(value));
    return *this;
  }
  template <class T>
  Object& addIfAny(const char* key, const std::optional<T>& value) {
    return value ? add(key, *value) : *this;
  }
  Object& addIfAny(const char* key, const std::string& text) { return text.empty() ? *this : add(key, text); }
  Object& addIfSet(const char* key, bool flag) { return flag ? add(key, true) : *this; }
  Object& addOrNull(const char* key, const std::optional<std::string>& text) {
    return add(key, text ? JsonOutput(*text) : JsonOutput());
  }

  JsonOutput take() { return std::move(members_); }

 private:
  JsonOutput::object_t members_;
};

template <class T, class Convert>
JsonOutput listOf(const std::vector<T>& all, Convert convert) {
  JsonOutput::array_t list;
  list.reserve(all.size());
  for (const T& one : all) list.push_back(convert(one));
  return list;
}

std::string typeName(Type type, bool isExec) {
  if (isExec) return "exec";
  return type.isValid() ? type.name() : "";
}

JsonOutput writtenJson(const WrittenInput& input) {
  return Object(2).add("form", input.form).add("text", input.text).take();
}

JsonOutput portJson(const PortView& port) {
  Object json(9);
  json.add("id", port.id).add("label", port.label).add("type", typeName(port.type, port.isExec));
  json.addIfSet("isState", port.isState).add("wirable", port.wirable);
  if (port.written) json.add("written", writtenJson(*port.written));
  json.addIfAny("placeholder", port.placeholder).addIfSet("required", port.required);
  if (port.choices != nullptr) json.add("choices", *port.choices);
  return json.take();
}

JsonOutput nodeJson(const NodeView& node) {
  Object json(11);
  json.add("id", node.id).add("type", node.type).add("kind", node.kind).add("family", node.family);
  json.add("waits", node.declaration != nullptr && node.declaration->waits);
  json.add("help", node.help).add("comment", node.comment);
  json.add("position",
           node.position ? Object(2).add("x", (*node.position)[0]).add("y", (*node.position)[1]).take() : JsonOutput());
  json.add("inputs", listOf(node.inputs, portJson)).add("outputs", listOf(node.outputs, portJson));
  return json.add("canAddOutputs", node.canAddOutputs).take();
}

JsonOutput wireJson(const WireView& wire, const GraphView& graph) {
  constexpr const char* kKinds[] = {"exec", "data", "mention"};
  const auto end = [&](const WireView::End& one) {
    return Object(2).add("node", graph.nodes[one.node].id).add("port", one.port).take();
  };
  Object json(6);
  json.add("id", concat(graph.nodes[wire.from.node].id, ":", wire.from.port, ">", graph.nodes[wire.to.node].id, ":",
                        wire.to.port, wire.order > 1 ? concat("#", wire.order) : ""));
  json.add("from", end(wire.from)).add("to", end(wire.to)).add("kind", kKinds[static_cast<size_t>(wire.kind)]);
  json.add("type", typeName(wire.type, wire.kind == WireView::Kind::Exec));
  if (wire.order != 0) json.add("order", wire.order);
  return json.take();
}

JsonOutput graphJson(const GraphView& graph) {
  Object json(6);
  json.add("id", graph.id).add("function", graph.function.empty() ? JsonOutput() : JsonOutput(graph.function));
  json.addIfAny("signature", graph.signature);
  if (graph.value) json.add("value", writtenJson(*graph.value));
  json.add("nodes", listOf(graph.nodes, nodeJson));
  return json.add("wires", listOf(graph.wires, [&](const WireView& wire) { return wireJson(wire, graph); })).take();
}

JsonOutput variableJson(const VariableView& variable) {
  Object json(6);
  json.add("name", variable.name).add("type", variable.type).add("value", variable.value);
  json.add("global", variable.global).add("public", variable.isPublic);
  return json.addIfAny("declaredIn", variable.declaredIn).take();
}

JsonOutput eventJson(const EventView& event) {
  const auto parameter = [](const auto& one) {
    return Object(2).add("name", one.first).add("type", one.second).take();
  };
  Object json(3);
  json.add("name", event.name).add("parameters", listOf(event.parameters, parameter));
  return json.addIfAny("declaredIn", event.declaredIn).take();
}

JsonOutput stateJson(const StateView& state) {
  constexpr const char* kHistories[] = {"none", "shallow", "deep"};
  Object json(5);
  json.add("name", state.name).addOrNull("parent", state.parent).addOrNull("start", state.start);
  return json.add("history", kHistories[static_cast<size_t>(state.history)]).add("hasRegions", state.hasRegions).take();
}

JsonOutput ruleJson(const RuleView& rule) {
  Object json(13);
  json.add("from", rule.from).add("except", rule.except).addIfAny("to", rule.to).addIfAny("on", rule.on);
  json.addIfAny("key", rule.key).addIfAny("action", rule.action).addIfAny("buffer", rule.buffer);
  json.addIfAny("when", rule.when).addIfAny("after", rule.after).addIfAny("for", rule.heldFor);
  return json.addIfSet("restart", rule.restart).addIfAny("comment", rule.comment).add("label", rule.label).take();
}

JsonOutput machineJson(const MachineView& machine) {
  Object json(6);
  json.add("name", machine.name).add("global", machine.global).addOrNull("start", machine.start);
  json.add("states", listOf(machine.states, stateJson)).add("rules", listOf(machine.rules, ruleJson));
  return json.addIfAny("declaredIn", machine.declaredIn).take();
}

JsonOutput behaviorJson(const BehaviorView& behavior) {
  Object json(8);
  json.add("name", behavior.name).add("comment", behavior.comment).add("uses", behavior.uses);
  json.add("variables", listOf(behavior.variables, variableJson)).add("events", listOf(behavior.events, eventJson));
  json.add("machines", listOf(behavior.machines, machineJson)).add("graphs", listOf(behavior.graphs, graphJson));
  return json.add("types", behavior.types).take();
}

JsonOutput problemJson(const ProblemView& problem) {
  const auto& [found, place] = problem;
  Object json(10);
  json.add("file", found.file).add("line", found.line).add("column", found.column);
  json.add("message", found.message).add("hint", found.hint).add("warning", found.warning);
  json.addIfAny("graph", place.graph).addIfAny("node", place.node).addIfAny("port", place.port);
  if (place.rule) json.add("rule", Object(2).add("machine", place.rule->first).add("index", place.rule->second).take());
  return json.take();
}

JsonOutput entryJson(const PaletteEntry& entry) {
  Object json(7);
  json.add("type", entry.type).add("title", entry.title).add("kind", entry.kind);
  json.add("family", entry.family).add("help", entry.help);
  Object settings(entry.settings.size());
  for (const auto& [port, name] : entry.settings) settings.add(port.c_str(), name);
  if (!entry.settings.empty()) json.add("settings", settings.take());
  return json.addIfAny("port", entry.port).take();
}

// Shows an empty file as the behavior that its first edit will make of it.
class Draft final : public Resolver {
 public:
  Draft(const std::string& path, const Resolver& files) : path_(path), files_(files) {}

  Result<std::string, std::string> read(const std::string& path) const override {
    auto text = files_.read(path);
    const bool isBlank = path == path_ && text && text->find_first_not_of(" \t\r\n") == std::string::npos;
    if (isBlank) return oneLine({{"etho", 1}, {"name", behaviorNameFor(path)}});
    return text;
  }
  std::string identify(const std::string& path) const override { return files_.identify(path); }

 private:
  const std::string& path_;
  const Resolver& files_;
};

std::string textIn(const JsonOutput& object, const char* key) {
  if (!object.contains(key) || !object[key].is_string())
    throw Refusal(concat("the request needs the text ", quote(key)));
  return object[key].get<std::string>();
}

}  // namespace

std::string behaviorNameFor(const std::string& path) {
  std::string name = path.substr(path.rfind('/') + 1);
  name.erase(std::min(name.find('.'), name.size()));
  return isName(name) ? name : "behavior";
}

JsonOutput viewOf(const std::string& path, const Resolver& resolver, const Registry& registry) {
  OpenedFile file(path, Draft(path, resolver), registry);
  Names uses;
  for (size_t i = 1; i < file.project().files.size(); ++i) uses.push_back(file.project().files[i].source().path);
  const auto behavior = [&](size_t index) { return behaviorJson(viewBehavior(file, index)); };
  Object json(4);
  json.add("readable", file.root() != nullptr).add("problems", listOf(viewProblems(file), problemJson));
  return json.add("behaviors", listOf(file.ownBehaviors(), behavior)).add("uses", uses).take();
}

JsonOutput paletteOf(const std::string& path, const JsonOutput& request, const Resolver& resolver,
                     const Registry& registry) {
  std::optional<LooseWire> fitting;
  if (request.contains("fitting") && !request["fitting"].is_null()) {
    const JsonOutput& wire = request["fitting"];
    fitting = {textIn(wire, "node"), textIn(wire, "port"), textIn(wire, "side") == "input"};
  }
  OpenedFile file(path, Draft(path, resolver), registry);
  return listOf(listPalette(file, textIn(request, "graph"), fitting), entryJson);
}

}  // namespace etho::tools
