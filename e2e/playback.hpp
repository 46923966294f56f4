// One run of a scenario's steps, in a world of its own.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "e2e/answer_book.hpp"
#include "e2e/mock_host.hpp"
#include "e2e/round_trip.hpp"
#include "e2e/scenario.hpp"
#include "runtime/world/world.hpp"

namespace etho {

class Playback {
 public:
  // The scenario must outlive this. The callbacks in `options` still hear everything.
  Playback(const Scenario& scenario, WorldOptions options, bool roundTrip = false);
  Playback(const Playback&) = delete;
  Playback& operator=(const Playback&) = delete;
  ~Playback() = default;

  // Starts the scene and runs the steps; call it once.
  ScenarioResult run();

  // In place of run(): takes the opening mocks, and lets `load` put a save into the world. The scene must have loaded.
  World& resume(const std::function<void(World&)>& load);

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

  // What a `save` or a `snapshot` step keeps, with what the runner knew of that world.
  struct Kept {
    std::string save;
    Snapshot snapshot;
    bool isCompared = false;
    std::optional<uint64_t> hash;
    MockHost::Waits waits;
    std::map<Instance, size_t> lastSuspension;
    std::vector<Instance> suspendedInSave;
  };

  void keep(std::string_view line);
  std::span<const ScriptStep> takeOpeningMocks(std::span<const ScriptStep> steps);
  void take(const ScriptStep& step);
  void call(const ScriptStep& step);
  bool endCall();
  bool replay(const HostCall& made);
  bool isLoose() const { return answers_ && !answers_->isExact(); }
  void goAstray(const World& world, const std::string& how);
  void abandon(std::string message);

  // In playback_calls.cpp.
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
  void call(World& world, const ReplayStep& step);
  void note(const Status& status);

  // In playback_saves.cpp.
  void call(World& world, const SaveStep& step);
  void call(World& world, const LoadStep& step);
  void call(World& world, const ReloadStep& step);
  void call(World& world, const SnapshotStep& step);
  void call(World& world, const RollbackStep& step);
  void remember(World& world, Kept& kept);
  void recall(const World& world, const Kept& kept);
  void replaceInstances(const Library& before, const Library& after);

  // In playback_checks.cpp.
  void check(const LogCheck& expected);
  void check(const StateCheck& expected);
  void check(const VariableCheck& expected);
  void check(const ErrorCheck& expected);
  void check(const CallsCheck& expected);
  void check(const SuspendedCheck& expected);
  void check(const ReportCheck& expected);
  void check(const HashCheck& expected);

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
  std::vector<Instance> suspendedInSave_;
  std::optional<AnswerBook> answers_;  // Of a recording.
  const HostCall* inNode_ = nullptr;   // While the steps of an answer run.
  std::optional<RoundTrip> roundTrip_;
  bool finished_ = false;
  bool abandoned_ = false;
  std::optional<World> world_;
  std::vector<Kept> slots_;
  std::optional<RestoreReport> report_;
  bool hasSnapshot_ = false;
  size_t rollbacksToCome_ = 0;
  Location step_;
  bool errorExpected_ = false;
  std::vector<Mismatch> mismatches_;
};

}  // namespace etho
