#include "runtime/compile/program_lowering.hpp"

#include <algorithm>
#include <tuple>

#include "runtime/compile/call_lowering.hpp"
#include "runtime/compile/node_lowering.hpp"
#include "runtime/compile/rule_lowering.hpp"

namespace etho {
namespace {

// One for each node and each rule, and one for the behavior itself in case it has neither.
uint32_t addSites(const Project& project, const Graph& graph, Program& program) {
  const auto first = static_cast<uint32_t>(program.sites.size());
  const size_t file = graph.document->file;
  const auto add = [&](std::string node, Location location) {
    const auto offset = static_cast<uint32_t>(location.at - project.files[file].source().text.data());
    program.sites.push_back({graph.behavior, std::move(node), static_cast<uint32_t>(file), offset});
  };
  for (const Node& node : graph.nodes) add(std::string(node.document->id.text), node.document->id.location);
  for (const Rule& rule : graph.rules) add(ruleName(program.machines[rule.machine].name, rule.number), rule.location);
  add({}, graph.document->name.location);
  return first;
}

void sortListeners(Program& program) {
  const auto inOrder = [](const Listener& a, const Listener& b) {
    return std::tie(a.filter, a.order) < std::tie(b.filter, b.order);
  };
  forEachAudience(program, [&](Audience& audience) {
    std::sort(audience.unfiltered.begin(), audience.unfiltered.end(), inOrder);
    std::sort(audience.filtered.begin(), audience.filtered.end(), inOrder);
  });
  for (Behavior& behavior : program.behaviors) {
    std::sort(behavior.timers.begin(), behavior.timers.end(),
              [&](const Timer& a, const Timer& b) { return inOrder(a.listener, b.listener); });
  }
}

void addVisitCells(Machine& machine, Program& program) {
  SlotAllocator& slots =
      machine.scope == Machine::Scope::Global ? program.globals : program.behaviors[machine.owner].columns;
  machine.visit = slots.cells(machine.tree->depth());
  while (machine.waits.size() < machine.tree->depth()) machine.waits.push_back(slots.place());
}

}  // namespace

void addListener(const Unit& unit, Trigger trigger, uint32_t subject, const Listener& listener) {
  Program& program = unit.shop.program;
  Audiences& audiences = [&]() -> Audiences& {
    switch (trigger) {
      case Trigger::Event: return program.events[static_cast<EventId>(subject)].audiences;
      case Trigger::StateEntered: return program.machines[static_cast<MachineId>(subject)].entered;
      case Trigger::StateExited: return program.machines[static_cast<MachineId>(subject)].exited;
      default: return program.audiences[static_cast<size_t>(trigger)];
    }
  }();
  if (audiences.empty() || audiences.back().behavior != unit.graph.behavior) {
    audiences.push_back({program.audienceCount++, unit.graph.behavior, trigger, subject, {}, {}});
  }
  (listener.filter != 0 ? audiences.back().filtered : audiences.back().unfiltered).push_back(listener);
}

void lowerProgram(const Project& project, const Table<BehaviorId, Graph>& graphs, const CompileOptions& options,
                  Program& program, Assembler& code) {
  Workshop shop{program, code, options.profile, code.registers().place(), {}, {}, {}, {}, {}};
  planCalls(graphs, options.optimize, shop);
  Table<BehaviorId, TermPlan> plans;
  Table<BehaviorId, uint32_t> firstSites;
  const auto lowerUnit = [&](BehaviorId behavior, Callee* callee) {
    Unit unit{shop, graphs[behavior], plans[behavior], firstSites[behavior], callee, {}};
    Reader reader(unit);
    lowerNodes(reader);
    if (callee == nullptr) lowerRules(reader);
    reader.writeRoutines();
  };
  for (const Graph& graph : graphs) {
    plans.emplace_back(graph);
    firstSites.push_back(addSites(project, graph, program));
    lowerUnit(graph.behavior, nullptr);
  }
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (size_t next = 0; next < shop.callees.size(); ++next) lowerUnit(shop.callees[next].behavior, &shop.callees[next]);
  for (const MachineId machine : shop.machinesWithVisits) addVisitCells(program.machines[machine], program);
  sortListeners(program);
  program.profiled = options.profile;
}

}  // namespace etho
