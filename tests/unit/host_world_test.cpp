// A world as its host sees it: handles, callbacks, calls from inside nodes, latent nodes, isolation and interrupts.
#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "runtime/etho.hpp"

namespace etho {
namespace {

using Lines = std::vector<std::string>;

class HostWorld : public testing::Test {
 protected:
  HostWorld() {
    options.onLog = [this](std::string_view line) { lines.emplace_back(line); };
    options.onSuspend = [this](const Error& error) { lines.push_back(error.instance + " failed at " + error.node); };
    nodes.event("game:On hit", "").out<std::string, double>("by", "force");
    nodes.exec("game:Act", "").in("note").byDefault("").run([this](Self self, std::string_view note) {
      act(self);
      if (!note.empty()) lines.emplace_back(note);
    });
    nodes.latent("game:Play", "")
        .out<std::string>("ending")
        .run([this](Self self, Token token) {
          tokens.push_back(token);
          act(self);
        })
        .onCancel([this](Self /*self*/, Token token) { cancelled.push_back(token); });
  }

  // Makes a world with one instance, `a`, of a behavior with these nodes. "say:TEXT" stands for a node that logs TEXT.
  void start(std::string graph) {
    std::string logs;
    for (size_t at = 0; (at = graph.find("\"say:", at)) != std::string::npos;) {
      const size_t size = graph.find('"', at + 1) - at + 1;
      const std::string id = "\"say" + std::to_string(at) + '"';
      logs += ", " + id + R"(: {"type": "Log", "in": {"message": {"text": ")" + graph.substr(at + 5, size - 5) + "}}}";
      graph.replace(at, size, id);
    }
    MemoryFiles files;
    files.add("a.json", R"({"etho": 1, "name": "a", "events": {"ping": {"n": "int"}},
      "variables": {"hp": {"type": "int", "value": 1}, "word": {"type": "text"},
                    "path": {"type": "list<vec2>", "scope": "global"}},
      "machines": {"m": {"start": "idle", "states": {"idle": {}, "busy": {"start": "work", "states": ["work"]}}}},
      "nodes": {)" + graph + logs +
                            "}}");
    auto loaded = Library::load("a.json", nodes, {.resolver = &files});
    if (!loaded) throw std::runtime_error(render(loaded.error()));
    library = *loaded;
    hp = library->variable<int>("a", "hp");
    ping = library->event<int>("ping");
    idle = library->state("a", "m", "idle");
    busy = library->state("a", "m", "busy");
    world.emplace(*library, options);
    a = *world->spawn("a");
  }

  // The lines since the last call, once `status` is known to be good.
  Lines after(Status status) {
    EXPECT_TRUE(status) << render(status.error());
    return std::exchange(lines, {});
  }

  static bool isRefused(Status status) { return !status && status.error().code == ErrorCode::Refused; }

  Registry nodes = standardNodes();
  WorldOptions options;
  std::function<void(Self)> act = [](Self /*self*/) {};
  Lines lines;
  std::vector<Token> tokens;
  std::vector<Token> cancelled;
  std::optional<Library> library;
  std::optional<World> world;
  Instance a;
  VariableHandle<int> hp;
  EventHandle<int> ping;
  StateHandle idle;
  StateHandle busy;
};

TEST_F(HostWorld, TypedHandlesReadWriteAndSend) {
  start(R"("hit": {"type": "game:On hit", "then": "say:{self()} {@hit.by} {@hit.force} {hp}"})");
  const auto hit = library->event<std::string, double>("game:On hit");
  const auto path = library->variable<std::vector<Vec2>>("", "path");
  ASSERT_TRUE(world->spawn("a", nullptr, {{"hp", 9}}));
  EXPECT_TRUE(world->set(a, hp, 5));
  EXPECT_TRUE(world->set({}, path, {{1, 2}}));
  EXPECT_EQ(world->get(a, hp), 5);
  EXPECT_EQ(world->get({}, path), (std::vector<Vec2>{{1, 2}}));
  EXPECT_EQ(after(world->send(hit, a, "axe", 2)), Lines{"a#1 axe 2 5"});
  EXPECT_EQ(after(world->broadcast(hit, "hail", 0.5)), (Lines{"a#1 hail 0.5 5", "a#2 hail 0.5 9"}));
  EXPECT_TRUE(world->setState(a, busy));
  EXPECT_TRUE(world->isActive(a, busy));
  EXPECT_FALSE(world->isActive(a, idle));
  EXPECT_EQ(world->describeStates(a), "m: busy > work");
}

TEST_F(HostWorld, AWrongCallIsRefusedAndAStaleHandleDoesNothing) {
  start(R"("ping": {"type": "On event", "in": {"event": "ping"}, "then": "say:ping"})");
  EXPECT_TRUE(isRefused(world->set(a, library->variable<double>("a", "hp"), 1)));
  EXPECT_TRUE(isRefused(world->set(a, library->variable<int>("b", "hp"), 1)));
  EXPECT_TRUE(isRefused(world->send(library->event<bool>("ping"), a, true)));
  EXPECT_TRUE(isRefused(world->setState(a, library->state("a", "m", "asleep"))));
  EXPECT_TRUE(isRefused(world->tick(-1)));
  EXPECT_FALSE(world->spawn("b"));
  EXPECT_FALSE(world->spawn("a", nullptr, {{"hp", "full"}}));
  EXPECT_EQ(after(world->send(ping, a, 1)), Lines{"ping"});

  ASSERT_TRUE(world->destroy(a));
  const Instance next = *world->spawn("a");
  EXPECT_TRUE(world->set(a, hp, 7));
  EXPECT_EQ(after(world->send(ping, a, 1)), Lines{});
  EXPECT_EQ(world->get(a, hp), std::nullopt);
  EXPECT_EQ(world->get(next, hp), 1);
  EXPECT_FALSE(world->attach(a, this));
}

TEST_F(HostWorld, CallbacksFollowALifeAndKeepItsObject) {
  std::string body = "body";
  options.context = this;
  options.onStart = [&](Instance instance) {
    EXPECT_TRUE(world->attach(instance, &body));
    EXPECT_TRUE(isRefused(world->destroy(instance)));
  };
  options.onEnd = [&](Instance /*instance*/, void* object) {
    lines.push_back("end of " + *static_cast<std::string*>(object));
  };
  options.onMove = [&](const StateChange& move) {
    lines.push_back(std::string(library->stateName(move.machine, move.from)) + ">" +
                    std::string(library->stateName(move.machine, move.to)));
  };
  act = [&](Self self) {
    EXPECT_EQ(self.context(), this);
    lines.push_back(*self.object<std::string>());
  };
  start(R"("go": {"type": "On start", "then": "act"}, "act": {"type": "game:Act"},
           "end": {"type": "On destroy", "then": "act"})");
  EXPECT_EQ(after(world->setState(a, busy)), (Lines{"body", ">idle", "idle>work"}));
  EXPECT_EQ(after(world->destroy(a)), (Lines{"body", "work>", "end of body"}));
  EXPECT_EQ(world->object(a), nullptr);
  EXPECT_TRUE(world->attach(*world->spawn("a"), nullptr));
}

TEST_F(HostWorld, CallsFromANodeHaveTheTimingOfStandardNodes) {
  start(R"("tick": {"type": "On update", "then": ["say:{hp} {current_state('m')}", "act"]},
           "act": {"type": "game:Act", "then": "say:{hp} {current_state('m')}"},
           "go": {"type": "On start", "then": "say:start"},
           "ping": {"type": "On event", "in": {"event": "ping"}, "then": "say:ping {@ping.n}"},
           "in": {"type": "On state entered", "in": {"machine": "m"}, "out": {"busy": "say:entered"}},
           "zed": {"type": "On update", "then": "say:next flow"})");
  lines.clear();
  act = [&](Self self) {
    EXPECT_TRUE(self.world().send(ping, a, 3));
    EXPECT_TRUE(self.world().spawn("a"));
    EXPECT_TRUE(self.world().setState(a, busy));
    EXPECT_TRUE(self.world().set(a, hp, 2));
    EXPECT_TRUE(isRefused(self.world().tick(1)));
  };
  EXPECT_EQ(after(world->tick(1)), (Lines{"1 idle", "2 work", "entered", "next flow", "ping 3", "start"}));
}

TEST_F(HostWorld, ANodeCanChangeItsInputsVariableAndGrowOrLeaveItsCrowd) {
  start(R"("tick": {"type": "On update", "then": "act"},
           "act": {"type": "game:Act", "in": {"note": {"expr": "word"}}, "then": "say:{word} {exists(self())}"})");
  const auto word = library->variable<std::string>("a", "word");
  ASSERT_TRUE(world->set(a, word, "old"));
  act = [&](Self self) {
    EXPECT_TRUE(self.world().set(a, word, "new"));
    for (int i = 0; i < 300; ++i) EXPECT_TRUE(self.world().spawn("a"));
    EXPECT_TRUE(self.world().destroy(self.instance()));
  };
  EXPECT_EQ(after(world->tick(1)), (Lines{"old", "new false"}));
}

TEST_F(HostWorld, PureAndDeclaredNodesCannotAct) {
  const auto tryToAct = [](Self self) { return isRefused(self.world().destroy(self.instance())); };
  nodes.pure("game:Pure", "").run(tryToAct);
  nodes.exec("game:Declared", "").out("refused").touchesNothing().run(tryToAct);
  start(R"("go": {"type": "On start", "then": "try"},
           "try": {"type": "game:Declared", "then": "say:{@try.refused} {game:pure()}"})");
  EXPECT_EQ(lines, Lines{"true true"});
}

// Entering `busy` plays, and then logs how that ended.
constexpr const char* kPlay = R"(
  "in": {"type": "On state entered", "in": {"machine": "m"}, "out": {"busy": "play"}},
  "play": {"type": "game:Play", "then": "say:{@in.state} {@play.ending}"})";

TEST_F(HostWorld, ALatentNodeGoesOnOnceWhenCompleted) {
  start(kPlay);
  ASSERT_TRUE(world->setState(a, busy));
  EXPECT_EQ(after(world->tick(1000)), Lines{});
  EXPECT_TRUE(isRefused(world->complete(tokens.at(0))));
  EXPECT_TRUE(isRefused(world->complete(tokens[0], 5)));
  EXPECT_EQ(after(world->complete(tokens[0], "well")), Lines{"busy well"});
  EXPECT_EQ(after(world->complete(tokens[0], "twice")), Lines{});
  EXPECT_EQ(after(world->complete(Token(), "never")), Lines{});
  EXPECT_TRUE(world->destroy(a));
  EXPECT_TRUE(cancelled.empty());
}

TEST_F(HostWorld, ALatentNodeCanCompleteAtOnce) {
  start(kPlay);
  act = [&](Self self) {
    EXPECT_TRUE(self.world().complete(tokens.back(), "at once"));
    EXPECT_TRUE(self.world().complete(tokens.back(), "twice"));
  };
  EXPECT_EQ(after(world->setState(a, busy)), Lines{"busy at once"});
}

TEST_F(HostWorld, LeavingTheStateOrDyingCancelsAWait) {
  start(kPlay);
  for (const StateHandle state : {busy, idle, busy}) ASSERT_TRUE(world->setState(a, state));
  EXPECT_EQ(cancelled, std::vector{tokens.at(0)});
  EXPECT_EQ(after(world->complete(tokens[0], "late")), Lines{});
  EXPECT_TRUE(world->destroy(a));
  EXPECT_EQ(cancelled, tokens);
  EXPECT_EQ(after(world->complete(tokens.at(1), "late")), Lines{});
}

TEST_F(HostWorld, ALatentNodeThatKillsItsInstanceIsCancelledOnce) {
  start(kPlay);
  act = [&](Self self) { EXPECT_TRUE(self.world().destroy(a)); };
  EXPECT_EQ(after(world->setState(a, busy)), Lines{});
  EXPECT_EQ(cancelled, std::vector{tokens.at(0)});
}

TEST_F(HostWorld, ALoopOfImmediateCompletionsIsEndless) {
  start(R"("key": {"type": "On key down", "then": "play"}, "play": {"type": "game:Play", "then": "play"})");
  act = [&](Self self) { static_cast<void>(self.world().complete(tokens.back(), "")); };
  ASSERT_FALSE(world->keyDown("E"));
  EXPECT_EQ(world->error()->code, ErrorCode::EndlessLoop);
}

constexpr const char* kDivide = R"("tick": {"type": "On update", "then": "say:{self()} {div(6, hp)}"})";

TEST_F(HostWorld, AnErrorStopsTheRunByDefault) {
  start(kDivide);
  ASSERT_TRUE(world->set(a, hp, 0));
  ASSERT_FALSE(world->tick(1));
  EXPECT_EQ(world->error()->handle, a);
  EXPECT_EQ(world->resume(a).error().code, ErrorCode::DivisionByZero);
}

TEST_F(HostWorld, AnIsolatedInstanceIsSuspendedAndGoesOnWhenResumed) {
  options.onError = OnError::Isolate;
  start(std::string(kPlay) + R"json(,
    "tick": {"type": "On update", "then": "divide"},
    "divide": {"type": "Log", "in": {"message": {"text": "{self()} {div(6, hp)}"}}},
    "go": {"type": "On start", "then": "wait"},
    "wait": {"type": "Delay", "in": {"seconds": 2}, "then": "say:{self()} woke"})json");
  ASSERT_TRUE(world->spawn("a"));
  ASSERT_TRUE(world->setState(a, busy));
  ASSERT_TRUE(world->set(a, hp, 0));
  EXPECT_EQ(after(world->tick(1)), (Lines{"a#1 failed at divide", "a#2 6"}));
  EXPECT_TRUE(world->isSuspended(a));
  EXPECT_EQ(world->get(a, hp), 0);
  EXPECT_EQ(after(world->tick(1)), (Lines{"a#2 woke", "a#2 6"}));
  EXPECT_EQ(after(world->complete(tokens.at(0), "meanwhile")), Lines{});
  ASSERT_TRUE(world->set(a, hp, 2));
  EXPECT_EQ(after(world->resume(a)), Lines{"busy meanwhile"});
  EXPECT_EQ(after(world->tick(1)), (Lines{"a#1 woke", "a#1 3", "a#2 6"}));
}

TEST_F(HostWorld, ASuspendedInstanceKeepsItsMovesAndCanBeDestroyed) {
  options.onError = OnError::Isolate;
  options.onEnd = [&](Instance /*instance*/, void* /*object*/) { lines.emplace_back("end"); };
  start(std::string(kPlay) + R"(, "key": {"type": "On key down", "then": "act"}, "act": {"type": "game:Act"})");
  act = [&](Self self) {
    EXPECT_TRUE(self.world().setState(a, busy));
    if (tokens.empty() || world->get(a, hp) == 0) throw std::runtime_error("broken");
  };
  EXPECT_EQ(after(world->keyDown("E")), Lines{"a#1 failed at act"});
  EXPECT_TRUE(tokens.empty());
  EXPECT_TRUE(world->resume(a));
  EXPECT_EQ(tokens.size(), 1U);
  ASSERT_TRUE(world->set(a, hp, 0));
  EXPECT_EQ(after(world->keyDown("E")), Lines{"a#1 failed at act"});
  EXPECT_EQ(after(world->destroy(a)), Lines{"end"});
  EXPECT_EQ(cancelled, tokens);
}

TEST_F(HostWorld, AWatchdogInterruptsScalarAndWideLoops) {
  options.onError = OnError::Isolate;
  options.limits = Limits{.steps = int64_t{1} << 60};
  std::atomic<bool> looping = false;
  nodes.exec("game:Signal", "").touchesNothing().run([&] { looping = true; });
  for (const int more : {0, 199}) {
    start(R"("tick": {"type": "On update", "then": "signal"}, "signal": {"type": "game:Signal", "then": "loop"},
             "loop": {"type": "While", "in": {"condition": {"expr": "hp > 0"}}})");
    for (int i = 0; i < more; ++i) ASSERT_TRUE(world->spawn("a"));
    world->interrupt();  // No call is going on.
    ASSERT_TRUE(world->fixedTick(1));
    looping = false;
    const std::jthread watchdog([&](const std::stop_token& stop) {
      while (!looping && !stop.stop_requested()) std::this_thread::yield();
      world->interrupt();
    });
    ASSERT_FALSE(world->tick(1));
    EXPECT_TRUE(looping);
    EXPECT_EQ(world->error()->code, ErrorCode::Interrupted);
  }
}

}  // namespace
}  // namespace etho
