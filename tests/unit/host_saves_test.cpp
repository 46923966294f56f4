// Saves, reloads and rollback as a host sees them: objects, tokens, callbacks, threads and memory.
#include <gmock/gmock.h>

#include <thread>

#include "runtime/etho.hpp"
#include "schema/text.hpp"
#include "tests/unit/allocations.hpp"
#include "tests/unit/loading.hpp"

namespace etho::test {
namespace {

using Lines = std::vector<std::string>;
using Handovers = std::vector<std::tuple<Instance, Instance, void*>>;
using testing::UnorderedElementsAreArray;

constexpr const char* kActor = R"({"name": "actor", "nodes": {
  "key": {"type": "On key down", "in": {"key": "P"}, "then": "play"},
  "play": {"type": "game:Play", "then": "say"},
  "say": {"type": "Log", "in": {"message": {"text": "{self()} {@play.ending}"}}}}})";

constexpr const char* kTicker = R"({"name": "ticker", "nodes": {
  "update": {"type": "On update", "then": "act"}, "fixed": {"type": "On fixed update", "then": "act"},
  "act": {"type": "game:Act"}}})";

// A flow of it never ends once a reload has started its machine.
constexpr const char* kEndless = R"({"name": "actor",
  "variables": {"on": {"type": "bool", "value": true}},
  "machines": {"m": {"start": "s", "states": ["s"]}},
  "nodes": {"entered": {"type": "On state entered", "in": {"machine": "m"}, "then": "loop"},
            "loop": {"type": "While", "in": {"condition": {"expr": "on"}}}}})";

class HostSaves : public testing::Test {
 protected:
  HostSaves() {
    options.onLog = [this](std::string_view line) { lines.emplace_back(line); };
    nodes.exec("game:Act", "").run([this](Self self) { act(self); });
    nodes.latent("game:Play", "")
        .out<std::string>("ending")
        .run([this](Token token) { tokens.push_back(token); })
        .onCancel([this](Self self, Token token) {
          cancelled.emplace_back(token, self.object());
          act(self);
        });
  }

  template <class... Behaviors>
  Library libraryOf(const char* first, const Behaviors&... more) {
    return load(concat(R"({"etho": 1, "instances": [], "uses": [)", first, concat(", ", more)..., "]}"), {}, nodes);
  }

  static Handovers handoversOf(const Result<RestoreReport, Error>& report) {
    Handovers all;
    for (const auto& [before, after, object] : report->handovers) all.emplace_back(before, after, object);
    return all;
  }

  static bool isRefused(const auto& result) { return !result && result.error().code == ErrorCode::Refused; }

  static void expectAllRefused(World& world, const std::string& save, Snapshot& snapshot) {
    EXPECT_TRUE(isRefused(world.save()));
    EXPECT_TRUE(isRefused(world.hash()));
    EXPECT_TRUE(isRefused(world.load(save)));
    EXPECT_TRUE(isRefused(world.reload(world.library())));
    EXPECT_TRUE(isRefused(world.snapshot(snapshot)));
    EXPECT_TRUE(isRefused(world.rollBack(snapshot)));
    EXPECT_TRUE(isRefused(world.tick(1)));
  }

  Registry nodes = standardNodes();
  WorldOptions options;
  std::function<void(Self)> act = [](Self /*self*/) {};
  Lines lines;
  std::vector<Token> tokens;
  std::vector<std::pair<Token, void*>> cancelled;
  std::array<int, 3> objects{};
  void* first = objects.data();
  void* second = &objects[1];
  void* third = &objects[2];
};

TEST_F(HostSaves, ANodeSeesThatATickIsResimulated) {
  World world(libraryOf(kTicker), options);
  ASSERT_TRUE(world.spawn("ticker"));
  std::string seen;
  act = [&](Self self) { seen += self.isResimulating() ? 'R' : '-'; };
  const auto tick = [&](int count) {
    for (int i = 0; i < count; ++i) EXPECT_TRUE(i % 2 == 0 ? world.tick(1) : world.fixedTick(1));
    return std::exchange(seen, {});
  };
  Snapshot snapshot;
  ASSERT_TRUE(world.snapshot(snapshot));
  EXPECT_EQ(tick(3), "---");
  ASSERT_TRUE(world.rollBack(snapshot));
  EXPECT_TRUE(world.isResimulating());
  EXPECT_EQ(tick(1), "R");
  ASSERT_TRUE(world.rollBack(snapshot));  // The furthest that it has been still counts.
  EXPECT_EQ(tick(4), "RRR-");
  EXPECT_FALSE(world.isResimulating());

  world.setResimulating(true);
  EXPECT_EQ(tick(2), "RR");
  ASSERT_TRUE(world.rollBack(snapshot));
  world.setResimulating(false);
  EXPECT_EQ(tick(2), "--");
  ASSERT_TRUE(world.rollBack(snapshot));
  ASSERT_TRUE(world.load(*world.save()));
  EXPECT_EQ(tick(1), "-");
}

TEST_F(HostSaves, ALoadHandsOverThoseThatAreGoneOrNew) {
  int callbacks = 0;
  options.onStart = [&](Instance /*instance*/) { ++callbacks; };
  options.onEnd = [&](Instance /*instance*/, void* /*object*/) { ++callbacks; };
  World world(libraryOf(kActor), options);
  const Instance stays = *world.spawn("actor", first);
  const Instance returns = *world.spawn("actor", second);
  const std::string save = *world.save();
  ASSERT_TRUE(world.destroy(returns));
  const Instance goes = *world.spawn("actor", third);
  callbacks = 0;
  EXPECT_THAT(handoversOf(world.load(save)),
              UnorderedElementsAreArray(Handovers{{goes, {}, third}, {{}, returns, nullptr}}));
  EXPECT_EQ(callbacks, 0);
  EXPECT_EQ(world.instances(), (std::vector{stays, returns}));
  EXPECT_EQ(world.object(stays), first);
  EXPECT_EQ(world.object(returns), nullptr);
}

TEST_F(HostSaves, ObjectsCanBeAttachedBeforeAFlowOfTheLoadNeedsThem) {
  World old(libraryOf(kActor));
  ASSERT_TRUE(old.spawn("actor"));
  World* running = nullptr;
  options.onRestore = [&](const RestoreReport& report) { running->attach(report.handovers.at(0).after, first); };
  World world(libraryOf(R"({"name": "actor", "machines": {"m": {"start": "s", "states": ["s"]}}, "nodes": {
    "entered": {"type": "On state entered", "in": {"machine": "m"}, "then": "act"}, "act": {"type": "game:Act"}}})"),
              options);
  running = &world;
  world.setResimulating(true);
  void* seen = nullptr;
  act = [&](Self self) { seen = self.object(); };
  ASSERT_TRUE(world.load(*old.save()));
  EXPECT_EQ(seen, first);
  EXPECT_TRUE(world.isResimulating());
}

TEST_F(HostSaves, ObjectsFollowBehaviorsThatChangeTheirOrderOrName) {
  World world(libraryOf(kActor, kTicker, R"({"name": "prop"})"), options);
  const Instance actor = *world.spawn("actor", first);
  const Instance ticker = *world.spawn("ticker", second);
  const Instance prop = *world.spawn("prop", third);
  const Library edited = libraryOf(kTicker, R"({"name": "star", "renamed": {"behavior": "actor"}})");
  const Instance star(*edited.findBehavior("star"), actor.serial());
  const Instance newTicker(*edited.findBehavior("ticker"), ticker.serial());
  ASSERT_NE(ticker, newTicker);
  EXPECT_THAT(
      handoversOf(world.reload(edited)),
      UnorderedElementsAreArray(Handovers{{actor, star, first}, {ticker, newTicker, second}, {prop, {}, third}}));
  EXPECT_EQ(world.object(star), first);
  EXPECT_FALSE(world.exists(ticker));
  void* seen = nullptr;
  act = [&](Self self) { seen = &self.world() == &world ? self.object() : nullptr; };
  ASSERT_TRUE(world.tick(1));
  EXPECT_EQ(seen, second);
  EXPECT_EQ(handoversOf(world.reload(edited)), Handovers());
}

TEST_F(HostSaves, ARollbackBringsBackObjectsAndTokens) {
  World world(libraryOf(kActor), options);
  const Instance actor = *world.spawn("actor", first);
  ASSERT_TRUE(world.keyDown("P"));
  Snapshot snapshot;
  ASSERT_TRUE(world.snapshot(snapshot));
  ASSERT_TRUE(world.complete(tokens.at(0), "once"));
  ASSERT_TRUE(world.destroy(actor));
  ASSERT_TRUE(world.rollBack(snapshot));
  EXPECT_EQ(world.object(actor), first);
  ASSERT_TRUE(world.complete(tokens.at(0), "again"));
  EXPECT_EQ(lines, (Lines{"actor#1 once", "actor#1 again"}));
  EXPECT_TRUE(cancelled.empty());
}

TEST_F(HostSaves, AReloadCancelsOnlyTheCallsThatItDrops) {
  World world(libraryOf(kActor), options);
  ASSERT_TRUE(world.spawn("actor", first));
  ASSERT_TRUE(world.keyDown("P"));
  ASSERT_TRUE(world.reload(libraryOf(kTicker, kActor)));
  EXPECT_TRUE(cancelled.empty());
  EXPECT_TRUE(world.isPending(tokens.at(0)));

  const auto report = world.reload(libraryOf(R"({"name": "actor"})"));
  ASSERT_TRUE(report);
  EXPECT_TRUE(report->hasLosses());
  EXPECT_EQ(cancelled, (std::vector{std::pair(tokens.at(0), first)}));
  EXPECT_FALSE(world.isPending(tokens.at(0)));
}

TEST_F(HostSaves, ALoadCancelsNothingAndLeavesLaterTokensStale) {
  World world(libraryOf(kActor), options);
  ASSERT_TRUE(world.spawn("actor"));
  const auto play = [&] {
    EXPECT_TRUE(world.keyDown("P") && world.keyUp("P"));
    return tokens.back();
  };
  const Token saved = play();
  const std::string save = *world.save();
  const Token stale = play();
  for (int load = 0; load < 2; ++load) ASSERT_TRUE(world.load(save));
  EXPECT_TRUE(cancelled.empty());
  EXPECT_EQ(*world.save(), save);
  ASSERT_EQ(world.pendingCalls().size(), 1U);
  EXPECT_EQ(world.pendingCalls()[0].token, saved);

  const Token fresh = play();
  EXPECT_FALSE(world.isPending(stale));
  EXPECT_TRUE(world.complete(stale, "stale") && world.complete(fresh, "fresh") && world.complete(saved, "saved"));
  EXPECT_EQ(lines, (Lines{"actor#1 fresh", "actor#1 saved"}));
}

TEST_F(HostSaves, CallsFromInsideAnotherAreRefused) {
  std::optional<World> world;
  std::string save;
  Snapshot snapshot;
  Lines places;
  const auto tryFrom = [&](const char* place) {
    SCOPED_TRACE(places.emplace_back(place));
    expectAllRefused(*world, save, snapshot);
  };
  options.onStart = [&](Instance /*instance*/) { tryFrom("onStart"); };
  options.onLog = [&](std::string_view /*line*/) { tryFrom("onLog"); };
  act = [&](Self /*self*/) { tryFrom("node"); };
  world.emplace(libraryOf(kActor, kTicker), options);
  save = *world->save();
  ASSERT_TRUE(world->snapshot(snapshot));
  ASSERT_TRUE(world->spawn("actor") && world->spawn("ticker") && world->tick(1));
  ASSERT_TRUE(world->keyDown("P") && world->keyUp("P") && world->keyDown("P") && world->complete(tokens.at(0), ""));
  const std::string withActor = *world->save();
  act = [&](Self /*self*/) { tryFrom("onCancel"); };
  ASSERT_TRUE(world->reload(libraryOf(kTicker)));
  EXPECT_TRUE(world->load(withActor, [&](const RestoreReport& /*report*/) {
    tryFrom("accept");
    return true;
  }));
  EXPECT_EQ(places, (Lines{"onStart", "onStart", "node", "onLog", "onCancel", "accept"}));
}

TEST_F(HostSaves, ALoadThatIsNotAcceptedChangesNothing) {
  World other(libraryOf(kActor), options);
  ASSERT_TRUE(other.spawn("actor"));
  World world(libraryOf(kTicker), options);
  const Instance ticker = *world.spawn("ticker", first);
  const std::string before = *world.save();
  Snapshot snapshot;
  ASSERT_TRUE(world.snapshot(snapshot));
  const auto declined = world.load(*other.save(), [](const RestoreReport& /*report*/) { return false; });
  ASSERT_FALSE(declined);
  EXPECT_EQ(declined.error().code, ErrorCode::WouldLoseData);
  EXPECT_FALSE(
      world.load(*other.save(), [](const RestoreReport& /*report*/) -> bool { throw std::runtime_error("no"); }));
  EXPECT_EQ(*world.save(), before);
  EXPECT_EQ(world.object(ticker), first);
  EXPECT_TRUE(world.rollBack(snapshot));
}

TEST_F(HostSaves, ASnapshotIsGoodForItsOwnWorldAlone) {
  const Library library = libraryOf(R"({"name": "a", "variables": {"words": {"type": "list<text>", "value": ["x"]}}})");
  World world(library, options);
  Snapshot snapshot;
  EXPECT_TRUE(isRefused(world.rollBack(snapshot)));
  Snapshot orphan;
  {
    World other(library, options);
    ASSERT_TRUE(other.spawn("a") && other.snapshot(snapshot) && other.snapshot(orphan));
    EXPECT_TRUE(isRefused(world.rollBack(snapshot)));
  }
  EXPECT_TRUE(isRefused(world.rollBack(orphan)));
  ASSERT_TRUE(world.spawn("a") && world.snapshot(snapshot));

  World moved = std::move(world);
  const Snapshot movedSnapshot = std::move(snapshot);
  EXPECT_TRUE(moved.rollBack(movedSnapshot));
  ASSERT_TRUE(moved.load(*moved.save()));
  EXPECT_TRUE(isRefused(moved.rollBack(movedSnapshot)));
  ASSERT_TRUE(moved.snapshot(orphan) && moved.reload(library));
  EXPECT_TRUE(isRefused(moved.rollBack(orphan)));
  EXPECT_EQ(moved.instances().size(), 1U);
}

// Holds texts and lists in variables, in waiting flows and in their forks.
constexpr const char* kBusy = R"x(
  "variables": {"words": {"type": "text"}, "zero": {"type": "int"}},
  "machines": {"mood": {"start": "calm", "states": ["calm", "cross"]}},
  "transitions": {"mood": [{"from": "calm", "to": "cross", "after": 0.2}, {"to": "calm", "after": 0.1}]},
  "events": {"fail": {"why": "text"}},
  "nodes": {
    "timer": {"type": "On timer", "in": {"seconds": 0.3}, "then": "each"},
    "each": {"type": "For each", "in": {"list": {"expr": "[to_text(zero), to_text(time())]"}}, "out": {"body": "fork"}},
    "fork": {"type": "Fork", "out": {"a": "rest", "b": "poll"}, "then": "note"},
    "rest": {"type": "Delay", "in": {"seconds": 0.2}},
    "poll": {"type": "Wait until", "in": {"condition": {"expr": "zero > 0"}, "timeout": 0.1}},
    "note": {"type": "Set variable", "in": {"variable": "words", "value": {"text": "{self()} {@each.item}"}}},
    "fail": {"type": "On event", "in": {"event": "fail"}, "then": ["echo", "walk"]},
    "echo": {"type": "Broadcast event", "in": {"event": "fail"}, "with": {"why": {"text": "{@fail.why}{words}"}}},
    "walk": {"type": "For each", "in": {"list": {"expr": "split(@fail.why, ' ')"}}, "out": {"body": "divide"}},
    "divide": {"type": "Log", "in": {"message": {"text": "{@walk.item} {div(1, zero)}"}}}})x";

TEST(Rollback, AllocatesNothingOnceWarm) {
  World world(load(crowdOf(150, kBusy)));
  std::array<Snapshot, 4> ring;
  const auto allocationsInFrames = [&] {
    const uint64_t before = allocationCount();
    for (size_t frame = 0; frame < 48; ++frame) {
      EXPECT_TRUE(world.snapshot(ring[frame % ring.size()]) && world.tick(0.1) && world.tick(0.1));
      EXPECT_TRUE(world.rollBack(ring[frame % ring.size()]) && world.tick(0.1));
    }
    return allocationCount() - before;
  };
  EXPECT_GT(allocationsInFrames(), 0U);
  allocationsInFrames();
  EXPECT_EQ(allocationsInFrames(), 0U);
}

TEST(Rollback, StaysWithinTheLimitOnMemoryEvenAfterErrors) {
  World world(load(crowdOf(3, kBusy, R"({"memory": 40000})")));
  for (int tick = 0; tick < 7; ++tick) ASSERT_TRUE(world.tick(0.1));
  Snapshot snapshot;
  for (int round = 0; round < 1500; ++round) {
    ASSERT_TRUE(world.snapshot(snapshot) && world.tick(0.1) && world.tick(0.1)) << round;
    ASSERT_FALSE(world.broadcast(world.library().event<std::string>("fail"), "no reason at all"));
    ASSERT_EQ(world.error()->code, ErrorCode::DivisionByZero) << round;
    ASSERT_TRUE(world.rollBack(snapshot)) << round;
  }
}

TEST_F(HostSaves, AWatchdogInterruptsAFlowThatAReloadBegins) {
  options.limits = Limits{.steps = int64_t{1} << 60};
  const Library endless = libraryOf(kEndless);
  World world(libraryOf(R"({"name": "actor"})"), options);
  ASSERT_TRUE(world.spawn("actor"));
  const std::string save = *world.save();
  {
    // It also goes on while one simulation takes the place of another.
    const std::jthread watchdog([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); std::this_thread::yield()) world.interrupt();
    });
    const auto report = world.reload(endless);
    ASSERT_FALSE(report);
    EXPECT_EQ(report.error().code, ErrorCode::Interrupted);
    for (int load = 0; load < 10; ++load) EXPECT_EQ(world.load(save).error().code, ErrorCode::Interrupted);
  }
  ASSERT_NE(world.error(), nullptr);
}

TEST_F(HostSaves, OneInterruptIsEnoughHoweverEarlyInAReload) {
  World world(libraryOf(kActor), options);
  ASSERT_TRUE(world.spawn("actor") && world.keyDown("P"));
  act = [&](Self /*self*/) { world.interrupt(); };
  const auto report = world.reload(libraryOf(kEndless));
  ASSERT_FALSE(report);
  EXPECT_EQ(report.error().code, ErrorCode::Interrupted);
}

}  // namespace
}  // namespace etho::test
