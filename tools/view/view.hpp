// What the editor's page is told of a file, in the shapes of tools/editor/src/api/document.ts.
#pragma once

#include <string>

#include "e2e/json_output.hpp"
#include "runtime/api/registry.hpp"
#include "schema/resolver.hpp"

namespace etho::tools {

// What an empty file's behavior is called: "door" for door.etho.json.
std::string behaviorNameFor(const std::string& path);

// A View. Whatever is wrong with the file is among its problems.
JsonOutput viewOf(const std::string& path, const Resolver& resolver, const Registry& registry);

// A list of PaletteEntry, for `{ graph, fitting? }`. Throws a Refusal for a graph or a port that is not there.
JsonOutput paletteOf(const std::string& path, const JsonOutput& request, const Resolver& resolver,
                     const Registry& registry);

}  // namespace etho::tools
