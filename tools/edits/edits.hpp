// Makes the editor's changes to a file, as tools/editor/src/api/document.ts describes them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "e2e/json_output.hpp"
#include "runtime/api/registry.hpp"
#include "schema/resolver.hpp"

namespace etho::tools {

// Gives the behaviors, scenes and scenarios that a rename may reach. No other edit waits for that search.
using PathFinder = std::function<std::vector<std::string>()>;

// Gives `{ text, created, others }` for a list of Edit, or throws a Refusal. It writes no file.
JsonOutput applyEdits(const std::string& path, const JsonOutput& edits, const Resolver& resolver,
                      const Registry& registry, const PathFinder& allPaths);

// Gives `{ text }` for `{ graph, nodes }`.
JsonOutput copyNodes(const std::string& path, const JsonOutput& request, const Resolver& resolver);

}  // namespace etho::tools
