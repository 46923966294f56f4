// Runs the scenarios in a folder and prints a hash for each, and one for all, which must be the same everywhere.
#include <cinttypes>
#include <cstdio>
#include <stdexcept>

#include "e2e/playback.hpp"
#include "schema/text.hpp"
#include "tests/platforms/coverage.hpp"

namespace etho::test {
namespace {

// After a scenario's own steps. Each tick overwrites the results of the last, so each is hashed.
constexpr int kTicks = 60;

// FNV-1a, in hexadecimal.
class Hash {
 public:
  void add(std::string_view bytes) {
    for (const char byte : bytes) addByte(static_cast<uint8_t>(byte));
    add(bytes.size());
  }
  void add(uint64_t number) {
    for (unsigned shift = 0; shift < 64; shift += 8) addByte(static_cast<uint8_t>(number >> shift));
  }

  std::string text() const {
    std::array<char, 17> digits{};
    std::snprintf(digits.data(), digits.size(), "%016" PRIx64, state_);
    return digits.data();
  }

 private:
  void addByte(uint8_t byte) { state_ = (state_ ^ byte) * 0x100000001B3U; }

  uint64_t state_ = 0xCBF29CE484222325U;
};

[[noreturn]] void fail(const std::string& message) { throw std::runtime_error(message); }

template <class T>
T require(Result<T, Error> result) {
  if (!result) fail(render(result.error()));
  return std::move(*result);
}

void play(Playback& playback, auto afterTick) {
  if (const ScenarioResult result = playback.run(); !result.passed()) fail(render(result));
  World& world = *playback.world();
  for (int tick = 0; tick < kTicks; ++tick) {
    if (const Status status = world.tick(world.library().dt()); !status) fail(render(status.error()));
    afterTick(world);
  }
}

void addSaves(Hash& hash, World& world) {
  for (const SaveFormat format : {SaveFormat::Json, SaveFormat::Cbor}) {
    const std::string save = require(world.save(format));
    hash.add(save);
    World loaded(world.library());
    if (const RestoreReport report = require(loaded.load(save)); !report.entries.empty()) fail(render(report));
    if (require(loaded.hash()) != require(world.hash())) fail("a world has another hash once it is saved and loaded");
  }
}

struct Hashes {
  std::string run;
  std::string saves;
};

Hashes hashRun(const Scenario& scenario, WorldOptions options, bool saves) {
  Hash run;
  options.onLog = [&](std::string_view line) { run.add(line); };
  options.onSuspend = [&](const Error& error) { run.add(error.message); };
  Playback playback(scenario, options);
  play(playback, [&](World& world) { run.add(require(world.hash())); });
  Hash saved;
  if (saves) addSaves(saved, *playback.world());
  return {run.text(), saved.text()};
}

// The hashes would agree for no good reason if the wide interpreter left all the work to the other.
void requireWideTurns(const std::string& path, const Registry& nodes) {
  const Scenario scenario(path, nodes, {.profile = true});
  Playback playback(scenario, {});
  play(playback, [](World& /*world*/) {});
  for (const Profile::Turns& turns : playback.world()->profile().turns) {
    if (turns.happening == "turn" && turns.wide <= turns.scalar)
      fail(concat(quote(turns.behavior), " runs one by one at ", quote(turns.preventedBy), ": ", turns.reason));
  }
}

// Runs the instances one by one, and then 64 at a time with each instruction set that the processor has.
Hashes hashScenario(const std::string& path, const Registry& nodes) {
  const Scenario scenario(path, nodes);
  WorldOptions options;
  options.wide = false;
  Hashes hashes = hashRun(scenario, options, true);
  if (!canRunWide()) return hashes;

  requireWideTurns(path, nodes);
  options.wide = true;
  for (int set = 0; set <= static_cast<int>(bestInstructionSet()); ++set) {
    options.instructionSet = static_cast<InstructionSet>(set);
    if (hashRun(scenario, options, false).run != hashes.run)
      fail(concat(path, " gives other results in a crowd, with the instruction set ", name(options.instructionSet)));
  }
  return hashes;
}

std::string hashFolder(const std::string& folder) {
  const auto paths = findScenarios(folder);
  if (!paths) fail(render(paths.error()));
  Coverage coverage;
  Hash all;
  for (const std::string& path : *paths) {
    const auto [run, saves] = hashScenario(path, coverage.nodes());
    std::puts(concat(path, ": run ", run, ", saves ", saves).c_str());
    all.add(run);
    all.add(saves);
  }
  std::string unused;
  for (const std::string& use : coverage.unused()) unused += concat("\n  ", use);
  if (!unused.empty()) fail(concat("no scenario uses these:", unused));
  return all.text();
}

}  // namespace
}  // namespace etho::test

int main(int count, char** arguments) {
  try {
    if (count != 2) etho::test::fail("Usage: etho-platform-hash FOLDER");
    std::printf("all %s\n", etho::test::hashFolder(arguments[1]).c_str());
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
