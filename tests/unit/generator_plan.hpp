// What a generated scene declares, and how each of its behaviors behaves. All of it is chosen before any node is.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "schema/text.hpp"
#include "schema/type.hpp"
#include "tests/unit/random.hpp"

namespace etho::test {

// Joined parts. Written with braces, they are evaluated from the left on every compiler.
struct Text : std::string {
  template <class... Parts>
  Text(const Parts&... parts) : std::string(concat(parts...)) {}
};

std::string commaSeparated(const std::vector<std::string>& parts);
std::string inQuotes(std::string_view text);
std::string listOf(std::vector<std::string> texts);
std::string objectOf(const std::vector<std::string>& members);

// What a piece of a graph does beyond computing with its own instance's values.
using Traits = unsigned;
inline constexpr Traits kDefers = 1;     // Logs, sends or spawns.
inline constexpr Traits kWaits = 2;      //
inline constexpr Traits kShares = 4;     // Writes a global.
inline constexpr Traits kHeavy = 8;      // Makes a text, a list or a map, recurses or destroys.
inline constexpr Traits kFails = 16;     // Stops the run, for some instance at some time.
inline constexpr Traits kCauses = 32;    // Starts other flows, so a flow that it can start must ration it.
inline constexpr Traits kFans = 64;      // Is heard by everyone, so only a few may do it.
inline constexpr Traits kLingers = 128;  // Waits in a loop for ever.
inline constexpr Traits kTangles = 256;  // Waits in a way that a wide run leaves to one instance at a time.

constexpr bool covers(Traits allowed, Traits needed) { return (needed & ~allowed) == 0; }

struct Manner {
  Traits freely = 0;
  Traits guarded = 0;  // Only behind a Branch that seldom lets an instance through.
};

// Two structs, of which only Item holds a reference, and two maps.
struct DataTypes {
  Type body = Type::structure("Body", {{"at", kVec2}, {"hits", kInt}, {"mass", kFloat}});
  Type item = Type::structure("Item", {{"body", body}, {"count", kInt}, {"name", kText}});
  Type counts = Type::map(kInt, kInt);
  Type stock = Type::map(kText, item);
};

const DataTypes& dataTypes();
const std::vector<Type>& variableTypes();

inline constexpr const char* kActions[] = {"act", "jump"};
inline constexpr const char* kScaledClocks[] = {"game", "side"};

// No flow that ends comes within thousands of steps of this, so where it trips makes no difference.
inline constexpr int kStepLimit = 50000;

struct VariablePlan {
  std::string name;
  Type type;
  bool global = false;
  bool isPublic = false;
};

struct MachinePlan {
  std::string name;
  std::vector<std::string> states;
  std::vector<std::string> regions;  // They are among the states too.
  std::string declaration;
  bool global = false;
};

struct EventPlan {
  std::string name;
  std::vector<VariablePlan> parameters;
};

struct FunctionPlan {
  std::string name;
  bool isPure = false;
  std::vector<VariablePlan> inputs;
  std::vector<VariablePlan> outputs;  // A pure one has just "value".
  Traits traits = 0;
  int work = 0;
};

// An actor has a crowd and many events. Any other behavior is there to be called.
//
// Beside `variables`, which statements write at will, each has these:
//   id    differs from instance to instance
//   age   counts turns
//   fuel  is spent on causing flows or, in a call, on recursion; so all of that comes to an end
//   sum   mixes in values that would otherwise be overwritten unseen
//   peer  is the instance that started next
struct BehaviorPlan {
  bool isPure() const { return function != nullptr && function->isPure; }

  std::string name;
  bool isActor = false;
  bool recurses = false;
  bool isTerse = false;     // So small that a call of it can be written out, or that its turn can never be blocked.
  bool isRestless = false;  // It mostly moves and waits, so that visits begin and end in every order.
  bool isNosy = false;      // It reads the public variables of others.
  const char* clock = "game";
  int count = 0;
  Manner manner;
  std::vector<VariablePlan> variables;
  std::vector<MachinePlan> machines;

  // A function's nodes are written as if for a behavior that has these too.
  const FunctionPlan* function = nullptr;
  std::vector<VariablePlan> readOnly;
};

struct ScenePlan {
  bool isLarge() const { return population > 1000; }

  int population = 0;
  Traits possible = 0;
  bool bendsTime = false;  // Its clocks and instances are scaled and paused.
  std::vector<VariablePlan> globals;
  std::vector<MachinePlan> machines;
  std::vector<EventPlan> events;
  std::vector<BehaviorPlan> actors;
  std::vector<BehaviorPlan> callees;
  BehaviorPlan toolbox;  // Everyone calls its functions.
};

ScenePlan planScene(Random& random);
Manner chooseManner(const ScenePlan& scene, Random& random);

// With any chance at all, an int and a float come first.
std::vector<VariablePlan> planVariables(std::string_view prefix, int chanceOfEachType, int more, Random& random);

// What a node that hears the event gives.
std::vector<VariablePlan> withSender(const EventPlan& event);

std::string fileOf(std::string_view behavior);
std::vector<std::string> allFiles(const ScenePlan& scene);

// The key "variables", with those that are `declared` already.
std::string declareVariables(const std::vector<VariablePlan>& variables, std::vector<std::string> declared,
                             Random& random);

// As JSON.
std::string declareStructs();
std::string typesOf(const std::vector<VariablePlan>& variables);
std::string literalOf(Type type, Random& random);

}  // namespace etho::test
