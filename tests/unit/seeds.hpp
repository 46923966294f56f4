// Checks a property of many generated scenes, and words the first difference between two runs.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "runtime/value/error.hpp"
#include "tests/unit/loading.hpp"

namespace etho::test {

// Fails the test for each seed that `faultOf` gives a text for, and leaves that scene's files on disk. The seeds are 1
// to `usual`, or what ETHO_SEEDS says. Returns whether there were enough of them to judge what they covered.
bool checkSeeds(uint64_t usual, const std::function<std::string(const Files&, uint64_t seed)>& faultOf);

// The one limit that generated scenes meet and that may trip late (rule 7.3). The loop that trips it logs nothing.
bool ranOutOfSteps(const Error* error);

std::string describe(const Error* error);
std::string contrast(std::string_view what, std::string_view expected, std::string_view actual);

// Each gives the first difference, or "".
std::string compareLogs(std::string_view expected, std::string_view actual);
std::string compareSaves(std::string_view expected, std::string_view actual);

}  // namespace etho::test
