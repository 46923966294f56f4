// Starts and stops a recording, and writes its scenario: the scene, the steps, and the checks at the end.
#include <filesystem>
#include <memory>

#include "e2e/comparison.hpp"
#include "e2e/recorder.hpp"
#include "e2e/testing.hpp"
#include "runtime/code/program.hpp"
#include "schema/format.hpp"
#include "schema/project.hpp"

namespace etho {
namespace {

namespace fs = std::filesystem;

// They show what differs. The hash speaks for the rest.
constexpr size_t kMostInstancesChecked = 100;

Error refusal(const std::string& path, std::string message) {
  Error error;
  error.file = path;
  error.message = std::move(message);
  return error;
}

// The way to a file from the folder of another.
std::string pathFrom(const std::string& from, const std::string& to) {
  const auto absolute = [](const std::string& path) {
    std::error_code ignored;
    const fs::path given = std::u8string(path.begin(), path.end());
    const fs::path whole = fs::absolute(given, ignored);
    return (whole.empty() ? given : whole).lexically_normal();
  };
  const std::u8string way = absolute(to).lexically_proximate(absolute(from).parent_path()).generic_u8string();
  return {way.begin(), way.end()};
}

// Makes the paths in a scene that was at `source` good for one at `path`.
void movePaths(JsonOutput& scene, const std::string& source, const std::string& path) {
  std::vector<JsonOutput*> pending = {&scene};
  if (scene.contains("input") && scene["input"].is_string()) pending.push_back(&scene["input"]);
  while (!pending.empty()) {
    JsonOutput& use = *pending.back();
    pending.pop_back();
    if (use.is_string()) {
      use = pathFrom(path, relativeTo(source, use.get<std::string>()));
    } else if (use.contains("uses")) {
      for (JsonOutput& next : use["uses"]) pending.push_back(&next);
    }
  }
}

JsonOutput sceneOf(const World& world, bool hasInstances, const std::string& path) {
  const Program& program = world.library().program();
  const Source& source = program.sources.front();
  JsonOutput root = JsonOutput::parse(source.text);
  JsonOutput scene = {{"etho", kFormatVersion}};
  if (root.contains("instances")) {
    movePaths(root, source.path, path);
    for (const char* key : {"uses", "instances", "dt", "input"}) {
      if (root.contains(key)) scene[key] = std::move(root[key]);
    }
  } else {
    scene["uses"] = JsonOutput::array({pathFrom(path, source.path)});
    scene["instances"] = JsonOutput::array();
    if (!program.scene.groups.empty()) scene["instances"].push_back({{"behavior", root["name"]}});
  }
  if (!hasInstances) scene["instances"] = JsonOutput::array();

  const WorldOptions& options = world.options();
  const Limits limits = options.limits.value_or(program.scene.limits);
  scene["seed"] = options.seed.value_or(program.scene.seed);
  scene["on_error"] = options.onError.value_or(program.scene.onError) == OnError::Isolate ? "isolate" : "stop";
  scene["limits"] = {{"steps", limits.steps},
                     {"rounds", limits.rounds},
                     {"work", limits.work},
                     {"depth", limits.depth},
                     {"memory", limits.memory}};
  return scene;
}

// Of one instance, or with none of the globals.
JsonOutput checksOf(const World& world, Instance instance) {
  const Program& program = world.library().program();
  const Behavior* behavior = instance ? &program.behaviors[instance.behavior()] : nullptr;
  JsonOutput checks = JsonOutput::object();
  for (const auto& [name, id] : behavior != nullptr ? behavior->machines : program.globalMachines) {
    const std::vector<std::string_view> active = world.activeStates(instance, id);
    checks["states"][pathOf(world, instance, name)] = active.empty() ? JsonOutput() : JsonOutput(active.back());
  }
  for (const auto& [name, id] : behavior != nullptr ? behavior->variables : program.globalVariables) {
    if (const std::optional<Value> value = world.get(instance, id))
      checks["variables"][pathOf(world, instance, name)] = literalOf(*value, &world);
  }
  return checks;
}

std::vector<JsonOutput> checksAtTheEnd(const World& world, const Recording& recording, uint64_t hash) {
  std::vector<JsonOutput> checks;
  JsonOutput log = JsonOutput::array();
  for (const std::string& line : recording.log) log.push_back(literalOf(line));
  checks.push_back({{"log", std::move(log)}});
  std::vector<Instance> instances = world.instances();
  instances.resize(std::min(instances.size(), kMostInstancesChecked));
  instances.insert(instances.begin(), Instance());
  for (const Instance instance : instances) {
    if (JsonOutput own = checksOf(world, instance); !own.empty()) checks.push_back(std::move(own));
  }
  checks.push_back({{"hash", hashText(hash)}});
  return checks;
}

}  // namespace

std::optional<Error> startRecording(World& world, const Registry& nodes) {
  const auto recorder = std::make_shared<Recorder>(nodes);
  std::optional<std::string> save;
  if (world.hasStarted()) {
    Result<std::string, Error> saved = world.save();
    if (!saved) return saved.error();
    save = std::move(*saved);
  }
  if (const Status status = world.observe(recorder); !status) return status.error();
  if (save) recorder->beginWith(*save);
  return std::nullopt;
}

std::optional<Error> stopRecording(World& world) {
  const Status status = world.observe(nullptr);
  return status ? std::nullopt : std::optional(status.error());
}

Result<std::string, Error> recordedScenario(World& world, const std::string& path) {
  const auto* recorder = dynamic_cast<const Recorder*>(world.observer());
  if (recorder == nullptr) return Failure{refusal(path, "the world is not being recorded")};
  const Result<uint64_t, Error> hash = world.hash();
  if (!hash && world.error() == nullptr) return Failure{hash.error()};
  const Recording& recording = recorder->recording();
  std::string flaw = recording.flaw;

  std::vector<std::string> steps =
      recording.tape.steps(recording.firstError ? R"("replay":"loose")" : R"("replay":"exact")");
  if (recording.firstError) {
    // What a mended graph will do is not known, so it need only run to the end with no error.
    const Error& error = *recording.firstError;
    steps.push_back(oneLine({{"expect", {{"error", "none"}}},
                             {"comment", concat("The run met the error ", name(error.code), ": ", error.message)}}));
  } else {
    for (JsonOutput& checks : checksAtTheEnd(world, recording, *hash))
      steps.push_back(oneLine({{"expect", std::move(checks)}}, flaw));
  }

  std::string text = "{\n";
  const JsonOutput scene = sceneOf(world, !recording.beginsWithLoad, path);
  for (const auto& member : scene.items())
    text += concat("  ", oneLine(member.key()), ": ", oneLine(member.value(), flaw), ",\n");
  if (!flaw.empty()) return Failure{refusal(path, concat("the recording is of no use: ", flaw))};
  text += R"(  "steps": [)";
  for (const std::string& step : steps) text += concat(&step == steps.data() ? "" : ",", "\n    ", step);
  text += "\n  ]\n}\n";
  if (text.size() <= kLargestFile) return text;
  return Failure{
      refusal(path, concat("the recording is larger than a scenario's limit of ", kLargestFile >> 20U, " MiB"))};
}

}  // namespace etho
