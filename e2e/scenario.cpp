// Loads and tests scenarios.
#include "e2e/scenario.hpp"

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "e2e/playback.hpp"
#include "e2e/step_reader.hpp"
#include "e2e/testing.hpp"

namespace etho {

Scenario::Scenario(const std::string& path, const Registry& nodes, const LoadOptions& options, Steps wanted)
    : nodes_(nodes), options_(options) {
  Reporter reporter;
  project_ = readProject(path, *options.resolver, reporter);
  library_ = Library::compile(project_, nodes, options, reporter);
  Diagnostics reloadErrors;
  if (const Json* steps = project_.scene.steps; steps != nullptr && wanted != Steps::None) {
    StepReader reader(*source(), nodes, options, library_ ? &*library_ : nullptr, reporter);
    reporter.withinBudget(
        [&] { script_ = wanted == Steps::All ? reader.read(*steps) : reader.readOpeningMocks(*steps); });
    reloadErrors = reader.reloadErrors();
  }
  errors_ = reporter.diagnostics();
  errors_.insert(errors_.end(), reloadErrors.begin(), reloadErrors.end());
}

std::optional<Library> Scenario::compileAgain(const ReloadStep* reload) const {
  const Project& project = reload != nullptr ? *reload->project : project_;
  Reporter reporter;
  for (const JsonFile& file : project.files) reporter.addSource(file.source());
  return Library::compile(project, nodes_, {nullptr, options_.optimize, options_.profile}, reporter);
}

ScenarioResult testScenario(const std::string& path, const Registry& nodes, const ScenarioOptions& options) {
  const Scenario scenario(path, nodes, options.load);
  Playback playback(scenario, options.world, options.roundTrip);
  if (options.onWorld && playback.world() != nullptr) options.onWorld(*playback.world());
  ScenarioResult result = playback.run();
  const auto isCheck = [](const ScriptStep& step) { return std::holds_alternative<Expectation>(step.action); };
  const std::vector<ScriptStep>& steps = scenario.script().steps;
  if (scenario.errors().empty() && std::none_of(steps.begin(), steps.end(), isCheck)) {
    FailedStep& failure = result.failures.emplace_back();
    failure.file = path;
    failure.message = "the scenario has no check";
    failure.hint = R"(add a step such as { "expect": { "log": [] } })";
  }
  return result;
}

Result<std::vector<std::string>, ScenarioResult> findScenarios(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (!fs::is_directory(path, error)) return std::vector{path};
  std::vector<std::string> files;
  for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error)) {
    std::error_code unreadable;
    const std::string file = entry->path().generic_string();
    if (file.ends_with(".scenario.json") && !entry->is_directory(unreadable)) files.push_back(file);
  }
  std::sort(files.begin(), files.end());
  if (!error && !files.empty()) return files;

  ScenarioResult result;
  Diagnostic& problem = result.loadErrors.emplace_back();
  problem.file = path;
  problem.message = error ? concat("cannot search this folder: ", error.message())
                          : "there is no *.scenario.json in this folder or below it";
  return Failure{std::move(result)};
}

std::string failuresOf(const std::string& path, const Registry& nodes, const WorldOptions& options,
                       const LoadOptions& load) {
  return failuresOf(path, nodes, options, nullptr, load);
}

std::string failuresOf(const std::string& path, const Registry& nodes, const WorldOptions& options,
                       const std::function<void(World&)>& onWorld, const LoadOptions& load) {
  const auto files = findScenarios(path);
  if (!files) return renderFailure(path, files.error());
  std::string report;
  for (const std::string& file : *files) {
    const ScenarioResult result = testScenario(file, nodes, {load, options, onWorld});
    if (!result.passed()) report += renderFailure(file, result);
  }
  return report;
}

}  // namespace etho
