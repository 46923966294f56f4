// Finds what is allowed but probably not meant, in a project that has no errors.
#pragma once

#include "runtime/compile/call_graph.hpp"
#include "schema/project.hpp"

namespace etho {

Diagnostics findWarnings(const Project& project, const Program& program, const std::vector<Graph>& graphs,
                         const CallGraph& calls);

// What the searches share.
struct WarningContext {
  void warn(Warning kind, const Graph& graph, uint32_t site, std::string message, std::string hint);

  const Project& project;
  const Program& program;
  const std::vector<Graph>& graphs;
  const CallGraph& calls;
  Reporter reporter;
};

// A lone behavior does not show who else there is, and a scenario may hold only the part that it tests.
bool isWholeScene(const Project& project);

// Whether a behavior's own graph has no event node and no rule, so that it only declares things for others.
bool isLibrary(const Graph& graph);

// The states that a Set state node can set. kNoState stands for a name that is computed.
std::vector<StateId> statesSetBy(const Node& node, const Graph& graph, const Program& program);

// Each has a file of its own.
void warnOfUnenteredStates(WarningContext& context);
void warnOfHiddenRules(WarningContext& context, const Graph& graph);
void warnOfUncancelledWaits(WarningContext& context);

}  // namespace etho
