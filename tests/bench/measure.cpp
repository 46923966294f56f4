// The goals that have no Lua twin, measured through the C++ API. Prints a Markdown table.
#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <nlohmann/json.hpp>
#include <string>

#include <cstring>
#include <vector>
#include "nodes/standard.hpp"
#include "runtime/world/world.hpp"
#include "schema/text.hpp"
#include "tools/cli/thread_pool.hpp"

namespace etho {
namespace {

using nlohmann::json;

[[noreturn]] void giveUp(const std::string& why) {
  std::fputs(why.c_str(), stderr);
  std::exit(1);
}

void require(Status status) {
  if (!status) giveUp(render(status.error()));
}

template <class T>
T valueOf(Result<T, Error> result) {
  if (!result) giveUp(render(result.error()));
  return std::move(*result);
}

Library load(const std::string& text) {
  static const Registry kNodes = standardNodes();
  MemoryFiles files;
  files.add("measured.json", text);
  auto library = Library::load("measured.json", kNodes, {&files});
  if (!library) giveUp(render(library.error()));
  return *library;
}

double seconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// The best time of each, taking turns so that a busy moment cannot fall on one side only.
std::pair<double, double> sideBySide(int runs, const std::function<void()>& a, const std::function<void()>& b) {
  std::pair best{seconds(a), seconds(b)};
  for (int run = 1; run < runs; ++run) best = {std::min(best.first, seconds(a)), std::min(best.second, seconds(b))};
  return best;
}

std::function<void()> ticking(World& world, int ticks) {
  require(world.start());
  return [&world, ticks] {
    for (int tick = 0; tick < ticks; ++tick) require(world.tick(1.0 / 64));
  };
}

template <class... Values>
std::string format(const char* pattern, Values... values) {
  std::string text(200, '\0');
  text.resize(std::snprintf(text.data(), text.size(), pattern, values...));
  return text;
}

void row(const std::string& work, const std::string& figures, const char* goal, bool met) {
  const char* verdict = met ? "met" : "**short**";
  std::printf("| %s | %s | %s | %s |\n", work.c_str(), figures.c_str(), goal,
              goal == std::string_view("none") ? "" : verdict);
}

// Each of the 1,000 that wake is followed by `sleepers` that do not, so no two of them share a chunk.
std::string sleepingScene(int sleepers) {
  json scene = json::parse(R"({ "etho": 1, "instances": [], "uses": [ { "name": "sleeper",
    "variables": { "nap": { "type": "float" }, "woken": { "type": "int" } },
    "nodes": {
      "start": { "type": "On start", "then": "sleep" },
      "sleep": { "type": "Delay", "in": { "seconds": { "expr": "nap" } }, "then": "wake" },
      "wake": { "type": "Set variable", "in": { "variable": "woken", "value": { "expr": "woken + 1" } }, "then": "sleep" }
    } } ] })");
  for (int i = 0; i < 1000; ++i) {
    scene["instances"].push_back(
        {{"behavior", "sleeper"}, {"name", concat("light ", i, "a")}, {"with", {{"nap", 1.0 / 64}}}});
    scene["instances"].push_back({{"behavior", "sleeper"},
                                  {"name", concat("deep ", i, "b")},
                                  {"count", sleepers},
                                  {"with", {{"nap", 3600 + i}}}});
  }
  return scene.dump();
}

void measureSleepers() {
  World alone(load(sleepingScene(0)));
  World among(load(sleepingScene(999)));
  const auto [few, many] = sideBySide(7, ticking(alone, 1000), ticking(among, 1000));
  row("1,000 waits due in each tick, scattered among 1,000,000 sleepers",
      format("%.0f µs a tick, against %.0f µs alone: %.2fx", many * 1e3, few * 1e3, many / few), "at most 2x",
      many <= 2 * few);
}

// The scene of guards.scenario.json with another number of guards.
std::string guardScene(int guards) {
  const auto text = fileSystem().read(ETHO_SOURCE_DIR "/tests/bench/guards.scenario.json");
  if (!text) giveUp(text.error());
  json scene = json::parse(*text);
  scene["uses"][0]["nodes"]["each"]["in"]["to"] = guards;
  scene["limits"]["steps"] = 100 * guards;
  return scene.dump();
}

void measureThreads() {
  const Library library = load(guardScene(100'000));
  cli::ThreadPool pool(2);
  WorldOptions options;
  options.tasks = {[&](int count, const auto& task) { pool.run(count, task); }, 2};
  World one(library);
  World two(library, options);
  const auto [single, both] = sideBySide(9, ticking(one, 200), ticking(two, 200));
  row("100,000 guards on 2 threads",
      format("%.0f µs a tick, against %.0f µs on one: %.2fx", both * 5e3, single * 5e3, single / both), "at least 1.6x",
      single >= 1.6 * both);
}

size_t allocatedBytes() { return mallinfo2().uordblks + mallinfo2().hblkhd; }

void measureMemory() {
  constexpr int kGuards = 1'000'000;
  constexpr int kVariableBytes = 14 * 8;
  const Library library = load(guardScene(kGuards));
  const size_t before = allocatedBytes();
  World world(library);
  ticking(world, 2)();
  const double extra = static_cast<double>(allocatedBytes() - before) / kGuards - kVariableBytes;
  row("Memory for each of 1,000,000 guards", format("its %d bytes of variables plus %.0f", kVariableBytes, extra),
      "plus at most 64", extra <= 64);
}

void measureRollback() {
  constexpr int kTimes = 200;
  World world(load(guardScene(10'000)));
  ticking(world, 100)();
  Snapshot snapshot;
  require(world.snapshot(snapshot));
  std::vector<char> state(snapshot.bytes(), 1);
  std::vector<char> copy(state.size());
  void* (*volatile const copyBytes)(void*, const void*, size_t) = std::memcpy;
  const auto repeat = [](auto work) {
    return [work] {
      for (int i = 0; i < kTimes; ++i) work();
    };
  };
  const auto rollingBack = repeat([&] {
    require(world.snapshot(snapshot));
    require(world.rollBack(snapshot));
  });
  const auto [ours, plain] = sideBySide(9, rollingBack, repeat([&] {
                                          copyBytes(copy.data(), state.data(), state.size());
                                          copyBytes(state.data(), copy.data(), state.size());
                                        }));
  row("A snapshot and a rollback of 10,000 guards",
      format("%.0f µs, against %.0f µs to copy their %.1f MB both ways: %.2fx", ours * 1e6 / kTimes,
             plain * 1e6 / kTimes, static_cast<double>(state.size()) / 1e6, ours / plain),
      "at most 3x", ours <= 3 * plain);
  const auto [hashing, tick] = sideBySide(5, repeat([&] { valueOf(world.hash()); }), ticking(world, kTimes));
  row("The hash of 10,000 guards",
      format("%.0f µs, against %.0f µs for a tick", hashing * 1e6 / kTimes, tick * 1e6 / kTimes), "none", true);
}

void measureSaves(const std::string& what, const std::function<std::string(int)>& scene) {
  struct Cost {
    double saving;
    double loading;
    double bytes;
  };
  const auto costOfEach = [&](int count) {
    World world(load(scene(count)));
    ticking(world, 10)();
    std::string save;
    const auto [saving, loading] = sideBySide(
        3, [&] { save = valueOf(world.save(SaveFormat::Cbor)); }, [&] { valueOf(world.load(save)); });
    return Cost{saving / count, loading / count, static_cast<double>(save.size()) / count};
  };
  const Cost few = costOfEach(100'000);
  const Cost many = costOfEach(1'000'000);
  const double growth = (many.saving + many.loading) / (few.saving + few.loading);
  row("Saving and loading 1,000,000 " + what + " as CBOR",
      format("%.1f s and %.1f s, %.0f bytes each; %.2fx the time each of 100,000", many.saving * 1e6,
             many.loading * 1e6, many.bytes, growth),
      "in proportion", growth <= 1.5);
}

// Flows of 50 nodes, with the mix of branches, expressions, wires and texts that a large behavior has.
std::string largeGraph(int count) {
  json graph = {
      {"etho", 1}, {"name", "large"}, {"machines", {{"mood", {{"start", "calm"}, {"states", {"calm", "angry"}}}}}}};
  for (int i = 0; i < 100; ++i) graph["variables"][concat("v", i)] = {{"type", "float"}};
  for (int i = 0; i < count; ++i) {
    const auto id = [i](int ahead) { return concat("node_", i + ahead); };
    const std::string variable = concat("v", i % 100);
    json& node = graph["nodes"][id(0)];
    switch (i % 5) {
      case 0:
        if (i % 50 == 0) {
          node = {{"type", "On key down"}, {"in", {{"key", concat("K", i)}}}, {"then", id(1)}};
        } else {
          node = {{"type", "Set state"}, {"in", {{"machine", "mood"}, {"state", "angry"}}}, {"then", id(1)}};
        }
        break;
      case 1:
        node = {{"type", "Branch"},
                {"in", {{"condition", {{"expr", concat(variable, " < ", i)}}}}},
                {"out", {{"true", id(2)}, {"false", id(3)}}}};
        break;
      case 2: node = {{"type", "Add"}, {"in", {{"a", {{"expr", variable + " * 0.5"}}}, {"b", i}}}}; break;
      case 3:
        node = {
            {"type", "Set variable"}, {"in", {{"variable", variable}, {"value", {{"from", id(-1)}}}}}, {"then", id(1)}};
        break;
      default:
        node = {{"type", "Log"}, {"in", {{"message", {{"text", concat("now {", variable, "}")}}}}}};
        if (i % 50 != 49) node["then"] = id(1);
    }
  }
  return graph.dump();
}

void measureLoading() {
  double perNode = 0;
  for (const int nodes : {10'000, 100'000}) {
    const std::string text = largeGraph(nodes);
    const auto [loading, parsing] = sideBySide(
        9, [&] { load(text); }, [&] { return json::parse(text).size(); });
    const std::string figures =
        format("%.1f ms, against %.1f ms to parse it: %.1fx", loading * 1e3, parsing * 1e3, loading / parsing);
    if (perNode == 0) {
      perNode = loading / nodes;
      row("Loading 10,000 nodes", figures, "at most 5x", loading <= 5 * parsing);
    } else {
      row("Loading 100,000 nodes", figures + format("; %.2fx the time a node", loading / nodes / perNode),
          "at most 5x still", loading <= 5 * parsing);
    }
  }
}

}  // namespace
}  // namespace etho

int main() {  // NOLINT(bugprone-exception-escape): a measurement that fails may as well abort.
  std::puts("| Work | Measured | Goal | |\n| --- | --- | --- | --- |");
  etho::measureSleepers();
  etho::measureThreads();
  etho::measureMemory();
  etho::measureLoading();
  etho::measureRollback();
  etho::measureSaves("guards", etho::guardScene);
  etho::measureSaves("waiting flows", [](int count) { return etho::sleepingScene(count / 1000 - 1); });
}
