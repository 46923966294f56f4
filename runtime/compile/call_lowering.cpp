#include "runtime/compile/call_lowering.hpp"

#include <algorithm>

#include "runtime/compile/flows.hpp"
#include "runtime/compile/linker.hpp"
#include "runtime/compile/strong_components.hpp"

namespace etho {
namespace {

// Counted in nodes and terms, with those of the calls that it makes.
constexpr size_t kLargestWrittenOut = 96;

Callee& calleeFor(BehaviorId behavior, Workshop& shop) {
  CallPlan& plan = shop.calls[behavior];
  if (plan.shared != nullptr) return *plan.shared;
  Callee& callee = shop.callees.emplace_back();
  if (plan.writtenOut) {
    callee.back = shop.code.label();
  } else {
    plan.shared = &callee;
  }
  Program& program = shop.program;
  callee.behavior = behavior;
  callee.frame = shop.code.addFrame(true);
  callee.record = shop.code.addToFrame(callee.frame, kInt)[0];
  callee.body = {shop.code.label(), shop.code.addToFrame(callee.frame, kInt)[0]};

  for (const auto& [name, id] : program.behaviors[behavior].variables) {
    const Type type = program.variables[id].type;
    callee.variables[id] = shop.code.addToFrame(callee.frame, type);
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
      shop.code.frames()[callee.frame].plain.emplace_back(Space::Register, cell);
    }
    callee.machines[id] = program.machines.add(std::move(machine));
  }
  return callee;
}

struct Transfer {
  Places to;
  Operands from;
  Type type;
};

// The initial values of the variables that the call does not set.
std::vector<Transfer> initialValues(Callee& callee, std::span<const NodeArgument> given, Workshop& shop) {
  std::vector<Transfer> transfers;
  for (const auto& entry : shop.program.behaviors[callee.behavior].variables) {
    const VariableId id = entry.second;
    const Variable& variable = shop.program.variables[id];
    const auto isGiven = [id](const NodeArgument& argument) { return static_cast<VariableId>(argument.index) == id; };
    const bool isEmptyAlready =
        variable.type.isReference() && variable.initial.items().empty() && variable.initial.asText().empty();
    if (isEmptyAlready || std::any_of(given.begin(), given.end(), isGiven)) continue;
    const auto [constant, isNew] = callee.initialValues.try_emplace(id);
    if (isNew) constant->second = shop.code.constant(variable.initial);
    transfers.push_back({callee.variables.at(id), constant->second, variable.type});
  }
  return transfers;
}

void assignAll(std::span<const Transfer> transfers, Assembler& code) {
  for (const Transfer& transfer : transfers) code.assign(transfer.to, transfer.from, transfer.type);
}

// Writes a Spill or an Unspill, after which the same registers belong to the other side of the call. It carries
// across what it can of the transfers; the values of the rest are moved to temporaries.
void changeFrame(Op op, uint32_t frame, std::vector<Transfer>& transfers, size_t mostCarried, Assembler& code) {
  std::vector<Operand> from;
  std::vector<Place> to;
  std::vector<Transfer> rest;
  for (const Transfer& transfer : transfers) {
    if (!transfer.type.isReference() && to.size() + transfer.to.size() <= mostCarried) {
      from.insert(from.end(), transfer.from.begin(), transfer.from.end());
      to.insert(to.end(), transfer.to.begin(), transfer.to.end());
    } else {
      const Places held = code.temporaries(transfer.type);
      code.copy(held, transfer.from);
      rest.push_back({transfer.to, held, transfer.type});
    }
  }
  code.emit(op, from, to, frame);
  transfers = std::move(rest);
}

// Machines and long literals cost more to repeat than their count of nodes shows.
bool hasSmallDeclarations(const Graph& graph, const Program& program) {
  const auto isShort = [](const Value& value) {
    return value.items().empty() && value.asText().size() <= kLargestWrittenOut;
  };
  const Behavior& behavior = program.behaviors[graph.behavior];
  return behavior.machines.empty() && std::all_of(graph.constants.begin(), graph.constants.end(), isShort) &&
         std::all_of(behavior.variables.begin(), behavior.variables.end(),
                     [&](const auto& entry) { return isShort(program.variables[entry.second].initial); });
}

void dropVariables(Callee& callee, Assembler& code) {
  if (callee.dropVariables) {
    code.repeat(*callee.dropVariables);
  } else if (!callee.owners.empty()) {
    callee.dropVariables = code.emit(Op::Drop, std::span<const Operand>(), callee.owners);
  }
}

void takeResults(NodeId id, Callee& callee, FrameTag caller, Reader& reader) {
  Unit& unit = reader.unit();
  Assembler& code = unit.shop.code;
  const std::vector<TermPlan::ReadOutput>& reads = unit.plan.outputs();
  std::vector<Transfer> results;
  for (uint32_t i = unit.plan.firstOutputFrom(id, 0); i < reads.size() && reads[i].node == id; ++i) {
    results.push_back(
        {unit.outputs[i].places, callee.variables.at(static_cast<VariableId>(reads[i].port)), reads[i].type});
    if (!caller.spilled || !reads[i].type.isReference()) continue;
    const Places owner{reader.owner()};  // The callee lets go of it before the caller has its registers back.
    code.assign(owner, std::exchange(results.back().from, owner), reads[i].type);
  }
  if (!caller.spilled) assignAll(results, code);
  dropVariables(callee, code);
  if (!caller.spilled) return;
  changeFrame(Op::Unspill, caller.frame, results, kMostCarried, code);
  assignAll(results, code);
}

}  // namespace

void planCalls(const Table<BehaviorId, Graph>& graphs, bool optimize, Workshop& shop) {
  shop.calls.resize(graphs.size());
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
  std::vector<size_t> sizes(graphs.size(), kLargestWrittenOut + 1);  // So a cycle is never small.
  for (auto caller = order.nodes.rbegin(); caller != order.nodes.rend(); ++caller) {
    const Graph& graph = graphs[static_cast<BehaviorId>(*caller)];
    size_t size = graph.nodes.size() + graph.wires.size() + graph.terms.size() / 2 + graph.document->variables.size();
    for (const uint32_t callee : calls[*caller]) size += sizes[callee];
    const bool mayWait = cycleWaits[order.groupOf[*caller]];
    if (!mayWait && hasSmallDeclarations(graph, shop.program)) sizes[*caller] = std::min(size, sizes[*caller]);
    shop.calls[graph.behavior] = {order.groupOf[*caller], mayWait, optimize && sizes[*caller] <= kLargestWrittenOut,
                                  nullptr};
  }
}

void lowerCall(NodeId id, uint32_t callerFrame, Reader& reader) {
  const Unit& unit = reader.unit();
  Assembler& code = unit.shop.code;
  const Node& node = unit.graph.nodes[id];
  const auto behavior = static_cast<BehaviorId>(node.subject.id);
  Callee& callee = calleeFor(behavior, unit.shop);
  const FrameTag caller{callerFrame, unit.callee != nullptr &&
                                         unit.shop.calls[unit.graph.behavior].cycle == unit.shop.calls[behavior].cycle};

  const std::span<const NodeArgument> given = node.with.of(unit.graph.arguments);
  std::vector<Transfer> transfers;
  if (!callee.reset) transfers = initialValues(callee, given, unit.shop);
  for (const NodeArgument& argument : given) {
    const auto variable = static_cast<VariableId>(argument.index);
    transfers.push_back(
        {callee.variables.at(variable), reader.read(argument.term), code.program().variables[variable].type});
  }
  if (caller.spilled) changeFrame(Op::Spill, callerFrame, transfers, callee.reset ? 0 : kMostCarried, code);
  if (callee.reset) code.call(callee.reset->entry, callee.reset->link);
  assignAll(transfers, code);
  reader.endReading();
  code.emit(Op::Enter, {unit.callee != nullptr ? unit.callee->record : code.integer(0)}, {callee.record},
            caller.pack());
  if (callee.back) {
    code.jump(callee.body.entry);
    code.bind(*callee.back);
  } else {
    code.call(callee.body.entry, callee.body.link);
  }
  reader.beginNode(false);
  takeResults(id, callee, caller, reader);
}

void writeReset(const Unit& unit) {
  const std::optional<SharedCode>& reset = unit.callee->reset;
  if (!reset) return;
  unit.shop.code.bind(reset->entry);
  assignAll(initialValues(*unit.callee, {}, unit.shop), unit.shop.code);
  unit.shop.code.emit(Op::Return, {reset->link});
}

}  // namespace etho
