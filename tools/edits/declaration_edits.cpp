#include "tools/edits/declaration_edits.hpp"

#include <algorithm>
#include <charconv>

#include "schema/behavior_document.hpp"
#include "tools/edits/side_notes.hpp"
#include "tools/edits/uses.hpp"
#include "tools/text/format.hpp"

namespace etho::tools {
namespace {

using Order = std::span<const std::string_view>;

constexpr auto kVariableKeys = std::to_array<std::string_view>({"type", "value", "scope", "public"});

SourceValue& behaviorOf(SourceValue& file, const SourceValue& edit) {
  return behaviorNamed(file, edit["behavior"].text());
}

SourceValue& declare(SourceValue& behavior, std::string_view group, std::string_view name) {
  SourceValue& all = behavior.ensure(group, SourceValue::object(), kBehaviorKeys);
  return all[name].isObject() ? *all.find(name) : all.set(name, SourceValue::object());
}

SourceValue& declared(SourceValue& behavior, const std::string& what, std::string_view name) {
  const std::string group = groupOf(what);
  if (behavior[group].find(name) != nullptr) return *behavior.find(group)->find(name);
  throw Refusal(concat(quote(behavior["name"].text()), " declares no ", what, " ", quote(name)));
}

// Sets a key, or leaves it out if `isWanted` is false. What says the same already keeps its spelling.
void setIf(bool isWanted, SourceValue& object, std::string_view key, const SourceValue& value, Order order) {
  if (!isWanted) return object.erase(key);
  object.set(key, value, order);
}

void setScope(SourceValue& declaration, bool global, Order order) {
  if (global != isGlobal(declaration)) setIf(global, declaration, "scope", SourceValue::ofText("global"), order);
}

// Through the page, 1.0 comes back as 1, and one state as a list of one.
bool saysTheSame(SourceValue a, SourceValue b) {
  return std::ranges::equal(a.oneOrMany(), b.oneOrMany(), [](const SourceValue& one, const SourceValue& other) {
    const std::optional<double> number = readFloat(one.token.written);
    if (one.isText() && other.isText()) return one.text() == other.text();
    return number ? number == readFloat(other.token.written) : onOneLine(one) == onOneLine(other);
  });
}

std::vector<SourceValue>& rulesOf(SourceValue& behavior, std::string_view machine) {
  return behavior.ensure("transitions", SourceValue::object(), kBehaviorKeys)
      .ensure(machine, SourceValue::array())
      .items;
}

size_t indexOf(const SourceValue& number, size_t count) {
  const std::string& digits = number.token.written;
  size_t index = count;
  std::from_chars(digits.data(), digits.data() + digits.size(), index);
  if (index >= count) throw Refusal(concat("there is no rule ", quote(digits)));
  return index;
}

// `newIndexes` has nothing for a rule that is gone.
void renumberRules(SourceValue& file, const std::string& behavior, const std::string& machine,
                   const std::vector<std::optional<size_t>>& newIndexes) {
  renamePositions(file, behavior, [&](const std::string& id) {
    const std::optional<RuleId> rule = RuleId::of(id);
    if (!rule || rule->machine != machine) return id;
    const std::optional<size_t> index = rule->index < newIndexes.size() ? newIndexes[rule->index] : std::nullopt;
    return index ? ruleName(machine, *index) : "";
  });
}

SourceValue namedState(std::string_view name) {
  SourceValue state = SourceValue::object();
  state.key = Token::ofText(name);
  return state;
}

// A list of states can say nothing but their names.
void listToObject(SourceValue& children) {
  if (!children.isArray()) return;
  children.kind = SourceValue::Kind::Object;
  for (SourceValue& child : children.items) child = namedState(child.text());
}

StateSource stateNamed(SourceValue& machine, std::string_view name) {
  if (const std::optional<StateSource> state = findState(machine, name)) return *state;
  throw Refusal(concat("the machine ", quote(machine.name()), " has no state ", quote(name)));
}

SourceValue& stateAsObject(SourceValue& machine, std::string_view name) {
  const StateSource state = stateNamed(machine, name);
  listToObject(*state.parent->find(childrenKey(*state.parent)));
  if (!state.value->isObject()) state.value->assign(SourceValue::object());
  return *state.value;
}

// A state with children starts in one of them, and one with regions in all.
void mendStart(SourceValue& parent) {
  const std::vector<StateSource> inside = statesIn(parent);
  if (inside.empty() || parent.find("regions") != nullptr) return parent.erase("start");
  const auto isStart = [&](const StateSource& state) {
    return state.parent == &parent && state.name().text == parent["start"].text();
  };
  if (std::ranges::none_of(inside, isStart))
    parent.set("start", SourceValue::ofText(inside[0].name().text), kStateKeys);
}

SourceValue takeState(SourceValue& machine, const std::string& name) {
  const StateSource state = stateNamed(machine, name);
  SourceValue& parent = *state.parent;
  SourceValue taken = state.value->isObject() ? *state.value : namedState(name);
  std::vector<SourceValue>& siblings = parent.find(childrenKey(parent))->items;
  siblings.erase(siblings.begin() + (state.value - siblings.data()));
  if (&parent != &machine && siblings.empty()) {
    parent.erase(childrenKey(parent));
    parent.erase("history");
  }
  if (parent.find("start") != nullptr) mendStart(parent);
  return taken;
}

void putState(SourceValue& machine, const SourceValue& parentName, SourceValue state) {
  SourceValue& parent = parentName.isText() ? stateAsObject(machine, parentName.text()) : machine;
  const std::string_view key = childrenKey(parent);
  if (!parent[key].isArray() && !parent[key].isObject()) parent.set(key, SourceValue::array(), kStateKeys);
  SourceValue& children = *parent.find(key);
  if (!state.items.empty() || key == "regions") listToObject(children);
  children.items.push_back(children.isArray() ? SourceValue::ofText(state.name()) : std::move(state));
  if (&parent != &machine || children.items.size() == 1) mendStart(parent);
}

void describeState(SourceValue& state, const SourceValue& wanted) {
  const std::string& history = wanted["history"].text();
  const bool hasRegions = wanted["hasRegions"].isTrue();
  if (SourceValue* children = state.find(childrenKey(state)); children != nullptr) {
    children->key = Token::ofText(hasRegions ? "regions" : "states");
    if (hasRegions) listToObject(*children);
    if (!hasRegions) state.eraseIfEmpty("states");
  } else if (hasRegions) {
    state.set("regions", SourceValue::object(), kStateKeys);
  }
  setIf(history == "deep" || (history == "shallow" && !hasRegions), state, "history",
        history == "deep" ? SourceValue::ofText("deep") : SourceValue::plain("true"), kStateKeys);
  if (wanted["start"].isText()) state.set("start", wanted["start"], kStateKeys);
  mendStart(state);
}

void removeState(SourceValue& behavior, const SourceValue& edit, const Registry& registry) {
  const std::string& machine = edit["machine"].text();
  SourceValue state = takeState(declared(behavior, "machine", machine), edit["name"].text());
  std::set<std::string> gone{state.name()};
  for (const StateSource& inner : statesIn(state)) gone.insert(inner.name().text);
  for (const GraphSource& graph : graphsOf(behavior)) {
    for (const NameUse& use : findUses(graph, &registry)) {
      if (use.kind == NameUse::Kind::State && use.owner == machine && gone.contains(use.name) && use.wire != nullptr)
        use.wire->kind = SourceValue::Kind::Dropped;
    }
    sweepWires(graph);
  }
  if (!behavior["transitions"][machine].isArray()) return;
  const auto isGone = [&](const SourceValue& name) { return gone.contains(name.text()); };
  for (SourceValue& rule : rulesOf(behavior, machine)) {
    const std::span<SourceValue> from = rule.itemsOf("from");
    const bool isIdle = isGone(rule["to"]) || (!from.empty() && std::ranges::all_of(from, isGone));
    if (std::ranges::all_of(rule.itemsOf("except"), isGone)) rule.erase("except");
    for (const char* key : {"from", "except"}) {
      if (SourceValue* states = rule.find(key)) std::erase_if(states->items, isGone);
    }
    if (isIdle) rule.kind = SourceValue::Kind::Dropped;
  }
}

}  // namespace

std::string groupOf(const std::string& what) {
  if (what == "variable" || what == "event" || what == "machine") return what + "s";
  if (what == "state") return "machines";
  throw Refusal(concat("a behavior declares nothing of the kind ", quote(what)));
}

void setUses(SourceValue& file, const SourceValue& edit) {
  SourceValue& behavior = behaviorOf(file, edit);
  std::vector<SourceValue>& uses = behavior.ensure("uses", SourceValue::array(), kBehaviorKeys).items;
  // Their order is that of the world, so behaviors written in place keep their places among the paths.
  std::span<const SourceValue> paths = edit["uses"].items;
  for (SourceValue& use : uses) {
    if (use.isObject()) continue;
    if (!paths.empty() && std::ranges::count(paths, use.text(), &SourceValue::text) != 0) {
      if (use.text() != paths[0].text()) use.assign(paths[0]);
      paths = paths.subspan(1);
    } else {
      use.kind = SourceValue::Kind::Dropped;
    }
  }
  std::erase_if(uses, [](const SourceValue& use) { return use.isDropped(); });
  uses.insert(uses.end(), paths.begin(), paths.end());
  behavior.eraseIfEmpty("uses");
}

void setVariable(SourceValue& file, const SourceValue& edit) {
  const SourceValue& wanted = edit["variable"];
  requireIdentifier(wanted["name"].text(), "a variable");
  SourceValue& behavior = behaviorOf(file, edit);
  SourceValue& variable = declare(behavior, "variables", wanted["name"].text());
  variable.set("type", SourceValue::ofText(wanted["type"].text()), kVariableKeys);
  if (const std::string& typed = wanted["value"].text(); typed.empty()) {
    variable.erase("value");
  } else if (const auto json = SourceTree::read({"", typed})) {
    variable.set("value", json->root, kVariableKeys);
  } else if (wanted["type"].text() == "text") {
    variable.set("value", wanted["value"], kVariableKeys);
  } else {
    throw Refusal(concat("the value ", quote(typed), " is not JSON: ", json.error().front().message));
  }
  setScope(variable, wanted["global"].isTrue(), kVariableKeys);
  if (wanted["public"].isTrue() != variable["public"].isTrue())
    setIf(wanted["public"].isTrue(), variable, "public", wanted["public"], kVariableKeys);
  tidyRenames(behavior);
}

void setEvent(SourceValue& file, const SourceValue& edit) {
  const SourceValue& wanted = edit["event"];
  requireIdentifier(wanted["name"].text(), "an event");
  SourceValue& event = declare(behaviorOf(file, edit), "events", wanted["name"].text());
  std::set<std::string> names;
  for (const SourceValue& parameter : wanted["parameters"].items) {
    const std::string& name = parameter["name"].text();
    requireIdentifier(name, "a parameter");
    if (!names.insert(name).second) throw Refusal(concat("two parameters are named ", quote(name)));
    event.set(name, SourceValue::ofText(parameter["type"].text()));
  }
  std::erase_if(event.items, [&](const SourceValue& parameter) { return !names.contains(parameter.name()); });
}

void setMachine(SourceValue& file, const SourceValue& edit) {
  requireName(edit["name"].text(), "a machine");
  SourceValue& behavior = behaviorOf(file, edit);
  SourceValue& machine = declare(behavior, "machines", edit["name"].text());
  if (machine.find("states") == nullptr) machine.set("states", SourceValue::array(), kStateKeys);
  if (isGlobal(machine) && !edit["global"].isTrue()) machine.erase("clock");
  setScope(machine, edit["global"].isTrue(), kStateKeys);
  setIf(edit["start"].isText(), machine, "start", edit["start"], kStateKeys);
  tidyRenames(behavior);
}

void setState(SourceValue& file, const SourceValue& edit) {
  const SourceValue& wanted = edit["state"];
  const std::string& name = wanted["name"].text();
  const SourceValue& parent = wanted["parent"];
  requireName(name, "a state");
  SourceValue& behavior = behaviorOf(file, edit);
  SourceValue& machine = declared(behavior, "machine", edit["machine"].text());
  if (!machine.isObject()) machine.assign(SourceValue::object());

  if (const std::optional<StateSource> present = findState(machine, name); !present) {
    putState(machine, parent, namedState(name));
  } else if (present->parent != (parent.isText() ? stateNamed(machine, parent.text()).value : &machine)) {
    if (parent.isText() && (parent.text() == name || findState(*present->value, parent.text())))
      throw Refusal(concat("the state ", quote(name), " cannot go inside itself"));
    putState(machine, parent, takeState(machine, name));
  }
  const std::string& history = wanted["history"].text();
  if (stateNamed(machine, name).value->isObject() || history == "shallow" || history == "deep" ||
      wanted["hasRegions"].isTrue())
    describeState(stateAsObject(machine, name), wanted);
  tidyRenames(behavior);
}

void setRule(SourceValue& file, const SourceValue& edit) {
  requireName(edit["machine"].text(), "a machine");
  std::vector<SourceValue>& rules = rulesOf(behaviorOf(file, edit), edit["machine"].text());
  const size_t index = indexOf(edit["index"], rules.size() + 1);
  if (index == rules.size()) rules.emplace_back();
  SourceValue& rule = rules[index];
  if (!rule.isObject()) rule.assign(SourceValue::object());
  for (const std::string_view key : kRuleKeys) {
    SourceValue wanted = edit["rule"][key];
    if (key == "then" || saysTheSame(rule[key], wanted)) continue;
    if (wanted.items.size() == 1) wanted.assign(wanted.items[0]);
    const std::string written = onOneLine(wanted);
    setIf(written != "null" && written != "false" && written != "[]" && written != "\"\"", rule, key, wanted,
          kRuleKeys);
  }
}

void moveRule(SourceValue& file, const SourceValue& edit) {
  std::vector<SourceValue>& rules = rulesOf(behaviorOf(file, edit), edit["machine"].text());
  const size_t from = indexOf(edit["index"], rules.size());
  const size_t to = indexOf(edit["to"], rules.size());
  std::vector<std::optional<size_t>> newIndexes(rules.size());
  for (size_t i = 0; i < rules.size(); ++i) newIndexes[i] = i;
  for (size_t at = from; at != to;) {
    const size_t next = at < to ? at + 1 : at - 1;
    std::swap(rules[at], rules[next]);
    newIndexes[next] = std::exchange(at, next);
  }
  newIndexes[from] = to;
  renumberRules(file, edit["behavior"].text(), edit["machine"].text(), newIndexes);
}

void removeRule(SourceValue& file, const SourceValue& edit) {
  std::vector<SourceValue>& rules = rulesOf(behaviorOf(file, edit), edit["machine"].text());
  rules[indexOf(edit["index"], rules.size())].kind = SourceValue::Kind::Dropped;
  sweepRules(file, edit["behavior"].text(), edit["machine"].text());
}

void sweepRules(SourceValue& file, const std::string& behavior, const std::string& machine) {
  SourceValue& owner = behaviorNamed(file, behavior);
  if (!owner["transitions"][machine].isArray()) return;
  std::vector<SourceValue>& rules = rulesOf(owner, machine);
  std::vector<std::optional<size_t>> newIndexes;
  newIndexes.reserve(rules.size());
  size_t kept = 0;
  for (const SourceValue& rule : rules) newIndexes.push_back(rule.isDropped() ? std::nullopt : std::optional(kept++));
  std::erase_if(rules, [](const SourceValue& rule) { return rule.isDropped(); });
  owner.find("transitions")->eraseIfEmpty(machine);
  owner.eraseIfEmpty("transitions");
  renumberRules(file, behavior, machine, newIndexes);
}

void removeDeclared(SourceValue& file, const SourceValue& edit, const Registry& registry) {
  SourceValue& behavior = behaviorOf(file, edit);
  const std::string& what = edit["what"].text();
  const std::string& name = edit["name"].text();
  if (what == "state") {
    removeState(behavior, edit, registry);
  } else {
    declared(behavior, what, name);
    behavior.find(groupOf(what))->erase(name);
    behavior.eraseIfEmpty(groupOf(what));
  }
  if (what == "machine" && behavior["transitions"][name].isArray()) rulesOf(behavior, name).clear();
  tidyRenames(behavior);
  if (what == "machine" || what == "state")
    sweepRules(file, edit["behavior"].text(), what == "state" ? edit["machine"].text() : name);
}

}  // namespace etho::tools
