// A recorded run, replayed with nothing but the host's manifest.
#include <gmock/gmock.h>

#include <limits>

#include "e2e/manifest.hpp"
#include "e2e/playback.hpp"
#include "e2e/testing.hpp"
#include "runtime/etho.hpp"
#include "tests/unit/generator.hpp"
#include "tests/unit/threads.hpp"

namespace etho {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kGraph = "graphs/guard.etho.json";
constexpr const char* kRecording = "bugs/run.scenario.json";
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// The nodes of a guard.
constexpr const char* kRolls = R"json(
  "turn": {"type": "On update", "then": "add"},
  "roll": {"type": "game:Roll"},
  "add": {"type": "Set variable", "in": {"variable": "hp", "value": {"expr": "hp * 3 % 1009 + @roll"}}})json";
constexpr const char* kActs = R"json(
  "ping": {"type": "On event", "in": {"event": "ping"}, "then": ["act", "say"]},
  "act": {"type": "game:Act"},
  "say": {"type": "Log", "in": {"message": {"text": "{self()} from {@ping.sender}: {@ping.n}, {@act.said}"}}})json";
constexpr const char* kPlays = R"json(
  "press": {"type": "On key down", "in": {"key": "P"}, "then": ["play", "tell"]},
  "play": {"type": "game:Play"},
  "tell": {"type": "Log", "in": {"message": {"text": "{self()} began at {@began}: {@play.ending}"}}},
  "began": {"type": "Time"})json";
constexpr const char* kDivides = R"json(
  "turn": {"type": "On update", "then": "add"},
  "roll": {"type": "game:Roll"},
  "add": {"type": "Set variable", "in": {"variable": "hp", "value": {"expr": "div(100, @roll)"}}})json";

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  return text.replace(text.find(old), old.size(), with);
}

size_t occurrences(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

class Replay : public testing::Test {
 protected:
  Replay() {
    nodes.event("game:On hit", "").out<std::string, double>("by", "force");
    nodes.pure("game:Roll", "").touchesNothing().run([this](Self self) { return roll(self.instance()); });
    nodes.pure("game:Size", "").in("of").run([this](int64_t of) { return of + ++calls; }).run([this](double of) {
      return of / static_cast<double>(++calls);
    });
    nodes.exec("game:Act", "").out("said").run([this](Self self) -> OrError<std::string> { return act(self); });
    nodes.latent("game:Play", "").out<std::string>("ending").run([this](Self self, Token token) {
      tokens.push_back(token);
      play(self, token);
    });
  }

  Library compile(std::string_view graph) {
    files.add(kGraph, concat(R"({"etho": 1, "name": "guard", "events": {"ping": {"n": "int"}},
      "structs": {"Item": {"owner": "instance", "weight": "float"}},
      "variables": {"hp": {"type": "int", "value": 1}, "word": {"type": "text"}, "pal": {"type": "instance"},
                    "at": {"type": "vec2"}, "bag": {"type": "map<int, Item>"},
                    "all": {"type": "list<float>", "scope": "global"}},
      "machines": {"m": {"start": "idle", "states": ["idle", "busy"]}}, "nodes": {)",
                             graph, "}}"));
    auto loaded = Library::load(kGraph, nodes, {.resolver = &files});
    if (!loaded) throw std::runtime_error(render(loaded.error()));
    return *loaded;
  }

  World& open(std::string_view graph) { return world.emplace(compile(graph), options); }

  World& record(std::string_view graph) {
    EXPECT_FALSE(startRecording(open(graph), nodes));
    return *world;
  }

  Instance spawn(std::string_view name = {}) { return *world->spawn(BehaviorId(), name); }
  VariableId variable(std::string_view name) { return *world->library().findVariable(BehaviorId(), name); }
  Status ping(Instance to, int n = 0) { return world->send(world->library().event<int>("ping"), to, n); }

  void tick(int count) {
    for (int i = 0; i < count; ++i) ASSERT_TRUE(world->tick(1.0 / 60));
  }

  std::string write() {
    const Result<std::string, Error> text = recordedScenario(*world, kRecording);
    if (!text) throw std::runtime_error(render(text.error()));
    files.add(kRecording, *text);
    return *text;
  }

  // What `etho test` would say of the recording as it was last written.
  std::string failures() {
    files.add("manifest", toManifest(nodes));
    const Result<Registry, Diagnostics> standIns = readManifest("manifest", files);
    std::string report = render(testScenario(kRecording, *standIns, {{&files}, {}}));
    EXPECT_EQ(render(testScenario(kRecording, *standIns, {{&files}, {}, {}, true})), report);
    return report;
  }

  // An exact replay checks the log and the hash.
  void expectFaithful() {
    const std::string text = write();
    EXPECT_THAT(text, HasSubstr(R"({"expect":{"hash":)"));
    EXPECT_EQ(failures(), "") << text.substr(0, 5000);
  }

  Registry nodes = standardNodes();
  MemoryFiles files;
  WorldOptions options;
  int64_t calls = 0;
  std::function<int64_t(Instance)> roll = [this](Instance /*by*/) { return ++calls * 7 % 11; };
  std::function<OrError<std::string>(Self)> act = [this](Self /*self*/) { return std::to_string(++calls); };
  std::function<void(Self, Token)> play = [](Self /*self*/, Token /*token*/) {};
  std::vector<Token> tokens;
  std::optional<World> world;
};

TEST_F(Replay, HasEveryCallOfTheHost) {
  options.seed = INT64_MIN;
  World& game = record(concat(kRolls, ",", kActs, R"json(,
    "fixed": {"type": "On fixed update", "then": "note"},
    "jump": {"type": "On action pressed", "in": {"action": "jump"}, "then": "note"},
    "land": {"type": "On action released", "in": {"action": "jump"}, "then": "note"},
    "up": {"type": "On key up", "in": {"key": "E"}, "then": "note"},
    "touch": {"type": "On collision enter", "then": "note"},
    "part": {"type": "On collision exit", "then": "note"},
    "hit": {"type": "game:On hit", "then": "note"},
    "busy": {"type": "On state entered", "in": {"machine": "m"}, "out": {"busy": "note"}},
    "bye": {"type": "On destroy", "then": "note"},
    "whole": {"type": "game:Size", "in": {"of": 2}}, "real": {"type": "game:Size", "in": {"of": 2.5}},
    "note": {"type": "Log", "in": {"message": {"text": "{self()} {time()} {axis('x')} {@whole} {@real} {hp}"}}})json"));
  const StateHandle busy = game.library().state("guard", "m", "busy");
  const Instance a = spawn("a");
  const Instance b = *game.spawn("guard", nullptr, {{"pal", a}, {"hp", 5}});
  EXPECT_TRUE(game.tick(0.013) && game.tick(1.0 / 3) && game.fixedTick(0.02) && game.fixedTick(0.02));
  EXPECT_TRUE(game.keyDown("E") && game.keyUp("E") && game.actionDown("jump") && game.setAxis("x", -kInfinity));
  EXPECT_TRUE(game.actionUp("jump") && game.collide(b, a) && game.separate(a, b) && ping(b, 4));
  EXPECT_TRUE(game.setClockScale("game", 0.3) && game.setTimeScale(b, 2, 0.01) && game.setTimeScale(a, 0.5));
  EXPECT_TRUE(game.tick(0.1) && game.setClockPaused("game", true) && game.tick(0.1));
  EXPECT_TRUE(game.broadcast(game.library().event<std::string, double>("game:On hit"), "rock", 0.1));
  EXPECT_TRUE(game.setState(b, busy) && game.setState(b, busy.machine, busy.state, true));
  EXPECT_FALSE(game.tick(-1));
  EXPECT_FALSE(game.set(a, variable("hp"), "no int"));
  EXPECT_TRUE(game.destroy(a) && game.destroy(a) && game.collide(a, b) && ping(a));

  // The name now means another instance than the one that is handed over here.
  EXPECT_TRUE(game.set(spawn("a"), variable("pal"), a));
  expectFaithful();
}

TEST_F(Replay, KeepsValuesThatJsonLacks) {
  World& game = record(kActs);
  const Instance a = spawn();
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const Type bag = game.get(a, variable("bag"))->type();
  EXPECT_TRUE(game.set(a, variable("all"), Value::list(kFloat, {nan, kInfinity, -0.0, 5e-324, 0.1 + 0.2})));
  EXPECT_TRUE(game.set(a, variable("hp"), INT64_MIN + 1) && game.set(a, variable("at"), Vec2{-kInfinity, -0.0}));
  EXPECT_TRUE(game.set(a, variable("word"), std::string("\xFF\0\"", 3)));
  EXPECT_TRUE(
      game.set(a, variable("bag"),
               Value::of(bag, {INT64_MAX, Value::of(bag.value(), {a, nan}), 1, Value::defaultOf(bag.value())})));
  act = [](Self /*self*/) { return std::string("caf\xE9"); };
  EXPECT_TRUE(ping(a));
  expectFaithful();
}

TEST_F(Replay, HasWhatNodesDoToTheWorld) {
  World& game = record(concat(kActs, ",", kPlays));
  const Instance a = spawn("a");
  const Instance b = spawn();
  EXPECT_TRUE(game.keyDown("P"));
  act = [&](Self self) {
    if (++calls > 1) return std::string("later");
    const Instance child = spawn("child");
    EXPECT_TRUE(game.set(child, variable("pal"), self.instance()) && ping(child, 1) && ping(spawn(), 2));
    EXPECT_TRUE(game.complete(tokens[0], "cut") && game.destroy(b) && game.setClockScale("game", 2));
    EXPECT_TRUE(game.setState(a, game.library().state("guard", "m", "busy")));
    EXPECT_FALSE(game.tick(1));
    return std::string("first");
  };
  EXPECT_TRUE(ping(a));
  EXPECT_EQ(calls, 3);
  expectFaithful();
}

TEST_F(Replay, FinishesLatentNodesInAnyOrderOrAtOnce) {
  World& game = record(R"json(
    "ping": {"type": "On event", "in": {"event": "ping"}, "then": ["play", "tell"]}, "play": {"type": "game:Play"},
    "tell": {"type": "Log", "in": {"message": {"text": "{self()} {@ping.n} {@play.ending}"}}})json");
  const Instance both[] = {spawn(), spawn()};
  for (int i = 0; i < 8; ++i) EXPECT_TRUE(ping(both[i % 2], i));
  for (const int i : {6, 1, 2, 6, 7, 0}) EXPECT_TRUE(game.complete(tokens[i], std::to_string(i)));
  play = [](Self self, Token token) { EXPECT_TRUE(self.world().complete(token, "at once")); };
  EXPECT_TRUE(ping(both[0], 8));
  EXPECT_THAT(write(), HasSubstr(R"("guard#1 6 6","guard#2 1 1","guard#1 2 2")"));
  expectFaithful();
}

TEST_F(Replay, SeesEachCallOfACrowdThatHasRunOnThreads) {
  options.tasks = {test::runOnThreads, 2};
  roll = [](Instance by) { return static_cast<int64_t>(by.serial()); };
  World& game = open(kRolls);
  for (int i = 0; i < 2100; ++i) spawn();
  tick(2);
  EXPECT_FALSE(startRecording(game, nodes));
  roll = [this](Instance /*by*/) { return ++calls % 5; };
  tick(2);
  EXPECT_EQ(calls, 4200);
  expectFaithful();
}

TEST_F(Replay, MergesWhatRepeats) {
  World& game = record(kRolls);
  const Instance odd = spawn();
  for (int i = 0; i < 19; ++i) spawn();
  roll = [odd](Instance by) { return by == odd ? 1 : 2; };
  Snapshot unused;
  for (int i = 0; i < 30; ++i) EXPECT_TRUE(game.snapshot(unused) && game.tick(1.0 / 60));
  const std::string text = write();
  EXPECT_THAT(text, HasSubstr(R"({"tick":30,)"));
  EXPECT_EQ(occurrences(text, "game:Roll"), 2);
  expectFaithful();
}

TEST_F(Replay, BeginsInMidGameAndFollowsLoadsAndRollbacks) {
  World& game = open(concat(kRolls, ",", kPlays));
  const Instance a = spawn("a");
  Snapshot early;
  Snapshot late;
  EXPECT_TRUE(game.keyDown("P") && game.tick(1) && game.snapshot(early) && game.keyDown("P"));
  const std::string save = *game.save(SaveFormat::Cbor);
  EXPECT_FALSE(startRecording(game, nodes));
  EXPECT_TRUE(game.complete(tokens[1], "one") && game.set(a, variable("hp"), 9) && game.snapshot(late));
  tick(2);
  EXPECT_TRUE(game.complete(tokens[0], "two") && game.rollBack(late) && game.complete(tokens[0], "three"));
  EXPECT_TRUE(game.rollBack(early) && game.complete(tokens[0], "four") && game.rollBack(late));
  tick(2);
  EXPECT_FALSE(game.load("{}"));
  EXPECT_TRUE(game.load(save) && game.complete(tokens[1], "five") && game.set(a, variable("hp"), 3));
  tick(2);
  EXPECT_EQ(occurrences(write(), R"({"finish")"), 5);
  expectFaithful();
}

TEST_F(Replay, BeginsAnewAtAReload) {
  World& game = record(kActs);
  EXPECT_TRUE(ping(spawn("a")));
  EXPECT_TRUE(game.reload(compile(kRolls)));
  tick(2);
  EXPECT_THAT(write(), Not(HasSubstr("game:Act")));
  expectFaithful();
}

TEST_F(Replay, FailsWithTheErrorUntilTheGraphIsMended) {
  for (const OnError onError : {OnError::Stop, OnError::Isolate}) {
    options.onError = onError;
    World& game = record(kDivides);
    spawn();
    const Instance second = spawn();
    spawn();
    calls = 0;
    roll = [this](Instance /*by*/) { return 8 - ++calls; };
    tick(2);
    EXPECT_EQ(static_cast<bool>(game.tick(1) && game.resume(second) && game.tick(1)), onError == OnError::Isolate);
    write();
    EXPECT_THAT(failures(), HasSubstr("in instance 'guard#2' [division-by-zero]"));

    // It asks more often than the recording has answers for, and goes on past the place of the error.
    compile(replaced(kDivides, "div(100, @roll)\"}}}", R"json(div(100, max(@roll, 1)) + @again"}}},
                                                              "again": {"type": "game:Roll"})json"));
    EXPECT_EQ(failures(), "");
  }
}

TEST_F(Replay, HasANodesFailureAndTheHostsLimits) {
  record(kActs);
  act = [](Self /*self*/) -> OrError<std::string> { return fail("the door is stuck"); };
  EXPECT_FALSE(ping(spawn()));
  write();
  EXPECT_THAT(failures(), HasSubstr("the door is stuck, in instance 'guard#1' [host-error]"));

  options.limits = Limits{.rounds = 3};
  record(kActs);
  act = [this](Self self) { return std::string(ping(self.instance()) ? "again" : ""); };
  EXPECT_FALSE(ping(spawn()));
  write();
  EXPECT_THAT(failures(), HasSubstr("[endless-loop]"));
}

TEST_F(Replay, SaysWhereItGoesAnotherWay) {
  record(kRolls);
  spawn("a");
  tick(3);
  write();
  compile(replaced(kRolls, "+ @roll", "+ 1"));
  EXPECT_THAT(failures(), HasSubstr("another way at 0.016666666666666666 s: this call of 'game:Roll' was not made"));
  compile(replaced(kRolls, R"("game:Roll")", R"("game:Size", "in": {"of": 4})"));
  EXPECT_THAT(failures(), HasSubstr("the recording does not have the call game:Size(of: 4) by a"));
  compile(replaced(kRolls, "* 3", "* 4"));
  EXPECT_THAT(failures(), HasSubstr("'a.hp' does not have the expected value"));
}

TEST_F(Replay, IsRefusedIfAKeyOrANameIsNotUtf8) {
  const auto refusal = [&] {
    const Result<std::string, Error> text = recordedScenario(*world, kRecording);
    return text ? "" : text.error().message;
  };
  const std::string broken = "the recording is of no use: 'caf\uFFFD' is not UTF-8, so a scenario cannot hold it";
  EXPECT_TRUE(record(kActs).keyDown("caf\xE9"));
  EXPECT_EQ(refusal(), broken);

  record(kActs);
  spawn("caf\xE9");
  EXPECT_EQ(refusal(), broken);
  EXPECT_FALSE(startRecording(*world, nodes));
  EXPECT_THAT(refusal(), HasSubstr("is not UTF-8"));

  EXPECT_TRUE(record(kActs).keyDown("caf\uFFFD"));
  expectFaithful();
}

TEST_F(Replay, StepsShareTheFileThatTheyLoad) {
  EXPECT_TRUE(open(kActs).start());
  files.add("graphs/game", *world->save());
  files.add("graphs/twice", R"({"etho": 1, "uses": ["guard.etho.json"], "instances": [],
                                "steps": [{"load_file": "game"}, {"load_file": "./game"}]})");
  const Scenario scenario("graphs/twice", nodes, {&files});
  ASSERT_EQ(render(scenario.errors()), "");
  const std::vector<ScriptStep>& steps = scenario.script().steps;
  EXPECT_EQ(steps.at(0).call<LoadStep>()->save, steps.at(1).call<LoadStep>()->save);
  EXPECT_TRUE(Playback(scenario, {}).run().passed());
}

TEST_F(Replay, IsRefusedInsideACallAndOnceItHasStopped) {
  World& game = record(kActs);
  act = [&](Self /*self*/) {
    EXPECT_TRUE(startRecording(game, nodes) && stopRecording(game) && !recordedScenario(game, kRecording));
    return std::string();
  };
  EXPECT_TRUE(ping(spawn()));
  World moved = std::move(game);
  EXPECT_TRUE(moved.spawn("guard"));
  game = std::move(moved);
  expectFaithful();
  EXPECT_FALSE(stopRecording(game));
  EXPECT_EQ(recordedScenario(game, kRecording).error().message, "the world is not being recorded");
}

TEST(Replays, OfGeneratedScenariosEndAsThoseDid) {
  for (uint64_t seed = 1; seed <= 30; ++seed) {
    MemoryFiles files = test::resolverOf(test::generateScenario(seed));
    const Scenario scenario(test::kMainFile, test::coreNodes(), {&files});
    Playback playback(scenario, {});
    ASSERT_FALSE(startRecording(*playback.world(), test::coreNodes()));
    const ScenarioResult first = playback.run();
    files.add(kRecording, *recordedScenario(*playback.world(), kRecording));
    const ScenarioResult second = testScenario(kRecording, test::coreNodes(), {{&files}, {}});
    const bool wasClean = !first.stop && first.suspensions.empty();
    EXPECT_EQ(second.passed(), wasClean) << seed << render(second);
    EXPECT_EQ(second.stop.value_or(Error()).message, first.stop.value_or(Error()).message) << seed << render(second);
    EXPECT_EQ(second.suspensions.size(), first.suspensions.size()) << seed;
  }
}

}  // namespace
}  // namespace etho
