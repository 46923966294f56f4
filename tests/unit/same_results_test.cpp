// Results never change (rule 4.11): generated scenarios must run the same on every path as on the plain one.
// For a long run, or for one seed: ETHO_SEEDS=1-5000 etho-unit-tests --gtest_filter='SameResults.*'
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <set>

#include "e2e/playback.hpp"
#include "runtime/code/program.hpp"
#include "schema/text.hpp"
#include "tests/unit/generator.hpp"
#include "tests/unit/seeds.hpp"
#include "tests/unit/threads.hpp"

namespace etho::test {
namespace {

#ifdef NDEBUG
constexpr uint64_t kUsualSeeds = 300;
#else
constexpr uint64_t kUsualSeeds = 100;
#endif

enum Build : uint8_t { Unoptimized, Optimized, Profiled };

struct Path {
  const char* name;
  Build build;
  bool wide = true;
  InstructionSet set = InstructionSet::Avx512;
  int threads = 1;
};

constexpr Path kPlainPath = {"plain", Unoptimized, false};
constexpr Path kOtherPaths[] = {
    {"optimised, not wide", Optimized, false},
    {"wide, not optimised", Unoptimized},
    {"baseline", Optimized, true, InstructionSet::Baseline},
    {"avx2", Optimized, true, InstructionSet::Avx2},
    {"avx512", Optimized, true, InstructionSet::Avx512},
    {"2 threads", Optimized, true, InstructionSet::Avx512, 2},
    {"3 threads", Optimized, true, InstructionSet::Avx512, 3},
    {"profiled", Profiled},
};

// A scenario that has been played to its end.
class Played {
 public:
  Played(const Scenario& scenario, const Path& path) : playback_(scenario, optionsFor(path)) {
    result = playback_.run();
  }

  const World& world() { return *playback_.world(); }

  std::string log;
  int mostTasks = 0;
  ScenarioResult result;

 private:
  WorldOptions optionsFor(const Path& path) {
    WorldOptions options;
    options.onLog = [this](std::string_view line) { log.append(line).push_back('\n'); };
    options.wide = path.wide;
    options.instructionSet = path.set;
    if (path.threads == 1) return options;
    options.tasks.threads = path.threads;
    options.tasks.run = [this](int count, const std::function<void(int)>& task) {
      mostTasks = std::max(mostTasks, count);
      runOnThreads(count, task);
    };
    return options;
  }

  Playback playback_;
};

// Bit for bit, but any nan is as good as another.
bool same(const Value& a, const Value& b) {
  if (a.type().isList() || a.type().isMap() || a.type().isStruct())
    return std::ranges::equal(a.items(), b.items(), same);
  if (a.type() != kFloat && !a.type().isVector()) return a == b;
  return std::ranges::equal(a.slots(), b.slots(), [](Slot x, Slot y) {
    return x == y || (std::isnan(fromSlot<double>(x)) && std::isnan(fromSlot<double>(y)));
  });
}

// Each of these gives the first difference, or "".

// With no instance, the globals.
std::string compareValues(const World& expected, const World& actual, Instance instance,
                          const Directory<VariableId>& variables, const Directory<MachineId>& machines) {
  const auto pathOf = [&](const std::string& name) { return instance ? expected.toText(instance) + "." + name : name; };
  if (expected.exists(instance) != actual.exists(instance)) return pathOf("exists") + " differs";
  const bool spun = ranOutOfSteps(expected.error()) && expected.error()->instance == expected.toText(instance);
  for (const auto& [name, id] : variables) {
    const Value wanted = expected.get(instance, id).value_or("(ended)");
    const Value found = actual.get(instance, id).value_or("(ended)");
    if (wanted.type() == found.type() && same(wanted, found)) continue;
    if (!(spun && name == kSumVariable)) return contrast(pathOf(name), expected.toText(wanted), actual.toText(found));
  }
  for (const auto& [name, id] : machines) {
    if (expected.activeStates(instance, id) == actual.activeStates(instance, id)) continue;
    return contrast(pathOf(name), testing::PrintToString(expected.activeStates(instance, id)),
                    testing::PrintToString(actual.activeStates(instance, id)));
  }
  return "";
}

std::string compareWorlds(const Library& library, const World& expected, const World& actual) {
  const Program& program = library.program();
  const Error* error = expected.error();
  if (describe(error) != describe(actual.error()))
    return contrast("the error", describe(error), describe(actual.error()));
  for (const auto& [name, id] : program.clocksByName) {
    if (expected.clock(name) != actual.clock(name)) return concat("the clock ", quote(name), " differs");
  }
  std::string difference = compareValues(expected, actual, {}, program.globalVariables, program.globalMachines);

  // Only actors count themselves when they start, and there are few others.
  const Value started = expected.get({}, program.globalVariables.at(kNextIdVariable)).value_or(0);
  const auto lastSerial = static_cast<uint64_t>(started.asInt()) + 16;
  for (uint32_t index = 0; index < program.behaviors.size(); ++index) {
    const Behavior& behavior = program.behaviors[BehaviorId{index}];
    const std::optional<VariableId> id = lookUp(behavior.variables, kIdVariable);
    for (uint64_t serial = 1; id && serial <= lastSerial && difference.empty(); ++serial) {
      const Instance instance(BehaviorId{index}, serial);
      if (!expected.get(instance, *id) && !actual.get(instance, *id)) continue;
      difference = compareValues(expected, actual, instance, behavior.variables, behavior.machines);
      // Rule 7.2 leaves the values of those after it open.
      if (error != nullptr && error->instance == expected.toText(instance)) return difference;
    }
  }
  return difference;
}

// How many of the scenarios did each thing that the test is there for.
struct Coverage {
  void note(const Path& path, Played& played) {
    threaded[path.threads] += played.mostTasks == path.threads ? 1 : 0;
    if (path.build != Profiled) return;
    const std::vector<Profile::Turns> turns = played.world().profile().turns;
    const auto anyTurn = [&](auto holds) {
      return std::ranges::any_of(turns, [&](const auto& one) { return one.happening == "turn" && holds(one); }) ? 1 : 0;
    };
    ++scenarios;
    mostlyWide += anyTurn([](const Profile::Turns& one) { return one.wide > one.scalar; });
    blocked += anyTurn([](const Profile::Turns& one) { return one.wide > 0 && !one.preventedBy.empty(); });
    if (!played.result.stop) return;
    ++stopped;
    errors.insert(played.result.stop->code);
  }

  int scenarios = 0;
  int mostlyWide = 0;
  int blocked = 0;
  int stopped = 0;
  std::array<int, 4> threaded{};  // By the number of threads.
  std::set<ErrorCode> errors;
};

std::string firstFault(const Files& files, Coverage& coverage) {
  const MemoryFiles resolver = resolverOf(files);
  const std::array builds = {Scenario(kMainFile, coreNodes(), {&resolver, false, false}),
                             Scenario(kMainFile, coreNodes(), {&resolver, true, false}),
                             Scenario(kMainFile, coreNodes(), {&resolver, true, true})};
  for (const Scenario& build : builds) {
    if (build.library() == nullptr) return "it does not load:\n" + render(build.errors());
  }
  Played plain(builds[kPlainPath.build], kPlainPath);
  if (!plain.result.failures.empty()) return render(plain.result);
  // No host code runs here, so this is an exception from within, and every path may have it alike.
  if (plain.result.stop && plain.result.stop->code == ErrorCode::HostError) return describe(&*plain.result.stop);
  for (const Path& path : kOtherPaths) {
    Played other(builds[path.build], path);
    std::string difference = compareLogs(plain.log, other.log);
    if (difference.empty()) difference = compareWorlds(*builds[0].library(), plain.world(), other.world());
    if (!difference.empty()) return concat("on the path '", path.name, "', ", difference);
    coverage.note(path, other);
  }
  return "";
}

TEST(SameResults, OnEveryPath) {
  Coverage coverage;
  const bool areEnough =
      checkSeeds(kUsualSeeds, [&](const Files& files, uint64_t /*seed*/) { return firstFault(files, coverage); });
  std::cout << coverage.scenarios << " scenarios: " << coverage.mostlyWide << " ran mostly wide, " << coverage.blocked
            << " were blocked in a wide run, " << coverage.threaded[2] << " ran on 2 threads, " << coverage.threaded[3]
            << " on 3, and " << coverage.stopped << " stopped with " << coverage.errors.size() << " kinds of error\n";

  if (!areEnough) return;
  EXPECT_GT(coverage.mostlyWide, coverage.scenarios / 2);
  EXPECT_GT(coverage.blocked, coverage.scenarios / 4);
  EXPECT_GT(coverage.threaded[2], coverage.scenarios / 50);
  EXPECT_GT(coverage.threaded[3], 0);
  EXPECT_GT(coverage.stopped, coverage.scenarios / 10);
  EXPECT_LT(coverage.stopped, coverage.scenarios / 2);
  EXPECT_GE(coverage.errors.size(), 4U);
}

// So that a seed which fails on one machine can be looked into on another. Any change to the generator changes this.
TEST(Generator, WritesTheSameFilesEverywhere) {
  uint64_t hash = 0;
  for (uint64_t seed = 1; seed <= 50; ++seed) {
    for (const auto& [path, text] : generateScenario(seed)) {
      for (const char byte : text) hash = hash * 1099511628211U + static_cast<unsigned char>(byte);
    }
  }
  EXPECT_EQ(hash, 8202947021778591821U);
}

}  // namespace
}  // namespace etho::test
