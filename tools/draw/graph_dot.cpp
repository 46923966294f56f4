// Node graphs in DOT. A node is a table: its head, its inputs, and then those of its outputs that are wired.
#include <map>
#include <set>

#include "tools/draw/dot.hpp"
#include "tools/draw/draw.hpp"

namespace etho::tools {
namespace {

using dot::bold;
using dot::colored;
using dot::words;

std::string_view colorOf(Type type) {
  if (type.isList() || type.isMap()) return "#b85410";
  if (type.isVector()) return "#936c00";
  if (type.isInstance()) return "#1872bd";
  if (type == kBool) return "#c4333d";
  if (type == kInt) return "#087f74";
  if (type == kFloat) return "#43800f";
  if (type == kText) return "#b32d96";
  return type == kMachine ? dot::kStateColor : dot::kMuted;
}

std::string_view colorOf(const NodeView& node) {
  if (node.kind == "rule") return dot::kStateColor;
  if (node.kind == "event") return "#bd4049";
  return node.kind == "pure" ? "#317d53" : "#376bb8";
}

std::string row(std::string_view attributes, std::string_view label) {
  return concat("  <tr><td ", attributes, ">", label, "</td></tr>\n");
}

std::string table(std::string_view id, std::string_view color, std::string_view head, std::string_view rows) {
  return concat(id, R"( [label=<<table border="1" cellborder="0" cellspacing="0" cellpadding="3" bgcolor="#ffffff")",
                " color=\"", color, "\">\n",
                row(concat(R"(port="head" align="left" balign="left" cellpadding="5" bgcolor=")", color, "\""),
                    colored("#ffffff", head)),
                rows, "</table>>]\n");
}

constexpr std::string_view kLeft = R"(align="left" balign="left")";
constexpr std::string_view kRight = R"(align="right")";

// Wires that run in turn each leave from a row of their own.
std::string cellOf(const std::string& port, size_t order) { return order == 0 ? port : concat(order, port); }

std::string valueOf(const WrittenInput& value, Type type, bool isName) {
  const bool isQuoted = value.form == "text" || (value.form == "literal" && type == kText && !isName);
  return colored(isName ? dot::kInk : colorOf(type), words(isQuoted ? concat("\"", value.text, "\"") : value.text));
}

class GraphPicture {
 public:
  GraphPicture(const GraphView& graph, std::string id)
      : graph_(graph), id_(std::move(id)), cells_(graph.nodes.size()) {}

  std::string body() {
    for (const WireView& wire : graph_.wires) mostInTurn_[{wire.from.node, wire.from.port}] = wire.order;
    std::string out;
    for (size_t node = 0; node < graph_.nodes.size(); ++node) out += box(node);
    if (graph_.value) {
      out += table(concat(id_, "value"), "#317d53", bold("Value"), row(kLeft, words(graph_.value->text, 64)));
    } else if (graph_.nodes.empty()) {
      out += concat(id_, "none [label=<", colored(dot::kMuted, "no nodes"), ">]\n");
    }
    findCycles();
    for (const WireView& wire : graph_.wires) out += edge(wire);
    return out;
  }

 private:
  static std::string labelOf(const PortView& port) {
    return port.isState ? colored(dot::kStateColor, bold(words(port.label))) : words(port.label);
  }

  std::string box(size_t index) {
    const NodeView& node = graph_.nodes[index];
    std::string rows = node.kind == "rule" ? row(kLeft, words(node.help, 30)) : "";
    const auto add = [&](const std::string& port, std::string_view attributes, const std::string& label) {
      const std::string cell = concat("p", cells_[index].size());
      cells_[index].emplace(port, cell);
      rows += row(concat("port=\"", cell, "\" ", attributes), label);
    };
    for (const PortView& port : node.inputs) {
      if (port.isExec || !(port.isWired || port.written)) continue;
      const std::string value = port.written ? valueOf(*port.written, port.type, port.choices || !port.wirable) : "";
      add(port.id, kLeft, concat(colored(dot::kMuted, words(port.label) + "&#160;&#160;"), value));
    }
    for (const PortView& port : node.inputs) {
      if (port.id.starts_with("entry.") && port.isWired) add(port.id, kLeft, labelOf(port));
    }
    bool branches = false;
    for (const PortView& port : node.outputs) {
      const size_t inTurn = mostInTurn_[{index, port.id}];
      if (!port.isWired || (port.id == "then" && !branches && inTurn == 0)) continue;
      branches |= port.isExec;
      const std::string label = port.isExec ? labelOf(port) : colored(colorOf(port.type), words(port.label));
      if (inTurn == 0) add(port.id, kRight, label);
      for (size_t order = 1; order <= inTurn; ++order)
        add(cellOf(port.id, order), kRight,
            concat(order == 1 ? label : "", colored(dot::kMuted, concat("&#160;&#160;", order))));
    }
    const std::string title = node.kind == "rule" ? "Rule" : node.type;
    return table(concat(id_, "n", index), colorOf(node),
                 concat(bold(words(title)), R"(<br/><font point-size="9">)", words(node.id), "</font>"), rows);
  }

  std::string end(const WireView::End& end, size_t order = 0) const {
    const auto cell = cells_[end.node].find(cellOf(end.port, order));
    return concat(id_, "n", end.node, ":", cell != cells_[end.node].end() ? cell->second : "head");
  }

  // Such a wire arches from head to head. One of a named port has to stay at its row.
  bool leadsBack(const WireView& wire) const {
    return wire.to.port == "exec" && !cells_[wire.from.node].contains(cellOf(wire.from.port, wire.order)) &&
           closesCycle_.contains(&wire);
  }

  // Depth first from the events, on a stack of its own.
  void findCycles() {
    enum class Progress : uint8_t { Waiting, Begun, Done };
    std::vector<Progress> progress(graph_.nodes.size());
    std::vector<std::vector<const WireView*>> left(graph_.nodes.size());
    for (const WireView& wire : graph_.wires) {
      if (wire.kind == WireView::Kind::Exec) left[wire.from.node].push_back(&wire);
    }
    for (size_t root = 0; root < graph_.nodes.size(); ++root) {
      if (graph_.nodes[root].declaration->kind != NodeKind::Event) continue;
      for (std::vector<size_t> path{root}; !path.empty();) {
        std::vector<const WireView*>& wires = left[path.back()];
        progress[path.back()] = wires.empty() ? Progress::Done : Progress::Begun;
        if (wires.empty()) {
          path.pop_back();
          continue;
        }
        const WireView* wire = wires.back();
        wires.pop_back();
        if (progress[wire->to.node] == Progress::Begun) closesCycle_.insert(wire);
        if (progress[wire->to.node] == Progress::Waiting) path.push_back(wire->to.node);
      }
    }
  }

  std::string edge(const WireView& wire) const {
    std::string style = wire.kind == WireView::Kind::Exec
                            ? "penwidth=1.6, weight=4"
                            : concat("color=\"", colorOf(wire.type), "\", arrowhead=dot, arrowsize=0.5");
    if (wire.kind == WireView::Kind::Mention) style += ", style=dashed";
    if (leadsBack(wire))
      return concat(id_, "n", wire.to.node, ":n -> ", id_, "n", wire.from.node, ":n [dir=back, ", style, "]\n");
    return concat(end(wire.from, wire.order), ":e -> ", end(wire.to), ":w [", style, "]\n");
  }

  const GraphView& graph_;
  std::string id_;
  std::vector<std::map<std::string, std::string>> cells_;        // By node and port. The others meet the head.
  std::map<std::pair<size_t, std::string>, size_t> mostInTurn_;  // By node and output.
  std::set<const WireView*> closesCycle_;
};

}  // namespace

std::string graphsAsDot(const std::vector<BehaviorView>& behaviors) {
  std::vector<std::string> cards;
  for (const BehaviorView& behavior : behaviors) {
    for (const GraphView& graph : behavior.graphs) {
      const std::string id = concat("g", cards.size());
      cards.push_back(dot::card(id, behavior.name, graph.signature, GraphPicture(graph, id).body()));
    }
  }
  return dot::digraph("nodesep=0.3, ranksep=0.7", "node [shape=plain]\n", cards);
}

}  // namespace etho::tools
