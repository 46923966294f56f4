// Once a world has warmed up, a tick allocates nothing, and its memory does not creep.
#include <gtest/gtest.h>

#include "runtime/world/world.hpp"
#include "schema/text.hpp"
#include "tests/unit/allocations.hpp"
#include "tests/unit/loading.hpp"

namespace etho::test {
namespace {

// Each workload adds its nodes, one of which is "work". They must log, which shows that they still run.
constexpr std::string_view kFrame = R"(
  "uses": [{ "name": "nest", "variables": { "left": { "type": "int" }, "words": { "type": "text" } }, "nodes": {
    "start": { "type": "On start", "then": "more" },
    "more": { "type": "Branch", "in": { "condition": { "expr": "left > 0" } },
              "out": { "true": "in", "false": "rest" } },
    "in": { "type": "Run behavior", "in": { "behavior": "nest" },
            "with": { "left": { "expr": "left - 1" }, "words": { "text": "<{words}>" } } },
    "rest": { "type": "Delay", "in": { "seconds": 0.2 } }
  } }],
  "variables": {
    "next": { "type": "int", "scope": "global" }, "id": { "type": "int" }, "age": { "type": "int" },
    "words": { "type": "text" }, "notes": { "type": "list<text>", "value": ["a", "b"] }
  },
  "machines": { "mood": { "start": "calm", "states": ["calm", "cross"] } },
  "events": { "ping": { "words": "text" } },
  "nodes": {
    "begin": { "type": "On start", "then": ["take", "count"] },
    "take": { "type": "Set variable", "in": { "variable": "id", "value": { "expr": "next" } } },
    "count": { "type": "Set variable", "in": { "variable": "next", "value": { "expr": "(next + 1) % 60" } } },
    "update": { "type": "On update", "then": ["grow", "work"] },
    "grow": { "type": "Set variable", "in": { "variable": "age", "value": { "expr": "(age + 1) % 60" } } },
    "say": { "type": "Log", "in": { "message": { "text": "{self()} {age / 7} {current_state('mood')} {notes}" } } },
)";

void expectSteady(std::string_view nodes) {
  constexpr int kTicks = 240;
  for (const int count : {1, 150}) {
    // A leak of one small text for each instance and tick would be past this limit before the end.
    const std::string limits = concat(R"({"memory": )", 2000 + 4000 * count, "}");
    const Library library = load(crowdOf(count, concat(kFrame, nodes, "}"), limits));
    for (const bool wide : {false, true}) {
      SCOPED_TRACE(concat(count, wide ? " wide" : " one by one"));
      int lines = 0;
      WorldOptions options;
      options.wide = wide;
      options.onLog = [&](std::string_view /*line*/) { ++lines; };
      World world(library, options);
      const auto allocationsInTicks = [&] {
        const uint64_t before = allocationCount();
        lines = 0;
        for (int tick = 0; tick < kTicks && world.tick(0.1);) ++tick;
        return allocationCount() - before;
      };
      EXPECT_GT(allocationsInTicks(), 0U);
      EXPECT_EQ(allocationsInTicks(), 0U);
      ASSERT_EQ(world.error(), nullptr) << render(*world.error());
      EXPECT_GE(lines, count * kTicks / 20);
    }
  }
}

TEST(SteadyTick, WithMoves) {
  expectSteady(R"x(
    "work": { "type": "Branch", "in": { "condition": { "expr": "(id + age) % 3 == 0" } },
              "out": { "true": "set.cross", "false": "set.calm" } },
    "set": { "type": "Set state", "in": { "machine": "mood" } },
    "entered": { "type": "On state entered", "in": { "machine": "mood" }, "out": { "cross": "say" } })x");
}

TEST(SteadyTick, WithTweensAndForks) {
  expectSteady(R"x(
    "work": { "type": "Cooldown", "in": { "seconds": 0.3 }, "out": { "ready": "fork" } },
    "fork": { "type": "Fork", "in": { "until": "first" }, "out": { "a": "slide", "b": "hear" }, "then": "fade" },
    "slide": { "type": "Tween", "in": { "from": 0, "to": 1, "seconds": 0.2 } },
    "hear": { "type": "Wait for event", "in": { "event": "ping", "timeout": 5 } },
    "fade": { "type": "Tween", "in": { "from": 1, "to": 0, "seconds": 0.2 }, "then": "say" })x");
}

TEST(SteadyTick, WithWaitsThatAreCancelledBeforeAnyTickSeesThem) {
  expectSteady(R"x(
    "work": { "type": "Fork", "in": { "until": "first" }, "out": { "a": "never", "b": "say" } },
    "never": { "type": "Wait until", "in": { "condition": { "expr": "age < 0" } } })x");
}

TEST(SteadyTick, WithWaitsThatEndOrAreCancelledAndTimers) {
  expectSteady(R"x(
    "work": { "type": "Set state",
              "in": { "machine": "mood", "state": { "expr": "select((id + age) % 5 < 2, 'cross', 'calm')" } } },
    "entered": { "type": "On state entered", "in": { "machine": "mood" }, "then": "each" },
    "each": { "type": "For each", "in": { "list": { "expr": "[@entered.state, words + '?']" } },
              "out": { "body": "wait" } },
    "timer": { "type": "On timer", "in": { "seconds": 0.04 }, "then": "wait" },
    "wait": { "type": "Delay", "in": { "seconds": 0.2 }, "then": "say" })x");
}

TEST(SteadyTick, WithEvents) {
  expectSteady(R"x(
    "work": { "type": "Branch", "in": { "condition": { "expr": "id == 0" } }, "out": { "true": "all" }, "then": "one" },
    "one": { "type": "Send event", "in": { "event": "ping" }, "with": { "words": { "expr": "notes[0]" } } },
    "all": { "type": "Broadcast event", "in": { "event": "ping" }, "with": { "words": { "text": "at {age}" } } },
    "heard": { "type": "On event", "in": { "event": "ping" }, "then": "loud" },
    "loud": { "type": "Branch", "in": { "condition": { "expr": "@heard.words == 'a'" } },
              "out": { "true": "say" } })x");
}

TEST(SteadyTick, WithTextsAndLists) {
  expectSteady(R"x(
    "work": { "type": "Set variable", "then": ["add", "drop", "say"],
              "in": { "variable": "words", "value": { "expr": "select(age % 20 == 0, '', words + to_text(id))" } } },
    "add": { "type": "List add", "in": { "variable": "notes", "item": { "expr": "words" } } },
    "drop": { "type": "List remove", "in": { "variable": "notes", "index": 0 } })x");
}

TEST(SteadyTick, WithNodesThatBuildListsAndTexts) {
  expectSteady(R"x(
    "pieces": { "type": "Split", "in": { "text": { "expr": "pad_left(format_number(age, 1), 5)" }, "separator": "." } },
    "work": { "type": "List add all", "then": ["sort", "cut", "say"],
              "in": { "variable": "notes", "items": { "expr": "repeat(upper(join_text(unique(@pieces))), 3)" } } },
    "sort": { "type": "List sort", "in": { "variable": "notes" } },
    "cut": { "type": "Set variable", "in": { "variable": "notes", "value": { "expr": "slice(notes, 1, 3)" } } })x");
}

TEST(SteadyTick, WithRecursiveCallsThatWait) {
  expectSteady(R"x(
    "work": { "type": "Run behavior", "in": { "behavior": "nest" },
              "with": { "left": { "expr": "(id + age) % 4" }, "words": "deep" }, "then": "say" })x");
}

TEST(SteadyTick, WithChurn) {
  expectSteady(R"x(
    "work": { "type": "Branch", "in": { "condition": { "expr": "age > 3 + id % 3" } },
              "out": { "true": ["heir", "die"] } },
    "heir": { "type": "Spawn", "in": { "behavior": "demo" }, "with": { "words": { "text": "heir of {id}" } } },
    "die": { "type": "Destroy" },
    "timer": { "type": "On timer", "in": { "seconds": 60 } },
    "end": { "type": "On destroy", "then": "say" })x");
}

}  // namespace
}  // namespace etho::test
