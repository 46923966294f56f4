// State charts in DOT. A state with children is a cluster, and its arrows are aimed at a point inside it.
#include "tools/draw/dot.hpp"
#include "tools/draw/draw.hpp"

namespace etho::tools {
namespace {

using dot::bold;
using dot::colored;
using dot::words;

class ChartPicture {
 public:
  ChartPicture(const Chart& chart, std::string id) : chart_(chart), id_(std::move(id)), inner_(chart.boxes.size()) {}

  std::string card() {
    std::string arrows;
    for (const Chart::Arrow& arrow : chart_.arrows) arrows += edge(arrow);
    return dot::card(id_, chart_.boxes[0].name, chart_.owner, inside(0) + arrows);
  }

 private:
  bool isCluster(size_t box) const { return !chart_.boxes[box].children.empty(); }
  std::string idOf(size_t box) const { return concat(id_, "s", box); }

  // Graphviz can only end an arrow on a cluster by cutting it short on its way to a node in there.
  std::string anchor(size_t box) const {
    while (isCluster(box)) box = chart_.boxes[box].hasRegions ? chart_.boxes[box].children[0] : chart_.boxes[box].start;
    return idOf(box);
  }

  std::string cutAt(std::string_view end, size_t box) const {
    return isCluster(box) ? concat(", ", end, "=cluster_", idOf(box)) : "";
  }

  static std::string marker(const std::string& id, std::string_view text) {
    return concat(id, R"( [style="rounded,dashed", penwidth=1, height=0.3, color=")", dot::kMuted, "\", label=<",
                  colored(dot::kMuted, words(text, 24)), ">]\n");
  }

  // Recurses as deep as the machine's JSON is nested, which is bounded.
  std::string inside(size_t parent) const {
    const Chart::Box& box = chart_.boxes[parent];
    std::string out;
    for (const size_t child : box.children) out += state(child);
    if (inner_[parent]) out += marker(concat(idOf(parent), "any"), concat("in ", box.name));
    if (box.start == 0 && box.history == History::None && !box.children.empty()) return out;

    const std::string start = concat(idOf(parent), "start");
    out += box.history == History::None
               ? concat(start, " [shape=point, width=0.13, color=\"", dot::kInk, "\", fillcolor=\"", dot::kInk, "\"]\n")
               : concat(start, " [shape=circle, fixedsize=true, width=0.3, label=\"", historyMark(box), "\"]\n");
    if (box.start == 0) return out;
    return concat(out, start, " -> ", anchor(box.start), " [weight=4", cutAt("lhead", box.start), "]\n");
  }

  std::string state(size_t index) const {
    const Chart::Box& box = chart_.boxes[index];
    if (!box.isState) return marker(idOf(index), box.name);
    const std::string label = bold(words(box.name, 24));
    if (!isCluster(index)) return concat(idOf(index), " [label=<", label, ">]\n");
    const bool isRegion = chart_.boxes[box.parent].hasRegions;
    return concat("subgraph cluster_", idOf(index), " {\ngraph [style=\"rounded,filled", isRegion ? ",dashed" : "",
                  "\", fillcolor=\"", dot::kStateTint, "\", color=\"", dot::kStateColor,
                  "\", margin=12, fontsize=12, label=<", colored(dot::kStateColor, label), ">]\n", inside(index),
                  "}\n");
  }

  std::string edge(const Chart::Arrow& arrow) {
    constexpr size_t kWidth = 26;
    const std::string_view color = arrow.isRule ? dot::kLine : "#376bb8";
    std::string label =
        words(arrow.ruleNumber != 0 ? concat(arrow.ruleNumber, ". ", arrow.label) : arrow.label, kWidth);
    if (!arrow.isRule) label = colored(color, label);
    if (!arrow.then.empty()) label += concat("<br/>", colored(dot::kMuted, words("then " + arrow.then, kWidth)));

    // An arrow cannot be cut at a cluster that holds both of its ends, so it gets a marker in there.
    std::string cuts;
    const auto end = [&](size_t box, size_t other, std::string_view side) {
      if (isCluster(box) && chart_.holds(box, other)) {
        inner_[box] = true;
        return concat(idOf(box), "any");
      }
      cuts += cutAt(side, box);
      return anchor(box);
    };
    const std::string tail = end(arrow.from, arrow.to, "ltail");
    const std::string head = end(arrow.to, arrow.from, "lhead");
    return concat(tail, " -> ", head, R"( [label=<<table border="0" cellpadding="2"><tr><td balign="left">)", label,
                  "</td></tr></table>>, color=\"", color, "\"", arrow.isRule ? "" : ", style=dashed", cuts, "]\n");
  }

  const Chart& chart_;
  std::string id_;
  std::vector<bool> inner_;  // By box: whether it needs that marker.
};

}  // namespace

std::string chartsAsDot(const std::vector<Chart>& charts) {
  std::string body =
      concat(R"(node [shape=box, style="rounded,filled", fillcolor="#ffffff", color=")", dot::kStateColor,
             R"(", penwidth=1.4, fontsize=12, height=0.42, margin="0.18,0.05"])", "\n", "edge [penwidth=1.2]\n");
  for (size_t i = charts.size(); i-- > 0;) body += ChartPicture(charts[i], concat("m", i)).card();
  return dot::digraph("rankdir=LR, compound=true, nodesep=0.3, ranksep=0.3", body);
}

}  // namespace etho::tools
