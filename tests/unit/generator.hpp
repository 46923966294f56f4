// Makes up valid scenarios, which do all that the language can and end in a short time.
//
//   generator_plan       what a scene declares, and how each of its behaviors behaves
//   generator_terms      expressions and pure nodes
//   generator_flows      chains of exec nodes, made of the statements in generator_statements and generator_timing
//   generator_functions  functions
//   generator_scene      instances and steps
//   generator            event nodes and rules
#pragma once

#include <cstdint>

#include "tests/unit/loading.hpp"

namespace etho::test {

// Each behavior has this local int, which numbers the instances that have started. The global holds the next number.
inline constexpr const char* kIdVariable = "id";
inline constexpr const char* kNextIdVariable = "next";

// The only variable that an endless loop writes.
inline constexpr const char* kSumVariable = "sum";

// A seed gives the same files on every platform.
Files generateScenario(uint64_t seed);

}  // namespace etho::test
