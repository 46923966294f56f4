// The world of `etho run`, from its start through each reload. It prints what happens to it.
#pragma once

#include <optional>
#include <string>

#include "e2e/playback.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/file_watcher.hpp"

namespace etho::cli {

class LiveScene {
 public:
  // Both must outlive this.
  LiveScene(const RunRequest& request, const Manifests& manifests);
  LiveScene(const LiveScene&) = delete;
  LiveScene& operator=(const LiveScene&) = delete;
  ~LiveScene() = default;

  // Loads the graphs, and then runs the steps or loads the save. False if no change to the graphs would help.
  bool start();

  // False, with a complaint, if --save would replace a file that the run reads, or another that is no save. Each start
  // asks. Ask again before saving, as files change meanwhile.
  bool maySave() const;

  // If a file has been saved, reloads or, unless the world is running, starts again.
  void followFiles();

  // Null if none has started, or it has stopped.
  World* running() { return world_ != nullptr && world_->error() == nullptr ? world_ : nullptr; }

  // Null if none has started.
  const World* world() const { return world_; }

  // To be given the status of each call on the world.
  void note(Status status) const;

  // Since the last start, no check has failed and there has been no run error.
  bool hasSucceeded() { return succeeded_ && running() != nullptr; }

 private:
  std::optional<Registry> readNodes();
  void runSteps();
  bool loadSave();
  void reload(const std::string& cause);
  void sayIfWaiting() const;

  const RunRequest& request_;
  const Manifests& manifests_;
  FileWatcher watcher_;
  ScenarioOptions options_;
  std::optional<Registry> nodes_;
  std::optional<Scenario> scenario_;  // As at the start. Its mocks go on answering after a reload.
  std::optional<Playback> playback_;
  World* world_ = nullptr;  // The playback's.
  bool succeeded_ = false;
};

}  // namespace etho::cli
