// The edits that add, remove, move, copy and paste nodes.
#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <unordered_set>

#include "schema/names.hpp"
#include "tools/edits/declaration_edits.hpp"
#include "tools/edits/graph_edits.hpp"
#include "tools/edits/side_notes.hpp"
#include "tools/edits/uses.hpp"

namespace etho::tools {
namespace {

using NameSet = std::unordered_set<std::string>;

class FreshIds {
 public:
  // An id that a node once had is passed over too, since old saves still go by it.
  explicit FreshIds(const GraphSource& graph) : function_(graph.functionName()) {
    taken_.insert(nodeName(function_, "event"));
    for (const SourceValue& node : graph.holder().membersOf("nodes")) taken_.insert(nodeName(function_, node.name()));
    for (const SourceValue& entry : (*graph.behavior)["renamed"]["nodes"].items) taken_.insert(entry.name());
  }

  std::string take(const std::string& wanted) {
    const size_t last = wanted.find_last_not_of("0123456789");
    const bool isNumbered = last != std::string::npos && last + 1 < wanted.size() && wanted[last] == '_';
    const std::string stem = isNumbered ? wanted.substr(0, last) : wanted;
    std::string id = wanted;
    while (!taken_.insert(nodeName(function_, id)).second) id = concat(stem, "_", 2 + tried_[stem]++);
    return id;
  }

 private:
  std::string function_;
  NameSet taken_;
  std::unordered_map<std::string, size_t> tried_;
};

// "set_hp", "on_hit", "branch". An expression can mention each.
std::string idFor(const SourceValue& entry) {
  const std::string& type = entry["type"].text();
  std::string id = snakeCase(type.substr(type.find(':') + 1));
  for (const std::string_view noun : {"variable", "event"}) {
    const std::string& subject = entry["settings"][concat("in.", noun)].text();
    if (!subject.empty() && id.ends_with(noun)) id.replace(id.size() - noun.size(), noun.size(), subject);
  }
  std::ranges::replace_if(
      id, [](char c) { return !isIdentifierCharacter(c); }, '_');
  return isName(id) ? id : "node";
}

// New nodes go after a related one and not at the end, where everyone's would meet in a merge.
size_t indexAfter(std::span<const SourceValue> nodes, std::string_view related, const std::vector<Placed>& placed,
                  Position at) {
  const auto distance = [&](const Placed& one) {
    return std::abs(one.position.x - at.x) + std::abs(one.position.y - at.y);
  };
  if (related.empty() && !placed.empty()) related = std::ranges::min_element(placed, {}, distance)->node;
  const auto found = std::ranges::find(nodes, related, &SourceValue::name);
  return found != nodes.end() ? found - nodes.begin() + 1 : nodes.size();
}

void insertNodes(SourceValue& file, const SourceValue& edit, std::vector<SourceValue> added) {
  const std::string& graph = edit["graph"].text();
  auto& nodes = GraphSource::find(file, graph).holder().ensure("nodes", SourceValue::object(), kBehaviorKeys).items;
  const size_t index =
      indexAfter(nodes, edit["connect"]["node"].text(), positionsIn(file, graph), Position::ofPoint(edit["at"]));
  nodes.insert(nodes.begin() + static_cast<std::ptrdiff_t>(index), std::make_move_iterator(added.begin()),
               std::make_move_iterator(added.end()));
}

NameSet textsOf(const SourceValue& list) {
  NameSet names;
  for (const SourceValue& item : list.items) names.insert(item.text());
  return names;
}

// A mention inside a larger expression stays, and shows as an error, since the rest of it is the author's work.
void cutWires(const GraphSource& graph, const std::function<bool(const NameUse&)>& cuts) {
  for (const NameUse& use : findUses(graph, nullptr)) {
    if (use.kind == NameUse::Kind::Node && use.wire != nullptr && cuts(use))
      use.wire->kind = SourceValue::Kind::Dropped;
  }
  sweepWires(graph);
}

}  // namespace

std::string addNode(SourceValue& file, const SourceValue& edit, const Registry& registry) {
  const SourceValue& entry = edit["entry"];
  const std::string& graph = edit["graph"].text();
  if (entry["type"].text().empty()) throw Refusal("a new node needs a type");
  std::string id = FreshIds(GraphSource::find(file, graph)).take(idFor(entry));
  SourceValue node = SourceValue::object();
  node.key = Token::ofText(id);
  node.set("type", entry["type"]);
  for (const SourceValue& setting : entry["settings"].items) writeInput(node, setting.name(), setting);
  insertNodes(file, edit, {node});

  if (const SourceValue& loose = edit["connect"]; loose.isObject() && entry["port"].isText()) {
    std::pair ends(WireEnd::of(loose), WireEnd{id, entry["port"].text()});
    if (loose["side"].text() == "input") std::swap(ends.first, ends.second);
    connect(GraphSource::find(file, graph), ends.first, ends.second, registry);
  }
  place(file, graph, {{id, Position::ofPoint(edit["at"])}});
  return id;
}

void removeNodes(SourceValue& file, const SourceValue& edit) {
  const GraphSource graph = GraphSource::find(file, edit["graph"].text());
  const std::string graphId = graph.id();
  const NameSet gone = textsOf(edit["nodes"]);
  std::set<std::string> machines;
  for (const std::string& id : gone) {
    const std::optional<RuleId> ruleId = RuleId::of(id);
    if (!ruleId) continue;
    SourceValue& rule = graph.node(id);
    rule.erase("then");
    if (rule.find("to") == nullptr) rule.kind = SourceValue::Kind::Dropped;
    machines.insert(ruleId->machine);
  }
  if (SourceValue* nodes = graph.holder().find("nodes"))
    std::erase_if(nodes->items, [&](const SourceValue& node) { return gone.contains(node.name()); });
  cutWires(graph, [&](const NameUse& use) { return gone.contains(use.name); });
  tidyRenames(*graph.behavior);
  renamePositions(file, graphId, [&](const std::string& id) { return gone.contains(id) ? "" : id; });
  for (const std::string& machine : machines) sweepRules(file, graphId, machine);
}

void moveNodes(SourceValue& file, const SourceValue& edit) {
  const GraphSource graph = GraphSource::find(file, edit["graph"].text());
  NameSet present;
  for (const SourceValue& node : graph.holder().membersOf("nodes")) present.insert(node.name());
  std::vector<Placed> moved;
  for (const SourceValue& point : edit["positions"].items) {
    if (!present.contains(point.name())) graph.node(point.name());  // Refuses all but a rule.
    moved.push_back({point.name(), Position::ofPoint(point)});
  }
  place(file, graph.id(), moved);
}

void setComment(SourceValue& file, const SourceValue& edit) {
  SourceValue& node = GraphSource::find(file, edit["graph"].text()).node(edit["node"].text());
  const std::string& comment = edit["comment"].text();
  if (comment.empty()) return node.erase("comment");
  node.set("comment", SourceValue::ofText(comment),
           RuleId::of(edit["node"].text()) ? std::span(kRuleKeys).subspan(0) : kNodeKeys);
}

SourceValue copy(SourceValue& file, const SourceValue& request) {
  const GraphSource graph = GraphSource::find(file, request["graph"].text());
  const NameSet chosen = textsOf(request["nodes"]);
  SourceValue clip = SourceValue::object();
  SourceValue& nodes = clip.set("nodes", SourceValue::object());
  NameSet copied;
  for (const SourceValue& node : graph.holder().membersOf("nodes")) {
    if (chosen.contains(node.name()) && copied.insert(node.name()).second) nodes.items.push_back(node);
  }
  cutWires({&clip, nullptr}, [&](const NameUse& use) { return !use.inExpression && !copied.contains(use.name); });
  SourceValue& positions = clip.set("positions", SourceValue::object());
  for (const auto& [node, position] : positionsIn(file, graph.id())) {
    if (copied.contains(node)) positions.insert(positions.items.size(), node, position.toPair());
  }
  return clip;
}

std::vector<std::string> paste(SourceValue& file, const SourceValue& edit, const Registry& registry) {
  Result<SourceTree, Diagnostics> read = SourceTree::read({"", edit["text"].text()});
  if (!read || read->root.membersOf("nodes").empty()) throw Refusal("the clipboard holds no nodes");
  SourceValue& clip = read->root;
  const std::span<SourceValue> nodes = clip.membersOf("nodes");

  FreshIds fresh(GraphSource::find(file, edit["graph"].text()));
  std::unordered_map<std::string, std::string> newIds;
  std::vector<std::string> created;
  Splices splices;
  for (SourceValue& node : nodes) {
    requireName(node.name(), "a node");
    newIds.emplace(node.name(), created.emplace_back(fresh.take(node.name())));
    splices.replace(node.key, created.back());
  }
  for (const NameUse& use : findUses({&clip, nullptr}, &registry)) {
    if (use.kind == NameUse::Kind::Node && newIds.contains(use.name)) splices.replace(use, newIds[use.name]);
  }

  std::unordered_map<std::string, Position> was;
  Position corner{INT64_MAX, INT64_MAX};
  for (const SourceValue& pair : clip.membersOf("positions")) {
    if (pair.items.size() != 2 || !newIds.contains(pair.name())) continue;
    const Position position = was[newIds[pair.name()]] = Position::of(pair.items[0], pair.items[1]);
    corner = {std::min(corner.x, position.x), std::min(corner.y, position.y)};
  }
  constexpr int64_t kStagger = 40;  // For nodes that had no position.
  const Position at = Position::ofPoint(edit["at"]);
  std::vector<Placed> placed;
  for (const std::string& id : created) {
    const int64_t step = kStagger * std::ssize(placed);
    const Position offset =
        was.contains(id) ? Position{was[id].x - corner.x, was[id].y - corner.y} : Position{step, step};
    placed.push_back({id, {at.x + offset.x, at.y + offset.y}});
  }
  splices.apply();
  insertNodes(file, edit, std::move(clip.find("nodes")->items));
  place(file, edit["graph"].text(), placed);
  return created;
}

}  // namespace etho::tools
