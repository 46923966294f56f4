#include "runtime/compile/call_lowering.hpp"
#include <algorithm>
#include "runtime/compile/linker.hpp"

namespace etho {
namespace {

using Transfer = Assembler::Transfer;

// Counted in nodes and terms, with those of the calls that it makes.
constexpr size_t kLargestWrittenOut = 96;

const Directory<VariableId>& variablesOf(const Graph& graph, const Program& program) {
  return graph.function != nullptr ? graph.function->variables : program.behaviors[graph.behavior].variables;
}

bool isResultOf(const Graph& graph, VariableId id) {
  return graph.result != kAbsent && id == graph.function->outputs[0];
}

void addMachines(Callee& callee, Workshop& shop) {
  Program& program = shop.program;
  for (const auto& [name, id] : program.behaviors[callee.graph->behavior].machines) {
    Machine machine;
    machine.id = static_cast<MachineId>(program.machines.size());
    machine.name = name;
    machine.scope = Machine::Scope::Call;
    machine.owner = callee.graph->behavior;
    machine.tree = program.machines[id].tree;
    machine.stateNames = program.machines[id].stateNames;
    const uint32_t first = shop.code.registers().size();
    layOutMachine(machine, shop.code.registers());
    for (uint32_t cell = first; cell < shop.code.registers().size(); ++cell)
      shop.code.frames()[callee.frame].plain.emplace_back(Space::Register, cell);
    callee.machines[id] = program.machines.add(std::move(machine));
  }
}

Callee& calleeFor(const Graph& graph, const Unit& caller) {
  Workshop& shop = caller.shop;
  Callee*& shared = (graph.function != nullptr ? caller.context.functions : shop.runs)[graph.number];
  if (shared != nullptr) return *shared;

  Callee& callee = shop.callees.emplace_back();
  if (shop.writtenOut[graph.number]) {
    callee.back = shop.code.label();
  } else {
    shared = &callee;
  }
  callee.graph = &graph;
  callee.frame = shop.code.addFrame(true);
  callee.record = shop.code.addToFrame(callee.frame, kInt)[0];
  callee.body = {shop.code.label(), shop.code.addToFrame(callee.frame, kInt)[0]};
  callee.begun = graph.function != nullptr ? callee.body.entry : shop.code.label();
  if (shop.calls.waits(graph.number)) {
    callee.route = shop.addRoute(graph);
    callee.caller = shop.code.addToFrame(callee.frame, kInt)[0];
    shop.program.saveMap.routes.back().caller = callee.caller;
    shop.program.saveMap.routes.back().link = callee.body.link;
  }
  for (const auto& [name, id] : variablesOf(graph, shop.program)) {
    const Type type = shop.program.variables[id].type;
    // A `value` is set after the function's own calls, so they need not keep it.
    const bool outlivesCalls = !isResultOf(graph, id) || !type.references().empty();
    const Places& places = callee.variables[id] =
        outlivesCalls ? shop.code.addToFrame(callee.frame, type) : shop.code.registers().places(type);
    for (const uint16_t slot : type.references()) callee.owners.push_back(places[slot]);
  }
  if (callee.variables.size() > SharedCode::kLongestWrittenOut)
    callee.reset = {shop.code.label(), shop.code.registers().place()};

  callee.context = &caller.context;
  if (graph.function != nullptr) return callee;
  callee.context = &shop.contexts.emplace_back();
  callee.context->behavior = graph.behavior;
  callee.context->run = &callee;
  addMachines(callee, shop);
  return callee;
}

// The initial values of the variables that the call does not set.
std::vector<Transfer> initialValues(Callee& callee, std::span<const NodeArgument> given, Workshop& shop) {
  std::vector<Transfer> transfers;
  for (const auto& entry : variablesOf(*callee.graph, shop.program)) {
    const VariableId id = entry.second;
    const Variable& variable = shop.program.variables[id];
    const auto isGiven = [id](const NodeArgument& argument) { return static_cast<VariableId>(argument.index) == id; };
    const bool isEmptyAlready =
        variable.type.isReference() && variable.initial.items().empty() && variable.initial.asText().empty();
    if (isEmptyAlready || isResultOf(*callee.graph, id) || std::any_of(given.begin(), given.end(), isGiven)) continue;
    transfers.push_back({callee.variables.at(id), shop.constant(variable.initial), variable.type});
  }
  return transfers;
}

// No source is among the targets, or held by one.
void assignEach(std::span<const Transfer> transfers, Assembler& code) {
  for (const Transfer& transfer : transfers) code.assign(transfer.to, transfer.from, transfer.type);
}

// Writes a Spill or an Unspill, after which the same registers belong to the other side of the call. It carries
// across what it can of the transfers; the values of the rest are moved to temporaries.
void changeFrame(Op op, uint32_t frame, std::vector<Transfer>& transfers, size_t mostCarried, Assembler& code) {
  Transfer carried;
  std::vector<Transfer> rest;
  for (const Transfer& transfer : transfers) {
    if (transfer.type.references().empty() && carried.to.size() + transfer.to.size() <= mostCarried) {
      carried.from.add(transfer.from);
      carried.to.add(transfer.to);
    } else {
      const Places held = code.temporaries(transfer.type);
      code.copy(held, transfer.from);
      rest.push_back({transfer.to, held, transfer.type});
    }
  }
  code.emit(op, carried.from, carried.to, frame);
  transfers = std::move(rest);
}

// Machines and long literals cost more to repeat than their count of nodes shows.
bool hasSmallDeclarations(const Graph& graph, const Program& program) {
  const auto isShort = [](const Value& value) {
    return value.items().empty() && value.asText().size() <= kLargestWrittenOut;
  };
  const auto isPlain = [&](const Value& value) {
    return isShort(value) ||
           (value.type().isStruct() && std::all_of(value.items().begin(), value.items().end(), isShort));
  };
  const Directory<VariableId>& variables = variablesOf(graph, program);
  return (graph.function != nullptr || program.behaviors[graph.behavior].machines.empty()) &&
         std::all_of(graph.constants.begin(), graph.constants.end(), isPlain) &&
         std::all_of(variables.begin(), variables.end(),
                     [&](const auto& entry) { return isPlain(program.variables[entry.second].initial); });
}

void dropVariables(Callee& callee, Assembler& code) {
  if (callee.dropVariables) {
    code.repeat(*callee.dropVariables);
  } else if (!callee.owners.empty()) {
    callee.dropVariables = code.emit(Op::Drop, std::span<const Operand>(), callee.owners);
  }
}

class CallWriter {
 public:
  CallWriter(uint32_t graph, uint32_t callerFrame, Reader& reader)
      : reader_(reader),
        unit_(reader.unit()),
        code_(unit_.shop.code),
        callee_(calleeFor(unit_.shop.graphs[graph], unit_)),
        caller_{callerFrame, unit_.callee != nullptr && unit_.shop.calls.inOneCycle(unit_.graph.number, graph)} {}

  // The arguments of a function.
  std::vector<NodeArgument> argumentsOf(Range inputs) const {
    std::vector<NodeArgument> given;
    for (const TermId term : inputs.of(unit_.graph.operands))
      given.push_back({static_cast<uint32_t>(callee_.graph->function->inputs[given.size()]), term});
    return given;
  }

  void pass(std::span<const NodeArgument> given) {
    std::vector<Transfer> transfers;
    if (!callee_.reset) transfers = initialValues(callee_, given, unit_.shop);
    for (const NodeArgument& argument : given) {
      const auto variable = static_cast<VariableId>(argument.index);
      transfers.push_back(
          {callee_.variables.at(variable), reader_.read(argument.term), code_.program().variables[variable].type});
    }
    if (caller_.spilled) changeFrame(Op::Spill, caller_.frame, transfers, callee_.reset ? 0 : kMostCarried, code_);
    if (callee_.reset) code_.call(callee_.reset->entry, callee_.reset->link);
    assignEach(transfers, code_);
  }

  // Nothing else would tell a save which of several nodes has made the call.
  void runFrom(NodeId node) {
    if (!callee_.route) return run(true);
    const LandmarkId stop = unit_.addStop(node);
    unit_.route()->nodes[node].callee = callee_.route;
    unit_.route()->nodes[node].callerTag = caller_.pack();
    code_.copy({callee_.caller}, {code_.integer(stop)});
    run(true, stop);
  }

  void run(bool countsDepth, LandmarkId stop = 0) {
    const Operand record = unit_.callee != nullptr ? unit_.callee->record : code_.integer(0);
    code_.emit(countsDepth ? Op::Enter : Op::Copy, {record}, {callee_.record}, caller_.pack());
    if (!callee_.back) return code_.call(callee_.body.entry, callee_.body.link, stop);
    code_.jump(callee_.body.entry);
    code_.bind(*callee_.back);
  }

  void want(VariableId variable, const Places& to) {
    results_.push_back({to, callee_.variables.at(variable), code_.program().variables[variable].type});
  }

  void takeResults() {
    if (!caller_.spilled) {
      assignEach(results_, code_);
      return dropVariables(callee_, code_);
    }

    std::vector<Place>& handOvers = unit_.shop.handOvers;
    size_t held = 0;
    for (Transfer& result : results_) {
      for (const uint16_t slot : result.type.references()) {
        if (held == handOvers.size()) handOvers.push_back(code_.addOwner());
        code_.emit(Op::Assign, {std::exchange(result.from[slot], handOvers[held])}, {handOvers[held]});
        ++held;
      }
    }
    dropVariables(callee_, code_);
    changeFrame(Op::Unspill, caller_.frame, results_, kMostCarried, code_);
    assignEach(results_, code_);
    if (held > 0) code_.emit(Op::Drop, std::span<const Operand>(), std::span(handOvers).first(held));
  }

 private:
  Reader& reader_;
  Unit& unit_;
  Assembler& code_;
  Callee& callee_;
  FrameTag caller_;
  std::vector<Transfer> results_;
};

}  // namespace

void planCalls(bool optimize, Workshop& shop) {
  shop.writtenOut.resize(shop.graphs.size());
  std::vector<size_t> sizes(shop.graphs.size(), kLargestWrittenOut + 1);  // So a cycle is never small.
  const std::vector<uint32_t>& order = shop.calls.callersFirst();
  for (size_t at = order.size(); at-- > 0;) {
    const uint32_t caller = order[at];
    const Graph& graph = shop.graphs[caller];
    size_t size =
        graph.nodes.size() + graph.wires.size() + graph.terms.size() / 2 + variablesOf(graph, shop.program).size();
    for (const CallGraph::Call& call : shop.calls.callsOf(caller)) size += call.whenCalled ? sizes[call.callee] : 0;
    if (!shop.calls.waits(caller) && hasSmallDeclarations(graph, shop.program))
      sizes[caller] = std::min(size, sizes[caller]);
    shop.writtenOut[caller] = optimize && sizes[caller] <= kLargestWrittenOut;
  }
}

void lowerCall(NodeId id, uint32_t callerFrame, Reader& reader) {
  const Unit& unit = reader.unit();
  const Node& node = unit.graph.nodes[id];
  const Function* function = unit.shop.graphs[node.subject.id].function;
  CallWriter call(node.subject.id, callerFrame, reader);
  if (function != nullptr) {
    call.pass(call.argumentsOf(node.inputs));
  } else {
    call.pass(node.with.of(unit.graph.arguments));
  }
  reader.endReading();
  call.runFrom(id);
  reader.beginNode(false);

  const std::vector<TermPlan::ReadOutput>& reads = unit.plan.outputs();
  for (uint32_t i = unit.plan.firstOutputFrom(id, 0); i < reads.size() && reads[i].node == id; ++i) {
    if (unit.outputs[i].places.empty()) continue;
    call.want(function != nullptr ? function->outputs[reads[i].port] : static_cast<VariableId>(reads[i].port),
              unit.outputs[i].places);
  }
  call.takeResults();
}

Operands lowerCall(const Term& term, Reader& reader) {
  const Unit& unit = reader.unit();
  CallWriter call(term.subject.id, unit.callee != nullptr ? unit.callee->frame : 0, reader);
  call.pass(call.argumentsOf(term.operands));
  call.run(unit.shop.calls.isRecursive(term.subject.id));

  Places result = unit.shop.code.temporaries(term.type);
  for (const uint16_t slot : term.type.references()) result[slot] = reader.owner();
  call.want(unit.shop.graphs[term.subject.id].function->outputs[0], result);
  call.takeResults();
  return result;
}

void writeReset(const Unit& unit) {
  const std::optional<SharedCode>& reset = unit.callee->reset;
  if (!reset) return;
  unit.shop.code.bind(reset->entry);
  assignEach(initialValues(*unit.callee, {}, unit.shop), unit.shop.code);
  unit.shop.code.emit(Op::Return, {reset->link});
}

// A reading's code is written in the order in which it runs, and no temporary outlives its reading.
void keepTemporaries(const Unit& unit, uint32_t first) {
  Code& code = unit.shop.program.code;
  const auto forEachTemporary = [&](const Instruction& instruction, auto visit) {
    for (Operand& operand :
         std::span(code.operands).subspan(instruction.first, instruction.inputs + instruction.outputs)) {
      if (operand.in(Space::Temporary)) visit(operand);
    }
  };

  std::unordered_map<uint32_t, uint32_t> firstUse;
  std::unordered_map<uint32_t, Operand> kept;
  uint32_t lastCall = 0;
  for (uint32_t at = first; at < code.instructions.size(); ++at) {
    forEachTemporary(code.instructions[at], [&](Operand temporary) {
      if (firstUse.try_emplace(temporary.key(), at).first->second < lastCall && !kept.contains(temporary.key()))
        kept[temporary.key()] = unit.shop.code.addToFrame(unit.callee->frame, kInt)[0];
    });
    if (code.instructions[at].op == Op::Link) lastCall = at;  // A routine may recurse too.
  }
  for (const Instruction& instruction : std::span(code.instructions).subspan(first)) {
    forEachTemporary(instruction, [&](Operand& temporary) {
      if (const auto found = kept.find(temporary.key()); found != kept.end()) temporary = found->second;
    });
  }
}

}  // namespace etho
