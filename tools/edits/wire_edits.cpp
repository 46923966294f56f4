// The edits to what a node's ports hold: wires and inputs.
#include <algorithm>

#include "tools/edits/graph_edits.hpp"
#include "tools/edits/uses.hpp"

namespace etho::tools {
namespace {

struct PortId {
  explicit PortId(std::string_view id) : group(id.substr(0, id.find('.'))) {
    if (group.size() < id.size()) name = id.substr(group.size() + 1);
  }

  bool isExecInput() const { return name.empty() ? group == "exec" : group == "entry"; }
  bool isExecOutput() const { return name.empty() ? group == "then" || group == "else" : group == "out"; }
  bool isDataInput() const { return !name.empty() && (group == "in" || group == "with"); }
  bool isDataOutput() const { return !name.empty() && group == "data"; }

  SourceValue* findIn(SourceValue& node) const {
    SourceValue* member = node.find(group);
    return member == nullptr || name.empty() ? member : member->find(name);
  }

  void setIn(SourceValue& node, SourceValue value) const {
    if (name.empty()) {
      node.set(group, std::move(value), kNodeKeys);
    } else {
      node.ensure(group, SourceValue::object(), kNodeKeys).set(name, std::move(value));
    }
  }

  std::string group;
  std::string name;
};

SourceValue wrapped(std::string_view key, SourceValue value) {
  SourceValue object = SourceValue::object();
  object.set(key, std::move(value));
  return object;
}

std::string targetOf(const WireEnd& to) {
  const PortId port(to.port);
  return port.name.empty() ? to.node : concat(to.node, ".", port.name);
}

bool isExecWire(const WireEnd& from, const WireEnd& to) {
  if (PortId(from.port).isExecOutput() && PortId(to.port).isExecInput()) return true;
  if (PortId(from.port).isDataOutput() && PortId(to.port).isDataInput()) return false;
  throw Refusal(concat("no wire can lead from the port ", quote(from.port), " to the port ", quote(to.port)));
}

// What is no JSON becomes a text, and so an error on the node if the port takes none.
SourceValue literalOf(const std::string& typed, const std::function<bool()>& takesText) {
  Result<SourceTree, Diagnostics> json = SourceTree::read({"", typed});
  if (!json || takesText()) return SourceValue::ofText(typed);
  return json->root.isObject() ? wrapped("value", std::move(json->root)) : std::move(json->root);
}

}  // namespace

void writeInput(SourceValue& node, std::string_view port, SourceValue value) {
  const PortId id(port);
  if (!id.isDataInput()) throw Refusal(concat("the port ", quote(port), " is no data input"));
  if (const SourceValue* old = id.findIn(node); old != nullptr && old->find("comment") != nullptr) {
    if (!value.isObject()) value = wrapped("value", std::move(value));
    value.insert(0, "comment", (*old)["comment"]);
  }
  id.setIn(node, std::move(value));
}

void connect(const GraphSource& graph, const WireEnd& from, const WireEnd& to, const Registry& registry) {
  SourceValue& source = graph.node(from.node);
  SourceValue& target = graph.node(to.node);
  const PortId output(from.port);
  if (RuleId::of(to.node)) throw Refusal("a rule has no inputs");
  if (!isExecWire(from, to)) {
    if (RuleId::of(from.node))
      return writeInput(target, to.port, wrapped("expr", SourceValue::ofText("@event." + output.name)));
    const NodeType* type = registry.find(source["type"].text());
    const bool isPure = type != nullptr && type->kind == NodeKind::Pure && output.name == "value";
    const std::string wire = isPure ? from.node : concat(from.node, ".", output.name);
    return writeInput(target, to.port, wrapped("from", SourceValue::ofText(wire)));
  }

  SourceValue wire = SourceValue::ofText(targetOf(to));
  SourceValue* present = output.findIn(source);
  if (present == nullptr || (!present->isText() && present->items.empty()))
    return output.setIn(source, std::move(wire));
  if (std::ranges::count(present->oneOrMany(), wire.text(), &SourceValue::text) != 0) return;
  if (!present->isArray()) {
    SourceValue list = SourceValue::array();
    list.insert(0, {}, *present);
    present->assign(std::move(list));
  }
  present->items.push_back(std::move(wire));
}

void disconnect(const GraphSource& graph, const WireEnd& from, const WireEnd& to) {
  SourceValue* wire = nullptr;
  if (!isExecWire(from, to)) {
    SourceValue* input = PortId(to.port).findIn(graph.node(to.node));
    const std::string source = RuleId::of(from.node) ? "event" : from.node;
    for (const NameUse& use : findUses(graph, nullptr)) {
      if (use.kind == NameUse::Kind::Node && use.wire == input && use.name == source) wire = input;
    }
    if (wire == nullptr && input != nullptr && input->find("from") == nullptr)
      throw Refusal(concat("this wire is a part of what ", quote(PortId(to.port).name), " says; edit that instead"));
  } else if (SourceValue* targets = PortId(from.port).findIn(graph.node(from.node))) {
    const std::span<SourceValue> all = targets->oneOrMany();
    const auto found = std::ranges::find(all, targetOf(to), &SourceValue::text);
    if (found != all.end()) wire = &*found;
  }
  if (wire == nullptr) throw Refusal(concat("there is no such wire from ", quote(from.node), " to ", quote(to.node)));
  wire->kind = SourceValue::Kind::Dropped;
  sweepWires(graph);
}

void setInput(SourceValue& file, const SourceValue& edit, const std::function<bool()>& takesText) {
  SourceValue& node = GraphSource::find(file, edit["graph"].text()).node(edit["node"].text());
  const std::string& port = edit["port"].text();
  const std::string& form = edit["value"]["form"].text();
  const std::string& typed = edit["value"]["text"].text();
  if (RuleId::of(edit["node"].text())) throw Refusal("a rule has no inputs");
  if (form == "literal") return writeInput(node, port, literalOf(typed, takesText));
  if (form == "expr" || form == "text") return writeInput(node, port, wrapped(form, SourceValue::ofText(typed)));
  if (!edit["value"].isNull()) throw Refusal(concat("an input cannot have the form ", quote(form)));
  if (const PortId id(port); id.isDataInput() && id.findIn(node) != nullptr) {
    node.find(id.group)->erase(id.name);
    node.eraseIfEmpty(id.group);
  }
}

}  // namespace etho::tools
