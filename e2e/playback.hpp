// One run of a scenario's steps, in a world of its own.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "e2e/mock_host.hpp"
#include "e2e/scenario.hpp"
#include "runtime/world/world.hpp"

namespace etho {

class Playback {
 public:
  // The scenario must outlive this. The callbacks in `options` still hear everything.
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

  struct Suspension {
    Error error;
    bool expected = false;
  };

  void keep(std::string_view line);

  void call(World& world, const TickStep& step);
  void call(World& world, const KeyStep& step);
  void call(World& world, const ActionStep& step);
  void call(World& world, const AxisStep& step);
  void call(World& world, const ClockStep& step);
  void call(World& world, const TimeScaleStep& step);
  void call(World& world, const CollisionStep& step);
  void call(World& world, const SendStep& step);
  void call(World& world, const SpawnStep& step);
  void call(World& world, const DestroyStep& step);
  void call(World& world, const SetStep& step);
  void call(World& world, const SetStateStep& step);
  void call(World& world, const ResumeStep& step);
  void call(World& world, const MockStep& step);
  void call(World& world, const FinishStep& step);
  void note(const Status& status);

  void check(const LogCheck& expected);
  void check(const StateCheck& expected);
  void check(const VariableCheck& expected);
  void check(const ErrorCheck& expected);
  void check(const CallsCheck& expected);
  void check(const SuspendedCheck& expected);

  // The world, if it has what a path names. If not, the check has failed.
  const World* worldWith(const std::string& path, Instance standIn);

  void fail(std::string message, Diff diff = {});
  std::vector<FailedStep> describeFailures();

  const Scenario& scenario_;
  const Script& script_;
  std::deque<size_t> logChecksToCome_;  // How many lines each expects.
  std::vector<std::string> log_;        // No more than the next check can use.
  size_t logged_ = 0;
  MockHost host_;
  std::vector<Suspension> suspensions_;
  std::map<Instance, size_t> lastSuspension_;
  bool finished_ = false;
  std::optional<World> world_;
  Location step_;
  bool errorExpected_ = false;
  std::vector<Mismatch> mismatches_;
};

}  // namespace etho
