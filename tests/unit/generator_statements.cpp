// The generated statements that do something. Each keeps values, lists and crowds from growing without end.
#include <algorithm>

#include "tests/unit/generator_flows.hpp"

namespace etho::test {
namespace {

constexpr int kWorkOfCall = 15;

std::string withKey(const std::vector<std::string>& arguments) {
  return concat(R"(, "with": {)", commaSeparated(arguments), "}");
}

}  // namespace

NodeDraft& FlowWriter::set(std::string_view variable, std::string_view expression) {
  return draft_.add("Set variable",
                    concat(R"("in": {"variable": ")", variable, R"(", "value": {"expr": ")", expression, R"("}})"));
}

FlowWriter::Piece FlowWriter::mix() { return set("sum", terms_.expand("sum * 31 + $i", kInt, random_.between(0, 3))); }

std::string FlowWriter::observe(std::string_view value) {
  return set("sum", concat("sum * 7 + select(abs(", value, ") < 1e9, round(", value, " * 1000), 1)")).id;
}

// The same value before and after a statement that may change it, which the optimiser must then compute again.
FlowWriter::Piece FlowWriter::readAround() {
  std::string value = terms_.expand("sum * 31 + ($i - $i)", kInt, 0);
  if (!draft_.behavior.machines.empty() && random_.percent(50)) value += " + round(time_in_state('m0') * 10)";
  NodeDraft& before = set("sum", value);
  before.then = {statement().target, set("sum", value).id};
  return before;
}

FlowWriter::Piece FlowWriter::setLocal(bool (*holds)(Type)) {
  const std::vector<VariablePlan>& all = draft_.behavior.variables;
  const auto weightOf = [&](const VariablePlan& variable) { return holds(variable.type) ? 1 : 0; };
  return std::any_of(all.begin(), all.end(), weightOf) ? setVariable(random_.weighted(all, weightOf)) : mix();
}

FlowWriter::Piece FlowWriter::setPlain() {
  return setLocal([](Type type) { return type.references().empty(); });
}

FlowWriter::Piece FlowWriter::setReference() {
  return setLocal([](Type type) { return !type.references().empty(); });
}

FlowWriter::Piece FlowWriter::setMap() {
  return setLocal([](Type type) { return type.isMap(); });
}

FlowWriter::Piece FlowWriter::setGlobal() {
  return setVariable(random_.percent(30) ? draft_.scene.globals[0] : random_.among(draft_.scene.globals));
}

FlowWriter::Piece FlowWriter::setVariable(const VariablePlan& variable) {
  if (variable.type.isList() && random_.percent(70)) return changeList(variable);
  if (variable.type.isMap() && random_.percent(80)) return changeMap(variable);
  if (variable.type.width() > 1 && random_.percent(40)) return setField(variable);
  const std::string& name = variable.name;
  NodeDraft& node = draft_.add(
      "Set variable", terms_.expandFor(variable, concat(R"("in": {"variable": ")", name, R"(", "value": ~T})")));
  if (variable.type == kText) {
    node.then = {onlyIf(concat("length(", name, ") > 40"), {set(name, "'s0'").id}).target};
  } else if ((variable.type == kFloat || variable.type.isVector()) && random_.percent(40)) {
    // Once everything is nan, nothing differs.
    const std::string size = concat(variable.type == kFloat ? "abs(" : "length(", name, ")");
    const std::string fresh = variable.type == kVec2 ? "vec2(id, 1)" : "vec3(2, id, age)";
    node.then = {
        onlyIf(concat("not ", size, " < 1e9"), {set(name, variable.type == kFloat ? "id / 7" : fresh).id}).target};
  }
  return node;
}

FlowWriter::Piece FlowWriter::changeList(const VariablePlan& list) {
  const auto add = [&](const char* type, std::string_view inputs) -> NodeDraft& {
    return draft_.add(
        type, terms_.expand(concat(R"("in": {"variable": ")", list.name, "\", ", inputs, "}"), list.type.item()));
  };
  const std::string length = concat("length(", list.name, ")");
  const std::string index = concat(R"("index": {"expr": "$i % )", length, R"("})");
  if (!draft_.behavior.isPure() && random_.percent(15))
    return draft_.add("Shuffle", concat(R"("in": {"variable": ")", list.name, R"("})"));
  if (list.type.item().isStruct() && random_.percent(30))
    return onlyIf(length + " > 0",
                  {draft_
                       .add("Set variable", terms_.expand(concat(R"("in": {"variable": ")", list.name, "[$i % ", length,
                                                                 R"(].body", "value": ~B})")))
                       .id});
  if (random_.percent(40)) {
    const NodeDraft& change =
        random_.percent(70) ? add("List set", index + R"(, "item": ~T)") : add("List remove", index);
    return onlyIf(length + " > 0", {change.id});
  }
  NodeDraft& node = add("List add", R"("item": ~T)");
  node.then = {onlyIf(length + " > 4", {add("List remove", index).id}).target};
  return node;
}

// There are few keys, so that a map stays small and the same ones come and go.
FlowWriter::Piece FlowWriter::changeMap(const VariablePlan& map) {
  const std::string key = terms_.expand(map.type.key() == kInt ? "$i % 7" : "['s0', 's1', 'a', ''][$i % 4]");
  const auto add = [&](const char* type, std::string_view more) -> NodeDraft& {
    return draft_.add(type, concat(R"("in": {"variable": ")", map.name, R"(", "key": {"expr": ")", key, R"("})",
                                   terms_.expand(more, map.type.value()), "}"));
  };
  if (random_.percent(30)) return add("Map remove", "");
  if (!map.type.value().isStruct() || random_.percent(70)) return add("Map set", R"(, "value": ~T)");
  return draft_.add("Set variable", concat(R"("in": {"variable": ")", map.name, "[", key, R"(].count", "value": )",
                                           terms_.expand("~i"), "}"));
}

// Never a text, which could grow without end.
FlowWriter::Piece FlowWriter::setField(const VariablePlan& variable) {
  std::string path = variable.name;
  Type type = variable.type;
  do {
    const Field part = type.isStruct() ? type.fields()[random_.below(2)] : Field{random_.oneOf({"x", "y"}), kFloat};
    path += "." + part.name;
    type = part.type;
  } while (type.width() > 1 && random_.percent(60));
  return set(path, terms_.expand("$T", type));
}

FlowWriter::Piece FlowWriter::draw() {
  const auto drawn = [&](const char* type, const char* inputs, const VariablePlan& output) -> NodeDraft& {
    NodeDraft& node = draft_.add(type, terms_.expand(concat(R"("in": {)", inputs, "}"), kInt, 1));
    terms_.offer(node, {output}, 100);
    node.then = {observe(concat("@", node.id, ".", output.name))};
    return node;
  };
  switch (random_.below(5)) {
    case 0: return drawn("Random range", R"("min": {"expr": "$i % 5"}, "max": 9)", {"value", kInt});
    case 1: return drawn("Random range", R"("min": -1.5, "max": ~f)", {"value", kFloat});
    case 2: return drawn("Random pick", R"("list": [4, 7, 9])", {"item", kInt});
    case 3: return drawn("Random pick", R"("list": [4, 7, 9], "weights": [0.5, 0.0, 2.0])", {"index", kInt});
    default:
      return draft_.add("Random chance", Text{terms_.expand(R"("in": {"chance": ~f}, )"), outputs({"true", "false"})});
  }
}

std::string FlowWriter::stateOutputs(const MachinePlan& machine) {
  std::vector<std::string> states;
  for (const std::string& state : machine.states) {
    if (random_.below(machine.states.size()) < 3) states.push_back(state);
  }
  return Text{", ", outputs(states), R"(, "else": )", random_.percent(40) ? chain() : "[]"};
}

FlowWriter::Piece FlowWriter::stateBranch() {
  const bool local = !draft_.behavior.machines.empty() && random_.percent(75);
  const MachinePlan& machine = random_.among(local ? draft_.behavior.machines : draft_.scene.machines);
  return draft_.add("State branch", concat(R"("in": {"machine": ")", machine.name, R"("})", stateOutputs(machine)));
}

FlowWriter::Piece FlowWriter::setLocalState() { return setState(random_.among(draft_.behavior.machines)); }
FlowWriter::Piece FlowWriter::setGlobalState() { return setState(random_.among(draft_.scene.machines)); }

FlowWriter::Piece FlowWriter::setState(const MachinePlan& machine) {
  const auto state = [&] { return random_.among(machine.states); };
  std::string name = inQuotes(state());
  if (random_.percent(40)) {
    name = terms_.expand(Text{R"({"expr": "[')", state(), "', '", state(), "', '", state(), R"('][$i % 3]"})"});
  }
  NodeDraft& node = draft_.add("Set state", concat(R"("in": {"machine": ")", machine.name, R"(", "state": )", name,
                                                   random_.percent(25) ? R"(, "restart": true})" : "}"));
  if (random_.percent(25)) node.keys += stateOutputs(machine);
  if (draft_.behavior.isRestless && covers(draft_.manner.freely, kWaits) && random_.percent(50)) {
    draft_.used |= kWaits;
    node.then = {delay().target, mix().target};  // By rule 5.8, this wait may belong to the state just set.
  }
  if (random_.percent(60)) return node;
  return draft_.add("Branch",
                    Text{terms_.expand(R"("in": {"condition": ~b}, "out": {"true": ")"), node.id, ".", state(),
                         R"(", "false": ")", node.id, random_.percent(50) ? "." + state() : "", R"("})"});
}

std::vector<std::string> FlowWriter::arguments(const std::vector<VariablePlan>& variables) {
  std::vector<std::string> given;
  for (const VariablePlan& variable : variables) {
    if (random_.below(variables.size()) < 2)
      given.push_back(terms_.expand(inQuotes(variable.name) + ": ~T", variable.type, 1));
  }
  return given;
}

// A callee that does not recurse calls only those before it.
FlowWriter::Piece FlowWriter::call() {
  const BehaviorPlan& caller = draft_.behavior;
  if (draft_.scene.callees.empty()) return mix();
  const BehaviorPlan& callee = caller.recurses && random_.percent(50) ? caller : random_.among(draft_.scene.callees);
  const bool inOrder = caller.isActor || caller.recurses || callee.name < caller.name;
  if (!inOrder || !covers(draft_.manner.freely | draft_.manner.guarded, callee.manner.freely)) return mix();

  return guarded(callee.manner.freely, [&]() -> Piece {
    work_ += kWorkOfCall * repeats_;
    std::vector<std::string> given = arguments(callee.variables);
    given.emplace_back(R"("id": {"expr": "id"}, "age": {"expr": "age"}, "sum": {"expr": "sum"})");
    given.push_back(
        terms_.expand(caller.isActor ? R"("fuel": {"expr": "$i % 3"})" : R"("fuel": {"expr": "fuel - 1"})"));
    NodeDraft& node = draft_.add("Run behavior", concat(R"("in": {"behavior": ")", callee.name, "\"}", withKey(given)));
    terms_.offer(node, callee.variables, 60);
    node.then = {set("sum", concat("sum * 3 + @", node.id, ".sum")).id};
    return caller.isActor ? node : onlyIf("fuel > 0", {node.id});
  });
}

NodeDraft& FlowWriter::callOf(const FunctionPlan& function, std::string_view levels) {
  std::vector<std::string> given = arguments(function.inputs);
  given.push_back(terms_.expand(concat(R"("depth": {"expr": ")", levels, R"("})"), kInt, 0));
  NodeDraft& node = draft_.add(function.name, concat(R"("in": {)", commaSeparated(given), "}"));
  terms_.offer(node, function.outputs, 90);
  node.then = {mix().target};
  return node;
}

FlowWriter::Piece FlowWriter::callFunction() {
  const auto weightOf = [&](const FunctionPlan& function) {
    const bool fits = covers(draft_.manner.freely | draft_.manner.guarded, function.traits);
    return fits && !function.isPure && function.work * repeats_ <= kMostSharedWork ? 1 : 0;
  };
  if (std::none_of(draft_.functions.begin(), draft_.functions.end(), weightOf)) return mix();
  const FunctionPlan& function = random_.weighted(draft_.functions, weightOf);
  work_ += function.work * repeats_;
  return guarded(function.traits, [&]() -> Piece { return callOf(function, "$i % 3"); });
}

FlowWriter::Piece FlowWriter::log() {
  const Type type = random_.among(variableTypes());
  const char* message = random_.oneOf({R"({"text": "{self()} {$T} {$i}"})", R"({"text": "{id}: {$T}"})", "~T"});
  return draft_.add("Log", terms_.expand(concat(R"("in": {"message": )", message, "}"), type));
}

FlowWriter::Piece FlowWriter::send() {
  const EventPlan& event = random_.among(draft_.scene.events);
  return draft_.add("Send event",
                    Text{R"("in": {"event": ")", event.name, terms_.expand(random_.oneOf({R"("})", R"(", "to": ~n})"})),
                         withKey(arguments(event.parameters))});
}

FlowWriter::Piece FlowWriter::broadcast() {
  const EventPlan& event = random_.among(draft_.scene.events);
  return draft_.add("Broadcast event",
                    concat(R"("in": {"event": ")", event.name, R"("})", withKey(arguments(event.parameters))));
}

FlowWriter::Piece FlowWriter::spawn() {
  const BehaviorPlan& actor = random_.among(draft_.scene.actors);
  NodeDraft& node =
      draft_.add("Spawn", concat(R"("in": {"behavior": ")", actor.name, R"("})", withKey(arguments(actor.variables))));
  if (covers(draft_.manner.freely, kHeavy)) {
    draft_.used |= kHeavy;
    terms_.offer(concat("@", node.id, ".instance"), kInstance);
  }
  const int most = draft_.scene.population + std::min(draft_.scene.population, 100) + 10;
  return onlyIf(concat("next < ", most, " and (id + age) % 5 == 0"), {node.id});
}

FlowWriter::Piece FlowWriter::destroy() {
  const char* whom = random_.oneOf({"", R"("in": {"instance": ~n})", R"("in": {"instance": {"expr": "peer"}})"});
  const NodeDraft& node = draft_.add("Destroy", terms_.expand(whom));
  return onlyIf(concat("age > 1 and (id + age * 2) % ", random_.oneOf({2, 4, 11}), " == 0"), {node.id});
}

// The failures that no expression can have.
FlowWriter::Piece FlowWriter::fail() {
  const NodeDraft* node = nullptr;
  if (covers(draft_.manner.freely, kWaits) && random_.percent(30)) {
    draft_.used |= kWaits;
    node = &draft_.add("Delay", R"x("in": {"seconds": {"expr": "sqrt(-1 - age)"}})x");
  } else if (!draft_.behavior.machines.empty() && random_.percent(50)) {
    node = &draft_.add("Set state", R"x("in": {"machine": "m0", "state": {"expr": "select(id < 0, 's0', 'lost')"}})x");
  } else {
    const std::string body = set("sum", "sum + 1").id;
    node = &draft_.add("While", concat(R"("in": {"condition": true}, "out": {"body": ")", body, R"("})"));
  }
  return onlyIf(terms_.expand("$!"), {node->id});
}

}  // namespace etho::test
