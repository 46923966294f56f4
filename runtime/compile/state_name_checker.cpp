#include "runtime/compile/state_name_checker.hpp"

#include "runtime/compile/site.hpp"

namespace etho {
namespace {

// What a term that gives the name of a state can be.
struct StateNames {
  bool includes(StateId state) const {
    const StateTree& tree = *machine->tree;
    return !leavesOnly || (tree.isLeaf(state) && (!region || tree[state].region == *region));
  }

  const Machine* machine;
  std::string_view port;
  bool leavesOnly;  // Those are "" in no state.
  std::optional<uint32_t> region;
};

// A struct may have the name of a standard node.
bool isStandard(const Term& term, std::string_view name) {
  return term.kind == Term::Kind::Node && term.nodeType->name == name && !term.nodeType->makesStruct;
}

class StateNameChecker {
 public:
  StateNameChecker(const Graph& graph, const Program& program, Reporter& reporter)
      : graph_(graph), program_(program), reporter_(reporter) {}

  void check() {
    for (const Term& term : graph_.terms) {
      const auto operands = term.operands.of(graph_.operands);
      if (isStandard(term, "Equal") || isStandard(term, "Not equal")) {
        checkComparison(operands[0], operands[1], term.site);
        checkComparison(operands[1], operands[0], term.site);
      } else if (isStandard(term, "Contains") && graph_.terms[operands[0]].type.isList()) {
        checkComparison(operands[1], operands[0], term.site);
      }
    }
    for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
      const Node& node = graph_.nodes[id];
      if (node.ports.size == 0 || node.type->moreExecOutputs != PortSource::Values) continue;
      if (const std::optional<StateNames> names = namesGivenBy(graph_.operands[node.inputs.first])) {
        for (const Json& output : node.document->out->items()) checkText(*names, output.key(), id);
      }
    }
  }

 private:
  std::optional<StateNames> namesGivenBy(TermId id) const {
    if (id == kAbsent) return std::nullopt;
    const Term& term = graph_.terms[id];
    if (isStandard(term, "Current state")) {
      const Machine& machine = program_.machines[static_cast<MachineId>(term.subject.id)];
      return StateNames{&machine, term.nodeType->name, true, (*machine.tree)[term.subject.state].region};
    }
    if (term.kind != Term::Kind::Output) return std::nullopt;
    const Node& node = graph_.nodes[term.subject.id];
    const bool hearsMoves = node.type->trigger == Trigger::StateEntered || node.type->trigger == Trigger::StateExited;
    if (!hearsMoves || node.subject.id == kAbsent) return std::nullopt;
    const std::string& port = node.type->outputs[term.index].name;
    return StateNames{&program_.machines[static_cast<MachineId>(node.subject.id)], port, port != "state", {}};
  }

  // `other` is a text, or a list of them.
  void checkComparison(TermId state, TermId other, uint32_t site) {
    const std::optional<StateNames> names = namesGivenBy(state);
    if (!names) return;
    const Term& written = graph_.terms[other];
    const auto checkConstant = [&](const Term& term) {
      if (term.kind != Term::Kind::Constant) return;
      const Value& value = graph_.constants[term.index];
      for (const Value& text : term.type.isList() ? std::span(value.items()) : std::span(&value, 1))
        checkText(*names, {text.asText(), written.location}, site);
    };
    checkConstant(written);
    if (written.kind != Term::Kind::List) return;
    for (const TermId item : written.operands.of(graph_.operands)) checkConstant(graph_.terms[item]);
  }

  void checkText(const StateNames& names, const Name& text, uint32_t site) {
    const StateTree& tree = *names.machine->tree;
    const std::optional<StateId> state = tree.find(text.text);
    if (state ? names.includes(*state) : text.text.empty() && names.leavesOnly) return;

    const AtSite at(reporter_, graph_, site);
    const std::string never = concat(quote(names.port), " is never ", quote(text.text), ": ");
    if (!state) {
      reporter_.unknown(text, concat(never, "the machine ", quote(names.machine->name), " has no such state"),
                        [&](Suggestion& suggestion) {
                          for (StateId known = 1; known < tree.size(); ++known) {
                            if (names.includes(known)) suggestion.consider(tree[known].name);
                          }
                        });
      return;
    }
    const char* why =
        tree.isLeaf(*state) ? "that state is in another region" : "it names a leaf, and that state has children";
    reporter_.error(text.location, never + why,
                    concat(names.region ? "write" : "compare it with the leaves; or, for the state as it is now, write",
                           " in_state(", quote(names.machine->name), ", ", quote(text.text), ")"));
  }

  const Graph& graph_;
  const Program& program_;
  Reporter& reporter_;
};

}  // namespace

void checkStateNames(const Graph& graph, const Program& program, Reporter& reporter) {
  StateNameChecker(graph, program, reporter).check();
}

}  // namespace etho
