// `etho fmt`: rewrites files in one layout, or lists those that are not in it.
#include <algorithm>
#include <filesystem>

#include "schema/project.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"
#include "tools/text/atomic_file.hpp"
#include "tools/text/format.hpp"

namespace etho::cli {
namespace {

namespace fs = std::filesystem;

// A game's folders hold other JSON too, which is not ours to touch. A manifest is the host's to write.
bool isOurs(const std::string& name) {
  const auto endsWithAny = [&](auto... endings) { return (name.ends_with(endings) || ...); };
  return name == "input.json" || endsWithAny(".etho.json", ".scene.json", ".scenario.json", ".input.json");
}

Result<std::vector<std::string>, std::string> filesAt(const std::string& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return std::vector{path};
  std::vector<std::string> files;
  for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error)) {
    std::error_code unreadable;
    const std::string name = entry->path().filename().generic_string();
    if (name.starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (isOurs(name) && !entry->is_directory(unreadable)) {
      files.push_back(entry->path().generic_string());
    }
  }
  if (error) return Failure{concat("cannot search this folder: ", error.message())};
  if (files.empty()) return Failure{std::string("there is no behavior, scene or scenario in this folder or below it")};
  std::sort(files.begin(), files.end());
  return files;
}

bool formatFile(const std::string& path, bool onlyCheck) {
  const Result<std::string, std::string> text = readWithinLimit(path, fileSystem());
  if (!text) {
    complainOf(path, concat("cannot load this: ", text.error()));
    return false;
  }
  const Result<std::string, Diagnostics> formatted = tools::format({path, *text});
  if (!formatted) {
    err().write(render(formatted.error(), err().color()));
    return false;
  }
  if (*formatted == *text) return true;
  if (onlyCheck) {
    out().write(concat(printable(path), " is not formatted\n"));
    return false;
  }
  const std::optional<std::string> failure = tools::writeAtomically(path, *formatted);
  if (failure) complainOf(path, concat("cannot write this: ", *failure));
  return !failure;
}

}  // namespace

int fmtCommand(const FmtRequest& request) {
  bool allWell = true;
  for (const std::string& path : request.paths) {
    if (const auto files = filesAt(path)) {
      for (const std::string& file : *files) allWell = formatFile(file, request.check) && allWell;
    } else {
      complainOf(path, files.error());
      allWell = false;
    }
  }
  return allWell ? kSuccess : kFailure;
}

}  // namespace etho::cli
