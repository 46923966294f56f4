#include "runtime/compile/call_lowering.hpp"

#include <algorithm>

#include "runtime/compile/flows.hpp"
#include "runtime/compile/linker.hpp"
#include "runtime/compile/strong_components.hpp"

namespace etho {
namespace {

Callee& prepare(BehaviorId behavior, Workshop& shop) {
  Callee& callee = shop.callees[behavior];
  if (std::exchange(callee.prepared, true)) return callee;
  Program& program = shop.program;
  shop.calleesToLower.push_back(behavior);
  callee.frame = static_cast<uint32_t>(program.frames.size());
  program.frames.emplace_back();
  callee.body = {shop.code.label(), shop.addToFrame(callee.frame, kInt)[0]};
  callee.record = shop.addToFrame(callee.frame, kInt)[0];
  program.frames[callee.frame].callRecord = callee.record;

  for (const auto& [name, id] : program.behaviors[behavior].variables) {
    const Type type = program.variables[id].type;
    callee.variables[id] = shop.addToFrame(callee.frame, type);
    if (type.isReference()) callee.owners.push_back(callee.variables[id][0]);
  }
  if (callee.variables.size() > SharedCode::kLongestWrittenOut)
    callee.reset = {shop.code.label(), shop.code.registers().place()};

  for (const auto& [name, id] : program.behaviors[behavior].machines) {
    Machine machine;
    machine.id = static_cast<MachineId>(program.machines.size());
    machine.name = name;
    machine.scope = Machine::Scope::Call;
    machine.tree = program.machines[id].tree;
    machine.stateNames = program.machines[id].stateNames;
    const uint32_t first = shop.code.registers().size();
    layOutMachine(machine, shop.code.registers());
    for (uint32_t cell = first; cell < shop.code.registers().size(); ++cell) {
      program.frames[callee.frame].plain.emplace_back(Space::Register, cell);
    }
    callee.machines[id] = program.machines.add(std::move(machine));
  }
  return callee;
}

// Gives the variables their initial values, but for those that the call is about to set.
void resetVariables(BehaviorId behavior, std::span<const NodeArgument> given, Workshop& shop) {
  for (const auto& entry : shop.program.behaviors[behavior].variables) {
    const VariableId id = entry.second;
    const Variable& variable = shop.program.variables[id];
    const auto isGiven = [id](const NodeArgument& argument) { return static_cast<VariableId>(argument.index) == id; };
    const bool isEmptyAlready = variable.type.isReference() && variable.initial == Value::defaultOf(variable.type);
    if (isEmptyAlready || std::any_of(given.begin(), given.end(), isGiven)) continue;
    Callee& callee = shop.callees[behavior];
    const auto [constant, isNew] = callee.initialValues.try_emplace(id);
    if (isNew) constant->second = shop.code.constant(variable.initial);
    shop.code.assign(callee.variables.at(id), constant->second, variable.type);
  }
}

Operands copied(const Operands& value, Assembler& code) {
  Operands copy;
  for (const Operand slot : value) copy.add(slot.in(Space::Register) ? code.compute(Op::Copy, {slot}) : slot);
  return copy;
}

void takeResults(NodeId id, Callee& callee, FrameTag caller, Reader& reader) {
  Unit& unit = reader.unit();
  Assembler& code = unit.shop.code;
  const std::vector<TermPlan::ReadOutput>& reads = unit.plan.outputs();
  const uint32_t first = unit.plan.firstOutputFrom(id, 0);
  std::vector<Places> held;  // While the callee's registers go back to the caller.
  for (uint32_t i = first; i < reads.size() && reads[i].node == id; ++i) {
    const Type type = reads[i].type;
    if (caller.spilled) held.push_back(type.isReference() ? Places{reader.owner()} : code.temporaries(type));
    code.assign(caller.spilled ? held.back() : unit.outputs[i].places,
                callee.variables.at(static_cast<VariableId>(reads[i].port)), type);
  }
  if (callee.dropVariables) {
    code.repeat(*callee.dropVariables);
  } else if (!callee.owners.empty()) {
    callee.dropVariables = code.emit(Op::Drop, std::span<const Operand>(), callee.owners);
  }
  if (caller.spilled) code.emit(Op::Unspill, {}, {}, caller.frame);
  for (uint32_t i = 0; i < held.size(); ++i)
    code.assign(unit.outputs[first + i].places, held[i], reads[first + i].type);
}

}  // namespace

void planCalls(const Table<BehaviorId, Graph>& graphs, Workshop& shop) {
  shop.callees.resize(graphs.size());
  std::vector<std::vector<uint32_t>> calls(graphs.size());
  std::vector<bool> waits(graphs.size());
  for (size_t caller = 0; caller < graphs.size(); ++caller) {
    const Graph& graph = graphs[static_cast<BehaviorId>(caller)];
    const std::vector<bool> reached = reachedNodes(graph, true);
    for (NodeId id = 0; id < reached.size(); ++id) {
      if (reached[id] && graph.nodes[id].type->waits) waits[caller] = true;
      if (reached[id] && graph.nodes[id].type->calls) calls[caller].push_back(graph.nodes[id].subject.id);
    }
  }
  const FlowOrder order = strongComponents(
      static_cast<uint32_t>(graphs.size()), [&](uint32_t caller) { return calls[caller].size(); },
      [&](uint32_t caller, uint32_t index) { return calls[caller][index]; });
  std::vector<bool> cycleWaits(order.groups.size());
  for (auto caller = order.nodes.rbegin(); caller != order.nodes.rend(); ++caller) {
    const auto calleeWaits = [&](uint32_t callee) { return cycleWaits[order.groupOf[callee]]; };
    if (waits[*caller] || std::any_of(calls[*caller].begin(), calls[*caller].end(), calleeWaits)) {
      cycleWaits[order.groupOf[*caller]] = true;
    }
  }
  for (size_t behavior = 0; behavior < graphs.size(); ++behavior) {
    Callee& callee = shop.callees[static_cast<BehaviorId>(behavior)];
    callee.cycle = order.groupOf[behavior];
    callee.waits = cycleWaits[callee.cycle];
  }
}

void lowerCall(NodeId id, uint32_t callerFrame, Reader& reader) {
  const Unit& unit = reader.unit();
  Assembler& code = unit.shop.code;
  const Node& node = unit.graph.nodes[id];
  const auto behavior = static_cast<BehaviorId>(node.subject.id);
  Callee& callee = prepare(behavior, unit.shop);
  const FrameTag caller{callerFrame, unit.callee != nullptr && unit.callee->cycle == callee.cycle};

  const std::span<const NodeArgument> given = node.with.of(unit.graph.arguments);
  std::vector<Operands> arguments;
  for (const NodeArgument& argument : given) {
    const Operands value = reader.read(argument.term);
    arguments.push_back(caller.spilled ? copied(value, code) : value);
  }
  if (caller.spilled) code.emit(Op::Spill, {}, {}, callerFrame);
  if (callee.reset) {
    code.call(callee.reset->entry, callee.reset->link);
  } else {
    resetVariables(behavior, given, unit.shop);
  }
  for (size_t i = 0; i < given.size(); ++i) {
    const auto variable = static_cast<VariableId>(given[i].index);
    code.assign(callee.variables.at(variable), arguments[i], code.program().variables[variable].type);
  }
  reader.endReading();
  code.emit(Op::Enter, {unit.callee != nullptr ? unit.callee->record : code.integer(0)}, {callee.record},
            caller.pack());
  code.call(callee.body.entry, callee.body.link);
  reader.beginNode(false);
  takeResults(id, callee, caller, reader);
}

void writeReset(const Unit& unit) {
  const std::optional<SharedCode>& reset = unit.callee->reset;
  if (!reset) return;
  unit.shop.code.bind(reset->entry);
  resetVariables(unit.graph.behavior, {}, unit.shop);
  unit.shop.code.emit(Op::Return, {reset->link});
}

}  // namespace etho
