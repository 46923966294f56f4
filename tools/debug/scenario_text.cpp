// Makes a recording into a scenario that a person can keep.
#include "tools/debug/scenario_text.hpp"

#include <algorithm>

#include "e2e/json_output.hpp"
#include "tools/text/format.hpp"
#include "tools/text/refusal.hpp"

namespace etho::tools {
namespace {

constexpr size_t kMostLinesChecked = 50;
constexpr size_t kMostChecks = 10;

void dropDefault(JsonOutput& object, const char* key, const JsonOutput& fallback) {
  if (object.at(key) == fallback) object.erase(key);
}

void dropDefaults(JsonOutput& scene) {
  const Limits usual;
  JsonOutput& limits = scene.at("limits");
  dropDefault(limits, "steps", usual.steps);
  dropDefault(limits, "rounds", usual.rounds);
  dropDefault(limits, "work", usual.work);
  dropDefault(limits, "depth", usual.depth);
  dropDefault(limits, "memory", usual.memory);
  dropDefault(scene, "limits", JsonOutput::object());
  dropDefault(scene, "seed", 0);
  dropDefault(scene, "on_error", "stop");
}

// Any edit to the graphs would change the hash.
bool isWorthChecking(const JsonOutput& checks) {
  if (checks.contains("log")) return !checks["log"].empty() && checks["log"].size() <= kMostLinesChecked;
  return !checks.contains("hash");
}

}  // namespace

std::string shortScenario(const Source& recorded) {
  JsonOutput scenario = JsonOutput::parse(recorded.text);
  dropDefaults(scenario);
  const JsonOutput all = std::exchange(scenario["steps"], JsonOutput::array());
  const bool hasHost = std::any_of(all.begin(), all.end(), [](const JsonOutput& step) {
    return step.contains("answers") || step.contains("finish");
  });
  size_t checks = 0;
  for (const JsonOutput& step : all) {
    if (step.contains("replay") && !hasHost) continue;
    if (step.contains("expect") && (!isWorthChecking(step["expect"]) || ++checks > kMostChecks)) continue;
    scenario["steps"].push_back(step);
  }
  const Result<std::string, Diagnostics> text = format({recorded.path, oneLine(scenario)});
  if (!text) throw Refusal(text.error().front().message);
  return *text;
}

}  // namespace etho::tools
