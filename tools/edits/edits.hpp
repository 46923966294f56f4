// Makes the editor's changes to a file, as tools/editor/src/api/document.ts describes them.
#pragma once

#include <string>
#include <vector>

#include "e2e/json_output.hpp"
#include "runtime/api/registry.hpp"
#include "schema/resolver.hpp"

namespace etho::tools {

// Gives `{ text, created, others }` for a list of Edit, or throws a Refusal. It writes no file. `allPaths` are the
// behaviors, scenes and scenarios that a rename may reach.
JsonOutput applyEdits(const std::string& path, const JsonOutput& edits, const Resolver& resolver,
                      const Registry& registry, const std::vector<std::string>& allPaths);

// Gives `{ text }` for `{ graph, nodes }`.
JsonOutput copyNodes(const std::string& path, const JsonOutput& request, const Resolver& resolver);

}  // namespace etho::tools
