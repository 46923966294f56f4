// `etho check`: loads files, and reports their errors to a person or to an editor.
#include <set>

#include "e2e/scenario.hpp"
#include "runtime/code/listing.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/json_output.hpp"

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

int checkCommand(const CheckRequest& request, const Registry& nodes) {
  LoadOptions options;
  options.optimize = !request.plain;
  Diagnostics errors;
  std::set<std::string> seen;  // Several of the files may use the same faulty one.
  for (const std::string& file : request.files) {
    const Scenario scenario(file, nodes, options);
    for (const Diagnostic& error : scenario.errors()) {
      if (seen.insert(render(error)).second) errors.push_back(error);
    }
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
