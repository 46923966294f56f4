// A scenario's steps (section 9 of the language), with their names looked up. Each path and each check is a step here.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "runtime/value/instance_names.hpp"
#include "runtime/world/world.hpp"
#include "schema/source.hpp"

namespace etho {

// Of one step, so that a slip such as "wait": 1e30 is an error and not a run without end.
inline constexpr int64_t kMostTicks = 1'000'000'000;

// The error code of a scene that does not load.
inline constexpr std::string_view kInvalid = "invalid";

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

using WorldCall =
    std::variant<TickStep, KeyStep, ActionStep, AxisStep, ClockStep, TimeScaleStep, CollisionStep, SendStep, SpawnStep,
                 DestroyStep, SetStep, SetStateStep, ResumeStep, MockStep, FinishStep>;
using Expectation = std::variant<LogCheck, StateCheck, VariableCheck, ErrorCheck, CallsCheck, SuspendedCheck>;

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
};

// Which instance a `spawn` step makes is known only once it has run. So each Instance in a step is a stand-in, good
// only for getting its name from `names`.
struct Script {
  // Each puts the world's own instances in place of the stand-ins.
  Instance resolve(const World& world, Instance standIn) const;
  Value resolve(const World& world, const Value& value) const;
  std::vector<Argument> resolve(const World& world, std::vector<Argument> arguments) const;

  std::vector<ScriptStep> steps;
  InstanceNames names;
};

}  // namespace etho
