// What the parts of lowering share. A graph is lowered once for its instances and, if Run behavior names it, once
// more as a call, with its variables and machines in registers (rule 5.9). Each of the two is a unit.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "runtime/code/assembler.hpp"
#include "runtime/compile/graph.hpp"
#include "runtime/compile/term_plan.hpp"

namespace etho {

// Code that many places run: written out at each if it is short, and otherwise called.
struct SharedCode {
  static constexpr size_t kLongestWrittenOut = 16;

  Label entry{};
  Place link;
};

// One lowering of a behavior as a call.
struct Callee {
  BehaviorId behavior{};
  std::optional<Label> back;  // If it serves one call only: where that goes on.
  SharedCode body;
  uint32_t frame = 0;
  Place record;
  std::unordered_map<VariableId, Places> variables;
  std::unordered_map<VariableId, Operands> initialValues;
  std::unordered_map<MachineId, MachineId> machines;
  std::vector<Place> owners;  // Those of its variables that are texts or lists.
  std::optional<Instruction> dropVariables;
  std::optional<SharedCode> reset;
};

// What is known of a behavior as something to call.
struct CallPlan {
  uint32_t cycle = 0;  // Behaviors with the same number can reach each other.
  bool waits = false;
  bool writtenOut = false;  // Small enough for each call to have a copy of its own.
  Callee* shared = nullptr;
};

struct Workshop {
  void mark() {
    if (profile) code.emit(Op::Mark);
  }

  Program& program;
  Assembler& code;
  bool profile = false;
  Place reading;                 // Counts the readings that use routines.
  std::vector<Place> ownerPool;  // For the texts and lists that one reading makes.
  Table<BehaviorId, CallPlan> calls;
  std::deque<Callee> callees;
  std::unordered_map<const Kernel*, uint32_t> kernels;
  std::set<MachineId> machinesWithVisits;
};

struct Unit {
  Places variable(VariableId id) const {
    const Variable& declared = shop.program.variables[id];
    return callee != nullptr && declared.owner ? callee->variables.at(id) : declared.places;
  }

  const Machine& machine(MachineId id) const {
    const bool inCall = callee != nullptr && shop.program.machines[id].scope == Machine::Scope::Local;
    return shop.program.machines[inCall ? callee->machines.at(id) : id];
  }

  struct DataOutput {
    Places places;
    Operands value;  // The places, unless the value is read from where the world puts it.
  };

  Workshop& shop;
  const Graph& graph;
  const TermPlan& plan;
  uint32_t firstSite = 0;
  Callee* callee = nullptr;
  std::vector<DataOutput> outputs;  // Beside the plan's; empty for nodes that the unit never runs.
};

// Enters a flow of the unit among those who hear a trigger. `subject` is the event or machine that it belongs to.
void addListener(const Unit& unit, Trigger trigger, uint32_t subject, const Listener& listener);

}  // namespace etho
