// What there is to show of a file, as plain data. It mirrors tools/editor/src/api/document.ts, which explains it.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/api/node_type.hpp"
#include "schema/behavior_document.hpp"
#include "schema/diagnostic.hpp"

namespace etho::tools {

using Names = std::vector<std::string>;

struct WrittenInput {
  std::string form;
  std::string text;
};

struct PortView {
  std::string id;
  std::string label;
  Type type;  // Invalid for an exec port, and where it is not known.
  bool isExec = false;
  bool isState = false;
  bool wirable = true;
  bool required = false;
  bool isWired = false;
  std::optional<WrittenInput> written;
  std::optional<std::string> placeholder;
  std::shared_ptr<const Names> choices;
};

struct NodeView {
  std::string id;
  std::string type;
  std::string kind;
  const NodeType* declaration = nullptr;  // Good while the OpenedFile is; null for an unknown type.
  std::string help;
  std::string family;
  std::string comment;
  std::string machine;  // The one that it names, or is wired to.
  std::optional<std::array<double, 2>> position;
  std::vector<PortView> inputs;
  std::vector<PortView> outputs;
  bool canAddOutputs = false;
};

struct WireView {
  enum class Kind : uint8_t { Exec, Data, Mention };

  struct End {
    size_t node = 0;  // Among the graph's.
    std::string port;
  };

  End from;
  End to;
  Kind kind = Kind::Exec;
  Type type;
  size_t order = 0;  // 0 if it is its output's only one.
};

struct GraphView {
  std::string id;
  std::string function;
  std::string signature;              // Of a function: "reach(goal: vec2) -> bool".
  std::optional<WrittenInput> value;  // What a pure function gives, unless its nodes return it.
  std::vector<NodeView> nodes;        // As the checked graph numbers them.
  std::vector<WireView> wires;
};

struct VariableView {
  std::string name;
  std::string type;
  std::string value;
  bool global = false;
  bool isPublic = false;
  std::string declaredIn;
};

struct EventView {
  std::string name;
  std::vector<std::pair<std::string, std::string>> parameters;  // Names and types.
  std::string declaredIn;
};

struct StateView {
  std::string name;
  std::optional<std::string> parent;
  std::optional<std::string> start;
  History history = History::None;
  bool hasRegions = false;
};

struct RuleView {
  Names from;
  Names except;
  std::optional<std::string> to;
  std::optional<std::string> on;
  std::optional<std::string> key;
  std::optional<std::string> action;
  std::optional<std::string> when;
  std::optional<std::string> comment;
  std::optional<double> buffer;
  std::optional<double> after;
  std::optional<double> heldFor;
  bool restart = false;
  std::string label;
  Names then;
};

struct MachineView {
  std::string name;
  bool global = false;
  std::optional<std::string> start;
  std::vector<StateView> states;
  std::vector<RuleView> rules;
  std::string declaredIn;
};

struct BehaviorView {
  std::string name;
  std::string comment;
  Names uses;
  std::vector<VariableView> variables;
  std::vector<EventView> events;
  std::vector<MachineView> machines;
  std::vector<GraphView> graphs;
  Names types;
};

struct ProblemView {
  struct Place {
    std::optional<std::string> graph;
    std::optional<std::string> node;
    std::optional<std::string> port;
    std::optional<std::pair<std::string, size_t>> rule;  // Its machine and index.
  };

  Diagnostic diagnostic;
  Place place;
};

}  // namespace etho::tools
