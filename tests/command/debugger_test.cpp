// The run behind the editor's page, asked as the page asks it: played, and attached to a game.
#include <thread>

#include "e2e/scenario.hpp"
#include "e2e/testing.hpp"
#include "runtime/code/program.hpp"
#include "runtime/etho.hpp"
#include "tests/command/sandbox.hpp"
#include "tools/debug/run.hpp"
#include "tools/text/format.hpp"
#include "tools/text/refusal.hpp"

namespace etho::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kPath = "demo.etho.json";

const std::string kLamp = behavior(R"json(
  "variables": {"n": {"type": "int"}, "by": {"type": "int", "value": 1}},
  "events": {"add": {"amount": "int"}},
  "machines": {"lamp": {"start": "off", "states": ["off", "on"]}},
  "transitions": {"lamp": [{"from": "off", "to": "on", "key": "E"}, {"from": "on", "to": "off", "after": 0.05}]},
  "functions": {"bump": {"nodes": {
    "call": {"type": "On call", "then": "apply"},
    "apply": {"type": "Set variable", "in": {"variable": "n", "value": {"expr": "n + div(1, by)"}}}}}},
  "nodes": {
    "turn": {"type": "On update", "then": "count"},
    "count": {"type": "bump"},
    "heard": {"type": "On event", "in": {"event": "add"}, "then": "add"},
    "add": {"type": "Set variable", "in": {"variable": "n", "value": {"expr": "n + @heard.amount"}}},
    "lit": {"type": "On state entered", "in": {"machine": "lamp"}, "out": {"on": "say"}},
    "say": {"type": "Log", "in": {"message": "lit"}}})json");

std::string edited(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

class DebuggerTest : public testing::Test {
 protected:
  DebuggerTest() { files.add(kPath, kLamp); }

  // Gives the whole state, with the log and the moves from the beginning.
  const JsonOutput& ask(const JsonOutput& command) {
    return state = run->handle({{"command", command}, {"since", 0}, {"watch", watch}});
  }
  const JsonOutput& op(const char* name) { return ask({{"op", name}}); }
  void start(bool paused = true, const std::string& path = kPath) {
    ask({{"op", "start"}, {"paused", paused}, {"path", path}, {"text", *files.read(path)}});
  }
  void step(int ticks) {
    for (int i = 0; i < ticks; ++i) op("stepTick");
  }
  void press() { ask({{"op", "key"}, {"key", "E"}, {"down", true}}); }
  void scrub(int64_t tick) { ask({{"op", "scrub"}, {"tick", tick}}); }
  void reload(const std::string& text) { ask({{"op", "reload"}, {"drafts", {{kPath, text}}}}); }
  void set(const char* variable, const char* value) {
    ask({{"op", "set"}, {"instance", watch}, {"variable", variable}, {"value", value}});
  }
  void breakAt(const JsonOutput& one) { ask({{"op", "breakpoints"}, {"breakpoints", JsonOutput::array({one})}}); }
  void breakAt(const char* graph, const char* node) { breakAt({{"graph", graph}, {"node", node}}); }
  void awaitStop() {
    while (state["status"] == "playing") ask(nullptr);
  }

  std::string status() const { return state["status"]; }
  std::string at() const { return concat(state.at("at").value("graph", ""), ":", state.at("at").value("node", "")); }
  std::string n() const { return state.at("watched").at("variables").at(1).at("value"); }
  std::string lamp() const { return state.at("watched").at("machines").at(0).at("active").at(0); }

  static std::string refusalOf(const std::function<void()>& request) {
    try {
      request();
    } catch (const tools::Refusal& refusal) {
      return refusal.what();
    }
    return "(not refused)";
  }

  MemoryFiles files;
  Registry nodes = standardNodes();
  std::optional<tools::Run> run;
  std::string watch = "demo";
  JsonOutput state;
};

class PlayedTest : public DebuggerTest {
 protected:
  PlayedTest() {
    run.emplace(
        tools::PlayOptions{&files, [this](const std::string& /*path*/) { return nodes; },
                           [this](const std::string& path, const std::string& text) { files.add(path, text); }});
  }

  // Checks that it is formatted, and passes.
  std::string saveScenario() {
    const std::string path = "tests/played.scenario.json";
    ask({{"op", "saveScenario"}, {"path", path}});
    const std::string text = *files.read(path);
    EXPECT_EQ(*tools::format({path, text}), text);
    EXPECT_EQ(failuresOf(path, nodes, {}, {&files}), "") << text;
    return text;
  }
};

TEST_F(PlayedTest, StepsAndTakesInput) {
  start();
  step(2);
  ask({{"op", "send"}, {"event", "add"}, {"to", nullptr}, {"with", {{"amount", "10"}}}});
  press();
  EXPECT_EQ(status(), "paused");
  EXPECT_EQ(n(), "12");
  EXPECT_EQ(lamp(), "on");
  EXPECT_EQ(state["log"].dump(), R"([{"tick":2,"line":"lit"}])");
  EXPECT_EQ(state["moves"].back()["from"], "off");
  EXPECT_EQ(state["ran"].back().dump(), R"({"graph":"demo","node":"say","from":{"node":"lit","port":"out.on"}})");
  const JsonOutput news = run->handle({{"since", state["cursor"]}});
  EXPECT_EQ(news["log"].size() + news["moves"].size() + news["ran"].size(), 0U);
  for (op("play"); lamp() == "on";) ask(nullptr);
  EXPECT_EQ(op("stop")["status"], "none");
}

TEST_F(PlayedTest, RefusesBadCommands) {
  EXPECT_THAT(refusalOf([&] { op("play"); }), HasSubstr("there is no run"));
  start();
  EXPECT_THAT(refusalOf([&] { op("fly"); }), HasSubstr("there is no command 'fly'"));
  EXPECT_THAT(refusalOf([&] { op("key"); }), HasSubstr("'key' must be a text"));
  EXPECT_THAT(refusalOf([&] { set("m", "1"); }), HasSubstr("there is no variable 'm'"));
  for (const char* value : {"true", "[", ""})
    EXPECT_THAT(refusalOf([&] { set("n", value); }), HasSubstr("'n' needs an int"));
  EXPECT_THAT(refusalOf([&] { scrub(1); }), HasSubstr("tick 1 is not kept"));
  files.add("broken.etho.json", behavior(R"("nodes": {"a": {"type": "Nothing"}})"));
  start(true, "broken.etho.json");
  EXPECT_EQ(status(), "none");
  EXPECT_EQ(state["problems"].at(0)["file"], "broken.etho.json");
}

TEST_F(PlayedTest, StopsAtNodesAndHoldsKeysAndEditsThere) {
  breakAt("demo", "count");
  start(false);
  awaitStop();
  EXPECT_EQ(status(), "breakpoint");
  EXPECT_EQ(at(), "demo:count");
  op("stepNode");
  EXPECT_EQ(at(), "demo.bump:call");
  op("stepNode");
  EXPECT_EQ(at(), "demo.bump:apply");
  EXPECT_THAT(refusalOf([&] { set("n", "5"); }), HasSubstr("in the middle of a flow"));
  press();
  reload(edited(kLamp, "div(1,", "div(100,"));
  EXPECT_EQ(n() + lamp(), "0off");
  step(1);
  EXPECT_EQ(n() + lamp(), "1on");
  breakAt("demo.bump", "apply");
  step(2);
  EXPECT_EQ(n(), "101");
}

TEST_F(PlayedTest, StopsAtRulesThatWinAndAtStates) {
  start();
  breakAt({{"behavior", "demo"}, {"machine", "lamp"}, {"state", "on"}});
  press();
  EXPECT_EQ(state["entered"]["state"], "on");
  EXPECT_TRUE(state["log"].empty());
  breakAt("demo", "transitions.lamp[1]");
  op("play");
  awaitStop();
  EXPECT_EQ(at(), "demo:transitions.lamp[1]");
  EXPECT_EQ(state["tick"], 3);
  scrub(1);
  EXPECT_EQ(status() + n(), "paused1");
}

TEST_F(PlayedTest, StopsInACalledBehavior) {
  files.add(kPath, behavior(R"(
    "uses": [{"name": "inner", "nodes": {"go": {"type": "On start", "then": "say"},
                                         "say": {"type": "Log", "in": {"message": "in"}}}}],
    "nodes": {"go": {"type": "On start", "then": "call"},
              "call": {"type": "Run behavior", "in": {"behavior": "inner"}}})"));
  breakAt("inner", "say");
  start();
  EXPECT_EQ(at(), "inner:say");
}

TEST_F(PlayedTest, ScrubsAndSavesOnlyWhatIsLeft) {
  start();
  step(62);
  press();
  step(5);
  set("n", "777");
  scrub(63);
  EXPECT_EQ(n() + lamp(), "63on");
  scrub(67);
  EXPECT_EQ(n() + lamp(), "777off");
  scrub(63);
  step(1);
  EXPECT_EQ(state["latestTick"], 64);
  EXPECT_EQ(state["moves"].back()["to"], "on");
  const std::string text = saveScenario();
  EXPECT_THAT(text, HasSubstr(R"({"tick": 62})"));
  EXPECT_THAT(text, HasSubstr(R"("demo.n": 64)"));
  EXPECT_THAT(text, Not(testing::ContainsRegex("777|hash|limits|replay")));
}

TEST_F(PlayedTest, GoesOnFromBeforeAnError) {
  start();
  step(2);
  set("by", "0");
  step(1);
  EXPECT_EQ(status(), "error");
  EXPECT_EQ(at(), "demo.bump:apply");
  EXPECT_THAT(refusalOf([&] { op("play"); }), HasSubstr("an error has stopped the run"));
  scrub(2);
  EXPECT_EQ(status() + n(), "paused2");
  step(1);
  reload("{");
  EXPECT_EQ(status(), "error");
  const std::string mended = edited(kLamp, "div(1, by)", "10");
  reload(mended);
  step(1);
  EXPECT_EQ(status() + n(), "paused12");
  EXPECT_TRUE(state["problems"].empty());
  EXPECT_THAT(refusalOf([&] { saveScenario(); }), HasSubstr("save it first"));
  files.add(kPath, mended);
  EXPECT_THAT(saveScenario(), HasSubstr(R"("load")"));
  EXPECT_EQ(n(), "12");
}

TEST_F(PlayedTest, KeepsThePastWhenOnlyPositionsChange) {
  start();
  step(2);
  reload(edited(kLamp, R"("variables")", R"("editor": {"positions": {"demo": {"say": [1, 2]}}}, "variables")"));
  EXPECT_EQ(state["earliestTick"], 0);
}

TEST_F(PlayedTest, StandsInForTheHost) {
  nodes.pure("game:Luck", "").run([] { return 7; });
  nodes.latent("game:Play", "").out<int>("score").run([](Self /*self*/, Token /*token*/) { FAIL(); });
  files.add(kPath, behavior(R"("nodes": {
    "go": {"type": "On start", "then": "play"}, "play": {"type": "game:Play", "then": "say"},
    "luck": {"type": "game:Luck"}, "say": {"type": "Log", "in": {"message": {"text": "{@luck} {@play.score}"}}}})"));
  start();
  step(1);
  ask({{"op", "finish"}, {"token", state["pending"].at(0)["token"]}});
  EXPECT_EQ(state["log"].at(0)["line"], "0 0");
  EXPECT_THAT(saveScenario(), HasSubstr(R"("finish": "game:Play")"));
}

TEST_F(PlayedTest, PausesAndStopsAnEndlessLoop) {
  files.add(kPath, behavior(R"("nodes": {"turn": {"type": "On update", "then": "spin"},
                                         "spin": {"type": "While", "in": {"condition": true}}})"));
  files.add("scene.json", R"({"etho": 1, "uses": ["demo.etho.json"], "instances": [{"behavior": "demo"}],
                              "limits": {"steps": 1000000000000000}})");
  start(true, "scene.json");
  EXPECT_EQ(op("stepTick")["status"], "playing");
  EXPECT_EQ(op("pause")["status"], "paused");
  EXPECT_EQ(at(), "demo:spin");
  EXPECT_EQ(op("stop")["status"], "none");
}

TEST_F(PlayedTest, BoundsWhatItSaysOfACrowd) {
  files.add("scene.json",
            R"({"etho": 1, "uses": ["demo.etho.json"], "instances": [{"behavior": "demo", "count": 10000}]})");
  watch = "demo 1";
  start(true, "scene.json");
  awaitStop();
  press();
  awaitStop();
  EXPECT_EQ(state["instanceCount"], 10'000);
  for (const char* list : {"instances", "log", "moves", "ran"}) EXPECT_LT(state[list].size(), 2'100U) << list;
  EXPECT_EQ(state["moves"].at(0)["instance"], "demo 1");
}

// Snapshots keep old lists alive.
TEST_F(PlayedTest, GivesUpThePastRatherThanRunOutOfMemory) {
  files.add(kPath, behavior(R"("variables": {"t": {"type": "text"}}, "nodes": {
    "turn": {"type": "On update", "then": "fill"},
    "fill": {"type": "Set variable", "in": {"variable": "t", "value": {"text": "{time()})" +
                            std::string(100'000, 'x') + R"("}}}})"));
  files.add("scene.json", R"({"etho": 1, "uses": ["demo.etho.json"], "instances": [{"behavior": "demo"}],
                              "dt": 0.00001, "limits": {"memory": 1500000}})");
  watch = "";
  for (start(false, "scene.json"); status() == "playing" && state["tick"] < 1500;) ask(nullptr);
  EXPECT_EQ(status(), "playing") << state["problems"];
  EXPECT_GT(state["earliestTick"], 0);
}

// The game has a thread of its own. The test reads what it has only once that has ended.
class AttachedTest : public DebuggerTest {
 protected:
  AttachedTest() { watch = "demo#1"; }
  void TearDown() override {
    endGame();
    run.reset();
  }

  void beginGame(const std::function<void(tools::AttachOptions&)>& amend = [](auto& /*options*/) {}) {
    heard.onLog = [this](std::string_view line) { hostHeard += concat(line, ";"); };
    heard.onMove = [this](const StateChange& change) { hostHeard += concat(change.to, ";"); };
    world.emplace(*Library::load(kPath, nodes, {&files}), heard);
    ASSERT_TRUE(world->spawn("demo"));
    tools::AttachOptions options{&*world, &nodes, &files, "."};
    amend(options);
    run.emplace(options);
    game = std::thread([this] {
      for (; !ends; ++frames) {
        run->update();
        EXPECT_TRUE(world->tick(1.0 / 60));
        std::this_thread::yield();
      }
    });
  }

  void awaitFrames() {
    for (const int64_t last = frames + 3; frames < last;) std::this_thread::yield();
  }

  void endGame() {
    ends = true;
    run->close();
    if (game.joinable()) game.join();
  }

  WorldOptions heard;
  std::optional<World> world;
  std::string hostHeard;
  std::atomic<int64_t> frames = 0;
  std::atomic<bool> ends = false;
  std::thread game;
};

TEST_F(AttachedTest, PausesStepsAndLetsTheGameGo) {
  beginGame();
  start();
  const int64_t paused = frames;
  step(1);
  press();
  step(4);
  EXPECT_EQ(frames, paused + 5);
  EXPECT_EQ(lamp(), "off");
  EXPECT_EQ(state["log"].at(0)["line"], "lit");
  scrub(2);
  EXPECT_EQ(lamp(), "on");
  breakAt("demo.bump", "apply");
  op("play");
  EXPECT_EQ(at(), "demo.bump:apply");
  EXPECT_EQ(state["at"]["file"], kPath);
  EXPECT_EQ(op("stop")["status"], "none");
  awaitFrames();
  endGame();
  EXPECT_EQ(hostHeard, "1;2;lit;1;");
  EXPECT_EQ(world->library().program().probe, nullptr);
  EXPECT_EQ(world->get(world->instances().at(0), world->library().variable<int64_t>("demo", "n")), frames.load());
}

TEST_F(AttachedTest, LetsTheGameGoWhenThePageFallsSilent) {
  beginGame([](tools::AttachOptions& options) { options.silence = std::chrono::milliseconds(200); });
  breakAt("demo", "count");
  start(false);
  awaitFrames();
  EXPECT_EQ(ask(nullptr)["status"], "none");
}

const std::string kOtherHandles = edited(kLamp, R"("n": {)", R"("a": {"type": "int"}, "n": {)");

TEST_F(AttachedTest, ReloadsOnlyEditsThatKeepTheHandles) {
  beginGame();
  start();
  EXPECT_THAT(refusalOf([&] { reload(kOtherHandles); }), HasSubstr("handle of the variable 'by'"));
  reload(edited(kLamp, R"("message": "lit")", R"("message": "bright")"));
  press();
  op("stop");
  endGame();
  EXPECT_THAT(hostHeard, HasSubstr("bright"));
  EXPECT_THAT(world->library().program().sources.at(0).text, HasSubstr("bright"));
}

TEST_F(AttachedTest, LetsTheGameLookItsHandlesUpAgain) {
  bool found = false;
  heard.onRestore = [&](const RestoreReport& /*report*/) {
    found = world->library().findVariable(world->library().findBehavior("demo"), "a").has_value();
  };
  beginGame();
  start();
  reload(kOtherHandles);
  endGame();
  EXPECT_TRUE(found);
}

TEST(ProbeTest, ChangesNoResult) {
  struct Counter final : Probe {
    void mark(const World& /*world*/, Instance /*instance*/, MarkKind /*kind*/, uint32_t /*site*/,
              uint32_t /*extra*/) override {
      ++marks;
    }
    void move(const World& /*world*/, Instance /*instance*/, const Move& /*move*/) override {}
    void log(const World& /*world*/, std::string_view /*line*/) override {}
    void error(const World& /*world*/, const Error& /*error*/) override {}
    uint64_t marks = 0;
  };
  const auto counter = std::make_shared<Counter>();
  const Registry nodes = standardNodes();
  ScenarioOptions probed;
  probed.load.probe = counter;
  const auto paths = findScenarios((sourceDir() / "e2e").string());
  size_t passed = 0;
  for (const std::string& path : *paths) {
    const bool passes = testScenario(path, nodes, probed).passed();
    passed += passes ? 1 : 0;
    EXPECT_TRUE(passes || !testScenario(path, nodes).passed()) << path;  // Some need a manifest.
  }
  EXPECT_GT(passed, paths->size() * 3 / 4);
  EXPECT_GT(counter->marks, passed);
}

}  // namespace
}  // namespace etho::test
