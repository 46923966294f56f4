// A generated scenario's files: each behavior with its event nodes and rules, and what they all share.
#include "tests/unit/generator.hpp"

#include "tests/unit/generator_flows.hpp"
#include "tests/unit/generator_functions.hpp"
#include "tests/unit/generator_scene.hpp"

namespace etho::test {
namespace {

// The keys "variables" and "machines".
std::string declare(const std::vector<VariablePlan>& variables, std::vector<std::string> declared,
                    const std::vector<MachinePlan>& machines, Random& random) {
  std::vector<std::string> trees;
  trees.reserve(machines.size());
  for (const MachinePlan& machine : machines) trees.push_back(machine.declaration);
  return concat(declareVariables(variables, std::move(declared), random), ",\n  \"machines\": ", objectOf(trees));
}

// The inputs of a Log node.
std::string reportOf(std::string text, const std::vector<VariablePlan>& variables,
                     const std::vector<MachinePlan>& machines) {
  for (const VariablePlan& variable : variables) text += concat(" ", variable.name, "={", variable.name, "}");
  for (const MachinePlan& machine : machines) text += concat(" {current_state('", machine.name, "')}");
  return concat(R"("in": {"message": {"text": ")", text, R"("}})");
}

std::string declareClocks(const ScenePlan& scene, Random& random) {
  std::vector<std::string> clocks;
  for (const char* clock : kScaledClocks) {
    const MachinePlan& machine = random.among(scene.machines);
    const Text condition{R"({"machine": ")",
                         machine.name,
                         R"(", "state": ")",
                         random.among(machine.states),
                         R"(", "scale": )",
                         random.oneOf({"0", "0.5", "1.5"}),
                         "}"};
    clocks.push_back(
        concat(inQuotes(clock), ": [", scene.bendsTime && random.percent(50) ? condition.c_str() : "", "]"));
  }
  return R"("clocks": )" + objectOf(clocks);
}

std::string writeCommon(const ScenePlan& scene, Random& random) {
  std::vector<std::string> events = {R"("greet": {"who": "instance"})"};
  for (const EventPlan& event : scene.events)
    events.push_back(concat(inQuotes(event.name), ": ", typesOf(event.parameters)));
  const std::string clocks = declareClocks(scene, random);
  const std::string next = concat(inQuotes(kNextIdVariable), R"(: {"type": "int", "scope": "global"})");
  const std::string newest = R"("newest": {"type": "instance", "scope": "global"})";
  const std::vector<std::string> nodes = {
      concat(R"("asked": {"type": "On key down", "in": {"key": ")", kReportKey, R"("}, "then": "report"})"),
      concat(R"("report": {"type": "Log", )", reportOf("globals", scene.globals, scene.machines), "}")};
  return concat(R"({ "etho": 1, "name": "common", "clock": "real", )", clocks, R"(, "structs": )", declareStructs(),
                ",\n  ", declare(scene.globals, {next, newest}, scene.machines, random),
                ",\n  \"events\": ", objectOf(events), ",\n  \"nodes\": ", objectOf(nodes), "}\n");
}

class BehaviorWriter {
 public:
  BehaviorWriter(const ScenePlan& scene, const BehaviorPlan& behavior, const std::vector<FunctionPlan>& shared,
                 Random& random)
      : scene_(scene), behavior_(behavior), random_(random), draft_{random, scene, behavior, shared} {}

  const std::vector<FunctionPlan>& functions() const { return draft_.functions; }

  std::string write() {
    const std::string functions = writeFunctions(draft_);
    draft_.manner = behavior_.manner;
    for (int left = random_.between(0, behavior_.isTerse ? 1 : 4); left > 0; --left) terms_.addPureNode();
    if (!behavior_.isTerse && random_.percent(30)) terms_.addTower();
    if (behavior_.isActor) {
      writeHousekeeping();
      writeTurn();
      writeOtherEvents();
    } else if (&behavior_ != &scene_.toolbox) {
      for (int left = random_.between(1, 2); left > 0; --left) listen("On start", "", behavior_.manner);
    }

    std::vector<std::string> fixed = draft_.declareCounters();
    fixed.emplace_back(R"("peer": {"type": "instance"})");
    for (const char* name : {kIdVariable, "age", "fuel", "sum"})
      fixed.push_back(inQuotes(name) + R"(: {"type": "int"})");
    return concat(R"({ "etho": 1, "name": ")", behavior_.name, R"(", "clock": ")", behavior_.clock, R"(", "uses": )",
                  listOf(allFiles(scene_)), ",\n  ", declare(behavior_.variables, fixed, behavior_.machines, random_),
                  ",\n  ", functions, ",\n  \"transitions\": ", objectOf(transitions_),
                  ",\n  \"nodes\": ", draft_.writeNodes(), "}\n");
  }

 private:
  // A flow that other flows can start must spend fuel to cause any more.
  static Manner reacting(Manner manner) { return {manner.freely, manner.guarded | kCauses | kFans}; }
  static Manner acting(Manner manner) { return {manner.freely | kCauses, manner.guarded | kFans}; }
  static Manner lingering(Manner manner) { return {manner.freely | kLingers, manner.guarded}; }

  Manner anyManner() { return random_.percent(50) ? behavior_.manner : chooseManner(scene_, random_); }

  NodeDraft& beginFlow(const char* type, std::string_view inputs, Manner manner,
                       const std::vector<VariablePlan>& outputs) {
    flows_.beginFlow(manner);
    NodeDraft& node = draft_.add(type, concat(R"("in": {)", inputs, "}"));
    terms_.offer(node, outputs, behavior_.isRestless ? 10 : 70);
    return node;
  }

  void listen(const char* type, std::string_view inputs, Manner manner, const std::vector<VariablePlan>& outputs = {}) {
    NodeDraft& node = beginFlow(type, inputs, manner, outputs);
    if (random_.percent(5)) terms_.addTower();
    node.keys += Text{R"(, "then": )", flows_.chain()};
  }

  void listenToMoves(const MachinePlan& machine, Manner manner) {
    const bool entries = random_.percent(65);
    const char* catchUp = entries && machine.global && random_.percent(50) ? R"(, "catch_up": true)" : "";
    NodeDraft& node = beginFlow(entries ? "On state entered" : "On state exited",
                                concat(R"("machine": )", inQuotes(machine.name), catchUp),
                                entries ? lingering(reacting(manner)) : reacting(manner),
                                {{"state", kText}, {entries ? "previous" : "next", kText}});
    if (random_.percent(40)) node.keys += Text{R"(, "then": )", flows_.chain()};
    node.keys += Text{", ", flows_.outputs(machine.states)};
  }

  void listenToStateUpdates(const MachinePlan& machine) {
    NodeDraft& node = beginFlow("On state update", R"("machine": )" + inQuotes(machine.name), acting(behavior_.manner),
                                {{"dt", kFloat}});
    node.keys += Text{", ", flows_.outputs(machine.states)};
  }

  // These nodes come first by id, so they run before the other flows.
  void writeHousekeeping() {
    std::vector<std::string>& start = draft_.add("On start").then;
    start = {flows_.set(kIdVariable, kNextIdVariable).id, flows_.set(kNextIdVariable, "next + 1").id,
             flows_.set("fuel", "2").id, flows_.set(behavior_.variables[0].name, "id * 7 % 23").id,
             flows_.set(behavior_.variables[1].name, "id % 19 / 8").id};

    const char* greeting =
        R"x("in": {"event": "greet", "to": {"expr": "newest"}}, "with": {"who": {"expr": "self()"}})x";
    start.insert(start.end(), {draft_.add("Send event", greeting).id, flows_.set("newest", "self()").id});
    NodeDraft& greeted = draft_.add("On event", R"("in": {"event": "greet"})");
    greeted.then = {flows_.set("peer", concat("@", greeted.id, ".who")).id};

    // With much fuel, a delivery of moves goes on for longer than a wide run follows it.
    const char* fuel = random_.percent(30) ? "select(id % 50 == 20, 45, 2)" : "2";
    std::vector<std::string>& turn = draft_.add("On update").then;
    turn = {flows_.set("age", "age + 1").id, flows_.set("fuel", fuel).id};

    NodeDraft& asked = draft_.add("On key down", concat(R"("in": {"key": ")", kReportKey, R"("})"));
    asked.then = {draft_.add("Log", reportOf("{self()} sum={sum}", behavior_.variables, behavior_.machines)).id};
  }

  // All that a turn can lead to keeps to the behavior's own manner.
  void writeTurn() {
    for (int left = random_.between(1, 3); left > 0; --left)
      listen("On update", "", acting(behavior_.manner), {{"dt", kFloat}});
    for (const MachinePlan& machine : behavior_.machines) {
      for (int left = random_.between(0, 2) + (behavior_.isRestless ? 1 : 0); left > 0; --left)
        listenToMoves(machine, behavior_.manner);
      if (random_.percent(60)) writeRules(machine);
      if (random_.percent(20)) listenToStateUpdates(machine);
    }
    if (random_.percent(10)) listenToStateUpdates(random_.among(scene_.machines));
    if (covers(behavior_.manner.freely | behavior_.manner.guarded, kShares) && random_.percent(50))
      writeRules(random_.among(scene_.machines));
  }

  void writeOtherEvents() {
    const auto often = [&](int chance) { return random_.percent(chance); };
    if (often(60)) listen("On start", "", lingering(reacting(anyManner())));
    if (often(30)) listen("On destroy", "", reacting(anyManner()));
    if (often(40)) listen("On fixed update", "", acting(anyManner()), {{"dt", kFloat}});
    for (const char* type : {"On key down", "On key up"}) {
      const char* key = random_.oneOf({"", R"("key": "A")"});
      if (often(30)) listen(type, key, acting(anyManner()), {{"key", kText}});
    }
    for (const char* type : {"On action pressed", "On action released"}) {
      const std::string action = R"("action": )" + inQuotes(random_.among(kActions));
      if (often(20)) listen(type, action, acting(anyManner()));
    }
    for (const char* type : {"On collision enter", "On collision exit"}) {
      if (often(20)) listen(type, "", acting(anyManner()), {{"other", kInstance}});
    }
    for (int left = random_.between(0, 2); left > 0; --left) {
      const Text timer{R"("seconds": )", random_.oneOf({"0.07", "0.1", "0.2", "0.5"}),
                       often(25) ? R"(, "repeat": false)" : ""};
      listen("On timer", timer, acting(anyManner()));
    }
    for (const EventPlan& event : scene_.events) {
      if (often(70))
        listen("On event", R"("event": )" + inQuotes(event.name), reacting(anyManner()), withSender(event));
    }
    for (const MachinePlan& machine : scene_.machines) {
      if (often(50)) listenToMoves(machine, anyManner());
    }
    if (covers(scene_.possible, kFails) && often(10)) writeEcho();
  }

  // One instance repeats an event whenever it hears it, until the limit on rounds stops the run.
  void writeEcho() {
    const std::string event = concat(R"("in": {"event": ")", random_.among(scene_.events).name, R"("})");
    const std::string again = draft_.add("Broadcast event", event).id;
    const std::string gate = flows_.onlyIf(concat("id == ", random_.below(scene_.population)), {again}).target;
    draft_.add("On event", event).then = {gate};
  }

  void writeRules(const MachinePlan& machine) {
    std::vector<std::string> rules(random_.between(1, 5));
    for (std::string& rule : rules) rule = ruleFor(machine);
    transitions_.push_back(concat(inQuotes(machine.name), ": [", commaSeparated(rules), "]"));
  }

  // The keys that say when a rule is tried.
  std::string triggerOfRule() {
    if (random_.percent(25)) {
      const EventPlan& event = random_.among(scene_.events);
      for (const VariablePlan& parameter : withSender(event)) terms_.offer("@event." + parameter.name, parameter.type);
      return R"(, "on": )" + inQuotes(event.name);
    }
    if (random_.percent(10)) return R"(, "key": "A")";
    if (random_.percent(20))
      return Text{R"(, "action": )", inQuotes(random_.among(kActions)), random_.oneOf({"", R"(, "buffer": 0.25)"})};
    return random_.percent(25) ? concat(R"(, "for": )", random_.oneOf({"0.1", "0.15", "0.3"})) : "";
  }

  std::string ruleFor(const MachinePlan& machine) {
    const auto state = [&] { return inQuotes(random_.among(machine.states)); };
    const bool moves = random_.percent(92);
    std::string rule = "{";
    if (moves) rule += Text{R"("to": )", state(), random_.percent(20) ? R"(, "restart": true)" : ""};
    if (!moves || random_.percent(25)) {
      flows_.beginFlow(reacting(behavior_.manner));
      rule += Text{moves ? ", " : "", R"("then": )", flows_.chain()};
    }
    flows_.beginFlow(behavior_.manner);
    if (random_.percent(70))
      rule += R"(, "from": )" + (random_.percent(70) ? state() : Text{"[", state(), ", ", state(), "]"});
    if (random_.percent(20)) rule += Text{R"(, "except": [)", state(), "]"};
    if (random_.percent(35)) rule += concat(R"(, "after": )", random_.oneOf({"0.1", "0.2", "0.35"}));
    rule += triggerOfRule();
    if (machine.global) return Text{rule, R"(, "when": ")", flows_.chosenFew(), terms_.expand(R"( and $b"})")};
    return rule + terms_.expand(random_.percent(75) ? R"(, "when": "$b"})" : "}");
  }

  const ScenePlan& scene_;
  const BehaviorPlan& behavior_;
  Random& random_;
  Draft draft_;
  TermWriter terms_{draft_};
  FlowWriter flows_{draft_, terms_};
  std::vector<std::string> transitions_;
};

}  // namespace

Files generateScenario(uint64_t seed) {
  Random random(seed);
  const ScenePlan scene = planScene(random);
  Files files;
  files[fileOf("common")] = writeCommon(scene, random);
  BehaviorWriter toolbox(scene, scene.toolbox, {}, random);
  files[fileOf(scene.toolbox.name)] = toolbox.write();
  for (const auto* behaviors : {&scene.actors, &scene.callees}) {
    for (const BehaviorPlan& behavior : *behaviors)
      files[fileOf(behavior.name)] = BehaviorWriter(scene, behavior, toolbox.functions(), random).write();
  }
  files[kMainFile] = writeScene(scene, random);
  return files;
}

}  // namespace etho::test
