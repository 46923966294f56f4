#include "runtime/compile/save_mapper.hpp"
#include <algorithm>

namespace etho {
namespace {

Kept describeVariable(const Program& program, VariableId id, const Places& places) {
  Kept kept{Kept::Kind::Variable, program.variables[id].name, program.variables[id].type, places};
  kept.variable = id;
  return kept;
}

Kept describeMachine(const Program& program, MachineId id) {
  Kept kept{Kept::Kind::Machine, program.machines[id].name};
  kept.machine = id;
  return kept;
}

void addDeclared(const Program& program, const Directory<VariableId>& variables, const Directory<MachineId>& machines,
                 std::vector<Kept>& kept) {
  for (const auto& [name, id] : variables) kept.push_back(describeVariable(program, id, program.variables[id].places));
  for (const auto& [name, id] : machines) kept.push_back(describeMachine(program, id));
}

void mapInstances(const Context& context, Program& program) {
  const Behavior& behavior = program.behaviors[context.behavior];
  SaveMap::Behavior& mapped = program.saveMap.behaviors[static_cast<size_t>(context.behavior)];
  mapped.kept = context.kept;
  addDeclared(program, behavior.variables, behavior.machines, mapped.kept);
  for (const auto& [action, press] : context.presses) {
    const std::string& name = program.actions[action].name;
    mapped.kept.push_back({Kept::Kind::Press, name + ".unused", kInt, {press.unused}});
    mapped.kept.push_back({Kept::Kind::Press, name + ".time", kInt, {press.time}, Kept::Form::Time});
  }
  std::sort(mapped.kept.begin(), mapped.kept.end());
}

void mapCall(const Callee& callee, Program& program) {
  std::vector<Kept>& kept = program.saveMap.frames[callee.frame];
  for (const auto& [id, places] : callee.variables) kept.push_back(describeVariable(program, id, places));
  for (const auto& [declared, id] : callee.machines) kept.push_back(describeMachine(program, id));
  if (callee.context->run == &callee) kept.insert(kept.end(), callee.context->kept.begin(), callee.context->kept.end());
}

}  // namespace

void mapStorage(const Workshop& shop) {
  Program& program = shop.program;
  SaveMap& map = program.saveMap;
  addDeclared(program, program.globalVariables, program.globalMachines, map.globals);
  for (const auto& [key, place] : shop.globalPresses) {
    const std::string name = concat(program.actions[key.second].name, ".moved.", program.machines[key.first].name);
    map.globals.push_back({Kept::Kind::Press, name, kInt, {place}});
  }
  std::sort(map.globals.begin(), map.globals.end());

  for (const Context& context : shop.contexts) {
    if (context.run == nullptr) mapInstances(context, program);
  }
  for (const Callee& callee : shop.callees) {
    if (callee.route) mapCall(callee, program);
  }
  for (auto& [frame, kept] : map.frames) std::sort(kept.begin(), kept.end());
}

void mapAddresses(Program& program, std::span<const uint32_t> renumbered) {
  SaveMap& map = program.saveMap;
  for (uint32_t at = 0; at < program.code.instructions.size(); ++at) {
    const Instruction& instruction = program.code.instructions[at];
    if (instruction.landmark != 0)
      map.landmarks[instruction.landmark].address = instruction.op == Op::Link ? instruction.extra : at + 1;
  }

  const auto renumber = [&](Operand& operand) {
    if (operand.in(Space::Register)) operand = {Space::Register, renumbered[operand.index()]};
  };
  const auto renumberAny = [&](auto&... operands) { ((operands ? renumber(*operands) : void()), ...); };
  const auto renumberAll = [&](std::vector<Kept>& all) {
    for (Kept& kept : all) std::for_each(kept.slots.begin(), kept.slots.end(), renumber);
  };
  for (auto& [frame, kept] : map.frames) renumberAll(kept);
  for (Route& route : map.routes) {
    renumberAny(route.caller, route.link);
    for (Route::Node& node : route.nodes) renumberAll(node.progress);
    for (Route::Junction& junction : route.junctions) renumberAny(junction.taken, junction.next, junction.breakTo);
  }
}

}  // namespace etho
