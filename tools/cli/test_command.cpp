// `etho test`: finds scenarios, runs them, and reports those that fail.
#include "e2e/scenario.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"

namespace etho::cli {
namespace {

class Tally {
 public:
  void add(const std::string& path, const ScenarioResult& result) {
    if (result.passed()) {
      ++passed_;
      return;
    }
    ++failed_;
    out().write(renderFailure(path, result, out().color()));
  }

  int finish() const {
    out().write(concat(passed_, " passed, ", failed_, " failed\n"));
    return failed_ == 0 ? kSuccess : kFailure;
  }

 private:
  int passed_ = 0;
  int failed_ = 0;
};

ScenarioResult test(const std::string& file, const Manifests::Nodes& nodes, const ScenarioOptions& options) {
  if (nodes) return testScenario(file, *nodes, options);
  ScenarioResult result;
  result.loadErrors = nodes.error();
  return result;
}

}  // namespace

int testCommand(const TestRequest& request, Manifests& manifests) {
  ScenarioOptions options = optionsFor(request.engine);
  options.roundTrip = request.roundTrip;
  Tally tally;
  for (const std::string& path : request.paths) {
    if (const auto files = findScenarios(path)) {
      for (const std::string& file : *files) tally.add(file, test(file, manifests.nodesFor(file), options));
    } else {
      tally.add(path, files.error());
    }
  }
  return tally.finish();
}

}  // namespace etho::cli
