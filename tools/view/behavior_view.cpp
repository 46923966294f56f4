// What a behavior declares, and what it sees through `uses`. It is read from documents, so errors hide none of it.
#include "tools/view/behavior_view.hpp"

#include <map>
#include <set>

#include "runtime/value/text_form.hpp"
#include "schema/fields.hpp"
#include "tools/view/as_written.hpp"
#include "tools/view/graph_view.hpp"

namespace etho::tools {
namespace {

Names textsOf(const std::vector<Name>& names) {
  Names texts;
  for (const Name& name : names) texts.emplace_back(name.text);
  return texts;
}

std::string labelOf(const RuleView& rule) {
  std::string label;
  const auto add = [&](const std::string& part) { label += concat(label.empty() ? "" : ", ", part); };
  const auto seconds = [](double time) { return concat(toText(Value(time), InstanceNames()), " s"); };
  if (rule.on) add(concat("on ", *rule.on));
  if (rule.key) add(concat("key ", *rule.key));
  if (rule.action) add(concat("action ", *rule.action));
  if (rule.buffer) add(concat("buffer ", seconds(*rule.buffer)));
  if (rule.after) add(concat("after ", seconds(*rule.after)));
  if (rule.when) add(concat("when ", *rule.when));
  if (rule.heldFor) add(concat("for ", seconds(*rule.heldFor)));
  if (label.empty()) add("always");
  if (rule.restart) add("restart");
  return label;
}

RuleView viewRule(const RuleDocument& document, const Json& json) {
  RuleView rule;
  rule.from = textsOf(document.from);
  rule.except = textsOf(document.except);
  rule.to = textOf(document.to);
  rule.on = textOf(document.on);
  rule.key = textOf(document.key);
  rule.action = textOf(document.action);
  rule.when = textOf(document.when);
  rule.comment = textOf(json.find("comment"));
  rule.buffer = document.buffer;
  rule.after = document.after;
  rule.heldFor = document.heldFor;
  rule.restart = document.restart;
  rule.label = labelOf(rule);
  if (const Json* then = json.find("then")) {
    for (const Json& target : oneOrMany(*then)) rule.then.push_back(textOf(&target).value_or(""));
  }
  return rule;
}

std::optional<std::string> stateName(const MachineDocument& machine, int state) {
  return state != 0 ? std::optional(std::string(machine.states[state].name.text)) : std::nullopt;
}

class Declarations {
 public:
  Declarations(OpenedFile& file, size_t behavior) : file_(file), behavior_(behavior) {}

  BehaviorView view() {
    const BehaviorDocument& document = file_.project().behaviors[behavior_];
    view_.name = document.name.text;
    view_.comment = commentOf(&file_.jsonOf(behavior_));
    for (const Json& use : document.usesAsWritten) {
      if (use.is(Json::Kind::Text)) view_.uses.emplace_back(use.text());
    }
    for (const Type type : kNamedTypes) view_.types.push_back(type.name());
    for (const Type type : file_.registry().hostTypes()) view_.types.push_back(type.name());
    for (const size_t seen : file_.inSightOf(behavior_)) add(seen);
    for (size_t i = 0, plain = view_.types.size(); i < plain; ++i)
      view_.types.push_back(concat("list<", view_.types[i], ">"));
    for (const TransitionsDocument& transitions : document.transitions) addRules(transitions);
    return std::move(view_);
  }

 private:
  // Whether no nearer declaration hides it.
  bool isNew(char kind, const Name& name) { return met_.emplace(kind, name.text).second; }

  void add(size_t seen) {
    const BehaviorDocument& document = file_.project().behaviors[seen];
    const bool isOwn = seen == behavior_;
    const std::string declaredIn(isOwn ? "" : document.name.text);
    for (const VariableDocument* variable : inWrittenOrder(document.variables)) {
      if (!(isOwn || variable->global) || !isNew('v', variable->name)) continue;
      view_.variables.push_back({std::string(variable->name.text), textOf(variable->type).value_or(""),
                                 variable->value != nullptr ? jsonText(*variable->value, file_.sourceOf(seen)) : "",
                                 variable->global, variable->isPublic, declaredIn});
    }
    for (const RecordDocument* event : inWrittenOrder(document.events)) {
      if (!isNew('e', event->name)) continue;
      EventView& view = view_.events.emplace_back(EventView{std::string(event->name.text), {}, declaredIn});
      for (const Json* parameter : membersInOrder(memberOf(file_.jsonOf(seen).find("events"), view.name)))
        view.parameters.emplace_back(parameter->key().text, textOf(parameter).value_or(""));
    }
    for (const MachineDocument* machine : inWrittenOrder(document.machines)) {
      if (!(isOwn || machine->global) || !machines_.emplace(machine->name.text, view_.machines.size()).second) continue;
      view_.machines.push_back({std::string(machine->name.text),
                                machine->global,
                                stateName(*machine, machine->states[0].start),
                                viewStates(*machine),
                                {},
                                declaredIn});
    }
    for (const RecordDocument* structure : inWrittenOrder(document.structs)) {
      if (isNew('s', structure->name)) view_.types.emplace_back(structure->name.text);
    }
    if (!document.name.text.empty()) view_.types.push_back(concat("instance<", document.name.text, ">"));
  }

  // Rules for a machine that is not there get one without states, so that they can be seen and mended.
  void addRules(const TransitionsDocument& transitions) {
    if (transitions.rules.empty()) return;
    const auto [entry, isMissing] = machines_.emplace(transitions.machine.text, view_.machines.size());
    if (isMissing) view_.machines.emplace_back().name = transitions.machine.text;
    const Json& written = *file_.jsonOf(behavior_).find("transitions")->find(transitions.machine.text);
    for (size_t i = 0; i < transitions.rules.size(); ++i)
      view_.machines[entry->second].rules.push_back(viewRule(transitions.rules[i], written.items()[i]));
  }

  OpenedFile& file_;
  size_t behavior_;
  BehaviorView view_;
  std::set<std::pair<char, std::string_view>> met_;
  std::map<std::string_view, size_t> machines_;
};

}  // namespace

std::vector<StateView> viewStates(const MachineDocument& machine) {
  std::vector<StateView> states;
  for (const StateDocument* state : inWrittenOrder(machine.states)) {
    if (state == machine.states.data()) continue;
    states.push_back({std::string(state->name.text), stateName(machine, state->parent),
                      stateName(machine, state->start), state->history, state->hasRegions});
  }
  return states;
}

BehaviorView viewDeclarations(OpenedFile& file, size_t behavior) { return Declarations(file, behavior).view(); }

BehaviorView viewBehavior(OpenedFile& file, size_t behavior) {
  BehaviorView view = viewDeclarations(file, behavior);
  Sight sight(file, behavior, view);
  for (const Graph* graph : file.graphsOf(behavior)) view.graphs.push_back(viewGraph(*graph, sight));
  return view;
}

}  // namespace etho::tools
