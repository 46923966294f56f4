// The report of how a scenario went.
#include "e2e/scenario_result.hpp"

#include <algorithm>

#include "schema/text.hpp"

namespace etho {
namespace {

constexpr size_t kMostSuspensions = 10;

std::string render(const Diff& diff, bool color) {
  const auto show = [color](DiffLine::Side side, const std::string& text) {
    std::string line = std::string{static_cast<char>(side), ' '} + text;
    if (!color || side == DiffLine::Side::Both) return line;
    return concat(side == DiffLine::Side::Expected ? "\x1b[31m" : "\x1b[32m", line, "\x1b[0m");
  };
  std::string out =
      concat("  ", show(DiffLine::Side::Expected, "expected"), ", ", show(DiffLine::Side::Actual, "actual"), ":\n");
  for (const DiffLine& line : diff) out += concat("  ", show(line.side, line.text), "\n");
  return out;
}

}  // namespace

std::string render(const ScenarioResult& result, bool color) {
  std::string out;
  const size_t listed = std::min(result.suspensions.size(), kMostSuspensions);
  if (listed > 0) out += "Instances were suspended by errors that no step expects:\n";
  for (size_t i = 0; i < listed; ++i) out += render(result.suspensions[i], color);
  if (listed < result.suspensions.size()) out += concat("and ", result.suspensions.size() - listed, " more\n");
  if (!result.errorExpected) {
    out += render(result.loadErrors, color);
    if (result.stop) out += render(*result.stop, color);
  }
  for (const FailedStep& failure : result.failures) {
    out += render(static_cast<const Diagnostic&>(failure), color);
    if (!failure.diff.empty()) out += render(failure.diff, color);
  }
  return out;
}

std::string renderFailure(const std::string& path, const ScenarioResult& result, bool color) {
  return concat(color ? "\x1b[1;31mFAILED\x1b[0m " : "FAILED ", printable(path), "\n", render(result, color), "\n");
}

}  // namespace etho
