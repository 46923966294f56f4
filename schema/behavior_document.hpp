// What a behavior says, with its shape checked but no name yet looked up. Every list is sorted by name.
// A part that is wrong has been reported and stays in place, marked, so that its uses raise no further errors.
#pragma once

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

struct StateDocument {
  Name name;
  int parent = 0;
  int start = 0;  // 0 for none.
  bool history = false;
};

struct MachineDocument {
  Name name;
  std::vector<StateDocument> states;  // Each before its children; the first stands for the machine itself.
  bool global = false;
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
  const Json* to = nullptr;
  const Json* on = nullptr;
  const Json* when = nullptr;
  std::optional<double> after;
  bool restart = false;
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
};

struct BehaviorDocument {
  Name name;
  size_t file = 0;  // Among the project's files.
  std::span<const Json> usesAsWritten;
  std::vector<int> uses;  // Indexes into the project's behaviors.
  bool complete = true;   // False if declarations could not be read, so that a missing name proves nothing.
  std::vector<VariableDocument> variables;
  std::vector<MachineDocument> machines;
  std::vector<RecordDocument> events;
  std::vector<RecordDocument> structs;
  std::vector<TransitionsDocument> transitions;
  std::vector<NodeDocument> nodes;
};

BehaviorDocument readBehavior(const Json& json, bool topOfFile, Reporter& reporter);

}  // namespace etho
