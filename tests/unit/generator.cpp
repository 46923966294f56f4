// A generated scenario's files: each behavior with its event nodes and rules, and the scene with its steps.
#include "tests/unit/generator.hpp"

#include "tests/unit/generator_flows.hpp"

namespace etho::test {
namespace {

// On this key everyone logs all that they have, so that a run's log alone shows where it went astray.
constexpr const char* kReportKey = "R";

std::string objectOf(const std::vector<std::string>& members) {
  std::string out = "{";
  for (const std::string& member : members) out += concat(out.size() > 1 ? ",\n    " : "\n    ", member);
  return out + "}";
}

std::string fileOf(std::string_view behavior) { return concat(behavior, ".etho.json"); }

std::vector<std::string> allFiles(const ScenePlan& scene) {
  std::vector<std::string> files = {fileOf("common")};
  for (const auto* behaviors : {&scene.actors, &scene.callees}) {
    for (const BehaviorPlan& behavior : *behaviors) files.push_back(fileOf(behavior.name));
  }
  return files;
}

// The keys "variables" and "machines".
std::string declare(const std::vector<VariablePlan>& variables, std::vector<std::string> declared,
                    const std::vector<MachinePlan>& machines, Random& random) {
  for (const VariablePlan& variable : variables) {
    declared.push_back(concat(inQuotes(variable.name), R"(: {"type": ")", variable.type.name(), R"(", "value": )",
                              literalOf(variable.type, random), variable.global ? R"(, "scope": "global"})" : "}"));
  }
  std::vector<std::string> trees;
  trees.reserve(machines.size());
  for (const MachinePlan& machine : machines) trees.push_back(machine.declaration);
  return concat(R"("variables": )", objectOf(declared), ",\n  \"machines\": ", objectOf(trees));
}

// The inputs of a Log node.
std::string reportOf(std::string text, const std::vector<VariablePlan>& variables,
                     const std::vector<MachinePlan>& machines) {
  for (const VariablePlan& variable : variables) text += concat(" ", variable.name, "={", variable.name, "}");
  for (const MachinePlan& machine : machines) text += concat(" {current_state('", machine.name, "')}");
  return concat(R"("in": {"message": {"text": ")", text, R"("}})");
}

std::string writeCommon(const ScenePlan& scene, Random& random) {
  std::vector<std::string> events = {R"("greet": {"who": "instance"})"};
  for (const EventPlan& event : scene.events) {
    std::vector<std::string> parameters;
    parameters.reserve(event.parameters.size());
    for (const VariablePlan& parameter : event.parameters)
      parameters.push_back(concat(inQuotes(parameter.name), ": ", inQuotes(parameter.type.name())));
    events.push_back(concat(inQuotes(event.name), ": {", commaSeparated(parameters), "}"));
  }
  const std::string next = concat(inQuotes(kNextIdVariable), R"(: {"type": "int", "scope": "global"})");
  const std::string newest = R"("newest": {"type": "instance", "scope": "global"})";
  const std::vector<std::string> nodes = {
      concat(R"("asked": {"type": "On key down", "in": {"key": ")", kReportKey, R"("}, "then": "report"})"),
      concat(R"("report": {"type": "Log", )", reportOf("globals", scene.globals, scene.machines), "}")};
  return concat(R"({ "etho": 1, "name": "common", )", declare(scene.globals, {next, newest}, scene.machines, random),
                ",\n  \"events\": ", objectOf(events), ",\n  \"nodes\": ", objectOf(nodes), "}\n");
}

class BehaviorWriter {
 public:
  BehaviorWriter(const ScenePlan& scene, const BehaviorPlan& behavior, Random& random)
      : scene_(scene), behavior_(behavior), random_(random), draft_{random, scene, behavior} {}

  std::string write() {
    draft_.manner = behavior_.manner;
    for (int left = random_.between(0, behavior_.isTerse ? 1 : 4); left > 0; --left) terms_.addPureNode();
    if (!behavior_.isTerse && random_.percent(30)) terms_.addTower();
    if (behavior_.isActor) {
      writeHousekeeping();
      writeTurn();
      writeOtherEvents();
    } else {
      for (int left = random_.between(1, 2); left > 0; --left) listen("On start", "", behavior_.manner);
    }

    std::vector<std::string> fixed = {R"("peer": {"type": "instance"})"};
    for (const char* name : {kIdVariable, "age", "fuel", "sum"})
      fixed.push_back(inQuotes(name) + R"(: {"type": "int"})");
    for (int i = 0; i < draft_.counters; ++i) fixed.push_back(concat("\"c", i, R"(": {"type": "int"})"));
    std::vector<std::string> nodes;
    for (const NodeDraft& node : draft_.nodes) {
      nodes.push_back(concat(inQuotes(node.id), ": {", node.keys,
                             node.then.empty() ? "" : R"(, "then": )" + listOf(node.then), "}"));
    }
    return concat(R"({ "etho": 1, "name": ")", behavior_.name, R"(", "uses": )", listOf(allFiles(scene_)), ",\n  ",
                  declare(behavior_.variables, fixed, behavior_.machines, random_),
                  ",\n  \"transitions\": ", objectOf(transitions_), ",\n  \"nodes\": ", objectOf(nodes), "}\n");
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
    for (const VariablePlan& output : outputs) {
      if (random_.percent(behavior_.isRestless ? 10 : 70))
        terms_.offer(concat("@", node.id, ".", output.name), output.type);
    }
    return node;
  }

  void listen(const char* type, std::string_view inputs, Manner manner, const std::vector<VariablePlan>& outputs = {}) {
    NodeDraft& node = beginFlow(type, inputs, manner, outputs);
    if (random_.percent(5)) terms_.addTower();
    node.keys += Text{R"(, "then": )", flows_.chain()};
  }

  void listenToMoves(const MachinePlan& machine, Manner manner) {
    const bool entries = random_.percent(65);
    NodeDraft& node =
        beginFlow(entries ? "On state entered" : "On state exited", concat(R"("machine": )", inQuotes(machine.name)),
                  entries ? lingering(reacting(manner)) : reacting(manner),
                  {{"state", kText}, {entries ? "previous" : "next", kText}});
    if (random_.percent(40)) node.keys += Text{R"(, "then": )", flows_.chain()};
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
    }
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
    for (const char* type : {"On collision enter", "On collision exit"}) {
      if (often(20)) listen(type, "", acting(anyManner()), {{"other", kInstance}});
    }
    for (int left = random_.between(0, 2); left > 0; --left) {
      const Text timer{R"("seconds": )", random_.oneOf({"0.07", "0.1", "0.2", "0.5"}),
                       often(25) ? R"(, "repeat": false)" : ""};
      listen("On timer", timer, acting(anyManner()));
    }
    for (const EventPlan& event : scene_.events) {
      if (often(70)) listen("On event", R"("event": )" + inQuotes(event.name), reacting(anyManner()), event.parameters);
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

  std::string ruleFor(const MachinePlan& machine) {
    const auto state = [&] { return inQuotes(random_.among(machine.states)); };
    flows_.beginFlow(behavior_.manner);
    std::string rule = R"({"to": )" + state();
    if (random_.percent(70))
      rule += R"(, "from": )" + (random_.percent(70) ? state() : Text{"[", state(), ", ", state(), "]"});
    if (random_.percent(35)) rule += concat(R"(, "after": )", random_.oneOf({"0.1", "0.2", "0.35"}));
    if (random_.percent(20)) rule += R"(, "restart": true)";
    if (random_.percent(30)) {
      const EventPlan& event = random_.among(scene_.events);
      rule += R"(, "on": )" + inQuotes(event.name);
      for (const VariablePlan& parameter : event.parameters) terms_.offer("@event." + parameter.name, parameter.type);
    }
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

std::string literalsFor(const std::vector<VariablePlan>& variables, Random& random) {
  std::vector<std::string> given;
  for (const VariablePlan& variable : variables) {
    if (random.percent(40)) given.push_back(concat(inQuotes(variable.name), ": ", literalOf(variable.type, random)));
  }
  return concat(R"("with": {)", commaSeparated(given), "}");
}

// The keys of a call from the host other than a plain tick.
std::string inputStep(const ScenePlan& scene, Random& random) {
  const BehaviorPlan& actor = random.among(scene.actors);
  const auto someone = [&] { return concat(actor.name, " ", random.between(1, actor.count)); };
  const EventPlan& event = random.among(scene.events);
  const bool global = random.percent(50);
  const std::string owner = global ? "" : someone() + ".";
  const VariablePlan& variable = random.among(global ? scene.globals : actor.variables);
  const MachinePlan& machine = random.among(global ? scene.machines : actor.machines);
  switch (random.below(10)) {
    case 0: return concat(R"("tick": 1, "dt": )", random.oneOf({"0", "0.03", "0.45"}));
    case 1: return R"("fixed_tick": 2, "dt": 0.02)";
    case 2: return concat(R"("key": )", random.oneOf({R"("a")", R"("Space")"}));
    case 3: return Text{random.oneOf({R"("collide": )", R"("separate": )"}), listOf({someone(), someone()})};
    case 4:
    case 5:
      return Text{R"("send": )", inQuotes(event.name), ", ", literalsFor(event.parameters, random),
                  random.percent(25) ? R"(, "to": )" + inQuotes(someone()) : ""};
    case 6: return concat(R"("spawn": )", inQuotes(actor.name), ", ", literalsFor(actor.variables, random));
    case 7: return R"("destroy": )" + inQuotes(someone());
    case 8: return concat(R"("set": {")", owner, variable.name, R"(": )", literalOf(variable.type, random), "}");
    default: return concat(R"("set_state": {")", owner, machine.name, R"(": ")", random.among(machine.states), R"("})");
  }
}

std::string writeScene(const ScenePlan& scene, Random& random) {
  std::vector<std::string> instances = {R"({"behavior": "common"})"};
  for (const auto* behaviors : {&scene.callees, &scene.actors}) {
    for (const BehaviorPlan& behavior : *behaviors) {
      if (behavior.count == 0) continue;
      instances.push_back(concat(R"({"behavior": ")", behavior.name, R"(", "count": )", behavior.count, ", ",
                                 literalsFor(behavior.variables, random), "}"));
    }
  }

  const bool large = scene.population > 1000;
  std::string steps;
  for (int left = large ? 4 : 8; left > 0; --left) {
    steps += Text{"\n    {\"tick\": ", random.between(1, 3), "}, {", inputStep(scene, random), "}, "};
    if (left == 1 || (!large && random.percent(25))) steps += concat(R"({"key_down": ")", kReportKey, R"("}, )");
  }

  // The limits on rounds and depth are exact, so they may be met.
  const bool tight = covers(scene.possible, kFails) && random.percent(40);
  const std::string limits = concat(R"("steps": )", kStepLimit, R"(, "work": 100000000, "rounds": )",
                                    tight ? random.oneOf({"1", "4", "10", "40", R"(60, "depth": 2)"}) : "60");
  return concat(R"({ "etho": 1, "dt": 0.1, "limits": {)", limits, R"(}, "uses": )", listOf(allFiles(scene)),
                ",\n  \"instances\": [", commaSeparated(instances), "],\n  \"steps\": [", steps, "{\"tick\": 1}]}\n");
}

}  // namespace

Files generateScenario(uint64_t seed) {
  Random random(seed);
  const ScenePlan scene = planScene(random);
  Files files;
  files[fileOf("common")] = writeCommon(scene, random);
  for (const auto* behaviors : {&scene.actors, &scene.callees}) {
    for (const BehaviorPlan& behavior : *behaviors)
      files[fileOf(behavior.name)] = BehaviorWriter(scene, behavior, random).write();
  }
  files[kMainFile] = writeScene(scene, random);
  return files;
}

}  // namespace etho::test
