// `etho check`: loads files, and reports their errors and warnings to a person or to an editor.
#include <algorithm>
#include <filesystem>
#include <set>

#include "e2e/json_output.hpp"
#include "e2e/manifest.hpp"
#include "e2e/scenario.hpp"
#include "runtime/code/listing.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"

namespace etho::cli {
namespace {

JsonOutput toJson(const Diagnostics& diagnostics) {
  JsonOutput lists = {{"errors", JsonOutput::array()}, {"warnings", JsonOutput::array()}};
  for (const Diagnostic& found : diagnostics) {
    JsonOutput entry = {{"file", found.file},       {"line", found.line},         {"column", found.column},
                        {"length", found.length},   {"behavior", found.behavior}, {"node", found.node},
                        {"message", found.message}, {"hint", found.hint}};
    if (!found.warning.empty()) entry["code"] = found.warning;
    lists[found.warning.empty() ? "errors" : "warnings"].push_back(std::move(entry));
  }
  return lists;
}

}  // namespace

int checkCommand(const CheckRequest& request, Manifests& manifests) {
  Diagnostics warnings;
  LoadOptions options;
  options.warnings = &warnings;
  options.optimize = !request.plain;
  Diagnostics all;
  std::set<std::string> seen;  // Several of the files may use the same faulty one.
  const auto note = [&](const Diagnostics& found) {
    for (const Diagnostic& diagnostic : found) {
      if (seen.insert(render(diagnostic)).second) all.push_back(diagnostic);
    }
  };
  for (const std::string& file : request.files) {
    const bool isManifest = std::filesystem::path(file).filename() == kManifestName;
    const Manifests::Nodes& nodes = isManifest ? manifests.read(file) : manifests.nodesFor(file);
    if (!nodes) note(nodes.error());
    if (!nodes || isManifest) continue;
    const Scenario scenario(file, *nodes, options);
    note(scenario.library() != nullptr ? warnings : scenario.errors());
    if (request.listing && scenario.library() != nullptr) {
      if (request.files.size() > 1) out().write(concat(printable(file), ":\n"));
      out().write(listing(scenario.library()->program()));
    }
  }
  if (request.json) {
    out().write(layOut(toJson(all)));
  } else {
    err().write(render(all, err().color()));
  }
  const auto fails = [&](const Diagnostic& diagnostic) { return request.strict || diagnostic.warning.empty(); };
  return std::any_of(all.begin(), all.end(), fails) ? kFailure : kSuccess;
}

}  // namespace etho::cli
