// `etho check`: loads files, and reports their errors to a person or to an editor.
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

JsonOutput toJson(const Diagnostics& errors) {
  JsonOutput list = JsonOutput::array();
  for (const Diagnostic& error : errors) {
    list.push_back({{"file", error.file},
                    {"line", error.line},
                    {"column", error.column},
                    {"length", error.length},
                    {"behavior", error.behavior},
                    {"node", error.node},
                    {"message", error.message},
                    {"hint", error.hint}});
  }
  return {{"errors", std::move(list)}};
}

}  // namespace

int checkCommand(const CheckRequest& request, Manifests& manifests) {
  LoadOptions options;
  options.optimize = !request.plain;
  Diagnostics errors;
  std::set<std::string> seen;  // Several of the files may use the same faulty one.
  const auto note = [&](const Diagnostics& found) {
    for (const Diagnostic& error : found) {
      if (seen.insert(render(error)).second) errors.push_back(error);
    }
  };
  for (const std::string& file : request.files) {
    const bool isManifest = std::filesystem::path(file).filename() == kManifestName;
    const Manifests::Nodes& nodes = isManifest ? manifests.read(file) : manifests.nodesFor(file);
    if (!nodes) note(nodes.error());
    if (!nodes || isManifest) continue;
    const Scenario scenario(file, *nodes, options);
    note(scenario.errors());
    if (request.listing && scenario.library() != nullptr) {
      if (request.files.size() > 1) out().write(concat(printable(file), ":\n"));
      out().write(listing(scenario.library()->program()));
    }
  }
  if (request.json) {
    out().write(layOut(toJson(errors)));
  } else {
    err().write(render(errors, err().color()));
  }
  return errors.empty() ? kSuccess : kFailure;
}

}  // namespace etho::cli
