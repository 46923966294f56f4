// Warns of states that nothing enters.
#include <algorithm>
#include <set>

#include "runtime/compile/warnings.hpp"

namespace etho {
namespace {

class StateSearch {
 public:
  explicit StateSearch(WarningContext& context) : context_(context), program_(context.program) {}

  void run() {
    for (const Machine& machine : program_.machines) targets_.emplace_back(machine.tree->size());
    const auto behaviors = std::span(context_.graphs).first(program_.behaviors.size());
    for (const Graph& graph : context_.graphs) noteMoves(graph, graph.behavior);
    std::vector<uint32_t> seenBy(context_.graphs.size(), kAbsent);
    for (const Graph& caller : behaviors) noteSharedFunctions(caller, seenBy);
    noteSteps();

    std::set<std::string_view> settled;  // The global machines that are allowed such states, or have been judged.
    for (const Graph& graph : behaviors) {
      for (const MachineDocument& machine : graph.document->machines) {
        if (machine.global && graph.document->allows(Warning::UnenteredState)) settled.insert(machine.name.text);
      }
    }
    for (const Graph& graph : behaviors) {
      // A library's local machine only gives its shape to the functions.
      const bool judgesLocals = !isLibrary(graph) && !graph.document->allows(Warning::UnenteredState);
      for (const MachineDocument& machine : graph.document->machines) {
        if (machine.global ? isWholeScene(context_.project) && settled.insert(machine.name.text).second : judgesLocals)
          judge(machine, graph);
      }
    }
  }

 private:
  // A function works on the local machines of `caller`.
  void noteMoves(const Graph& graph, BehaviorId caller) {
    for (const Node& node : graph.nodes) {
      if (!node.type->stateEntries) continue;
      const Machine& named = program_.machines[static_cast<MachineId>(node.subject.id)];
      const std::optional<MachineId> machine =
          named.scope == Machine::Scope::Global ? named.id : lookUp(program_.behaviors[caller].machines, named.name);
      for (const StateId state : statesSetBy(node, graph, program_)) {
        if (machine) targets_[*machine][state] = true;
      }
    }
    for (const Rule& rule : graph.rules) {
      const StateTree& tree = *program_.machines[rule.machine].tree;
      const auto isTheTarget = [&](StateId from) { return tree.contains(rule.to, from); };
      const bool isThere = !rule.from.empty() && std::all_of(rule.from.begin(), rule.from.end(), isTheTarget);

      // A restart from inside goes on to the start child.
      if (rule.to != kNoState && (!isThere || (rule.restart && !tree.isLeaf(rule.to))))
        targets_[rule.machine][rule.to] = true;
    }
  }

  // The limit on shared code bounds this.
  void noteSharedFunctions(const Graph& caller, std::vector<uint32_t>& seenBy) {
    for (std::vector<uint32_t> open{caller.number}; !open.empty();) {
      const uint32_t number = open.back();
      open.pop_back();
      for (const CallGraph::Call& call : context_.calls.callsOf(number)) {
        const Graph& callee = context_.graphs[call.callee];
        if (callee.function == nullptr || std::exchange(seenBy[call.callee], caller.number) == caller.number) continue;
        noteMoves(callee, caller.behavior);
        open.push_back(call.callee);
      }
    }
  }

  // A scenario's steps are linked after the program is, so they count for every machine of the name.
  void noteSteps() {
    const Json* steps = context_.project.scene.steps;
    if (steps == nullptr) return;
    for (const Json& step : steps->items()) {
      const Json* paths = step.is(Json::Kind::Object) ? step.find("set_state") : nullptr;
      if (paths == nullptr || !paths->is(Json::Kind::Object)) continue;
      for (const Json& state : paths->items()) {
        const std::string_view path = state.key().text;
        if (state.is(Json::Kind::Text)) setBySteps_.emplace(path.substr(path.rfind('.') + 1), state.text());
      }
    }
  }

  std::vector<bool> enteredStates(const Machine& machine) const {
    const StateTree& tree = *machine.tree;
    std::vector<bool> set = targets_[machine.id];
    std::vector<bool> entered(tree.size());
    for (StateId state = tree.size() - 1; state != kNoState; --state) {
      if (set[kNoState] || setBySteps_.contains({machine.name, tree[state].name})) set[state] = true;
      if (set[state] || entered[state]) entered[state] = entered[tree[state].parent] = true;
    }
    set[kNoState] = true;
    for (StateId state = kNoState; state < tree.size(); ++state) {
      if (set[state]) entered[state] = set[tree[state].start] = true;
      if (!entered[state]) continue;
      for (const StateId region : tree[state].regions) set[region] = true;
    }
    return entered;
  }

  void judge(const MachineDocument& document, const Graph& graph) {
    const auto& machines = document.global ? program_.globalMachines : program_.behaviors[graph.behavior].machines;
    const std::vector<bool> entered = enteredStates(program_.machines[machines.find(document.name.text)->second]);
    const Reporter::Within within(context_.reporter, graph.document->name.text);
    for (StateId id = 1; id < entered.size(); ++id) {
      const StateDocument& state = document.states[id];
      if (entered[id] || !entered[state.parent]) continue;
      context_.reporter.warning(
          Warning::UnenteredState, state.name.location,
          concat("nothing enters the state ", quote(state.name.text), " of ", quote(document.name.text)),
          R"(add a rule or a Set state for it; if only the host sets it, write "allow": ["unentered-state"])");
    }
  }

  WarningContext& context_;
  const Program& program_;
  Table<MachineId, std::vector<bool>> targets_;  // By state; at kNoState, whether a name is computed.
  std::set<std::pair<std::string_view, std::string_view>> setBySteps_;  // A machine and a state.
};

}  // namespace

void warnOfUnenteredStates(WarningContext& context) { StateSearch(context).run(); }

}  // namespace etho
