// A graph's nodes and wires.
#pragma once

#include "tools/view/sight.hpp"

namespace etho::tools {

GraphView viewGraph(const Graph& graph, Sight& sight);

}  // namespace etho::tools
