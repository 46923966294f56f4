// Compares what a check expects with what there is (rule 9.1), and shows the difference.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "e2e/scenario_result.hpp"
#include "runtime/value/value.hpp"
#include "runtime/world/world.hpp"

namespace etho {

// For two values of one type. Floats may differ a little.
bool matches(const Value& expected, const Value& actual);

// Printable, and clipped if it is very long.
std::string shown(std::string_view text);

// The same in double quotes, so that spaces at the ends can be seen.
std::string shownInQuotes(std::string_view text);

// A text in quotes, and any other value as a graph would print it.
std::string shown(const World& world, const Value& value);

// As a scenario writes a world's hash.
std::string hashText(uint64_t hash);

// How many lines past the expected ones a diff needs to see.
inline constexpr size_t kDiffReach = 200;

// The first differences, with a little around them. `actual` may be only the start of the `actualCount` lines that were
// `seen`, which is a word such as "logged".
Diff diffLines(std::span<const std::string> expected, std::span<const std::string> actual, size_t actualCount,
               std::string (*show)(std::string_view), std::string_view seen);

}  // namespace etho
