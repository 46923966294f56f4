// What the parts of lowering share. A behavior's graph is lowered once for its instances and, if Run behavior names
// it, once more as a call, with its variables and machines in registers (rule 5.9). Each of the two is a context, in
// which the functions that it calls are lowered too. Each lowering of a graph is a unit.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include <map>
#include "runtime/code/assembler.hpp"
#include "runtime/compile/call_graph.hpp"
#include "runtime/compile/graph.hpp"
#include "runtime/compile/term_plan.hpp"

namespace etho {

// Code that many places run: written out at each if it is short, and otherwise called.
struct SharedCode {
  static constexpr size_t kLongestWrittenOut = 16;

  Label entry{};
  Place link;
};

// The last occasions on which a rule acted in a region of a machine, and in any region inside it.
struct RegionMarks {
  Place here;
  Place inside;
};
using RuleMarks = std::map<std::pair<MachineId, uint32_t>, RegionMarks>;

struct Callee;

// Whose variables and machines a unit works on.
struct Context {
  BehaviorId behavior{};
  Callee* run = nullptr;                            // Null for an instance's.
  std::unordered_map<uint32_t, Callee*> functions;  // By graph: those that serve all their calls.
  std::unordered_map<uint32_t, Place> memory;       // By site.
  std::vector<Kept> kept;                           // That memory, as saves know it.
  std::map<ActionId, Press> presses;
  RuleMarks wins;              // Only of machines with regions.
  std::vector<Place> cleared;  // What a run keeps in place of an instance's columns.
};

// One lowering of a graph as a call.
struct Callee {
  const Graph* graph = nullptr;
  Context* context = nullptr;
  std::optional<Label> back;  // If it serves one call only: where that goes on.
  SharedCode body;
  Label begun{};  // Follows the clearing of its context.
  uint32_t frame = 0;
  Place record;
  std::optional<uint32_t> route;  // If it can wait.
  Place caller;
  std::unordered_map<VariableId, Places> variables;

  std::unordered_map<MachineId, MachineId> machines;
  std::vector<Place> owners;  // Those of its variables' slots that are references.
  std::optional<Instruction> dropVariables;
  std::optional<SharedCode> reset;
};

struct Workshop {
  void mark() {
    if (profile) code.emit(Op::Mark);
  }
  void markForProbe(MarkKind kind, uint32_t site, uint32_t extra = 0);

  // For a value that lasts as long as the load. However often it is asked for, the program holds it once.
  Operands constant(const Value& value);

  // A slot that begins as 0, for each instance or for each run of a behavior.
  Place addMemory(Context& context, bool isTimestamp);
  Press press(Context& context, ActionId action);

  uint32_t addRoute(const Graph& graph);
  LandmarkId addLandmark(uint32_t route, NodeId node);

  // Enters a flow among those who hear a trigger. `subject` is the event or machine that it belongs to.
  void addListener(BehaviorId behavior, Trigger trigger, uint32_t subject, const Listener& listener);

  Program& program;
  Assembler& code;
  const std::vector<Graph>& graphs;
  const CallGraph& calls;
  bool profile = false;
  std::vector<bool> writtenOut = {};  // By graph: small enough for each call to have a copy of its own.
  std::vector<Place> ownerPool = {};  // For the texts and lists that one reading makes.
  std::vector<Place> handOvers = {};  // Hold the results of a recursive call while its frame goes back to the caller.
  std::deque<Context> contexts = {};
  std::deque<Callee> callees = {};
  std::unordered_map<uint32_t, Callee*> runs = {};  // By graph: those that serve all their calls.
  std::unordered_map<const Kernel*, uint32_t> kernels = {};
  std::unordered_map<const Value*, Operands> constants = {};
  std::set<MachineId> machinesWithVisits = {};
  RuleMarks globalMoves = {};                                          // Rule 6.3.
  std::map<std::pair<MachineId, ActionId>, Place> globalPresses = {};  // The last that has moved a global machine.
};

struct Unit {
  Places variable(VariableId id) const;
  const Machine& machine(MachineId id) const;
  Place memory(uint32_t site, Kept description) const;

  // Null unless the unit can wait.
  Route* route() const { return routeId ? &shop.program.saveMap.routes[*routeId] : nullptr; }
  LandmarkId addStop(NodeId node) const { return route()->nodes[node].stop = shop.addLandmark(*routeId, node); }

  // Fills in which node or rule it belongs to.
  Kept ofSite(uint32_t site, Kept kept) const;

  // Whether it is called in the middle of a reading, and whether that can be one of its own.
  bool isPure() const { return graph.function != nullptr && graph.function->document->isPure; }
  bool interruptsItself() const { return isPure() && shop.calls.isRecursive(graph.number); }

  struct DataOutput {
    Places places;
    Operands value;  // The places, unless the value is read from where the world puts it.
  };

  Workshop& shop;
  const Graph& graph;
  const TermPlan& plan;
  const WaitPlan& waits;
  uint32_t firstSite = 0;
  Context& context;
  Callee* callee = nullptr;
  std::optional<uint32_t> routeId;
  std::vector<DataOutput> outputs = {};  // Beside the plan's; empty for nodes that the unit never runs.
  std::unordered_map<NodeId, Label> ruleEntries = {};
};

// The order of a listener that notes a press. Those of nodes and rules follow.
inline constexpr uint32_t kFirstOrder = 0;

}  // namespace etho
