// The World, as a host sees it.
#include "runtime/world/world.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <limits>
#include <stdexcept>

#include "runtime/code/program.hpp"
#include "schema/text.hpp"
#include "tests/unit/loading.hpp"
#include "tests/unit/threads.hpp"

namespace etho::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kScene = R"({
  "etho": 1,
  "uses": [{ "name": "rock" }, {
    "name": "guard",
    "variables": {
      "health": { "type": "int", "value": 10 },
      "speed": { "type": "float" },
      "notes": { "type": "list<text>", "value": ["new"] },
      "turns": { "type": "int", "scope": "global" }
    },
    "machines": { "brain": { "start": "calm", "states": {
      "calm": {}, "alert": { "start": "search", "states": { "search": {}, "chase": {} } } } } },
    "events": { "hit": { "damage": "int", "by": "text" } },
    "transitions": { "brain": [{ "to": "alert", "on": "hit" }, { "from": "alert", "to": "calm", "after": 0.2 }] },
    "nodes": {
      "update": { "type": "On update", "then": "count" },
      "count": { "type": "Set variable", "in": { "variable": "turns", "value": { "expr": "turns + 1" } } },
      "hurt": { "type": "On event", "in": { "event": "hit" }, "then": ["lose", "note", "say"] },
      "lose": { "type": "Set variable", "in": { "variable": "health", "value": { "expr": "health - @hurt.damage" } } },
      "note": { "type": "List add", "in": { "variable": "notes", "item": { "from": "hurt.by" } } },
      "say": { "type": "Log", "in": { "message": { "text": "{self()} {notes} {div(100, health)}" } } }
    }
  }],
  "instances": [{ "behavior": "guard", "count": 20 }, { "behavior": "rock" }]
})";

class WorldTest : public testing::Test {
 protected:
  // By name, so that a failure says which.
  using Calls = std::vector<std::pair<const char*, std::function<Status()>>>;

  WorldOptions options() {
    WorldOptions chosen;
    chosen.onLog = [this](std::string_view line) {
      log.emplace_back(line);
      if (whileLogging) whileLogging();
    };
    return chosen;
  }

  Status hurt(Instance who, const Value& damage) {
    return world.send(hit, who, std::vector<Argument>{{"damage", damage}});
  }

  Status spawn(BehaviorId behavior, std::string_view name, const std::vector<Argument>& with = {}) {
    const Result<Instance, Error> spawned = world.spawn(behavior, name, with);
    return spawned ? Status() : Status(&(spawnError = spawned.error()));
  }

  // All that a host can see of the world.
  std::string snapshot() const {
    std::string out = concat(world.clock(), " ", log.size(), " ", world.toText(world.get({}, turns).value_or("?")));
    for (uint64_t serial = 1; serial < 30; ++serial) {
      const Instance instance(guard, serial);
      for (const VariableId variable : {health, speed, notes})
        out += world.toText(world.get(instance, variable).value_or("-"));
      out += concat(testing::PrintToString(world.activeStates(instance, brain)), world.exists(instance), "\n");
    }
    return out;
  }

  Calls soundCalls() {
    return {
        {"start", [this] { return world.start(); }},
        {"tick", [this] { return world.tick(0.1); }},
        {"fixedTick", [this] { return world.fixedTick(0.1); }},
        {"keyDown", [this] { return world.keyDown("A"); }},
        {"keyUp", [this] { return world.keyUp("A"); }},
        {"collide", [this] { return world.collide(first, second); }},
        {"separate", [this] { return world.separate(first, second); }},
        {"send", [this] { return hurt(second, 1); }},
        {"broadcast", [this] { return world.broadcast(hit); }},
        {"spawn", [this] { return spawn(guard, ""); }},
        {"set", [this] { return world.set(second, health, 1); }},
        {"setState", [this] { return world.setState(second, brain, chase); }},
        {"destroy", [this] { return world.destroy(second); }},
    };
  }

  void expectFailureAndNoChange(const Calls& calls, ErrorCode code) {
    const std::string before = snapshot();
    for (const auto& [name, call] : calls) {
      const Status status = call();
      EXPECT_TRUE(!status && status.error().code == code && !status.error().message.empty()) << name;
      EXPECT_EQ(snapshot(), before) << name;
    }
  }

  const Library library = load(kScene);
  const Program& program = library.program();
  const BehaviorId guard = program.behaviorsByName.at("guard");
  const VariableId health = program.behaviors[guard].variables.at("health");
  const VariableId speed = program.behaviors[guard].variables.at("speed");
  const VariableId notes = program.behaviors[guard].variables.at("notes");
  const VariableId turns = program.globalVariables.at("turns");
  const MachineId brain = program.behaviors[guard].machines.at("brain");
  const StateId chase = library.findState(brain, "chase").value_or(kNoState);
  const EventId hit = program.eventsByName.at("hit");

  std::vector<std::string> log;
  std::function<void()> whileLogging;
  Error spawnError;
  World world{library, options()};
  const Instance first = world.find("guard 1");
  const Instance second = world.find("guard 2");
  const Instance rock = world.find("rock");
};

TEST_F(WorldTest, ALibraryFindsWhatIsDeclaredAndNothingElse) {
  EXPECT_EQ(library.findBehavior("guard"), guard);
  EXPECT_EQ(library.findEvent("hit"), hit);
  EXPECT_EQ(library.findMachine(guard, "brain"), brain);
  EXPECT_EQ(library.findVariable(guard, "health"), health);
  EXPECT_EQ(library.findVariable(guard, "turns"), turns);
  EXPECT_EQ(library.findVariable(std::nullopt, "health"), std::nullopt);
  EXPECT_EQ(library.findVariable(BehaviorId{99}, "health"), std::nullopt);
  EXPECT_EQ(library.findState(MachineId{99}, "calm"), std::nullopt);
  EXPECT_EQ(library.findBehavior("Guard"), std::nullopt);
}

TEST_F(WorldTest, ACallHasDoneAllThatItCausesWhenItReturns) {
  ASSERT_TRUE(world.send(hit, second, std::vector<Argument>{{"damage", 6}, {"by", "arrow"}}));  // It starts the scene.
  EXPECT_THAT(log, ElementsAre("guard 2 [new, arrow] 25"));
  EXPECT_EQ(world.get(second, notes), Value::list(kText, {"new", "arrow"}));
  EXPECT_THAT(world.activeStates(second, brain), ElementsAre("alert", "search"));
  EXPECT_THAT(world.activeStates(first, brain), ElementsAre("calm"));

  ASSERT_TRUE(world.set(first, speed, 2));
  EXPECT_EQ(world.get(first, speed), Value(2.0));
  ASSERT_TRUE(spawn(guard, "late", {{"health", 3}}));
  EXPECT_EQ(world.get(world.find("late"), health), Value(3));
  for (const auto& [name, call] : soundCalls()) EXPECT_TRUE(call()) << name;
}

TEST_F(WorldTest, ARefusedCallChangesNothing) {
  ASSERT_TRUE(world.tick(0.1));
  const std::vector<Argument> halfRight = {{"by", "arrow"}, {"force", 1}};
  expectFailureAndNoChange(
      {
          {"negative dt", [&] { return world.tick(-0.1); }},
          {"nan dt", [&] { return world.tick(std::numeric_limits<double>::quiet_NaN()); }},
          {"endless dt", [&] { return world.fixedTick(std::numeric_limits<double>::infinity()); }},
          {"dt past the clock", [&] { return world.tick(1e300); }},
          {"unknown event", [&] { return world.broadcast(EventId{99}); }},
          {"unknown parameter", [&] { return world.broadcast(hit, halfRight); }},
          {"parameter of another type", [&] { return hurt(first, 1.5); }},
          {"unknown behavior", [&] { return spawn(BehaviorId{99}, ""); }},
          {"name in use", [&] { return spawn(guard, "guard 7"); }},
          {"no name", [&] { return spawn(guard, "a.b"); }},
          {"global in with",
           [&] {
             return spawn(guard, "", {{"turns", 1}});
           }},
          {"with of another type",
           [&] {
             return spawn(guard, "", {{"speed", 1}, {"health", "full"}});
           }},
          {"unknown variable", [&] { return world.set(first, VariableId{99}, 1); }},
          {"value of another type", [&] { return world.set(first, notes, Value::list(kInt, {1})); }},
          {"another's variable", [&] { return world.set(rock, health, 1); }},
          {"unknown machine", [&] { return world.setState(first, MachineId{99}, chase); }},
          {"unknown state", [&] { return world.setState(first, brain, 99); }},
          {"no state", [&] { return world.setState(first, brain, kNoState); }},
          {"another's machine", [&] { return world.setState(rock, brain, chase); }},
      },
      ErrorCode::Refused);
  EXPECT_EQ(world.error(), nullptr);
  ASSERT_TRUE(world.tick(0.1));
  EXPECT_EQ(world.clock(), toDuration(0.2));
  EXPECT_EQ(world.toText(*world.spawn(guard)), "guard#22");
}

TEST_F(WorldTest, AnInstanceThatIsGoneOrNeverWasIsLeftAlone) {
  ASSERT_TRUE(world.destroy(first));
  const std::string before = snapshot();
  for (const Instance nobody : {first, Instance(), Instance(guard, 999), Instance(BehaviorId{99}, 2)}) {
    EXPECT_TRUE(hurt(nobody, 1) && world.set(nobody, health, 1) && world.setState(nobody, brain, chase) &&
                world.collide(nobody, second) && world.destroy(nobody));
    EXPECT_FALSE(world.exists(nobody) || world.get(nobody, health));
    EXPECT_THAT(world.activeStates(nobody, brain), IsEmpty());
  }
  EXPECT_EQ(snapshot(), before);

  ASSERT_TRUE(spawn(guard, "guard 1"));
  EXPECT_NE(world.find("guard 1"), first);
  EXPECT_EQ(world.toText(first), "guard 1");
}

TEST_F(WorldTest, AStoppedWorldCanBeInspectedButRunsNoMore) {
  ASSERT_FALSE(hurt(first, 10));
  ASSERT_NE(world.error(), nullptr);
  const Error error = *world.error();
  EXPECT_EQ(concat(name(error.code), " ", error.behavior, " ", error.instance, " ", error.node),
            "division-by-zero guard guard 1 say");
  EXPECT_EQ(world.get(first, health), Value(0));
  expectFailureAndNoChange(soundCalls(), ErrorCode::DivisionByZero);
  EXPECT_EQ(render(*world.error()), render(error));
}

TEST_F(WorldTest, ACallbackMayLookButNotCall) {
  whileLogging = [&] {
    EXPECT_EQ(world.get(first, health), Value(9));
    expectFailureAndNoChange(soundCalls(), ErrorCode::Refused);
  };
  EXPECT_TRUE(hurt(first, 1));
  EXPECT_EQ(log.size(), 1U);
  EXPECT_TRUE(world.tick(0.1));
}

TEST_F(WorldTest, AnExceptionFromACallbackStopsTheWorld) {
  whileLogging = [] { throw std::runtime_error("the disk is full"); };
  EXPECT_FALSE(hurt(first, 1));
  ASSERT_FALSE(world.tick(0.1));
  EXPECT_THAT(world.error()->message, HasSubstr("the disk is full"));
}

TEST_F(WorldTest, AWorldCanBeMovedAndOutlivesItsLibrary) {
  World other(load(kScene));
  ASSERT_TRUE(other.tick(0.1));
  world = std::move(other);
  ASSERT_TRUE(world.tick(0.1));
  EXPECT_EQ(world.get({}, turns), Value(40));
}

TEST_F(WorldTest, WorldsOnSeveralThreadsShareOneLibrary) {
  const auto play = [&](int number) {
    std::string lines;
    WorldOptions chosen;
    chosen.onLog = [&](std::string_view line) { lines += line; };
    World own(Library(library), chosen);
    const std::vector<Argument> with = {{"damage", -number}, {"by", std::to_string(number)}};
    for (int tick = 0; tick < 200; ++tick) {
      const bool changed = tick % 10 != 0 || (own.spawn(guard) && own.broadcast(hit, with));
      EXPECT_TRUE(changed && own.tick(0.1));
    }
    return lines;
  };
  std::array<std::string, 4> together;
  runOnThreads(together.size(), [&](int number) { together[number] = play(number); });
  for (size_t number = 0; number < together.size(); ++number) EXPECT_EQ(together[number], play(number));
  EXPECT_NE(together[0], together[1]);
}

}  // namespace
}  // namespace etho::test
