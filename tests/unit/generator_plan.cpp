// Chooses a generated scene's declarations and manners.
#include "tests/unit/generator_plan.hpp"

#include <algorithm>

namespace etho::test {
namespace {

// Enough for two threads, and for three.
constexpr int kLargeCrowds[] = {2150, 3130};

std::string planChildren(MachinePlan& machine, int depth, Random& random);

// The keys "states" and "start", or the key "regions".
std::string planStates(MachinePlan& machine, int depth, bool asRegions, Random& random) {
  std::vector<std::string> names;
  std::vector<std::string> children;
  for (int left = asRegions ? 2 : random.between(2, 3); left > 0; --left) {
    names.push_back(machine.states.emplace_back(concat("s", machine.states.size())));
    if (asRegions) machine.regions.push_back(names.back());
    const int chance = asRegions ? 85 : (depth == 1 ? 45 : 20);
    const bool isParent = depth < 4 && machine.states.size() < 12 && random.percent(chance);
    const std::string keys = isParent ? planChildren(machine, depth + 1, random) : "";
    children.push_back(concat(inQuotes(names.back()), ": {", keys, "}"));
  }
  if (asRegions) return concat(R"("regions": {)", commaSeparated(children), "}");
  const bool starts = depth > 1 || random.percent(90);
  return Text{R"("states": {)", commaSeparated(children), "}",
              starts ? R"(, "start": )" + inQuotes(random.among(names)) : ""};
}

std::string planChildren(MachinePlan& machine, int depth, Random& random) {
  if (random.percent(25)) return planStates(machine, depth, true, random);
  return Text{planStates(machine, depth, false, random),
              random.oneOf({"", R"(, "history": true)", R"(, "history": "deep")"})};
}

std::vector<MachinePlan> planMachines(int count, bool global, Random& random) {
  std::vector<MachinePlan> machines(count);
  for (int i = 0; i < count; ++i) {
    MachinePlan& machine = machines[i];
    machine.name = concat(global ? "gm" : "m", i);
    machine.global = global;
    machine.declaration = Text{inQuotes(machine.name), ": {", planStates(machine, 1, false, random),
                               global ? R"(, "scope": "global"})" : "}"};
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
  if (actor.isRestless && random.percent(80))
    actor.manner.freely = (actor.manner.freely & ~kShares & ~kHeavy & ~kTangles) | kWaits;
  if (actor.isRestless && random.percent(15)) actor.manner.freely |= kTangles;
  actor.variables = planVariables("v", 45, random.between(1, 4), random);
  for (VariablePlan& variable : actor.variables) variable.isPublic = !variable.type.isVector();
  actor.isNosy = random.percent(15);
  if (scene.bendsTime) actor.clock = random.oneOf({"game", "game", "side", "real"});
  actor.machines = planMachines(random.between(1, 2), false, random);
  const int most = random.oneOf({1, 12, 40, 40, 70, 70, 140, scene.actors.empty() ? 300 : 12});
  actor.count = random.between(most / 2 + 1, most);
  if (scene.actors.empty() && random.percent(10)) {
    actor.count = random.among(kLargeCrowds);
    actor.isNosy = random.percent(10);
    actor.variables.resize(std::min<size_t>(actor.variables.size(), 7));  // Comparing them takes most of its time.
    if (random.percent(90)) actor.manner = {scene.possible & kFails, 0};  // Threads take those who keep to themselves.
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
  callee.variables = planVariables("v", large ? 70 : 0, random.between(1, 4), random);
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

std::string objectOf(const std::vector<std::string>& members) {
  std::string out = "{";
  for (const std::string& member : members) out += concat(out.size() > 1 ? ",\n    " : "\n    ", member);
  return out + "}";
}

std::string fileOf(std::string_view behavior) { return concat(behavior, ".etho.json"); }

std::vector<std::string> allFiles(const ScenePlan& scene) {
  std::vector<std::string> files = {fileOf("common"), fileOf(scene.toolbox.name)};
  for (const auto* behaviors : {&scene.actors, &scene.callees}) {
    for (const BehaviorPlan& behavior : *behaviors) files.push_back(fileOf(behavior.name));
  }
  return files;
}

std::vector<VariablePlan> planVariables(std::string_view prefix, int chanceOfEachType, int more, Random& random) {
  std::vector<VariablePlan> variables;
  const auto add = [&](Type type) { variables.push_back({concat(prefix, variables.size()), type, prefix == "g"}); };
  for (const Type type : variableTypes()) {
    if (chanceOfEachType > 0 && (variables.size() < 2 || random.percent(chanceOfEachType))) add(type);
  }
  for (int i = 0; i < more; ++i) add(random.percent(50) ? random.oneOf({kInt, kFloat}) : random.among(variableTypes()));
  return variables;
}

const DataTypes& dataTypes() {
  static const DataTypes kTypes;
  return kTypes;
}

const std::vector<Type>& variableTypes() {
  const DataTypes& data = dataTypes();
  static const std::vector<Type> kTypes = {kInt,
                                           kFloat,
                                           kBool,
                                           kText,
                                           kVec2,
                                           kVec3,
                                           kInstance,
                                           kInt.list(),
                                           kText.list(),
                                           kVec2.list(),
                                           kInt.list().list(),
                                           data.body,
                                           data.item,
                                           data.item.list(),
                                           data.counts,
                                           data.stock};
  return kTypes;
}

std::vector<VariablePlan> withSender(const EventPlan& event) {
  std::vector<VariablePlan> outputs = event.parameters;
  outputs.push_back({"sender", kInstance});
  return outputs;
}

std::string declareVariables(const std::vector<VariablePlan>& variables, std::vector<std::string> declared,
                             Random& random) {
  for (const VariablePlan& variable : variables) {
    declared.push_back(concat(inQuotes(variable.name), R"(: {"type": ")", variable.type.name(), R"(", "value": )",
                              literalOf(variable.type, random), variable.isPublic ? R"(, "public": true)" : "",
                              variable.global ? R"(, "scope": "global"})" : "}"));
  }
  return R"("variables": )" + objectOf(declared);
}

std::string typesOf(const std::vector<VariablePlan>& variables) {
  std::vector<std::string> members;
  members.reserve(variables.size());
  for (const VariablePlan& variable : variables)
    members.push_back(concat(inQuotes(variable.name), ": ", inQuotes(variable.type.name())));
  return concat("{", commaSeparated(members), "}");
}

std::string declareStructs() {
  std::vector<std::string> structs;
  for (const Type type : {dataTypes().body, dataTypes().item}) {
    std::vector<VariablePlan> fields;
    for (const Field& field : type.fields()) fields.push_back({field.name, field.type});
    structs.push_back(concat(inQuotes(type.name()), ": ", typesOf(fields)));
  }
  return objectOf(structs);
}

Manner chooseManner(const ScenePlan& scene, Random& random) {
  constexpr Traits kOrdered = kShares | kHeavy;
  auto manner = random.oneOf<Manner>({
      {0, 0},
      {kWaits, 0},
      {kDefers, 0},
      {kDefers | kWaits, 0},
      {0, kDefers | kWaits | kOrdered},
      {kDefers, kOrdered},
      {kDefers | kWaits, kOrdered},
      {kDefers | kWaits | kShares, kHeavy},
      {kDefers | kWaits | kOrdered, 0},
  });
  if (manner.guarded != 0) manner.guarded |= kTangles;
  if (covers(manner.freely, kWaits) && random.percent(covers(manner.freely, kHeavy) ? 100 : 15))
    manner.freely |= kTangles;
  return {(manner.freely | kFails) & scene.possible, manner.guarded & scene.possible};
}

std::string literalOf(Type type, Random& random) {
  if (type.isStruct() || type.isMap()) {
    const bool byText = type.isMap() && type.key() == kText;
    std::vector<std::string> members;
    for (size_t i = 0; i < 3; ++i) {
      if (random.percent(30)) continue;
      const std::string key = type.isStruct() ? type.fields()[i].name : concat(byText ? "s" : "", i);
      members.push_back(
          concat(inQuotes(key), ": ", literalOf(type.isMap() ? type.value() : type.fields()[i].type, random)));
    }
    return concat("{", commaSeparated(members), "}");
  }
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
  scene.bendsTime = random.percent(35);
  scene.toolbox.name = "toolbox";
  scene.toolbox.manner = chooseManner(scene, random);
  if (random.percent(70)) scene.toolbox.manner.guarded = 0;  // Or hardly any crowd would stay wide.
  scene.globals = planVariables("g", 100, 0, random);
  scene.machines = planMachines(random.between(1, 2), true, random);
  for (int left = random.between(1, 3); left > 0; --left) {
    const int parameters = random.between(0, 3);
    scene.events.push_back({concat("e", left), planVariables("p", 0, parameters, random)});
  }
  for (int left = random.between(1, 3); left > 0; --left) {
    scene.actors.push_back(planActor(scene, random));
    scene.population += scene.actors.back().count;
  }
  for (int left = random.between(0, 3); left > 0; --left) scene.callees.push_back(planCallee(scene, random));
  if (scene.isLarge()) scene.toolbox.manner = scene.actors[0].manner;
  return scene;
}

}  // namespace etho::test
