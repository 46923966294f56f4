// Lets the editor's page attach to a running game. Link etho::debug.
#pragma once

#include <memory>
#include <string>

#include "runtime/api/registry.hpp"
#include "runtime/world/world.hpp"

namespace etho {

namespace tools {
class EditorServer;
}

struct DebuggerOptions {
  int port = 0;          // 0 picks a free one.
  bool announce = true;  // Prints the address, or why there is none, on standard error.
};

// Serves the page on loopback, from threads of its own. Only update() touches the world. It is made, used and
// destroyed on the game's thread.
class Debugger {
 public:
  // `nodes` are those that the world's library was loaded with, and `folder` holds its graphs. The world must stay
  // where it is. If the debugger cannot listen, it does nothing. An edit that changes handles is reloaded only if the
  // world has an onRestore, which must look them up again.
  Debugger(World& world, const Registry& nodes, const std::string& folder, DebuggerOptions options = {});
  Debugger(const Debugger&) = delete;
  Debugger& operator=(const Debugger&) = delete;
  ~Debugger();

  // Once a frame, between the calls on the world. It blocks while the page has paused the game.
  void update();

  // Goes on with another world, or none, at the same address. Call it before the present world is destroyed.
  void setWorld(World* world);

  // The page's address. If it is empty, failure() says why.
  const std::string& url() const { return url_; }
  const std::string& failure() const { return failure_; }

 private:
  std::unique_ptr<tools::EditorServer> server_;
  std::string url_;
  std::string failure_;
};

}  // namespace etho
