// What both kinds of picture share. Words from a graph reach DOT only through words(), and ids are numbers.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace etho::tools::dot {

inline constexpr std::string_view kInk = "#1e2430";
inline constexpr std::string_view kMuted = "#5b6475";
inline constexpr std::string_view kLine = "#6f7a90";  // Also seen on a dark page, should a line leave its card.
inline constexpr std::string_view kStateColor = "#7350b8";
inline constexpr std::string_view kStateTint = "#ebe5f8";

// For a label in angle brackets: escaped, broken into lines, and clipped if very long. Never empty.
std::string words(std::string_view text, size_t width = 40);

std::string colored(std::string_view color, std::string_view label);
std::string bold(std::string_view label);

// The cards, one below the other. `attributes` are the graph's, and `defaults` are statements for nodes and edges.
std::string digraph(std::string_view attributes, std::string_view defaults, const std::vector<std::string>& cards);

// A panel with a ground of its own, which keeps a picture readable on a page of any colour.
std::string card(std::string_view id, std::string_view title, std::string_view subtitle, std::string_view body);

}  // namespace etho::tools::dot
