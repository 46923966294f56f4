// Checks a property of many generated scenes, and words the first difference between two runs.
#include "tests/unit/seeds.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "schema/text.hpp"
#include "tests/unit/generator.hpp"

namespace etho::test {
namespace {

// Returns the scenario's path.
std::string save(const Files& files, uint64_t seed) {
  const char* suite = testing::UnitTest::GetInstance()->current_test_suite()->name();
  const std::filesystem::path folder = std::filesystem::path(testing::TempDir()) / concat("etho-", suite, "-", seed);
  std::filesystem::create_directories(folder);
  for (const auto& [path, text] : files) std::ofstream(folder / path, std::ios::binary) << text;
  return (folder / kMainFile).string();
}

std::pair<uint64_t, uint64_t> seedRange(uint64_t usual) {
  const char* setting = std::getenv("ETHO_SEEDS");
  if (setting == nullptr) return {1, usual};
  const std::string range = setting;
  return {std::stoull(range), std::stoull(range.substr(range.find('-') + 1))};
}

}  // namespace

bool checkSeeds(uint64_t usual, const std::function<std::string(const Files&, uint64_t seed)>& faultOf) {
  const auto [first, last] = seedRange(usual);
  EXPECT_LE(first, last) << "ETHO_SEEDS is one seed, or FIRST-LAST";
  for (uint64_t seed = first; seed <= last; ++seed) {
    const Files files = generateScenario(seed);
    const std::string path = save(files, seed);  // Beforehand, so that it is there after a crash too.
    const std::string fault = faultOf(files, seed);
    if (fault.empty()) {
      std::error_code ignored;  // Another build may be running the same seed.
      std::filesystem::remove_all(std::filesystem::path(path).parent_path(), ignored);
    } else {
      ADD_FAILURE() << "seed " << seed << ": " << fault << "\nto repeat it: ETHO_SEEDS=" << seed
                    << ", or for the scene alone: etho run [--plain] " << path;
    }
  }
  return last + 1 >= first + usual;
}

bool ranOutOfSteps(const Error* error) { return error != nullptr && error->hint.find("'steps'") != std::string::npos; }

std::string describe(const Error* error) {
  if (error == nullptr) return "no error";
  const std::string node = ranOutOfSteps(error) ? "" : concat(error->behavior, ".", error->node);
  return concat(name(error->code), " of '", error->instance, "' at '", node, "': ", error->message);
}

std::string contrast(std::string_view what, std::string_view expected, std::string_view actual) {
  return concat(what, " should be\n  ", expected, "\nbut is\n  ", actual);
}

std::string compareLogs(std::string_view expected, std::string_view actual) {
  if (expected == actual) return "";
  const std::string_view alike(expected.begin(), std::ranges::mismatch(expected, actual).in1);
  const size_t begin = alike.rfind('\n') + 1;
  const auto lineOf = [&](std::string_view log) { return log.substr(begin, log.find('\n', begin) - begin); };
  return contrast(concat("line ", std::ranges::count(alike, '\n') + 1, " of the log"), lineOf(expected),
                  lineOf(actual));
}

std::string compareSaves(std::string_view expected, std::string_view actual) {
  if (expected == actual) return "";
  constexpr size_t kReach = 150;
  size_t at = std::ranges::mismatch(expected, actual).in1 - expected.begin();
  if (const size_t checksum = expected.find(R"("checksum")"); at > checksum) {
    // That comes early, and says nothing.
    expected.remove_prefix(expected.find(',', checksum));
    actual.remove_prefix(actual.find(',', checksum));
    at = std::ranges::mismatch(expected, actual).in1 - expected.begin();
  }
  const auto around = [&](std::string_view save) {
    return printable(save.substr(at - std::min(at, kReach), 2 * kReach));
  };
  return contrast("a part of the save", around(expected), around(actual));
}

}  // namespace etho::test
