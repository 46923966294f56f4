// The node reference, for a terminal, for the manual and for programs.
#pragma once

#include <span>
#include <string>

#include "runtime/api/node_type.hpp"

namespace etho::cli {

// In the order declared, so that each family stands together.
using NodeTypes = std::span<const NodeType* const>;

// One line for each.
std::string overviewText(NodeTypes types);

std::string referenceText(const NodeType& type);
std::string referenceMarkdown(NodeTypes types);
std::string referenceJson(NodeTypes types);

}  // namespace etho::cli
