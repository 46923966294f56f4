// Wires are taken from the file, not from the checked graph, which drops those that are wrong. A port that the file
// uses is added if its node lacks it.
#include "tools/view/graph_view.hpp"

#include <set>
#include <unordered_map>

#include "schema/expression.hpp"
#include "schema/fields.hpp"
#include "tools/view/as_written.hpp"
#include "tools/view/node_view.hpp"

namespace etho::tools {
namespace {

using Kind = Json::Kind;

// Whether a member of a node's `in` or `out` is a comment, and no port.
bool isComment(const Json& member, const NodeType* type, std::string_view holder) {
  if (member.key().text != "comment" || !member.is(Kind::Text)) return false;
  if (type == nullptr) return true;
  if (holder == "out") return type->moreExecOutputs == PortSource::None;
  return std::none_of(type->inputs.begin(), type->inputs.end(),
                      [](const Input& input) { return input.name == "comment"; });
}

class GraphViewer {
 public:
  GraphViewer(const Graph& graph, Sight& sight)
      : graph_(graph), sight_(sight), file_(sight.file()), source_(file_.sourceOf(sight.behavior())) {}

  GraphView view() {
    view_.function = graph_.functionName();
    view_.id = graphId(graph_.document->name.text, view_.function);
    const Json* owner = &file_.jsonOf(sight_.behavior());
    if (graph_.function != nullptr) {
      owner = memberOf(owner->find("functions"), view_.function);
      view_.signature = signatureOf(*graph_.function, file_.program());
      if (const Json* value = graph_.function->document->value) view_.value = written(*value, false);
    }
    addNodes(memberOf(owner, "nodes"));
    for (const Term& term : graph_.terms) {
      if (term.kind == Term::Kind::Output && graph_.nodes[term.subject.id].document->isRule)
        rulesReadAt_.emplace(term.location.at, term.subject.id);
    }
    for (size_t node = 0; node < graph_.nodes.size(); ++node) connect(node);
    for (NodeView& node : view_.nodes) {
      sortPorts(node.inputs);
      sortPorts(node.outputs);
    }
    return std::move(view_);
  }

 private:
  void addNodes(const Json* nodes) {
    const Json* editor = memberOf(file_.project().files[graph_.document->file].root(), "editor");
    const Json* positions = memberOf(memberOf(editor, "positions"), view_.id);
    view_.nodes.reserve(graph_.nodes.size());
    ports_.resize(graph_.nodes.size());
    for (const Node& node : graph_.nodes) {
      const size_t index = view_.nodes.size();
      NodeView& view = view_.nodes.emplace_back(viewNode(node, graph_, sight_));
      view.id = node.document->id.text;
      if (node.type == nullptr) view.type = textOf(node.document->type).value_or("");
      view.comment = commentOf(memberOf(nodes, view.id));
      const Json* at = memberOf(positions, view.id);
      if (at != nullptr && at->is(Kind::Array) && at->items().size() == 2 && at->items()[0].isNumber() &&
          at->items()[1].isNumber())
        view.position = {at->items()[0].number(), at->items()[1].number()};
      if (!node.document->isRule) byId_.emplace(node.document->id.text, index);
      for (const auto* side : {&view.inputs, &view.outputs}) {
        for (size_t i = 0; i < side->size(); ++i) ports_[index].emplace((*side)[i].id, i);
      }
    }
    if (graph_.function != nullptr) return;
    for (const MachineView& machine : sight_.declarations().machines) describeRules(machine);
  }

  void describeRules(const MachineView& machine) {
    const auto& all = graph_.document->transitions;
    const auto written = std::partition_point(
        all.begin(), all.end(), [&](const TransitionsDocument& one) { return one.machine.text < machine.name; });
    for (size_t i = 0; i < machine.rules.size(); ++i) {
      const std::optional<uint32_t> then = written->rules[i].then;
      if (!then) continue;
      NodeView& node = view_.nodes[*then];
      node.machine = machine.name;
      node.family = "Rules";
      node.help = concat(machine.rules[i].label, machine.rules[i].to ? ": to " : "", machine.rules[i].to.value_or(""));
      node.comment = machine.rules[i].comment.value_or("");
    }
  }

  // Good until the node's next port is added.
  PortView& port(size_t node, std::vector<PortView> NodeView::*side, const std::string& id) {
    std::vector<PortView>& ports = view_.nodes[node].*side;
    const auto [entry, isNew] = ports_[node].try_emplace(id, ports.size());
    if (!isNew) return ports[entry->second];
    PortView& added = ports.emplace_back(portNamed(id));
    if (const NodeType* type = graph_.nodes[node].type) {
      added.isState = (id.starts_with("out.") && type->moreExecOutputs == PortSource::States) ||
                      (id.starts_with("entry.") && type->stateEntries);
    }
    return added;
  }

  void connect(size_t node) {
    const NodeDocument& document = *graph_.nodes[node].document;
    const NodeType* type = graph_.nodes[node].type;
    for (const Json* member : membersInOrder(document.out)) {
      if (!isComment(*member, type, "out")) addExecWires(node, concat("out.", member->key().text), *member);
    }
    if (document.otherwise != nullptr) addExecWires(node, "else", *document.otherwise);
    if (document.then != nullptr) addExecWires(node, "then", *document.then);
    for (const Json* member : membersInOrder(document.in)) {
      if (!isComment(*member, type, "in")) fillInput(node, concat("in.", member->key().text), *member);
    }
    for (const Json* member : membersInOrder(document.with))
      fillInput(node, concat("with.", member->key().text), *member);
  }

  void addExecWires(size_t node, const std::string& output, const Json& written) {
    const std::span<const Json> targets = oneOrMany(written);
    port(node, &NodeView::outputs, output).isWired = !targets.empty();
    for (size_t i = 0; i < targets.size(); ++i) {
      if (!targets[i].is(Kind::Text)) continue;
      const std::string_view text = targets[i].text();
      const size_t dot = text.find('.');
      const auto target = byId_.find(text.substr(0, dot));
      if (target == byId_.end()) continue;
      const std::string input = dot == std::string_view::npos ? "exec" : concat("entry", text.substr(dot));
      port(target->second, &NodeView::inputs, input).isWired = true;
      view_.wires.push_back(
          {{node, output}, {target->second, input}, WireView::Kind::Exec, {}, targets.size() > 1 ? i + 1 : 0});
    }
  }

  WrittenInput written(const Json& json, bool isText) const {
    for (const char* form : {"expr", "text"}) {
      if (const auto text = textOf(json.find(form))) return {form, *text};
    }
    if (const auto wire = textOf(json.find("from"))) return {"expr", concat("@", *wire)};
    const Json& literal = json.find("value") != nullptr ? *json.find("value") : json;
    return {"literal", isText && literal.is(Kind::Text) ? std::string(literal.text()) : jsonText(literal, source_)};
  }

  std::optional<size_t> sourceOf(const ExpressionItem& item) const {
    if (const auto found = byId_.find(item.name); found != byId_.end()) return found->second;
    const auto rule = rulesReadAt_.find(item.location().at);
    return rule != rulesReadAt_.end() ? std::optional(rule->second) : std::nullopt;
  }

  void fillInput(size_t node, const std::string& id, const Json& json) {
    PortView& input = port(node, &NodeView::inputs, id);
    Reporter repeated;  // The checker has reported these errors.
    items_.clear();
    if (!input.wirable && json.is(Kind::Text) && json.text().find('[') != std::string_view::npos) {
      parseExpression(json, items_, repeated);
    } else {
      parseInput(json, items_, repeated);
    }
    const bool isWire = json.find("from") != nullptr && items_[0].json == json.find("from");
    std::set<std::pair<size_t, std::string>> read;
    for (const ExpressionItem& item : items_) {
      const auto from = item.kind == ExpressionItem::Kind::Output ? sourceOf(item) : std::nullopt;
      if (!from) continue;
      const std::string output = concat("data.", item.port.empty() ? "value" : item.port);
      if (!read.emplace(*from, output).second) continue;
      PortView& source = port(*from, &NodeView::outputs, output);
      source.isWired = true;
      input.isWired = isWire;
      if (isWire && !input.type.isValid()) input.type = source.type;
      view_.wires.push_back(
          {{*from, output}, {node, id}, isWire ? WireView::Kind::Data : WireView::Kind::Mention, source.type});
    }
    if (input.isWired) return;
    if (!input.type.isValid() && json.is(Kind::Text)) input.type = kText;
    input.written = written(json, input.type == kText || input.type == kMachine);
  }

  const Graph& graph_;
  Sight& sight_;
  const OpenedFile& file_;
  const Source& source_;
  GraphView view_;
  std::unordered_map<std::string_view, size_t> byId_;
  std::vector<std::map<std::string, size_t>> ports_;     // By node: where each is among the inputs or the outputs.
  std::unordered_map<const char*, size_t> rulesReadAt_;  // The rule that each @event stands for.
  Expression items_;
};

}  // namespace

GraphView viewGraph(const Graph& graph, Sight& sight) { return GraphViewer(graph, sight).view(); }

}  // namespace etho::tools
