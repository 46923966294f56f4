// State charts as one Mermaid state diagram, in which each machine is a state.
#include <map>

#include "tools/draw/draw.hpp"

namespace etho::tools {
namespace {

// All but plain words become entities. So does the first letter of a word that Mermaid looks for anywhere in a line.
std::string escaped(std::string_view written) {
  const std::string text = printable(written);
  const std::string lower = toLower(text);
  const auto isInWord = [&](size_t i) { return i < text.size() && text[i] != '_' && isIdentifierCharacter(text[i]); };
  std::string out;
  for (size_t i = 0; i < text.size(); ++i) {
    const std::string_view rest = std::string_view(lower).substr(i);
    const bool isKeyword = rest.starts_with("direction") || rest.starts_with("style") || rest.starts_with("classdef");
    const bool isPlain = isInWord(i) || std::string_view(" ,.=/()'").find(text[i]) != std::string_view::npos ||
                         (text[i] == '_' && isInWord(i - 1) && isInWord(i + 1));
    out += isPlain && !isKeyword ? std::string(1, text[i]) : concat("#", static_cast<int>(text[i]), ";");
  }
  return out;
}

// Arrows from no one state begin at stand-ins, which are numbered on from the boxes.
using Origins = std::map<std::string, size_t>;

Origins originsOf(const Chart& chart) {
  Origins origins;
  for (const Chart::Arrow& arrow : chart.arrows) {
    if (arrow.from.empty()) origins.emplace(arrow.anyState, chart.boxes.size() + origins.size());
  }
  return origins;
}

// They follow the machine's braces. Inside them, an arrow would move its states there.
void addArrows(const Chart& chart, const std::string& id, std::string& out) {
  const Origins origins = originsOf(chart);
  for (const Chart::Arrow& arrow : chart.arrows) {
    const std::string label = concat(arrow.ruleNumber != 0 ? concat("(", arrow.ruleNumber, ") ") : "", arrow.label,
                                     arrow.then.empty() ? "" : ", then ", arrow.then);
    for (const size_t from : arrow.from.empty() ? std::vector{origins.at(arrow.anyState)} : arrow.from)
      out += concat("  ", id, from, " --> ", id, arrow.to != 0 ? arrow.to : from, " : ", escaped(label), "\n");
  }
}

// Recurses as deep as the machine's JSON is nested, which is bounded.
void addState(const Chart& chart, const std::string& id, size_t index, const std::string& indent, std::string& out) {
  const Chart::Box& box = chart.boxes[index];
  const std::string note = index == 0 ? chart.owner : historyMark(box);
  out += concat(indent, "state \"", escaped(note.empty() ? box.name : concat(box.name, " (", note, ")")), "\" as ", id,
                index);
  if (box.children.empty() && (index != 0 || chart.arrows.empty())) {
    out += "\n";
    return;
  }
  out += " {\n";
  for (const size_t child : box.children) {
    if (box.hasRegions && child != box.children[0]) out += concat(indent, "  --\n");
    addState(chart, id, child, indent + "  ", out);
  }
  for (const auto& [words, number] : index == 0 ? originsOf(chart) : Origins())
    out += concat(indent, "  state \"(", escaped(words), ")\" as ", id, number, "\n");
  if (box.start != 0) out += concat(indent, "  [*] --> ", id, box.start, "\n");
  out += concat(indent, "}\n");
}

}  // namespace

std::string chartsAsMermaid(const std::vector<Chart>& charts) {
  std::string out = "stateDiagram-v2\n";
  for (size_t i = 0; i < charts.size(); ++i) {
    const std::string id = concat("m", i, "s");
    addState(charts[i], id, 0, "  ", out);
    addArrows(charts[i], id, out);
  }
  return out;
}

}  // namespace etho::tools
