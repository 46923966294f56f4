// A host's own pure nodes, declared as the standard ones are.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "nodes/standard.hpp"
#include "runtime/world/world.hpp"
#include "schema/text.hpp"
#include "tests/unit/loading.hpp"

namespace etho::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class HostPureNode : public testing::Test {
 protected:
  HostPureNode() {
    nodes.pure("game:Damage", "What is left of a blow after armour.")
        .in("blow", "armour")
        .byDefault(1)
        .run([](int64_t blow, int64_t armour) { return blow - armour; });
    nodes.pure("game:Shout", "The text, louder.").in("words").run([](std::string_view words) {
      return concat(words, "!");
    });
    nodes.pure("game:Turn", "The vector turned left, and scaled.")
        .in("way", "by")
        .runVectorized([](Vec2 way, double by) {
          return Vec2{-way.y, way.x} * by;
        });
    nodes.pure("game:Probe", "The number itself.").in("number").run([this](int64_t number) {
      ++probes;
      return number;
    });
  }

  // A scene of one instance that logs `message` in each turn, and has a pure node "it".
  static std::string logging(std::string_view message, std::string_view it) {
    return crowdOf(1, concat(R"("nodes": {"update": {"type": "On update", "then": "say"}, "it": {)", it,
                             R"(}, "say": {"type": "Log", "in": {"message": {"text": ")", message, R"("}}}})"));
  }

  std::vector<std::string> logOf(const std::string& text, bool wide = true) {
    std::vector<std::string> log;
    WorldOptions options;
    options.wide = wide;
    options.onLog = [&](std::string_view line) { log.emplace_back(line); };
    World world(load(text, {}, nodes), options);
    EXPECT_TRUE(world.tick(0.1));
    return log;
  }

  Registry nodes = standardNodes();
  int probes = 0;
};

TEST_F(HostPureNode, IsCheckedAtLoad) {
  const auto errorsOf = [&](std::string_view node) { return render(errorsIn(logging("{@it}", node), nodes)); };
  EXPECT_THAT(errorsOf(R"("type": "game:Shout", "in": {"words": 3})"), HasSubstr("'words' needs a text"));
  EXPECT_THAT(errorsOf(R"("type": "game:Shuot")"), HasSubstr("did you mean 'game:Shout'?"));
  EXPECT_THAT(render(errorsIn(logging("{@it}", R"("type": "game:Shout")"))), HasSubstr("unknown node type"));
}

TEST_F(HostPureNode, RunsOnceInAReadingAndOnlyIfItIsNeeded) {
  constexpr const char* kProbe = R"("type": "game:Probe", "in": {"number": 4})";
  EXPECT_THAT(logOf(logging("{time() < 0 and @it > 0} {select(time() > 0, 1, @it)}", kProbe)), ElementsAre("false 1"));
  EXPECT_EQ(probes, 0);
  EXPECT_THAT(logOf(logging("{@it * @it} {@it}", kProbe)), ElementsAre("16 4"));
  EXPECT_EQ(probes, 1);
}

TEST_F(HostPureNode, GivesTheSameForACrowdAsForEachAlone) {
  const std::string scene = crowdOf(100, R"(
    "variables": { "next": { "type": "int", "scope": "global" }, "id": { "type": "int" }, "way": { "type": "vec2" } },
    "nodes": {
      "start": { "type": "On start", "then": ["take", "count"] },
      "take": { "type": "Set variable", "in": { "variable": "id", "value": { "expr": "next" } } },
      "count": { "type": "Set variable", "in": { "variable": "next", "value": { "expr": "next + 1" } } },
      "update": { "type": "On update", "then": ["odd", "say"] },
      "odd": { "type": "Branch", "in": { "condition": { "expr": "id % 2 == 1" } }, "out": { "true": "set" } },
      "set": { "type": "Set variable", "in": { "variable": "way", "value": { "from": "turn" } } },
      "turn": { "type": "game:Turn", "in": { "way": [1, 2], "by": { "from": "left" } } },
      "left": { "type": "game:Damage", "in": { "blow": { "expr": "id" } } },
      "say": { "type": "Log", "in": { "message": { "expr": "way" } } }
    })");
  const std::vector<std::string> log = logOf(scene);
  ASSERT_EQ(log.size(), 100U);
  EXPECT_EQ(log[98], "(0, 0)");
  EXPECT_EQ(log[99], "(-196, 98)");
  EXPECT_EQ(log, logOf(scene, false));
}

}  // namespace
}  // namespace etho::test
