// Writes Graphviz's HTML-like labels.
#include "tools/draw/dot.hpp"

#include <algorithm>

#include "schema/text.hpp"

namespace etho::tools::dot {
namespace {

constexpr int kMostLines = 5;

std::string escaped(std::string_view text) {
  std::string out;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (text.substr(i, 3) == "\xEF\xBF\xBE" || text.substr(i, 3) == "\xEF\xBF\xBF") {
      out += '?';  // XML has no U+FFFE or U+FFFF.
      i += 2;
    } else if (c == '\\') {
      out += R"(\\)";  // Graphviz would put names in place of \N and \G.
    } else if (std::string_view("&<>\"]").find(c) != std::string_view::npos) {
      out += concat("&#", static_cast<int>(c), ";");
    } else {
      out += c;
    }
  }
  return out;
}

// How many bytes go on the first line: up to a space, if there is one late enough.
size_t lineLength(std::string_view text, size_t width) {
  constexpr size_t kSlack = 3;  // Too little for a line of its own.
  if (text.size() <= width + kSlack) return text.size();
  size_t end = 0;
  for (size_t points = 0; end < text.size(); ++end) {
    if (startsCodePoint(text[end]) && ++points > width) break;
  }
  const size_t space = text.rfind(' ', end);
  return end < text.size() && space != std::string_view::npos && space > end / 3 ? space : end;
}

}  // namespace

std::string words(std::string_view text, size_t width) {
  const std::string safe = printable(text);
  std::string out;
  std::string_view rest = safe;
  for (int line = 0; line < kMostLines && !rest.empty(); ++line) {
    const size_t length = lineLength(rest, width);
    out += concat(line > 0 ? "<br/>" : "", escaped(rest.substr(0, length)));
    rest.remove_prefix(std::min(rest.find_first_not_of(' ', length), rest.size()));
  }
  return concat(out.empty() ? " " : out, rest.empty() ? "" : "...");
}

std::string colored(std::string_view color, std::string_view label) {
  return concat("<font color=\"", color, "\">", label, "</font>");
}

std::string bold(std::string_view label) { return concat("<b>", label, "</b>"); }

std::string digraph(std::string_view attributes, std::string_view defaults, const std::vector<std::string>& cards) {
  // Graphviz lays each out by itself, and stacks them from the bottom up.
  std::string body(defaults);
  for (size_t left = cards.size(); left > 0; --left) body += cards[left - 1];
  const std::string font = concat(R"(fontname="Helvetica,Arial,sans-serif", fontcolor=")", kInk, "\"");
  return concat("digraph etho {\n", "graph [bgcolor=transparent, pad=0.05, rankdir=LR, pack=10, packmode=array_ict1, ",
                font, ", ", attributes, "]\n", "node [", font, ", fontsize=11]\n", "edge [", font,
                ", fontsize=10, color=\"", kLine, "\", arrowsize=0.7]\n", body, "}\n");
}

std::string card(std::string_view id, std::string_view title, std::string_view subtitle, std::string_view body) {
  constexpr size_t kWidth = 80;
  return concat("subgraph cluster_", id, " {\n",
                R"(graph [style="rounded,filled", fillcolor="#f3f5f8", color="#c9ced8", margin=16, labeljust=l, )",
                R"(fontsize=13, label=<<table border="0" cellpadding="3"><tr><td>)", bold(words(title, kWidth)),
                "</td><td>", colored(kMuted, words(subtitle, kWidth)), "</td></tr></table>>]\n", body, "}\n");
}

}  // namespace etho::tools::dot
