// How a scenario went, and the report of it that people read.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/value/error.hpp"
#include "schema/diagnostic.hpp"

namespace etho {

// One line of expected against actual.
struct DiffLine {
  enum class Side : char { Both = ' ', Expected = '-', Actual = '+' };

  Side side = Side::Both;
  std::string text;  // Safe to print.
};

using Diff = std::vector<DiffLine>;

struct FailedStep : Diagnostic {
  Diff diff;
};

struct ScenarioResult {
  bool passed() const {
    return failures.empty() && suspensions.empty() && (errorExpected || (loadErrors.empty() && !stop));
  }

  Diagnostics loadErrors;
  std::optional<Error> stop;
  bool errorExpected = false;      // A check asked for the load errors or the stop.
  std::vector<Error> suspensions;  // Those that no check asked for.
  std::vector<FailedStep> failures;
};

// The errors that no check asked for, and then the failed steps. Empty if the scenario passed.
std::string render(const ScenarioResult& result, bool color = false);

// The same under a heading that names the scenario.
std::string renderFailure(const std::string& path, const ScenarioResult& result, bool color = false);

}  // namespace etho
