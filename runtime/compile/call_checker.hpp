// Checks what functions and the branches of a Fork may hold, and that each caller has what its functions work on.
#pragma once

#include "runtime/compile/call_graph.hpp"
#include "schema/reporter.hpp"

namespace etho {

// For a graph that may have errors already.
void checkPlaceOfNodes(const Graph& graph, const Program& program, Reporter& reporter);

// For graphs that have none.
void checkCalls(const std::vector<Graph>& graphs, const CallGraph& calls, const Program& program, Reporter& reporter);

// The variable or machine of `caller` that one in a function stands for, by its name; none if it has no equal one.
std::optional<VariableId> counterpart(const Program& program, VariableId id, BehaviorId caller);
std::optional<MachineId> counterpart(const Program& program, MachineId id, BehaviorId caller);

}  // namespace etho
