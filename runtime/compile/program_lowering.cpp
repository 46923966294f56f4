#include "runtime/compile/program_lowering.hpp"

#include <algorithm>
#include <tuple>

#include "runtime/compile/call_lowering.hpp"
#include "runtime/compile/node_lowering.hpp"
#include "runtime/compile/rule_lowering.hpp"
#include "runtime/compile/save_mapper.hpp"

namespace etho {
namespace {

// One for each node and each rule, and one for the behavior or the function itself.
uint32_t addSites(const Project& project, const Graph& graph, Program& program) {
  const auto first = static_cast<uint32_t>(program.sites.size());
  const size_t file = graph.document->file;
  const auto add = [&](std::string_view node, Location location) {
    const auto offset = static_cast<uint32_t>(location.at - project.files[file].source().text.data());
    program.sites.push_back({graph.behavior, nodeName(graph.functionName(), node), static_cast<uint32_t>(file), offset,
                             static_cast<uint32_t>(graph.functionName().size())});
  };
  for (const Node& node : graph.nodes) add(node.document->id.text, node.document->id.location);
  for (const Rule& rule : graph.rules) add(ruleName(program.machines[rule.machine].name, rule.number), rule.location);
  add({}, (graph.function != nullptr ? graph.function->document->name : graph.document->name).location);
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
  machine.visit = slots.cells(machine.tree->levels());
  while (machine.waits.size() < machine.tree->levels()) machine.waits.push_back(slots.place());
}

// Written last, when it is known what the context's functions keep in it too.
void finishContext(const Context& context, uint32_t site, Workshop& shop) {
  Assembler& code = shop.code;
  code.setSite(site);
  if (context.run != nullptr) {
    code.bind(context.run->body.entry);
    for (const Place place : context.cleared) code.copy({place}, {code.integer(0)});
    return code.jump(context.run->begun);
  }
  for (const auto& [action, press] : context.presses) {
    const Label entry = code.label();
    shop.addListener(context.behavior, Trigger::ActionDown, 0,
                     {static_cast<uint32_t>(entry), filterOf(action), kFirstOrder, site});
    code.bind(entry);
    code.copy({press.unused, press.time}, {kOccasion, kNow});
    code.emit(Op::End);
  }
}

}  // namespace

void lowerProgram(const Project& project, const std::vector<Graph>& graphs, const CallGraph& calls,
                  const CompileOptions& options, Program& program, Assembler& code) {
  Workshop shop{program, code, graphs, calls, options.profile};
  planCalls(options.optimize, shop);

  std::vector<WaitPlan> waitPlans;
  std::vector<TermPlan> plans;
  std::vector<uint32_t> firstSites;
  for (const Graph& graph : graphs) {
    plans.emplace_back(graph, waitPlans.emplace_back(graph, calls, program));
    firstSites.push_back(addSites(project, graph, program));
  }

  const auto lowerUnit = [&](const Graph& graph, Context& context, Callee* callee, std::optional<uint32_t> route) {
    Unit unit{shop,   graph, plans[graph.number], waitPlans[graph.number], firstSites[graph.number], context,
              callee, route};
    const uint32_t first = code.position();
    Reader reader(unit);
    lowerNodes(reader);
    if (callee == nullptr) lowerRules(reader);
    reader.writeRoutines();
    if (unit.interruptsItself()) keepTemporaries(unit, first);
  };
  for (const Graph& graph : std::span(graphs).first(program.behaviors.size())) {
    shop.contexts.emplace_back().behavior = graph.behavior;
    std::optional<uint32_t>& route = program.saveMap.behaviors.emplace_back().route;
    if (waitPlans[graph.number].waits()) route = shop.addRoute(graph);
    lowerUnit(graph, shop.contexts.back(), nullptr, route);
  }
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (size_t next = 0; next < shop.callees.size(); ++next) {
    Callee& callee = shop.callees[next];
    lowerUnit(*callee.graph, *callee.context, &callee, callee.route);
  }
  for (const Context& context : shop.contexts)
    finishContext(context, firstSites[static_cast<size_t>(context.behavior)], shop);

  for (const MachineId machine : shop.machinesWithVisits) addVisitCells(program.machines[machine], program);
  sortListeners(program);
  mapStorage(shop);
  program.profiled = options.profile;
}

}  // namespace etho
