// A path into a variable that goes through lists or maps, such as "grid[y][x].hp". It is checked as an expression.
#pragma once

#include "runtime/compile/graph.hpp"

namespace etho {

struct Path {
  struct Index {
    Type whole;
    TermId key;
    uint32_t offset;  // Of what the path goes on to, in the item.
  };

  // Nothing if the term is no such path.
  static std::optional<Path> of(const Graph& graph, TermId term);

  VariableId variable{};
  uint32_t offset = 0;         // Of the outermost list or map, in the variable.
  std::vector<Index> indexes;  // Outermost first.
};

}  // namespace etho
