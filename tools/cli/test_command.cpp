// `etho test`: finds scenarios, runs them, and reports those that fail.
#include <algorithm>
#include <filesystem>
#include <system_error>

#include "e2e/scenario.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"

namespace etho::cli {
namespace {

namespace fs = std::filesystem;

// Sorted. A path that is no folder stands for itself, and loading it will say if it is wrong.
Result<std::vector<std::string>, std::string> findScenarios(const std::string& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return std::vector{path};
  std::vector<std::string> files;
  for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error)) {
    std::error_code unreadable;
    const std::string file = entry->path().generic_string();
    if (file.ends_with(".scenario.json") && !entry->is_directory(unreadable)) files.push_back(file);
  }
  if (error) return Failure{concat("cannot search this folder: ", error.message())};
  if (files.empty()) return Failure{std::string("there is no *.scenario.json in this folder or below it")};
  std::sort(files.begin(), files.end());
  return files;
}

class Tally {
 public:
  void add(const std::string& path, const ScenarioResult& result) {
    if (result.passed()) {
      ++passed_;
      return;
    }
    ++failed_;
    const bool color = out().color();
    out().write(
        concat(color ? "\x1b[1;31mFAILED\x1b[0m " : "FAILED ", printable(path), "\n", render(result, color), "\n"));
  }

  int finish() const {
    out().write(concat(passed_, " passed, ", failed_, " failed\n"));
    return failed_ == 0 ? kSuccess : kFailure;
  }

 private:
  int passed_ = 0;
  int failed_ = 0;
};

}  // namespace

int testCommand(const TestRequest& request, const Registry& nodes) {
  const ScenarioOptions options = optionsFor(request.engine);
  Tally tally;
  for (const std::string& path : request.paths) {
    if (const auto files = findScenarios(path)) {
      for (const std::string& file : *files) tally.add(file, testScenario(file, nodes, options));
    } else {
      ScenarioResult result;
      Diagnostic& error = result.loadErrors.emplace_back();
      error.file = path;
      error.message = files.error();
      tally.add(path, result);
    }
  }
  return tally.finish();
}

}  // namespace etho::cli
