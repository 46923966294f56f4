// Chooses a generated scene's declarations and manners.
#include "tests/unit/generator_plan.hpp"

namespace etho::test {
namespace {

// Enough for two threads, and for three.
constexpr int kLargeCrowds[] = {2150, 3130};

std::vector<VariablePlan> planVariables(std::string_view prefix, bool oneOfEachType, int more, Random& random) {
  std::vector<VariablePlan> variables;
  const auto add = [&](Type type) { variables.push_back({concat(prefix, variables.size()), type, prefix == "g"}); };
  if (oneOfEachType) {
    for (const Type type : kVariableTypes) add(type);
  }
  for (int i = 0; i < more; ++i) add(random.percent(50) ? random.oneOf({kInt, kFloat}) : random.among(kVariableTypes));
  return variables;
}

// The keys "states" and "start".
std::string planStates(MachinePlan& machine, int depth, Random& random) {
  std::vector<std::string> names;
  std::vector<std::string> children;
  for (int left = random.between(2, 3); left > 0; --left) {
    names.push_back(machine.states.emplace_back(concat("s", machine.states.size())));
    std::string keys;
    if (depth < 3 && random.percent(depth == 1 ? 45 : 20))
      keys = Text{planStates(machine, depth + 1, random), random.percent(60) ? R"(, "history": true)" : ""};
    children.push_back(concat(inQuotes(names.back()), ": {", keys, "}"));
  }
  const bool starts = depth > 1 || random.percent(90);
  return Text{R"("states": {)", commaSeparated(children), "}",
              starts ? R"(, "start": )" + inQuotes(random.among(names)) : ""};
}

std::vector<MachinePlan> planMachines(int count, bool global, Random& random) {
  std::vector<MachinePlan> machines(count);
  for (int i = 0; i < count; ++i) {
    MachinePlan& machine = machines[i];
    machine.name = concat(global ? "gm" : "m", i);
    machine.global = global;
    machine.declaration =
        Text{inQuotes(machine.name), ": {", planStates(machine, 1, random), global ? R"(, "scope": "global"})" : "}"};
  }
  return machines;
}

BehaviorPlan planActor(const ScenePlan& scene, Random& random) {
  BehaviorPlan actor;
  actor.name = concat("actor", scene.actors.size());
  actor.isActor = true;
  actor.isTerse = random.percent(20);
  actor.manner = chooseManner(scene, random);
  actor.isRestless = random.percent(30);
  if (actor.isRestless && random.percent(80)) actor.manner.freely = (actor.manner.freely & ~kShares & ~kHeavy) | kWaits;
  actor.variables = planVariables("v", true, random.between(1, 4), random);
  actor.machines = planMachines(random.between(1, 2), false, random);
  const int most = random.oneOf({1, 12, 70, 70, 140, scene.actors.empty() ? 300 : 12});
  actor.count = random.between(most / 2 + 1, most);
  if (scene.actors.empty() && random.percent(8)) {
    actor.count = random.among(kLargeCrowds);
    if (random.percent(80)) actor.manner = {scene.possible & kFails, 0};  // Threads take those who keep to themselves.
  }
  return actor;
}

BehaviorPlan planCallee(const ScenePlan& scene, Random& random) {
  BehaviorPlan callee;
  callee.name = concat("callee", scene.callees.size());
  callee.count = random.percent(20) ? 1 : 0;
  callee.recurses = random.percent(40);
  if (random.percent(60)) callee.manner = chooseManner(scene, random);
  if (callee.recurses) callee.manner.freely |= kHeavy;
  if ((callee.manner.freely & kDefers) != 0 && random.percent(30)) callee.manner.freely |= kCauses;
  callee.isTerse = random.percent(40);
  const bool large = !callee.isTerse && random.percent(40);
  callee.variables = planVariables("v", large, random.between(1, 4), random);
  callee.machines = planMachines(!callee.isTerse && random.percent(70) ? 1 : 0, false, random);
  return callee;
}

}  // namespace

std::string commaSeparated(const std::vector<std::string>& parts) {
  std::string out;
  for (const std::string& part : parts) out += out.empty() ? part : ", " + part;
  return out;
}

std::string inQuotes(std::string_view text) { return concat("\"", text, "\""); }

std::string listOf(std::vector<std::string> texts) {
  for (std::string& text : texts) text = inQuotes(text);
  return concat("[", commaSeparated(texts), "]");
}

Manner chooseManner(const ScenePlan& scene, Random& random) {
  constexpr Traits kOrdered = kShares | kHeavy;
  const auto manner = random.oneOf<Manner>({
      {0, 0},
      {kWaits, 0},
      {kDefers | kWaits, 0},
      {0, kDefers | kWaits | kOrdered},
      {kDefers, kOrdered},
      {kDefers | kWaits, kOrdered},
      {kDefers | kWaits | kShares, kHeavy},
      {kDefers | kWaits | kOrdered, 0},
  });
  return {(manner.freely | kFails) & scene.possible, manner.guarded & scene.possible};
}

std::string literalOf(Type type, Random& random) {
  if (type.isList() || type.isVector()) {
    std::vector<std::string> items(type.isList() ? random.between(0, 3) : type.width());
    for (std::string& item : items) item = literalOf(type.isList() ? type.item() : kFloat, random);
    return concat("[", commaSeparated(items), "]");
  }
  if (type == kInt) return std::to_string(random.between(-3, 12));
  if (type == kFloat) return random.oneOf({"0.0", "-0.0", "0.1", "0.5", "-1.25", "2.0", "7.3", "1e-7"});
  if (type == kText) return random.oneOf({R"("")", R"("a")", R"("s1")", R"("héllo")"});
  return type == kBool ? random.oneOf({"true", "false"}) : "null";
}

ScenePlan planScene(Random& random) {
  ScenePlan scene;
  scene.possible = ~Traits{0};
  if (random.percent(20)) scene.possible &= ~kShares;
  if (random.percent(70)) scene.possible &= ~kFails;
  scene.globals = planVariables("g", true, 0, random);
  scene.machines = planMachines(random.between(1, 2), true, random);
  for (int left = random.between(1, 3); left > 0; --left) {
    const int parameters = random.between(0, 3);
    scene.events.push_back({concat("e", left), planVariables("p", false, parameters, random)});
  }
  for (int left = random.between(1, 3); left > 0; --left) {
    scene.actors.push_back(planActor(scene, random));
    scene.population += scene.actors.back().count;
  }
  for (int left = random.between(0, 3); left > 0; --left) scene.callees.push_back(planCallee(scene, random));
  return scene;
}

}  // namespace etho::test
