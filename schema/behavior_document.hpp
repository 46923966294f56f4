// What a behavior says, with its shape checked but no name yet looked up. Every list is sorted by name.
// A part that is wrong has been reported and stays in place, marked, so that its uses raise no further errors.
#pragma once

#include <bitset>
#include <list>
#include <optional>
#include <span>
#include <vector>

#include "schema/json.hpp"
#include "schema/reporter.hpp"
#include "schema/type.hpp"

namespace etho {

struct VariableDocument {
  Name name;
  const Json* type = nullptr;
  const Json* value = nullptr;
  bool global = false;
  bool isPublic = false;
};

enum class History : uint8_t { None, Shallow, Deep };

struct StateDocument {
  Name name;
  int parent = 0;
  int start = 0;  // 0 for none.
  History history = History::None;
  bool hasRegions = false;  // Its children are active together.
};

struct MachineDocument {
  Name name;
  std::vector<StateDocument> states;  // Each before its children; the first stands for the machine itself.
  bool global = false;
  const Json* clock = nullptr;
  bool valid = true;
};

// An event with its parameters, or a struct with its fields.
struct RecordDocument {
  Name name;
  std::span<const Json> members;  // Each is named by its key, and holds a type.
};

struct RuleDocument {
  Location location;
  std::vector<Name> from;
  std::vector<Name> except;
  const Json* to = nullptr;
  const Json* on = nullptr;
  const Json* key = nullptr;
  const Json* action = nullptr;
  const Json* when = nullptr;
  std::optional<double> after;
  std::optional<double> heldFor;
  std::optional<double> buffer;
  bool restart = false;
  std::optional<uint32_t> then;  // The node that stands for the rule in its wires.
};

struct TransitionsDocument {
  Name machine;
  std::vector<RuleDocument> rules;
};

struct NodeDocument {
  Name id;
  const Json* type = nullptr;
  const Json* in = nullptr;
  const Json* with = nullptr;
  const Json* out = nullptr;
  const Json* otherwise = nullptr;
  const Json* then = nullptr;
  bool valid = true;
  bool isRule = false;       // It has nothing but the `then` of a rule,
  const Json* on = nullptr;  // and the event that this hears.
};

struct FunctionDocument {
  Name name;
  std::vector<VariableDocument> inputs;   // As written.
  std::vector<VariableDocument> outputs;  // Of a pure function: "value".
  std::vector<VariableDocument> variables;
  bool isPure = false;
  const Json* value = nullptr;
  std::vector<NodeDocument> nodes;
  bool valid = true;
};

struct ClockDocument {
  struct Condition {
    Name machine;
    Name state;
    double scale = 0;
  };

  Name name;
  std::vector<Condition> conditions;
};

struct BehaviorDocument {
  bool allows(Warning kind) const { return allowed[static_cast<size_t>(kind)]; }

  Name name;
  size_t file = 0;  // Among the project's files.
  std::span<const Json> usesAsWritten;
  std::vector<int> uses;  // Indexes into the project's behaviors.
  bool complete = true;   // False if declarations could not be read, so that a missing name proves nothing.
  std::vector<VariableDocument> variables;
  std::vector<MachineDocument> machines;
  std::vector<RecordDocument> events;
  std::vector<RecordDocument> structs;
  std::vector<FunctionDocument> functions;
  std::vector<ClockDocument> clocks;
  const Json* clock = nullptr;
  std::vector<TransitionsDocument> transitions;
  const Json* renamed = nullptr;    // An object, which the linker reads.
  std::vector<NodeDocument> nodes;  // Those that stand for rules come last.
  std::list<std::string> ruleNames;
  std::bitset<kWarningCodes.size()> allowed;
};

// The name by which errors and profiles know a rule: "transitions.brain[0]".
inline std::string ruleName(std::string_view machine, size_t number) {
  return concat("transitions.", machine, "[", number, "]");
}

BehaviorDocument readBehavior(const Json& json, bool topOfFile, Reporter& reporter);

}  // namespace etho
