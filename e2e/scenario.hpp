// Loads and tests scenarios (section 9 of the language). Nothing here prints.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "e2e/scenario_result.hpp"
#include "e2e/step.hpp"
#include "runtime/api/registry.hpp"
#include "runtime/world/library.hpp"
#include "runtime/world/options.hpp"
#include "schema/project.hpp"

namespace etho {

// A behavior, a scene or a scenario, with its steps if it has any.
class Scenario {
 public:
  // Which to read. Those that will not run need not fit the graphs.
  enum class Steps : uint8_t { All, OpeningMocks, None };

  // The registry must outlive this.
  Scenario(const std::string& path, const Registry& nodes, const LoadOptions& options = {}, Steps wanted = Steps::All);

  // Null if there are errors, whether in the graphs or in the steps.
  const Library* library() const { return library_ && errors_.empty() ? &*library_ : nullptr; }
  const Diagnostics& errors() const { return errors_; }
  const Registry& nodes() const { return nodes_; }
  const Script& script() const { return script_; }

  // A new library of the same graphs: those of a `reload` step, or with null the scene's.
  std::optional<Library> compileAgain(const ReloadStep* reload) const;

  // The file that the steps' locations point into; null if it could not be read.
  const Source* source() const { return project_.files.empty() ? nullptr : &project_.files.front().source(); }

 private:
  const Registry& nodes_;
  LoadOptions options_;
  Project project_;
  std::optional<Library> library_;
  Script script_;
  Diagnostics errors_;
};

struct ScenarioOptions {
  LoadOptions load;
  WorldOptions world;
  std::function<void(World&)> onWorld = {};  // Gets the world before it starts.

  // After the start, each step and each tick: saves, and goes on in a new world that has loaded the save.
  bool roundTrip = false;
};

// Loads a scenario, runs it and judges it by rule 9.2.
ScenarioResult testScenario(const std::string& path, const Registry& nodes, const ScenarioOptions& options = {});

// Each `*.scenario.json` below a folder, sorted. A path that is no folder stands for itself.
Result<std::vector<std::string>, ScenarioResult> findScenarios(const std::string& path);

}  // namespace etho
