// The host's calls for actions, axes, clocks and the seed.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>
#include <utility>

#include "runtime/world/world.hpp"
#include "tests/unit/loading.hpp"

namespace etho::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

constexpr const char* kControlledScene = R"({
  "etho": 1,
  "seed": 7,
  "input": { "actions": { "jump": "Space" }, "axes": { "move": { "negative": "A", "positive": "D" } } },
  "uses": [{
    "name": "hero",
    "nodes": {
      "pressed": { "type": "On action pressed", "in": { "action": "jump" }, "then": "up" },
      "up": { "type": "Log", "in": { "message": "up" } },
      "released": { "type": "On action released", "in": { "action": "jump" }, "then": "down" },
      "down": { "type": "Log", "in": { "message": "down" } },
      "update": { "type": "On update", "then": "step" },
      "step": { "type": "Log", "in": { "message": { "text": "dt {@update.dt}" } } },
      "ask": { "type": "On key down", "in": { "key": "M" }, "then": "tell" },
      "tell": { "type": "Log", "in": { "message": { "expr": "axis('move') * 4" } } },
      "roll": { "type": "On key down", "in": { "key": "R" }, "then": "die" },
      "die": { "type": "Random range", "in": { "min": 0, "max": 1000000000 }, "then": "show" },
      "show": { "type": "Log", "in": { "message": { "from": "die.value" } } }
    }
  }],
  "instances": [{ "behavior": "hero" }]
})";

class ControlsTest : public testing::Test {
 protected:
  World makeWorld(std::optional<int64_t> seed = std::nullopt) {
    WorldOptions options;
    options.seed = seed;
    options.onLog = [this](std::string_view line) { lines_.emplace_back(line); };
    return World(load(kControlledScene), options);
  }

  // The lines logged since the last time, by a call that must have gone well.
  std::vector<std::string> logOf(Status status) {
    EXPECT_TRUE(status) << status.error().message;
    return std::exchange(lines_, {});
  }

  static void expectRefused(Status status, const char* words) {
    ASSERT_FALSE(status) << words;
    EXPECT_EQ(status.error().code, ErrorCode::Refused);
    EXPECT_THAT(status.error().message, HasSubstr(words));
  }

 private:
  std::vector<std::string> lines_;
};

TEST_F(ControlsTest, AnActionIsHeldWhileTheHostOrAKeyHoldsIt) {
  World world = makeWorld();
  EXPECT_THAT(logOf(world.actionDown("jump")), ElementsAre("up"));
  EXPECT_THAT(logOf(world.actionDown("jump")), IsEmpty());
  EXPECT_THAT(logOf(world.keyDown("Space")), IsEmpty());
  EXPECT_THAT(logOf(world.actionUp("jump")), IsEmpty());
  EXPECT_THAT(logOf(world.keyUp("Space")), ElementsAre("down"));
  EXPECT_THAT(logOf(world.actionUp("jump")), IsEmpty());
}

TEST_F(ControlsTest, AnAxisAddsItsKeysToTheHostsValue) {
  World world = makeWorld();
  ASSERT_TRUE(world.setAxis("move", 0.25));
  EXPECT_THAT(logOf(world.keyDown("M")), ElementsAre("1"));
  ASSERT_TRUE(world.keyDown("A"));
  EXPECT_THAT(logOf(world.keyDown("M")), ElementsAre("-3"));
  ASSERT_TRUE(world.setAxis("move", -0.5));
  EXPECT_THAT(logOf(world.keyDown("M")), ElementsAre("-4"));
}

TEST_F(ControlsTest, AClockKeepsItsScaleThroughAPause) {
  World world = makeWorld();
  ASSERT_TRUE(world.setClockScale("game", 0.5));
  EXPECT_THAT(logOf(world.tick(1)), ElementsAre("dt 0.5"));
  ASSERT_TRUE(world.setClockPaused("game", true));
  EXPECT_THAT(logOf(world.tick(1)), IsEmpty());
  ASSERT_TRUE(world.setClockPaused("game", false));
  EXPECT_THAT(logOf(world.tick(1)), ElementsAre("dt 0.5"));

  EXPECT_EQ(world.clock("game"), toDuration(1));
  EXPECT_EQ(world.clock("real"), toDuration(3));
  EXPECT_EQ(world.clock(), toDuration(3));
  EXPECT_EQ(world.clock("menu"), std::nullopt);
}

TEST_F(ControlsTest, AReleaseDuringAPauseIsHeardAfterIt) {
  World world = makeWorld();
  EXPECT_THAT(logOf(world.actionDown("jump")), ElementsAre("up"));
  ASSERT_TRUE(world.setClockPaused("game", true));
  EXPECT_THAT(logOf(world.actionUp("jump")), IsEmpty());
  ASSERT_TRUE(world.setClockPaused("game", false));
  EXPECT_THAT(logOf(world.tick(0.5)), ElementsAre("down", "dt 0.5"));
}

TEST_F(ControlsTest, ATimeScaleLastsForItsSecondsOrUntilItIsSetAgain) {
  World world = makeWorld();
  ASSERT_TRUE(world.start());
  ASSERT_TRUE(world.setTimeScale(world.find("hero"), 0, 0.5));
  EXPECT_THAT(logOf(world.tick(0.5)), IsEmpty());
  EXPECT_THAT(logOf(world.tick(0.5)), ElementsAre("dt 0.5"));
  ASSERT_TRUE(world.setTimeScale(world.find("hero"), 3));
  EXPECT_THAT(logOf(world.tick(100.5)), ElementsAre("dt 301.5"));
  EXPECT_THAT(logOf(world.tick(0.5)), ElementsAre("dt 1.5"));
  EXPECT_EQ(world.clock("game"), world.clock());
}

TEST_F(ControlsTest, TheHostsSeedReplacesTheScenes) {
  const auto roll = [this](std::optional<int64_t> seed) { return logOf(makeWorld(seed).keyDown("R")); };
  EXPECT_EQ(roll(std::nullopt), roll(7));
  EXPECT_NE(roll(0), roll(7));
}

TEST_F(ControlsTest, AWrongCallIsRefusedAndChangesNothing) {
  World world = makeWorld();
  ASSERT_TRUE(world.start());
  expectRefused(world.actionDown("duck"), "no action 'duck'");
  expectRefused(world.actionUp("move"), "no action 'move'");
  expectRefused(world.setAxis("jump", 1), "no axis 'jump'");
  expectRefused(world.setAxis("move", kNotANumber), "nan");
  expectRefused(world.setClockScale("menu", 1), "no clock 'menu'");
  expectRefused(world.setClockPaused("menu", true), "no clock 'menu'");
  expectRefused(world.setClockScale("real", 2), "real");
  expectRefused(world.setClockPaused("real", true), "real");
  expectRefused(world.setTimeScale(world.find("hero"), 0, kNotANumber), "nan");
  for (const double scale : {-0.5, 1000.5, kNotANumber}) {
    expectRefused(world.setClockScale("game", scale), "1000");
    expectRefused(world.setTimeScale(world.find("hero"), scale), "1000");
  }
  EXPECT_THAT(logOf(world.tick(0.5)), ElementsAre("dt 0.5"));
  EXPECT_THAT(logOf(world.keyDown("M")), ElementsAre("0"));
}

}  // namespace
}  // namespace etho::test
