// Finds texts that are compared with the name of a state, and that it can never be.
#pragma once

#include "runtime/compile/graph.hpp"
#include "schema/reporter.hpp"

namespace etho {

// For a graph that may have errors already.
void checkStateNames(const Graph& graph, const Program& program, Reporter& reporter);

}  // namespace etho
