// Translates between slots and addresses, which change with each compilation, and the names that a save uses.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>
#include "runtime/code/operand.hpp"
#include "runtime/value/handles.hpp"
#include "runtime/value/slot.hpp"
#include "schema/text.hpp"

namespace etho {

// Something that lasts from one call of the host to the next.
struct Kept {
  enum class Kind : uint8_t {
    Variable,
    Machine,
    Memory,    // Of a node or a rule, for an instance or a run.
    Press,     // Of an action.
    Output,    // Of a node, for a flow.
    Progress,  // Of a node that a flow is inside of.
  };
  enum class Form : uint8_t {
    Value,
    Time,   // Of the owner's clock.
    State,  // Of `machine`.
  };

  bool operator<(const Kept& other) const {
    return std::tie(kind, node, name) < std::tie(other.kind, other.node, other.name);
  }

  Kind kind = Kind::Variable;
  std::string name;
  Type type = {};
  Operands slots = {};  // A constant among them is saved, and not restored.
  Form form = Form::Value;
  std::string node = {};
  std::string nodeType = {};
  VariableId variable{};
  MachineId machine{};
  std::optional<BehaviorId> run = {};  // Of an output that is a variable of this behavior.
  Slot mask = 0;                       // A save holds the slot xored with this.
  std::optional<Slot> ifMissing = {};  // Progress without this must be in the save, or the flow is lost.
  bool isRead = true;
};

// An instruction that a waiting flow can depend on. 0 is none.
using LandmarkId = uint32_t;

struct Landmark {
  uint32_t route = 0;
  uint32_t node = 0;
  uint32_t address = 0;  // That a Link gives, or that follows a Wait or a Fork. 0 if no flow gets there.
};

// The ways to the waits of one lowering of a graph. A junction is a node, or a cycle of them; each way leads to a later
// one.
struct Route {
  struct Node {
    std::string id;  // Empty unless a wait can follow.
    std::string type;
    uint32_t junction = 0;
    uint32_t frame = 0;
    bool isEvent = false;
    LandmarkId stop = 0;  // Its Wait, its Fork, or the Link of its call.
    std::optional<uint32_t> callee;
    uint32_t callerTag = 0;
    std::vector<Kept> progress;
  };

  struct Way {
    uint32_t from = 0;
    uint32_t to = 0;
    std::string output;     // "then", "else" or "out.NAME".
    bool isBranch = false;  // Of a Fork.
    uint32_t index = 0;     // Among the wires of that output.
    LandmarkId next = 0;
    LandmarkId breakTo = 0;
  };

  // Its registers, if it needs them, say by which way the flow came and where it goes on.
  struct Junction {
    std::vector<Way> ways;
    std::optional<Operand> taken;
    std::optional<Operand> next;
    std::optional<Operand> breakTo;
  };

  BehaviorId behavior{};  // That declares the graph.
  std::vector<Node> nodes;
  std::vector<Junction> junctions;

  // Of a call: the registers for the landmark that made it, and for where it returns to.
  std::optional<Operand> caller;
  std::optional<Operand> link;
};

// What a graph says that something used to be called.
struct Rename {
  enum class Kind : uint8_t { Behavior, Variable, Machine, State, Field, Node, Function, Call };

  bool operator<(const Rename& other) const {
    return std::tie(kind, owner, from) < std::tie(other.kind, other.owner, other.from);
  }

  Kind kind;
  // A behavior, or "" for a global; "behavior.machine" for a state; a field's struct; a call's function.
  std::string owner;
  std::string from;
};

// Each list of Kept is sorted.
struct SaveMap {
  struct Behavior {
    std::vector<Kept> kept;
    std::optional<uint32_t> route;
  };

  std::vector<Kept> globals;
  std::vector<Behavior> behaviors;
  std::map<uint32_t, std::vector<Kept>> frames;  // Those of flows that can wait.
  std::vector<Route> routes;
  std::vector<Landmark> landmarks{1};
  std::map<Rename, std::string> renames;
};

// A rule's place in its list changes too easily, so a save knows it as "transitions.MACHINE.TO.FROM+FROM.TRIGGER".
inline constexpr std::string_view kRulePrefix = "transitions.";

inline std::string savedRuleName(std::string_view machine, std::string_view to, const std::set<std::string>& from,
                                 std::string_view trigger) {
  std::string states;
  for (const std::string& state : from) states += concat(states.empty() ? "" : "+", state);
  return concat(kRulePrefix, machine, ".", to, ".", states, ".", trigger);
}

}  // namespace etho
