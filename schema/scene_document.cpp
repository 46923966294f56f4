#include "schema/scene_document.hpp"

#include "schema/fields.hpp"
#include "schema/format.hpp"

namespace etho {
namespace {

using Kind = Json::Kind;

constexpr int64_t kLargestCount = 1'000'000'000;

// Far beyond any run, yet low enough that sums of limits cannot overflow.
constexpr int64_t kLargestLimit = int64_t{1} << 60;

Limits readLimits(const Json& json, Reporter& reporter) {
  const Fields fields(json, "'limits'", {"steps", "rounds", "work", "depth", "memory"}, reporter);
  Limits limits;
  const auto read = [&](std::string_view key, int64_t& limit) {
    limit = std::min(fields.wholeNumber(key, 0).value_or(limit), kLargestLimit);
  };
  read("steps", limits.steps);
  read("rounds", limits.rounds);
  read("work", limits.work);
  read("depth", limits.depth);
  read("memory", limits.memory);
  return limits;
}

OnError readOnError(const Name& choice, Reporter& reporter) {
  if (choice.text != "stop" && choice.text != "isolate") {
    reporter.unknown(choice, concat("'on_error' cannot be ", quote(choice.text)), [](Suggestion& suggestion) {
      suggestion.consider("stop");
      suggestion.consider("isolate");
    });
  }
  return choice.text == "isolate" ? OnError::Isolate : OnError::Stop;
}

std::optional<InstanceDocument> readInstance(const Json& json, Reporter& reporter) {
  const Fields fields(json, "an instance", {"behavior", "name", "with", "count"}, reporter);
  const Json* behavior = fields.required("behavior", Kind::Text);
  const Json* name = fields.optional("name", Kind::Text);
  if (name != nullptr) expectName(name->name(), "an instance", reporter);
  const auto with = fields.items("with", Kind::Object);
  const auto count = fields.wholeNumber("count", 0, kLargestCount);
  if (behavior == nullptr) return std::nullopt;
  return InstanceDocument{behavior->name(), (name != nullptr ? name : behavior)->name(), with, count};
}

}  // namespace

bool isScene(const Json& json) {
  const auto hasAny = [&](auto... keys) { return ((json.find(keys) != nullptr) || ...); };
  if (hasAny("instances", "steps")) return true;
  return !hasAny("name", "nodes", "variables", "machines", "events", "structs", "functions", "transitions") &&
         hasAny("uses", "dt", "limits");
}

SceneDocument readScene(const Json& json, Reporter& reporter) {
  const Fields fields(
      json, "a scene",
      {"etho", "uses", "instances", "seed", "dt", "input", "limits", "on_error", "steps", "$schema", "editor"},
      reporter);
  checkFileHeader(fields, reporter);
  SceneDocument scene;
  scene.usesAsWritten = fields.items("uses", Kind::Array);
  if (const Json* instances = fields.required("instances", Kind::Array)) {
    for (const Json& item : instances->items()) {
      if (const auto instance = readInstance(item, reporter)) scene.instances.push_back(*instance);
    }
  }
  scene.seed = fields.wholeNumber("seed", INT64_MIN).value_or(0);
  scene.dt = fields.optional("dt", Kind::Float);
  scene.inputAsWritten = fields.optional("input");
  if (const Json* limits = fields.optional("limits")) scene.limits = readLimits(*limits, reporter);
  if (const Json* choice = fields.optional("on_error", Kind::Text))
    scene.onError = readOnError(choice->name(), reporter);
  scene.steps = fields.optional("steps", Kind::Array);
  return scene;
}

}  // namespace etho
