// A behavior with every name looked up and every port typed. Wires and expressions have become one graph of terms.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/api/lowering.hpp"
#include "runtime/api/node_type.hpp"
#include "runtime/compile/linker.hpp"
#include "schema/behavior_document.hpp"

namespace etho {

using TermId = uint32_t;
using NodeId = uint32_t;
inline constexpr uint32_t kAbsent = ~0U;

// A run of items in one of the graph's lists.
struct Range {
  template <class T>
  std::span<const T> of(const std::vector<T>& all) const {
    return {all.data() + first, size};
  }

  uint32_t first = 0;
  uint32_t size = 0;
};

// What a node's settings name.
struct Subject {
  uint32_t id = kAbsent;  // A variable, machine, event, clock, action or axis, or the graph of a behavior or function.
  uint16_t offset = 0;    // Of the part of the variable that is named,
  uint16_t fieldOffset = 0;  // and of the field that is named in its items.
  Type part;
  Type generic;  // What T stands for: failing all else, the type of the node's first input.
  StateId state = kNoState;
};

// What kind of thing the id of a node's subject is.
inline Setting subjectKind(const NodeType& type) {
  const Setting first = type.inputs.empty() ? Setting::None : type.inputs[0].setting;
  return namesVariable(first) ? Setting::Variable : first;
}

// A value to compute. A term comes after its operands.
struct Term {
  enum class Kind : uint8_t {
    Invalid,
    Literal,    // `json`, and a list whose items are not converted yet:
    OpenList,   // both take their type from the port that they reach.
    Constant,   // `index` among the graph's constants.
    Variable,   // `subject`.
    Machine,    // `subject`.
    Output,     // Port `index` of the node `subject`.
    Parameter,  // `index`, of the event `subject`.
    Sender,     // Of the event that a rule hears.
    Node,       // A pure node; its operands are its inputs.
    Call,       // Of the pure function `subject`; its operands are its inputs.
    List,
    Component,  // The slots of its operand from `index` on.
    Peek,       // The variable `subject` of the instance that is its operand.
    ToFloat,
    Join,
  };

  Kind kind = Kind::Invalid;
  Type type;
  bool isLiteral = false;  // A constant that the file gives as a JSON literal, or a default.
  Range operands;
  Subject subject;
  uint32_t index = 0;
  uint32_t site = 0;  // The node or rule that it is written in; see Graph::siteOf.
  const Overload* overload = nullptr;
  const NodeType* nodeType = nullptr;
  const Json* json = nullptr;
  Location location;  // Of an Output, and of a constant or a list that is a node's input.
};

struct Wire {
  NodeId target = 0;
  ExecPort entry;
  const NodeType::SideEntry* side = nullptr;
  bool workLeft = false;  // Whether its node may have more to do once the target has run.
  bool inLoop = false;
  const Json* json = nullptr;
};

struct NodeArgument {
  uint32_t index;  // A parameter's, or a VariableId.
  TermId term;
};

struct Node {
  bool is(NodeKind kind) const { return type != nullptr && type->kind == kind; }

  const NodeDocument* document = nullptr;
  const NodeType* type = nullptr;  // Null if it is unknown.
  Subject subject;
  TermId value = kAbsent;         // Of a pure node,
  bool isRead = false;            // and whether anything names it.
  Range inputs;                   // Among the operands; kAbsent where one is left out.
  Range with;                     //
  Range ports;                    // Its wired named outputs.
  Range wires;                    // All of them: those of the ports, of `else` and of `then`.
  Range otherwise;                // Among the wires.
  Range then;                     //
  std::vector<ExecPort> entries;  // Those that a wire leads to, in the order of the states.
};

struct Rule {
  // It acts in the region of this state.
  StateId anchor() const { return to == kNoState && !from.empty() ? from[0] : to; }

  Location location;
  std::string_view machineName;
  MachineId machine{};
  uint32_t number = 0;  // Among its machine's.
  std::vector<StateId> from;
  std::vector<StateId> except;
  StateId to = kNoState;  // None if it only has a `then`.
  Trigger trigger = Trigger::Turn;
  uint32_t heard = 0;  // The event, the action or the key's filter.
  TermId when = kAbsent;
  std::optional<Time> after;
  std::optional<Time> heldFor;
  std::optional<Time> buffer;
  bool restart = false;
  std::optional<NodeId> then;
};

// Nodes grouped into cycles of exec wires. Every other wire leads to a later group.
struct FlowOrder {
  std::vector<NodeId> nodes;
  std::vector<Range> groups;
  std::vector<uint32_t> groupOf;
};

struct Graph {
  // Nodes and then rules are numbered in one row.
  uint32_t siteOf(const Rule& rule) const { return static_cast<uint32_t>(nodes.size() + (&rule - rules.data())); }

  // Shows `visit` each term that an event or exec node reads directly.
  template <class Visit>
  void forEachInput(const Node& node, Visit&& visit) const {
    if (node.is(NodeKind::Pure)) return;
    for (const TermId input : node.inputs.of(operands)) {
      if (input != kAbsent) visit(input);
    }
    for (const NodeArgument& argument : node.with.of(arguments)) visit(argument.term);
  }

  // Shows `visit` each term that no node reads, but a rule or the function itself.
  template <class Visit>
  void forEachOtherRoot(Visit&& visit) const {
    for (const Rule& rule : rules) {
      if (rule.when != kAbsent) visit(rule.when);
    }
    if (result != kAbsent) visit(result);
  }

  std::string_view functionName() const { return function != nullptr ? function->document->name.text : ""; }

  uint32_t number = 0;  // A behavior's is its id.
  BehaviorId behavior{};
  const BehaviorDocument* document = nullptr;
  const Function* function = nullptr;  // Null for the behavior's own graph.
  TermId result = kAbsent;             // A function's `value`.
  std::vector<Node> nodes;             // By id.
  std::vector<Rule> rules;             // By machine, then as written.
  FlowOrder order;
  bool wiresAreWhole = true;  // False if an error hides some of them.

  std::vector<Term> terms;
  std::vector<TermId> operands;
  std::vector<Value> constants;
  std::vector<NodeArgument> arguments;
  std::vector<ExecPort> ports;
  std::vector<Range> portWires;  // Beside `ports`.
  std::vector<Wire> wires;
};

template <class Id>
Subject subjectOf(Id id) {
  Subject subject;
  subject.id = static_cast<uint32_t>(id);
  return subject;
}

}  // namespace etho
