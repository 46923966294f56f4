// One run of a scenario's steps, in a world of its own.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "e2e/scenario.hpp"
#include "runtime/world/world.hpp"

namespace etho {

class Playback {
 public:
  // The scenario must outlive this. `options.onLog` still gets every line.
  Playback(const Scenario& scenario, WorldOptions options);
  Playback(const Playback&) = delete;
  Playback& operator=(const Playback&) = delete;
  ~Playback() = default;

  // Starts the scene and runs the steps; call it once.
  ScenarioResult run();

  // For going on after the steps. Null if the scene did not load.
  World* world() { return world_ ? &*world_ : nullptr; }

 private:
  struct Mismatch {
    Location location;
    std::string message;
    Diff diff;
  };

  void keep(std::string_view line);

  void call(World& world, const TickStep& step);
  void call(World& world, const KeyStep& step);
  void call(World& world, const CollisionStep& step);
  void call(World& world, const SendStep& step);
  void call(World& world, const SpawnStep& step);
  void call(World& world, const DestroyStep& step);
  void call(World& world, const SetStep& step);
  void call(World& world, const SetStateStep& step);
  void note(const Status& status);

  void check(const LogCheck& expected);
  void check(const StateCheck& expected);
  void check(const VariableCheck& expected);
  void check(const ErrorCheck& expected);

  // The world, if it has what a path names. If not, the check has failed.
  const World* worldWith(const std::string& path, Instance standIn);

  // Each puts the world's own instances in place of the script's stand-ins.
  Instance resolve(const World& world, Instance standIn) const;
  Value resolve(const World& world, const Value& value) const;
  std::vector<Argument> resolve(const World& world, std::vector<Argument> arguments) const;

  void fail(std::string message, Diff diff = {});
  std::vector<FailedStep> describeFailures();

  const Scenario& scenario_;
  std::deque<size_t> logChecksToCome_;  // How many lines each expects.
  std::vector<std::string> log_;        // No more than the next check can use.
  size_t logged_ = 0;
  std::optional<World> world_;
  Location step_;
  bool errorExpected_ = false;
  std::vector<Mismatch> mismatches_;
};

}  // namespace etho
