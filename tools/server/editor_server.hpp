// The editor at work: a workspace, a run, and the routes of tools/editor/src/api/ that lead to them.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "runtime/api/registry.hpp"
#include "runtime/world/world.hpp"

namespace etho::tools {

struct EditorOptions {
  std::string path;  // A folder, or a file in one.
  int port = 0;
  std::optional<Registry> nodes;  // For every file, in place of those of its nearest manifest.
  bool inGame = false;            // Then it has `nodes`, and plays no world of its own.
};

class EditorServer {
 public:
  // Serves until it is destroyed. Throws a Refusal if it cannot.
  explicit EditorServer(EditorOptions options);
  EditorServer(const EditorServer&) = delete;
  EditorServer& operator=(const EditorServer&) = delete;
  ~EditorServer();

  std::string url() const;

  // A manifest that other commands would find for the workspace's files, but that lies above its folder.
  std::optional<std::string> manifestOutOfReach() const;

  // In a game, and on its thread.
  void setWorld(World* world);
  void update();

 private:
  class Routes;
  std::unique_ptr<Routes> routes_;
};

}  // namespace etho::tools
