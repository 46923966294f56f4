// `etho run`, and the options that it shares with `etho test`.
#include <chrono>

#include "schema/text.hpp"
#include "tests/command/sandbox.hpp"

namespace etho::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Running : public CommandTest {
 protected:
  Running() {
    write("counter.json", behavior(R"json("variables": {"n": {"type": "int"}}, "nodes": {
      "update": {"type": "On update", "then": ["count", "say"]},
      "count": {"type": "Set variable", "in": {"variable": "n", "value": {"expr": "n + 1"}}},
      "say": {"type": "Log", "in": {"message": {"expr": "div(6, 4 - n)"}}},
      "key": {"type": "On key up", "then": "echo"},
      "echo": {"type": "Log", "in": {"message": {"from": "key.key"}}}})json"));
  }

  void writeScene(std::string_view keys) const {
    write("scene.json",
          concat(R"({"etho": 1, "uses": ["counter.json"], "instances": [{"behavior": "demo"}], )", keys, "}"));
  }
};

TEST_F(Running, TicksOnlyWhenAsked) {
  EXPECT_EQ(etho({"run", "counter.json"}).out, "");
  const Outcome outcome = etho({"run", "counter.json", "--ticks", "3"});
  EXPECT_EQ(outcome.code, 0);
  EXPECT_EQ(outcome.out, "2\n3\n6\n");
  EXPECT_EQ(outcome.err, "");
}

TEST_F(Running, TicksAfterTheSteps) {
  writeScene(R"("steps": [{"tick": 1}, {"key": "k"}, {"expect": {"log": ["2", "k"]}}])");
  const Outcome outcome = etho({"run", "scene.json", "--ticks", "1"});
  EXPECT_EQ(outcome.code, 0);
  EXPECT_EQ(outcome.out, "2\nk\n3\n");
}

TEST_F(Running, AStopComesAfterTheLogAndNamesItsPlace) {
  const Outcome outcome = shell("etho run counter.json --ticks 10");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.out, ContainsRegex("^2\n3\n6\ncounter.json:5:[0-9]+: error: in node 'say'.*division-by-zero"));
}

TEST_F(Running, EvenAnExpectedStopFails) {
  writeScene(R"("steps": [{"tick": 9}, {"expect": {"error": "division-by-zero"}}])");
  const Outcome outcome = etho({"run", "scene.json"});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("division-by-zero"));
  EXPECT_EQ(etho({"test", "scene.json"}).code, 0);
}

TEST_F(Running, AFailedCheckFails) {
  writeScene(R"("steps": [{"expect": {"variables": {"demo.n": 1}}}, {"tick": 1}])");
  const Outcome outcome = etho({"run", "scene.json"});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_EQ(outcome.out, "2\n");
  EXPECT_THAT(outcome.err, HasSubstr("'demo.n' does not have the expected value"));
}

TEST_F(Running, TraceGoesToStandardErrorInOrderWithTheLog) {
  write("lamp.json", behavior(R"("machines": {"lamp": {"start": "dark", "states": ["dark", "lit"]}},
    "transitions": {"lamp": [{"to": "lit"}]}, "nodes": {
    "entered": {"type": "On state entered", "in": {"machine": "lamp"}, "out": {"dark": "one", "lit": "two"}},
    "one": {"type": "Log", "in": {"message": "FIRST"}}, "two": {"type": "Log", "in": {"message": "SECOND"}}})"));
  EXPECT_EQ(etho({"run", "lamp.json", "--ticks", "1", "--trace"}).out, "FIRST\nSECOND\n");
  EXPECT_THAT(shell("etho run lamp.json --ticks 1 --trace").out, ContainsRegex("dark.*\nFIRST\n.*lit.*\nSECOND\n"));
}

TEST_F(Running, ProfileCountsNodesAndTurns) {
  const Outcome outcome = etho({"run", "counter.json", "--ticks", "3", "--profile"});
  EXPECT_EQ(outcome.out, "2\n3\n6\n");
  EXPECT_THAT(outcome.err, ContainsRegex("Time by behavior.*Time by node.*% +3 +demo +count\n.*Turns.* demo +turn"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("echo")));
}

TEST_F(Running, RealTimeTakesItsTime) {
  writeScene(R"("dt": 0.1)");
  const auto start = std::chrono::steady_clock::now();
  const Outcome outcome = etho({"run", "scene.json", "--realtime", "--ticks", "3"});
  EXPECT_GE(std::chrono::steady_clock::now() - start, std::chrono::milliseconds(300));
  EXPECT_EQ(outcome.code, 0);
  EXPECT_EQ(outcome.out, "2\n3\n6\n");
}

TEST_F(Running, RealTimeTakesKeysFromAPipeAndEndsWithIt) {
  write("keys.json", behavior(R"("nodes": {"key": {"type": "On key down", "then": "echo"},
                                          "echo": {"type": "Log", "in": {"message": {"from": "key.key"}}}})"));
  const Outcome outcome = shell(R"(printf 'e7 é\033[A\033[15~\001\r\n' | etho run keys.json --realtime)");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_EQ(outcome.out, "E\n7\nSpace\né\nUp\nEnter\n");
}

TEST_F(Running, RealTimeEndsAtAStop) {
  const Outcome outcome = etho({"run", "counter.json", "--realtime", "--ticks", "100000"});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("division-by-zero"));
}

TEST_F(Running, AChainOfFiftyThousandNodes) {
  constexpr int kLength = 50'000;
  std::string nodes = R"("start": {"type": "On start", "then": "n0"},)";
  for (int i = 0; i < kLength; ++i) {
    nodes += concat("\n\"n", i, R"(": {"type": "Set variable", "in": {"variable": "n", "value": {"expr": "n + 1"}}, )",
                    R"("then": "n)", i + 1, "\"},");
  }
  nodes += concat("\"n", kLength, R"(": {"type": "Log", "in": {"message": {"expr": "n"}}})");
  write("chain.json", behavior(concat(R"("variables": {"n": {"type": "int"}}, "nodes": {)", nodes, "}")));
  const Outcome outcome = etho({"run", "chain.json"});
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_EQ(outcome.out, "50000\n");
}

TEST_F(Running, AChainOfFiftyThousandPureNodes) {
  constexpr int kLength = 50'000;
  std::string nodes = R"("start": {"type": "On start", "then": "say"}, "p0": {"type": "Time"},)";
  for (int i = 0; i < kLength; ++i) {
    nodes += concat("\n\"p", i + 1, R"(": {"type": "Add", "in": {"a": {"from": "p)", i, R"("}, "b": 1}},)");
  }
  nodes += concat(R"("say": {"type": "Log", "in": {"message": {"from": "p)", kLength, "\"}}}");
  write("chain.json", behavior(concat(R"("nodes": {)", nodes, "}")));
  const Outcome outcome = etho({"run", "chain.json"});
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_EQ(outcome.out, "50000\n");
}

TEST_F(Running, EveryWayOfRunningPassesEveryScenario) {
  const std::vector<Arguments> ways = {
      {"--plain"}, {"--instruction-set", "baseline"}, {"--instruction-set", "avx2"}, {"--threads", "3"}};
  for (Arguments call : ways) {
    SCOPED_TRACE(testing::PrintToString(call));
    call.insert(call.begin(), {"test", sourceDir() / "e2e", sourceDir() / "samples"});
    const Outcome outcome = etho(call);
    EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  }
}

}  // namespace
}  // namespace etho::test
