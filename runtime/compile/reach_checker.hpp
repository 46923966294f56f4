// Checks that a node reads data outputs only from nodes that one of its own events reaches (rule 3.5).
#pragma once

#include "runtime/compile/graph.hpp"
#include "schema/reporter.hpp"

namespace etho {

void checkReach(const Graph& graph, Reporter& reporter);

}  // namespace etho
