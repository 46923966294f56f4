// A generated scene's instances, and the calls that its host makes.
#include "tests/unit/generator_scene.hpp"

namespace etho::test {
namespace {

std::string literalsFor(const std::vector<VariablePlan>& variables, Random& random) {
  std::vector<std::string> given;
  for (const VariablePlan& variable : variables) {
    if (random.percent(40)) given.push_back(concat(inQuotes(variable.name), ": ", literalOf(variable.type, random)));
  }
  return concat(R"("with": {)", commaSeparated(given), "}");
}

std::string clockStep(const std::string& instance, Random& random) {
  const char* scale = random.oneOf({"0", "0.3", "1", "2"});
  if (random.percent(40))
    return concat(R"("time_scale": {")", instance, R"(": )", scale, random.oneOf({"}", R"(}, "seconds": 0.25)"}));
  const std::string clock = concat(R"("clock": ")", random.among(kScaledClocks), R"(", )");
  if (random.percent(50)) return concat(clock, R"("scale": )", scale);
  return concat(clock, R"("paused": true}, {"tick": 1}, {"key_up": "a"}, {)", clock, R"("paused": false)");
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
  if (scene.bendsTime && random.percent(25)) return clockStep(someone(), random);
  switch (random.below(13)) {
    case 0: return concat(R"("tick": 1, "dt": )", random.oneOf({"0", "0.03", "0.45"}));
    case 1: return R"("fixed_tick": 2, "dt": 0.02)";
    case 2: return Text{random.oneOf({R"("key": )", R"("key_down": )"}), random.oneOf({R"("a")", R"("Space")"})};
    case 3: return Text{random.oneOf({R"("collide": )", R"("separate": )"}), listOf({someone(), someone()})};
    case 4:
    case 5:
      return Text{R"("send": )", inQuotes(event.name), ", ", literalsFor(event.parameters, random),
                  random.percent(25) ? R"(, "to": )" + inQuotes(someone()) : ""};
    case 6: return concat(R"("spawn": )", inQuotes(actor.name), ", ", literalsFor(actor.variables, random));
    case 7: return R"("destroy": )" + inQuotes(someone());
    case 8: return concat(R"("set": {")", owner, variable.name, R"(": )", literalOf(variable.type, random), "}");
    case 9:
    case 10:
      return Text{inQuotes(random.oneOf({"action", "action", "action_down", "action_up"})), ": ",
                  inQuotes(random.among(kActions))};
    case 11: return random.oneOf({R"("axis": {"move": 0.25})", R"("key_up": "a")", R"("key": "Space")"});
    default: return concat(R"("set_state": {")", owner, machine.name, R"(": ")", random.among(machine.states), R"("})");
  }
}

}  // namespace

std::string writeScene(const ScenePlan& scene, Random& random) {
  std::vector<std::string> instances = {R"({"behavior": "common"})"};
  for (const auto* behaviors : {&scene.callees, &scene.actors}) {
    for (const BehaviorPlan& behavior : *behaviors) {
      if (behavior.count == 0) continue;
      instances.push_back(concat(R"({"behavior": ")", behavior.name, R"(", "count": )", behavior.count, ", ",
                                 literalsFor(behavior.variables, random), "}"));
    }
  }

  const bool large = scene.isLarge();
  std::string steps;
  for (int left = large ? 4 : 8; left > 0; --left) {
    steps += Text{"\n    {\"tick\": ", random.between(1, 3), "}, {", inputStep(scene, random), "}, "};
    if (left == 1 || (!large && random.percent(25))) steps += concat(R"({"key_down": ")", kReportKey, R"("}, )");
  }

  // The limits on rounds and depth are exact, so they may be met.
  const bool tight = covers(scene.possible, kFails) && random.percent(40);
  const std::string limits = concat(R"("steps": )", kStepLimit, R"(, "work": 100000000, "rounds": )",
                                    tight ? random.oneOf({"1", "4", "10", "40", R"(60, "depth": 2)"}) : "60");
  const std::string input = concat(R"({"actions": {")", kActions[0], R"(": ["A", "Space"], ")", kActions[1],
                                   R"(": ["Space"]}, "axes": {"move": {"negative": "A", "positive": "Space"}}})");
  return concat(R"({ "etho": 1, "dt": 0.1, "seed": )", random.below(1000), R"(, "input": )", input, R"(, "limits": {)",
                limits, R"(}, "uses": )", listOf(allFiles(scene)), ",\n  \"instances\": [", commaSeparated(instances),
                "],\n  \"steps\": [", steps, "{\"tick\": 1}]}\n");
}

}  // namespace etho::test
