// A scenario's steps (section 9 of the language), with their names looked up. Each path and each check is a step here.
#pragma once

#include <cstdint>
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
    std::variant<TickStep, KeyStep, CollisionStep, SendStep, SpawnStep, DestroyStep, SetStep, SetStateStep>;
using Expectation = std::variant<LogCheck, StateCheck, VariableCheck, ErrorCheck>;

struct ScriptStep {
  Location location;
  std::variant<WorldCall, Expectation> action;
};

// Which instance a `spawn` step makes is known only once it has run. So each Instance in a step is a stand-in, good
// only for getting its name from `names`.
struct Script {
  std::vector<ScriptStep> steps;
  InstanceNames names;
};

}  // namespace etho
