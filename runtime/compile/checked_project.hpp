// The first half of compiling, by itself: what tools can learn of a project, even of one with errors.
#pragma once

#include <optional>
#include <vector>

#include "runtime/compile/call_graph.hpp"

namespace etho {

// Its parts point into one another and into the project, so it stays where it is made.
struct CheckedProject {
  // Only inside Reporter::withinBudget(). A load that is cut short leaves `isWhole` false.
  void check(const Project& project, const Registry& registry, Reporter& reporter);

  Program program;  // The declarations, with no code.
  std::optional<Linker> linker;
  std::vector<Graph> graphs;  // The behaviors', and then the functions'.
  bool isWhole = false;       // Whether each of them has been checked.
  std::optional<CallGraph> calls;
};

}  // namespace etho
