// The run behind /api/run, in the shapes of tools/editor/src/api/run.ts.
#pragma once

#include <memory>

#include "e2e/json_output.hpp"
#include "tools/debug/run_options.hpp"

namespace etho::tools {

class Session;

class Run {
 public:
  explicit Run(PlayOptions options);
  explicit Run(AttachOptions options);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  // No handle() may be under way. One that is attached detaches, and so is destroyed on the game's thread.
  ~Run();

  // Gives a RunState, or throws a Refusal. Any thread but the game's may call it.
  JsonOutput handle(const JsonOutput& request);

  // The game calls this once a frame, between its calls on the world. It blocks while the page has paused the game.
  void update();

  // Refuses the requests that wait, and all later ones, so that a server can stop. Any thread may call it.
  void close();

 private:
  std::unique_ptr<Session> session_;
};

}  // namespace etho::tools
