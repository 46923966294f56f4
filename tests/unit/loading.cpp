// Loads graphs that a test has written in memory.
#include "tests/unit/loading.hpp"

#include <stdexcept>

#include "nodes/standard.hpp"
#include "schema/text.hpp"

namespace etho::test {
namespace {

Result<Library, Diagnostics> tryToLoad(const std::string& text, LoadOptions options, const Registry& nodes) {
  const MemoryFiles resolver = resolverOf({{kMainFile, text}});
  options.resolver = &resolver;
  return Library::load(kMainFile, nodes, options);
}

}  // namespace

MemoryFiles resolverOf(const Files& files) {
  MemoryFiles resolver;
  for (const auto& [path, text] : files) resolver.add(path, text);
  return resolver;
}

const Registry& coreNodes() {
  static const Registry kNodes = standardNodes();
  return kNodes;
}

std::string behavior(std::string_view keys) { return concat(R"({"etho": 1, "name": "demo", )", keys, "}"); }

std::string crowdOf(int count, std::string_view keys, std::string_view limits) {
  return concat(R"({"etho": 1, "uses": [{"name": "demo", )", keys, R"(}], "limits": )", limits,
                R"(, "instances": [{"behavior": "demo", "count": )", count, "}]}");
}

Library load(const std::string& text, LoadOptions options, const Registry& nodes) {
  const Result<Library, Diagnostics> library = tryToLoad(text, std::move(options), nodes);
  if (!library) throw std::runtime_error(render(library.error()));
  return *library;
}

Diagnostics errorsIn(const std::string& text, const Registry& nodes) {
  const Result<Library, Diagnostics> library = tryToLoad(text, {}, nodes);
  return library ? Diagnostics() : library.error();
}

}  // namespace etho::test
