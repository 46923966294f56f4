// A behavior as the editor and the drawings show it.
#pragma once

#include "tools/view/opened_file.hpp"

namespace etho::tools {

// With no graphs: what it declares and sees.
BehaviorView viewDeclarations(OpenedFile& file, size_t behavior);

BehaviorView viewBehavior(OpenedFile& file, size_t behavior);

// The file's problems, each on the graph, node, port and rule that it is written in.
std::vector<ProblemView> viewProblems(const OpenedFile& file);

// A machine's states, parents first, in the author's order.
std::vector<StateView> viewStates(const MachineDocument& machine);

}  // namespace etho::tools
