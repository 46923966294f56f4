// Saves, rollbacks and reloads change nothing in generated scenes, and no edit or damage brings the host down.
// For a long run, or for one seed: ETHO_SEEDS=1-5000 etho-unit-tests --gtest_filter='Generated*'
#include <gtest/gtest.h>

#include <algorithm>
#include <iostream>
#include <set>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "schema/text.hpp"
#include "tests/unit/generator_plan.hpp"
#include "tests/unit/save_damage.hpp"
#include "tests/unit/scene_edits.hpp"
#include "tests/unit/seeds.hpp"
#include "tests/unit/stepped_run.hpp"

namespace etho::test {
namespace {

#ifdef NDEBUG
constexpr uint64_t kUsualSaveSeeds = 30;
#else
constexpr uint64_t kUsualSaveSeeds = 6;
#endif

// Edited graphs and changed saves may run wild.
constexpr Limits kTightLimits = {.steps = 5'000, .rounds = 60, .work = 20'000, .depth = 30, .memory = 16 << 20};

bool acceptAll(const RestoreReport& /*report*/) { return true; }

bool checkScenes(const std::function<std::string(const SteppedScene&, Random&)>& faultOf) {
  return checkSeeds(kUsualSaveSeeds, [&](const Files& files, uint64_t seed) {
    Random random(seed);
    const int most = random.oneOf({4, 8, 8, 8, 20, 70});  // The last fills more than one chunk.
    return faultOf(SteppedScene(withCrowdsUpTo(most, files), random), random);
  });
}

// Up to the call that stops the run, or after which the step limit leaves values open.
std::vector<Outcome> outcomesOf(SteppedRun& run, const SteppedScene& scene) {
  std::vector<Outcome> all = {run.call(0)};
  while (all.size() < scene.calls() && all.back().hash && !all.back().ranOutOfSteps)
    all.push_back(run.call(all.size()));
  return all;
}

std::string faultAfter(size_t call, std::string_view what, const std::string& fault) {
  return fault.empty() ? "" : concat("after call ", call, ", ", what, ": ", fault);
}

// Makes some of the calls, but not one that stops the run. False if even the start does.
bool runPartly(SteppedRun& run, const SteppedScene& scene, Random& random) {
  Snapshot last;
  for (int index = 0, end = random.between(4, static_cast<int>(scene.calls())); index < end; ++index) {
    scene.makeCall(run.world, index);
    if (run.world.error() != nullptr) return static_cast<bool>(run.world.rollBack(last));
    EXPECT_TRUE(run.world.snapshot(last));
  }
  return true;
}

TEST(GeneratedSaves, AWorldGoesOnAsIfItHadNotBeenSaved) {
  std::set<std::string> seen;
  const auto parts = {R"("fork":)", R"("token":)", R"("visit":)", R"("timer":)", R"("kind":"progress")"};
  const bool areEnough = checkScenes([&](const SteppedScene& scene, Random& random) -> std::string {
    const std::array libraries = {*compile(scene.files(), false), *compile(scene.files(), true)};
    SteppedRun plain(scene, libraries[0], false);
    SteppedRun wide(scene, scene.library());
    SteppedRun saved(scene, scene.library(), random.percent(70));
    const std::vector<Outcome> expected = outcomesOf(plain, scene);
    for (size_t call = 0; call < expected.size(); ++call) {
      std::string fault = faultAfter(call, "optimised and wide", compare(expected[call], wide.call(call)));
      if (fault.empty()) fault = faultAfter(call, "through saves", compare(expected[call], saved.call(call)));
      if (!expected[call].hash || expected[call].ranOutOfSteps) return fault;
      const SaveFormat format = call / 2 % 2 == 0 ? SaveFormat::Json : SaveFormat::Cbor;
      if (fault.empty()) fault = faultAfter(call, "in a new world", saved.moveTo(libraries[call % 2], format));
      if (!fault.empty()) return fault;
    }
    const std::string last = plain.save();
    for (const char* part : parts) {
      if (last.find(part) != std::string::npos) seen.insert(part);
    }
    return compareSaves(last, saved.save()) + compareSaves(last, wide.save());
  });
  EXPECT_TRUE(!areEnough || seen.size() >= 3) << testing::PrintToString(seen);
}

// 0 where the C library does not say.
size_t bytesInUse() {
#ifdef __GLIBC__
  return mallinfo2().uordblks;
#else
  return 0;
#endif
}

// Each round does the same, so what one leaves behind they all do.
bool creeps(const std::function<void()>& round) {
  round();
  for (int left = 6; left > 0; --left) {
    const size_t before = bytesInUse();
    round();
    if (bytesInUse() <= before) return false;
  }
  return true;
}

std::string faultOfRollbacks(const SteppedScene& scene, Random& random) {
  SteppedRun straight(scene, scene.library());
  const std::vector<Outcome> expected = outcomesOf(straight, scene);
  if (!expected[0].hash) return "";

  SteppedRun run(scene, scene.library());
  std::array<std::pair<Snapshot, size_t>, 4> kept;  // Each with the call that follows it.
  run.call(0);
  for (auto& [snapshot, next] : kept) next = run.world.snapshot(snapshot) ? 1 : 0;
  for (size_t call = 1, left = 8; left > 0 || call < expected.size();) {
    auto& [snapshot, next] = kept[random.below(kept.size())];
    if (left > 0 && (call == expected.size() || random.percent(6))) {
      --left;
      if (!run.world.rollBack(snapshot)) return "a rollback fails";
      if (*run.world.hash() != expected[next - 1].hash) return concat("back before call ", next, ", the hash differs");
      call = next;
      continue;
    }
    if (random.percent(25) && run.world.snapshot(snapshot)) next = call;
    if (std::string fault = faultAfter(call, "again", compare(expected[call], run.call(call))); !fault.empty())
      return fault;
    ++call;
  }
  if (expected.back().hash && !expected.back().ranOutOfSteps && straight.save() != run.save())
    return compareSaves(straight.save(), run.save());

  const bool doesCreep = creeps([&] {
    EXPECT_TRUE(run.world.rollBack(kept[0].first));
    EXPECT_TRUE(run.world.snapshot(kept[1].first));
    for (size_t call = kept[0].second; call < expected.size(); ++call) run.call(call);
  });
  return doesCreep ? "each rollback leaves memory behind" : "";
}

TEST(GeneratedRollbacks, TheSameCallsGiveTheSameRunAgain) { checkScenes(faultOfRollbacks); }

// These two limits can trip anywhere, and leave anything half done.
TEST(GeneratedRollbacks, ACallThatRanOutOfWorkOrMemoryLeavesNoTrace) {
  int undone = 0;
  const bool areEnough = checkScenes([&](const SteppedScene& scene, Random& random) -> std::string {
    for (int attempt = 0; attempt < 3; ++attempt) {
      Limits limits = kTightLimits;
      limits.memory = random.between(4'000, 60'000);
      if (attempt == 0) limits.work = 1;
      SteppedRun run(scene, scene.library(), true, limits);
      SteppedRun straight(scene, scene.library(), true, kTightLimits);
      Snapshot snapshot;
      for (size_t call = 0; call < scene.calls(); ++call) {
        const Outcome outcome = run.call(call);
        if (outcome.ranOutOfSteps) break;
        if (outcome.hash) {
          std::string fault = faultAfter(call, "with low limits", compare(straight.call(call), outcome));
          if (!fault.empty()) return fault;
          EXPECT_TRUE(run.world.snapshot(snapshot));
          continue;
        }
        if (!run.world.rollBack(snapshot)) break;  // It has not even started, or has no room for the waiting flows.
        if (*run.world.hash() != *straight.world.hash())
          return faultAfter(call, "rolled back", compareSaves(straight.save(), run.save()));
        undone += outcome.log.find("stopped: out-of-memory") != std::string::npos ? 1 : 0;
      }
    }
    return "";
  });
  std::cout << undone << " calls ran out of memory and were undone\n";
  EXPECT_TRUE(!areEnough || undone > 0);
}

TEST(GeneratedEdits, HarmlessNodesLoseNothing) {
  checkScenes([&](const SteppedScene& scene, Random& random) -> std::string {
    const Files files = withHarmlessNodes(scene.files(), random);
    const std::optional<Library> edited = compile(files, random.percent(70));
    if (!edited) return "the edited graphs have errors";
    // The new nodes take steps, and some loops come close to the scene's limit.
    const Limits limits = {.steps = 10 * kStepLimit, .rounds = 60};
    SteppedRun straight(scene, scene.library(), true, limits);
    const std::vector<Outcome> expected = outcomesOf(straight, scene);
    SteppedRun run(scene, scene.library(), true, limits);
    const size_t moment = random.below(expected.size());
    for (size_t call = 0; call < expected.size(); ++call) {
      std::string fault = faultAfter(call, "edited", compareLogs(expected[call].log, run.call(call).log));
      if (!fault.empty() || call + 1 == expected.size()) return fault;
      if (call != moment) continue;
      const Result<RestoreReport, Error> report = run.world.reload(*edited);
      if (!report || !report->entries.empty())
        return faultAfter(call, "the reload", report ? render(*report) : report.error().message);
    }
    return "";
  });
}

TEST(GeneratedEdits, AnyEditLeavesAWorldThatRunsAndSaves) {
  int reloads = 0;
  int lossy = 0;
  const bool areEnough = checkScenes([&](const SteppedScene& scene, Random& random) -> std::string {
    SteppedRun run(scene, scene.library(), true, kTightLimits);
    if (!runPartly(run, scene, random)) return "";
    const std::string save = run.save(SaveFormat::Cbor);
    Files files = scene.files();
    for (int edit = 0; edit < 6; ++edit) {
      Files next = withAnyEdit(files, random);
      const std::optional<Library> edited = compile(next, random.percent(70));
      if (!edited) continue;
      files = std::move(next);

      // A load is of the first graphs' save, and a reload from the last edit.
      const bool loads = run.world.error() != nullptr || random.percent(40);
      if (loads) run.startAnew(*edited);
      const Result<RestoreReport, Error> report = loads ? run.world.load(save, acceptAll) : run.world.reload(*edited);
      if (!report && run.world.error() == nullptr)
        return concat("edit ", edit, " is refused: ", report.error().message);
      ++reloads;
      lossy += report && report->hasLosses() ? 1 : 0;
      if (const std::string fault = run.runOn(); !fault.empty()) return concat("after edit ", edit, ", ", fault);
    }
    return "";
  });
  std::cout << reloads << " edits, of which " << lossy << " lost something\n";
  EXPECT_TRUE(!areEnough || lossy > reloads / 5);
}

TEST(GeneratedDamage, DamagedBytesAreRefusedOrHarmless) {
  checkScenes([&](const SteppedScene& scene, Random& random) -> std::string {
    SteppedRun run(scene, scene.library());
    if (!runPartly(run, scene, random)) return "";
    const std::array saves = {run.save(SaveFormat::Json), run.save(SaveFormat::Cbor)};
    const uint64_t saved = *run.world.hash();
    run.startAnew(scene.library());
    uint64_t present = *run.world.hash();
    for (int attempt = 0; attempt < 12; ++attempt) {
      const auto report = run.world.load(withDamagedBytes(saves[attempt % 2], random), acceptAll);
      if (report) present = saved;
      if (!report && report.error().code != ErrorCode::BadSave && report.error().code != ErrorCode::SaveTooNew)
        return concat("attempt ", attempt, " gives ", describe(&report.error()));
      if (*run.world.hash() != present) return concat("attempt ", attempt, " leaves another world");
    }
    return "";
  });
}

class GeneratedChanges : public testing::Test {
 protected:
  std::string faultOf(SteppedRun& run, const std::string& save, Random& random) {
    const SaveChanger changer(save);
    for (int attempt = 0; attempt < 12; ++attempt) {
      std::string changes;
      const auto report = run.world.load(changer.change(random, changes), acceptAll);
      const bool isRefused = !report && report.error().code >= ErrorCode::Refused;
      ++(isRefused ? refused : loaded);
      std::string fault = isRefused ? "" : run.runOn();
      if (!report && report.error().code == ErrorCode::HostError) fault = describe(&report.error());
      if (!fault.empty()) return concat("attempt ", attempt, ", with", changes, ": ", fault);
    }
    return "";
  }

  void expectBothKinds(bool areEnough) const {
    std::cout << loaded << " changed saves were loaded, and " << refused << " refused\n";
    EXPECT_TRUE(!areEnough || std::min(loaded, refused) > (loaded + refused) / 10);
  }

  int loaded = 0;
  int refused = 0;
};

TEST_F(GeneratedChanges, ToAnySaveAreRefusedOrRunAndSave) {
  expectBothKinds(checkScenes([&](const SteppedScene& scene, Random& random) {
    SteppedRun run(scene, scene.library(), random.percent(70), kTightLimits);
    return runPartly(run, scene, random) ? faultOf(run, run.save(), random) : "";
  }));
}

// These are small and have every part of the format, so a change more often hits a rare one.
TEST_F(GeneratedChanges, ToAGoldenSaveAreRefusedOrRunAndSave) {
  expectBothKinds(checkSeeds(kUsualSaveSeeds, [&](const Files& /*generated*/, uint64_t seed) -> std::string {
    Random random(seed);
    for (const char* name : {"flows", "host", "machines", "time", "values"}) {
      const std::string path = concat(ETHO_SOURCE_DIR "/tests/saves/v1/", name);
      JsonTree tree = JsonTree::read(*fileSystem().read(path + ".scenario.json"));
      tree.erase("steps");
      const SteppedScene scene({{kMainFile, tree.write()}}, random);
      SteppedRun run(scene, scene.library(), true, kTightLimits);
      const std::string fault = faultOf(run, *fileSystem().read(path + ".save.json"), random);
      if (!fault.empty()) return concat("in ", quote(name), ", ", fault);
    }
    return "";
  }));
}

}  // namespace
}  // namespace etho::test
