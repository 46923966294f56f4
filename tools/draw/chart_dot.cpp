// State charts in DOT. A state with children is a cluster. An arrow's label is a node on its way, so it is clear whose
// it is, and a rule from several states is written once.
#include <algorithm>

#include "tools/draw/dot.hpp"
#include "tools/draw/draw.hpp"

namespace etho::tools {
namespace {

using dot::bold;
using dot::colored;
using dot::words;

constexpr std::string_view kNodeMoveColor = "#376bb8";

class ChartPicture {
 public:
  ChartPicture(const Chart& chart, std::string id)
      : chart_(chart), id_(std::move(id)), columns_(chart.boxes.size()), labels_(chart.boxes.size()) {
    findColumns();
  }

  std::string card() {
    for (const Chart::Arrow& arrow : chart_.arrows) addArrow(arrow);
    return dot::card(id_, chart_.boxes[0].name, chart_.owner, inside(0) + edges_);
  }

 private:
  bool isCluster(size_t box) const { return !chart_.boxes[box].children.empty(); }
  std::string idOf(size_t box) const { return concat(id_, "s", box); }

  // The innermost box that is or holds both.
  size_t around(size_t a, size_t b) const {
    while (!chart_.holds(a, b)) a = chart_.boxes[a].parent;
    return a;
  }

  size_t childToward(size_t outer, size_t inner) const {
    while (inner != outer && chart_.boxes[inner].parent != outer) inner = chart_.boxes[inner].parent;
    return inner;
  }

  // Siblings stand from left to right in the order in which arrows reach them from their start.
  void findColumns() {
    std::vector<std::vector<size_t>> next(chart_.boxes.size());
    for (const Chart::Arrow& arrow : chart_.arrows) {
      for (const size_t from : arrow.from) {
        const size_t outer = around(from, arrow.to);
        if (outer != from && outer != arrow.to) next[childToward(outer, from)].push_back(childToward(outer, arrow.to));
      }
    }
    std::vector<size_t> reached;
    const auto reach = [&](size_t box) {
      if (box == 0 || columns_[box] != 0) return;
      reached.push_back(box);
      columns_[box] = reached.size();
    };
    for (const Chart::Box& box : chart_.boxes) reach(box.start);
    for (size_t done = 0, other = 0; other < chart_.boxes.size(); reach(other++)) {
      while (done < reached.size()) std::ranges::for_each(next[reached[done++]], reach);
    }
    for (const Chart::Box& box : chart_.boxes) {
      const auto last = std::ranges::max_element(box.children, {}, [&](size_t child) { return columns_[child]; });
      rightmost_.push_back(box.children.empty() ? 0 : *last);
    }
  }

  // Graphviz ends an arrow on a cluster by cutting it short on its way to a node in there.
  std::string leftEnd(size_t box) const {
    while (chart_.boxes[box].hasRegions) box = chart_.boxes[box].children[0];
    return concat(idOf(box), isCluster(box) ? "start" : "");
  }
  std::string rightEnd(size_t box) const {
    while (isCluster(box)) box = rightmost_[box];
    return idOf(box);
  }
  std::string cutAt(std::string_view end, size_t box) const {
    return isCluster(box) ? concat(", ", end, "=cluster_", idOf(box)) : "";
  }

  // Recurses as deep as the machine's JSON is nested, which is bounded.
  std::string inside(size_t parent) const {
    const Chart::Box& box = chart_.boxes[parent];
    std::string out;
    for (const size_t child : box.children) out += state(child);
    out += labels_[parent];
    if (box.children.empty()) out += concat(idOf(0), " [shape=plain, style=solid, label=\"no states\"]\n");
    if (box.start == 0) return out;
    const std::string start = concat(idOf(parent), "start");
    return concat(out, start, " [shape=point, width=0.13, color=\"", dot::kInk, "\", fillcolor=\"", dot::kInk, "\"]\n",
                  start, " -> ", leftEnd(box.start), " [weight=8", isCluster(box.start) ? ", minlen=2" : "",
                  cutAt("lhead", box.start), "]\n");
  }

  std::string state(size_t index) const {
    const Chart::Box& box = chart_.boxes[index];
    const std::string label =
        concat(bold(words(box.name, 24)), box.history != History::None ? "&#160;&#160;(" + historyMark(box) + ")" : "");
    if (!isCluster(index)) return concat(idOf(index), " [label=<", label, ">]\n");
    const bool isRegion = chart_.boxes[box.parent].hasRegions;
    return concat("subgraph cluster_", idOf(index), " {\ngraph [style=\"rounded,filled", isRegion ? ",dashed" : "",
                  "\", fillcolor=\"", dot::kStateTint, "\", color=\"", dot::kStateColor,
                  R"(", margin=14, fontsize=12, label=<<table border="0" cellpadding="3"><tr><td>)",
                  colored(dot::kStateColor, label), "</td></tr></table>>]\n", inside(index), "}\n");
  }

  static std::string labelNode(const std::string& id, const Chart::Arrow& arrow, const std::string& origin) {
    constexpr size_t kWidth = 26;
    const auto row = [](std::string_view color, const std::string& before, const std::string& text) {
      return text.empty() ? "" : concat("<tr><td>", colored(color, before + words(text, kWidth)), "</td></tr>");
    };
    const std::string number = arrow.ruleNumber != 0 ? bold(concat(arrow.ruleNumber, "&#160;&#160;")) : "";
    return concat(
        id, R"( [color="#c9ced8", fillcolor="#fafbfd", penwidth=0.8, margin="0.11,0.05", width=0, height=0, )",
        R"(fontsize=10, label=<<table border="0" cellspacing="0" cellpadding="1">)", row(dot::kStateColor, "", origin),
        row(arrow.isRule ? dot::kInk : kNodeMoveColor, number, arrow.label), row(dot::kMuted, "then ", arrow.then),
        "</table>>]\n");
  }

  void addArrow(const Chart::Arrow& arrow) {
    const size_t to = arrow.to;
    size_t home = chart_.boxes[to].parent;
    std::string origin = arrow.from.empty() ? concat("in ", arrow.anyState) : "";
    std::vector<size_t> drawn;  // No line can leave a cluster and stay inside it, so the label names such a state.
    for (const size_t from : arrow.from) {
      if (to != 0 && isCluster(from) && from != to && chart_.holds(from, to)) {
        origin += concat(origin.empty() ? "in " : " or ", chart_.boxes[from].name);
      } else {
        drawn.push_back(from);
      }
    }
    if (to == 0 && !drawn.empty()) home = drawn[0];
    for (const size_t from : drawn) home = around(home, chart_.boxes[from].parent);

    const std::string label = concat(id_, "a", &arrow - chart_.arrows.data());
    labels_[home] += labelNode(label, arrow, origin);
    const std::string style = arrow.isRule ? "" : concat(", style=dashed, color=\"", kNodeMoveColor, "\"");
    const auto line = [&](size_t box, bool boxIsLeft, std::string_view direction) {
      edges_ += boxIsLeft ? concat(rightEnd(box), " -> ", label) : concat(label, " -> ", leftEnd(box));
      edges_ += concat(" [dir=", direction, cutAt(boxIsLeft ? "ltail" : "lhead", box), style, "]\n");
    };
    const auto columnOf = [&](size_t box) { return columns_[childToward(home, box)]; };
    const bool leadsBack = to != 0 && !drawn.empty() &&
                           std::ranges::all_of(drawn, [&](size_t from) { return columnOf(from) >= columnOf(to); });
    for (const size_t from : drawn) {
      const bool isBehind = leadsBack && columnOf(from) > columnOf(to);
      line(from, !isBehind, "none");
    }
    if (to != 0) line(to, leadsBack, leadsBack ? "back" : "forward");
  }

  const Chart& chart_;
  std::string id_;
  std::vector<size_t> columns_;      // By box, as are the next two. Only those of siblings compare.
  std::vector<size_t> rightmost_;    // Of its children.
  std::vector<std::string> labels_;  // Those that lie in it.
  std::string edges_;
};

}  // namespace

std::string chartsAsDot(const std::vector<Chart>& charts) {
  const std::string defaults =
      concat(R"(node [shape=box, style="rounded,filled", fillcolor="#ffffff", color=")", dot::kStateColor,
             R"(", penwidth=1.4, fontsize=12, height=0.42, margin="0.18,0.05"])", "\n", "edge [penwidth=1.2]\n");
  std::vector<std::string> cards;
  cards.reserve(charts.size());
  for (const Chart& chart : charts) cards.push_back(ChartPicture(chart, concat("m", cards.size())).card());
  return dot::digraph("compound=true, nodesep=0.25, ranksep=0.3", defaults, cards);
}

}  // namespace etho::tools
