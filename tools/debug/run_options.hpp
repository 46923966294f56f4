// What a run needs from the server that has it.
#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "runtime/api/registry.hpp"
#include "runtime/world/world.hpp"
#include "schema/resolver.hpp"

namespace etho::tools {

// For a run that plays a world of its own. The functions are called on its thread, and may throw a Refusal.
struct PlayOptions {
  const Resolver* files = nullptr;  // The workspace's disk, which outlives the run. The run lays the drafts over it.
  std::function<Registry(const std::string& path)> nodesFor;
  std::function<void(const std::string& path, const std::string& text)> writeNewFile;
};

// For a run that is attached to a game. What the pointers lead to outlives the run, and stays where it is.
struct AttachOptions {
  World* world = nullptr;
  const Registry* nodes = nullptr;  // Those that the world's library was loaded with.
  const Resolver* files = nullptr;  // The workspace's disk.
  std::string folder;               // Where the workspace is, as the game would name it.

  // A page that has asked nothing for so long is taken to be closed.
  std::chrono::milliseconds silence = std::chrono::seconds(10);
};

}  // namespace etho::tools
