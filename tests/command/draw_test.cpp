// `etho draw`, and the pictures in the manual.
#include "schema/text.hpp"
#include "tests/command/sandbox.hpp"

namespace etho::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

class Draw : public CommandTest {
 protected:
  bool hasGraphviz() const { return shell("dot -V").code == 0; }

  std::string mermaid(const std::string& keys) const {
    write("a.json", behavior(keys));
    return etho({"draw", "a.json", "--machines", "--format", "mermaid"}).out;
  }
};

const std::string kDoor = sourceDir() / "samples/door/door.etho.json";

const std::string kHostile = behavior(R"("machines": {"m": {"start": "end", "states": ["end", "direction LR"]}},
  "transitions": {"m": [{"from": "end", "to": "direction LR", "key": "\"]; x -> y\n%%{init}%% <b>&lt;;:`#", "then": "edge"}]},
  "nodes": {
    "edge": {"type": "Log", "in": {"message": "</td><script>\\N\\G]]>&amp;&x;\u0000\uffff"}, "then": "node"},
    "node": {"type": "Switch", "in": {"value": ""}, "out": {"": "-", "\"><img src='x'/>\\": "-"}},
    "-": {"type": "Log", "in": {"message": ")" +
                                      std::string(40000, '<') + R"("}}})");

// After a change, run docs/images/redraw.
TEST_F(Draw, TheManualsPicturesAreCurrent) {
  fs::copy(sourceDir() / "docs/images/redraw", folder());
  const Outcome outcome = shell(concat("sh redraw '", sourceDir().string(), "' . dot"));
  ASSERT_EQ(outcome.code, 0) << outcome.out;
  int pictures = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder())) {
    if (entry.path().extension() != ".dot") continue;
    fs::path stored = sourceDir() / "docs/images" / entry.path().filename();
    EXPECT_EQ(readFile(entry.path()), readFile(stored)) << stored;
    EXPECT_TRUE(fs::exists(stored.replace_extension(".svg"))) << stored;
    ++pictures;
  }
  EXPECT_GT(pictures, 0);
}

TEST_F(Draw, ChartsHaveNestingRegionsStartsAndHistory) {
  EXPECT_EQ(mermaid(R"("machines": {"m": {"start": "up", "states": {"down": {}, "up": {"history": "deep", "regions": {
      "arms": {"start": "rest", "states": ["rest"]}, "legs": {}}}}}},
    "transitions": {"m": [{"from": ["rest", "legs"], "to": "down", "after": 0.5}, {"except": "up", "to": "up", "key": "U"}]})"),
            R"chart(stateDiagram-v2
  state "m (demo)" as m0s0 {
    state "down" as m0s1
    state "up (H#42;)" as m0s2 {
      state "arms" as m0s3 {
        state "rest" as m0s4
        [*] --> m0s4
      }
      --
      state "legs" as m0s5
    }
    state "(any but up)" as m0s6
    [*] --> m0s2
  }
  m0s4 --> m0s1 : (1) after 0.5 s
  m0s5 --> m0s1 : (1) after 0.5 s
  m0s6 --> m0s2 : (2) key U
)chart");
}

TEST_F(Draw, ChartsHaveTheMovesOfSetStateNodes) {
  const std::string chart = mermaid(R"("machines": {"m": {"start": "a", "states": ["a", "b"]}}, "nodes": {
    "key": {"type": "On key down", "in": {"key": "E"}, "then": "which"},
    "which": {"type": "State branch", "in": {"machine": "m"}, "out": {"a": "set.b"}, "else": "set"},
    "set": {"type": "Set state", "in": {"machine": "m", "state": "a"}},
    "left": {"type": "On state exited", "in": {"machine": "m"}, "out": {"b": "undo"}},
    "undo": {"type": "Set state", "in": {"machine": "m", "state": {"from": "left.state"}}}})");
  EXPECT_THAT(chart, HasSubstr("m0s1 --> m0s2 : On key down E\n"));
  EXPECT_THAT(chart, HasSubstr("m0s3 --> m0s1 : On key down E\n"));
  EXPECT_THAT(chart, HasSubstr("m0s3 --> m0s3 : On state exited b, to a computed state\n"));
}

TEST_F(Draw, ASceneHasEachBehaviorAndAGlobalMachineOnce) {
  const std::string scene = sourceDir() / "samples/alarm/alarm.scene.json";
  const std::string graphs = etho({"draw", scene}).out;
  for (const char* name : {"<b>bell</b>", "<b>guard</b>", "<b>barracks</b>"}) EXPECT_THAT(graphs, HasSubstr(name));
  const std::string charts = etho({"draw", scene, "--machines"}).out;
  EXPECT_THAT(charts, HasSubstr(">global<"));
  EXPECT_EQ(charts.find(">global<"), charts.rfind(">global<"));
}

TEST_F(Draw, HostileWordsStayTextInMermaid) {
  write("a.json", kHostile);
  const std::string chart = etho({"draw", "a.json", "--machines", "--format", "mermaid"}).out;
  EXPECT_THAT(chart, HasSubstr("key #34;#93;#59; x #45;#62; y"));
  for (const char* steering : {"%%", "<b>", "direction", "`", "&"}) EXPECT_THAT(chart, Not(HasSubstr(steering)));
  EXPECT_EQ(std::count(chart.begin(), chart.end(), '\n'), 7);
}

TEST_F(Draw, HostileWordsStayTextInSvg) {
  if (!hasGraphviz()) GTEST_SKIP() << "Graphviz is not installed";
  write("a.json", kHostile);
  const Outcome graph = etho({"draw", "a.json", "--format", "svg"});
  EXPECT_EQ(graph.err, "");
  EXPECT_THAT(graph.out, HasSubstr(R"(&lt;/td&gt;&lt;script&gt;\N\G]]&gt;&amp;amp;&amp;x;)"));
  EXPECT_THAT(graph.out, HasSubstr("&gt;&lt;img src="));
  const Outcome chart = etho({"draw", "a.json", "--machines", "--format", "svg"});
  EXPECT_EQ(chart.err, "");
  EXPECT_THAT(chart.out, HasSubstr("&lt;b&gt;&amp;lt;"));
}

TEST_F(Draw, GraphvizTakesEverySceneWithoutAComplaint) {
  if (!hasGraphviz()) GTEST_SKIP() << "Graphviz is not installed";
  int scenes = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(sourceDir() / "samples")) {
    if (!entry.path().string().ends_with(".scene.json")) continue;
    for (const char* flag : {"--machines=false", "--machines"}) {
      const Outcome outcome = etho({"draw", entry.path(), flag, "--format", "svg", "--out", "a.svg"});
      EXPECT_EQ(outcome.out + outcome.err, "") << entry.path();
      EXPECT_THAT(readFile(folder() / "a.svg"), HasSubstr("</svg>"));
      fs::remove(folder() / "a.svg");
    }
    ++scenes;
  }
  EXPECT_GT(scenes, 0);
}

TEST_F(Draw, SaysWhenGraphvizIsMissingOrFails) {
  const std::string call = concat("PATH=\"$0:$PWD\" etho draw '", kDoor, "' --format svg --out a.svg");
  const Outcome missing = shell(call);
  EXPECT_THAT(missing.out, HasSubstr("SVG needs Graphviz"));
  EXPECT_EQ(missing.code, 1);
  write("dot", "#!/bin/sh\nexit 3\n");
  fs::permissions(folder() / "dot", fs::perms::owner_all);
  EXPECT_THAT(shell(call).out, HasSubstr("'dot' failed"));
  EXPECT_FALSE(fs::exists(folder() / "a.svg"));
}

TEST_F(Draw, RefusesWhatItCannotDraw) {
  write("wrong.json", behavior(R"("nodes": {"a": {"type": "Lgo"}})"));
  write("plain.json", greeter("plain"));
  const auto expectRefusal = [&](const Arguments& call, int code, const char* words) {
    const Outcome outcome = etho(call);
    EXPECT_EQ(outcome.code, code) << words;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(words));
  };
  expectRefusal({"draw", "wrong.json"}, 1, "unknown node type");
  expectRefusal({"draw", "gone.json"}, 1, "cannot load");
  expectRefusal({"draw", "plain.json", "--machines"}, 1, "no machine");
  expectRefusal({"draw", "plain.json", "--out", "no/folder.dot"}, 1, "cannot write");
  expectRefusal({"draw", "plain.json", "--format", "mermaid"}, 2, "--machines");
  expectRefusal({"draw", "plain.json", "--format", "png"}, 2, "png");
}

}  // namespace
}  // namespace etho::test
