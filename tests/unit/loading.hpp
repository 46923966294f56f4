// Loads graphs that a test has written in memory.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "runtime/world/library.hpp"

namespace etho::test {

// Texts by path. Loading begins at kMainFile.
using Files = std::map<std::string, std::string>;
inline constexpr const char* kMainFile = "main.json";

MemoryFiles resolverOf(const Files& files);

const Registry& coreNodes();

// A behavior called "demo", given the rest of its keys.
std::string behavior(std::string_view keys);

// A scene of "demo 1", "demo 2" and so on.
std::string crowdOf(int count, std::string_view keys, std::string_view limits = "{}");

// Throws the errors if there are any, which fails the test.
Library load(const std::string& text, LoadOptions options = {}, const Registry& nodes = coreNodes());

Diagnostics errorsIn(const std::string& text, const Registry& nodes = coreNodes());

}  // namespace etho::test
