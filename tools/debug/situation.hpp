// All that the page is told of a run, and its RunState.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runtime/world/world.hpp"
#include "tools/debug/trace.hpp"

namespace etho::tools {

// Where a call is held up: before a node, or as a machine enters a state.
struct Halt {
  bool isBreakpoint = false;
  Instance instance;
  std::optional<uint32_t> site;
  MachineId machine{};
  StateId state = kNoState;
};

struct Situation {
  const World* world = nullptr;  // Null if there is no run.
  const Trace* trace = nullptr;
  bool isPlaying = false;
  bool canRewind = false;  // If not, the world is at the latest tick whichever is shown.
  int64_t tick = 0;
  int64_t earliestTick = 0;
  int64_t latestTick = 0;
  std::optional<Halt> halt;
  Diagnostics problems;
  std::vector<Error> errors;
  std::vector<std::string> report;
  std::function<std::string(const std::string&)> pathInWorkspace;
};

// As JSON text. It reads the world, so it is for that one's thread.
std::string runStateOf(const Situation& situation, uint64_t since);

}  // namespace etho::tools
