// Loads and tests scenarios.
#include "e2e/scenario.hpp"

#include <algorithm>

#include "e2e/playback.hpp"
#include "e2e/step_reader.hpp"

namespace etho {

Scenario::Scenario(const std::string& path, const Registry& nodes, const LoadOptions& options) {
  Reporter reporter;
  project_ = readProject(path, *options.resolver, reporter);
  library_ = Library::compile(project_, nodes, options, reporter);
  if (const Json* steps = project_.scene.steps) {
    script_ = readSteps(*steps, library_ ? &library_->program() : nullptr, reporter);
  }
  errors_ = reporter.diagnostics();
}

ScenarioResult testScenario(const std::string& path, const Registry& nodes, const ScenarioOptions& options) {
  const Scenario scenario(path, nodes, options.load);
  ScenarioResult result = Playback(scenario, options.world).run();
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

}  // namespace etho
