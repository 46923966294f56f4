// A scenario's steps (section 9 of the language), with their names looked up. Each path and each check is a step here.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "runtime/value/value.hpp"
#include "runtime/world/world.hpp"
#include "schema/project.hpp"
#include "schema/source.hpp"

namespace etho {

// Of one step, so that a slip such as "wait": 1e30 is an error and not a run without end.
inline constexpr int64_t kMostTicks = 1'000'000'000;

// The error code of a scene that does not load.
inline constexpr std::string_view kInvalid = "invalid";

// What `error` expects of a run that has not stopped.
inline constexpr std::string_view kNoError = "none";

// All that `error` can expect.
std::vector<std::string_view> expectableErrors();

struct TickStep {
  int64_t count = 0;
  double dt = 0;
  bool fixed = false;
};

struct KeyStep {
  std::string key;
  bool down = false;
};

struct ActionStep {
  std::string action;
  bool down = false;
};

struct AxisStep {
  std::string axis;
  double value = 0;
};

struct ClockStep {
  std::string clock;
  std::optional<double> scale;
  std::optional<bool> paused;
};

struct TimeScaleStep {
  Instance instance;
  double scale = 1;
  double seconds = 0;
};

struct CollisionStep {
  Instance a;
  Instance b;
  bool begins = false;
};

struct SendStep {
  EventId event{};
  std::optional<Instance> to;
  std::vector<Argument> with;
};

struct SpawnStep {
  BehaviorId behavior{};
  std::string name;
  std::vector<Argument> with;
};

struct DestroyStep {
  Instance instance;
};

// In these and in the checks, the instance of a global is none.
struct SetStep {
  Instance instance;
  VariableId variable{};
  Value value;
};

struct SetStateStep {
  Instance instance;
  MachineId machine{};
  StateId state = kNoState;
  bool restart = false;
};

struct ResumeStep {
  Instance instance;
};

// Calls of a host's node. What is left out may be anything.
struct CallPattern {
  std::string node;
  std::vector<Type> signature;  // The types of the inputs, which tell a pure node's overloads apart.
  std::optional<Instance> by;
  std::vector<std::optional<Value>> inputs;
};

struct MockStep {
  struct Answer {
    CallPattern call;
    std::vector<Value> outputs;
  };

  std::vector<Answer> answers;  // One for each overload that the step's literals fit.
  std::optional<std::string> failure;
  std::optional<int64_t> times;
};

struct FinishStep {
  CallPattern call;
  std::vector<Value> outputs;
  bool late = false;  // It completes a call that was cancelled.
  int64_t skip = 0;   // So many older calls go on waiting.
};

// Makes the scenario a recording, whose steps bring the answers of the host's nodes.
struct ReplayStep {
  bool exact = false;
};

// Saves and snapshots are kept in slots, which the reader numbers.
struct SaveStep {
  size_t slot = 0;
  SaveFormat format = SaveFormat::Json;
};

// The steps that load one file share its bytes.
using SaveBytes = std::shared_ptr<const std::string>;

struct LoadStep {
  std::optional<size_t> slot;
  SaveBytes save;  // If there is no slot.
  bool acceptsLosses = false;
  std::optional<std::string> refusal;  // The code that is expected.
};

struct ReloadStep {
  std::shared_ptr<const Project> project;
  std::optional<Library> library;  // None if the graphs have errors.
  bool expectsErrors = false;
};

struct SnapshotStep {
  size_t slot = 0;
};

struct RollbackStep {
  size_t slot = 0;
};

struct ReportCheck {
  // What is left out may be anything.
  struct Entry {
    std::optional<std::string> subject;
    std::optional<bool> isLoss;
    std::optional<int64_t> count;
    std::optional<std::string> words;  // A part of the message.
  };

  std::vector<Entry> entries;
};

struct HashCheck {
  std::optional<size_t> slot;
  uint64_t hash = 0;  // If there is no slot.
  bool same = true;
};

struct CallsCheck {
  std::vector<CallPattern> calls;
  bool cancelled = false;  // Of the calls cancelled, and not of those made.
};

struct SuspendedCheck {
  std::map<std::string, std::string> codes;  // By the instance's text.
};

struct LogCheck {
  std::vector<std::string> lines;
};

struct StateCheck {
  std::string path;
  Instance instance;
  MachineId machine{};
  std::optional<std::string> state;
};

struct VariableCheck {
  std::string path;
  Instance instance;
  VariableId variable{};
  Value value;
};

struct ErrorCheck {
  std::string code;
  std::optional<std::string> node;
};

using WorldCall = std::variant<TickStep, KeyStep, ActionStep, AxisStep, ClockStep, TimeScaleStep, CollisionStep,
                               SendStep, SpawnStep, DestroyStep, SetStep, SetStateStep, ResumeStep, MockStep,
                               FinishStep, ReplayStep, SaveStep, LoadStep, ReloadStep, SnapshotStep, RollbackStep>;
using Expectation =
    std::variant<LogCheck, StateCheck, VariableCheck, ErrorCheck, CallsCheck, SuspendedCheck, ReportCheck, HashCheck>;

struct ScriptStep;

// What a host's node did when it was recorded.
struct Answer {
  Location location;
  CallPattern call;  // With every input.
  std::vector<Value> outputs;
  std::optional<std::string> failure;
  std::vector<ScriptStep> steps;  // Its calls back into the world.
  int64_t times = 1;
};

struct ScriptStep {
  // Each is null if the step is of another kind.
  template <class T>
  const T* call() const {
    return std::get_if<T>(std::get_if<WorldCall>(&action));
  }
  template <class T>
  const T* check() const {
    return std::get_if<T>(std::get_if<Expectation>(&action));
  }

  Location location;
  std::variant<WorldCall, Expectation> action;
  std::vector<Answer> answers = {};  // For each tick, if it takes several.
};

// The value with each instance in it replaced.
Value mapInstances(const Value& value, const std::function<Instance(Instance)>& replace);

// An instance's name while it exists and has one, and otherwise a text like "guard#7".
std::string addressOf(const World& world, Instance instance);

// Which instance a `spawn` step makes is known only once it has run. So each Instance in a step is a stand-in, whose
// serial number counts `standIns` from 1.
struct Script {
  struct StandIn {
    std::string text;
    std::string behavior;
    uint64_t serial = 0;  // Of one that is written as "guard#7".
  };

  const std::string& textOf(Instance standIn) const { return standIns[standIn.serial() - 1].text; }

  // Each puts the world's own instances in place of the stand-ins.
  Instance resolve(const World& world, Instance standIn) const;
  Value resolve(const World& world, const Value& value) const;
  std::vector<Argument> resolve(const World& world, std::vector<Argument> arguments) const;

  std::vector<ScriptStep> steps;
  std::vector<StandIn> standIns;
  size_t slots = 0;
};

}  // namespace etho
