// `etho test`: that a scenario fails when it should, and what it says then. The scenarios in e2e/ cover passing.
#include "schema/text.hpp"
#include "tests/command/sandbox.hpp"

namespace etho::test {
namespace {

using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class Scenarios : public CommandTest {
 protected:
  Scenarios() {
    write("demo.json", behavior(R"json("events": {"hit": {"damage": "int"}},
      "variables": {"n": {"type": "int"}, "x": {"type": "float", "value": 1000}, "friends": {"type": "list<instance>"},
                    "at": {"type": "vec2"}, "score": {"type": "int", "scope": "global"}},
      "machines": {"m": {"start": "on", "states": {"on": {"start": "low", "states": ["low"]}, "off": {}}}},
      "nodes": {
        "update": {"type": "On update", "then": ["count", "say"]},
        "count": {"type": "Set variable", "in": {"variable": "n", "value": {"expr": "n + 1"}}},
        "say": {"type": "Log", "in": {"message": {"expr": "n"}}},
        "hit": {"type": "On event", "in": {"event": "hit"}, "then": "share"},
        "share": {"type": "Log", "in": {"message": {"expr": "div(6, @hit.damage)"}}},
        "key": {"type": "On key down", "then": "spawn"},
        "spawn": {"type": "Spawn", "in": {"behavior": "demo"}}})json"));
  }

  // The steps begin on line 2.
  void writeSteps(std::string_view steps, const std::string& path = "s.scenario.json") const {
    write(path, concat(R"({"etho": 1, "uses": [")", (folder() / "demo.json").string(),
                       R"("], "instances": [{"behavior": "demo"}], "dt": 0.1, "steps": [)", "\n", steps, "\n]}"));
  }

  void expectPasses(std::string_view steps) const {
    writeSteps(steps);
    const Outcome outcome = etho({"test", "s.scenario.json"});
    EXPECT_EQ(outcome.code, 0) << steps;
    EXPECT_EQ(outcome.out, "1 passed, 0 failed\n") << steps;
  }

  std::string failureOf(std::string_view steps) const {
    writeSteps(steps);
    const Outcome outcome = etho({"test", "s.scenario.json"});
    EXPECT_EQ(outcome.code, 1) << steps;
    EXPECT_THAT(outcome.out, EndsWith("\n0 passed, 1 failed\n")) << steps;
    return outcome.out;
  }

  // `etho check` gives this one error, and the scenario is `invalid`.
  void expectInvalid(std::string_view steps, const std::string& words) const {
    expectPasses(concat(steps, R"(, {"expect": {"error": "invalid"}})"));
    const Outcome outcome = etho({"check", "s.scenario.json"});
    EXPECT_EQ(outcome.code, 1) << steps;
    EXPECT_THAT(outcome.err, testing::StartsWith("s.scenario.json:2:"));
    EXPECT_THAT(outcome.err, HasSubstr(words));
    EXPECT_EQ(outcome.err.find(": error: "), outcome.err.rfind(": error: ")) << outcome.err;
  }
};

TEST_F(Scenarios, AFolderIsSearchedInOrder) {
  writeSteps(R"({"expect": {"log": ["no"]}})", "all/z.scenario.json");
  writeSteps(R"({"expect": {"log": ["no"]}})", "all/deep/er/a.scenario.json");
  writeSteps(R"({"expect": {"log": []}})", "all/good.scenario.json");
  write("all/other.json", "not a scenario");
  const Outcome outcome = etho({"test", "all"});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(
      outcome.out,
      ContainsRegex("^FAILED all/deep/er/a.scenario.json\n.*FAILED all/z.scenario.json\n.*\n1 passed, 2 failed\n$"));
}

TEST_F(Scenarios, AFolderWithoutOneFails) {
  const Outcome outcome = etho({"test", "."});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.out, HasSubstr("there is no *.scenario.json"));
}

TEST_F(Scenarios, AWrongLogIsShownAsADiff) {
  EXPECT_EQ(failureOf(R"({"tick": 6},
{"expect": {"log": ["1", "2", "3", "4", "five", "6"]}})"),
            R"(FAILED s.scenario.json
s.scenario.json:3:13: error: the log is not as expected
 3 | {"expect": {"log": ["1", "2", "3", "4", "five", "6"]}}
   |             ^~~~~
  - expected, + actual:
    ...
    "3"
    "4"
  - "five"
  + "5"
    "6"

0 passed, 1 failed
)");
}

TEST_F(Scenarios, TheDiffOfAHugeLogIsShort) {
  const std::string report = failureOf(R"({"tick": 100000}, {"expect": {"log": ["1"]}})");
  EXPECT_THAT(report, HasSubstr("1 expected, 100000 logged"));
  EXPECT_LT(report.size(), 2000U);
}

TEST_F(Scenarios, EachFailedPathIsShownWithWhatThereIs) {
  const std::string report =
      failureOf(R"({"expect": {"variables": {"score": 3, "demo.at": [0, 1]}, "states": {"demo.m": "off"}}})");
  EXPECT_THAT(report, ContainsRegex("'score'.*- 3\n  \\+ 0\n.*'demo.at'.*- \\(0, 1\\)\n  \\+ \\(0, 0\\)\n"
                                    ".*'demo.m'.*- off\n  \\+ on > low\n"));
  EXPECT_THAT(failureOf(R"({"expect": {"states": {"demo.m": null}}})"), HasSubstr("- (no state)"));
  EXPECT_THAT(failureOf(R"({"expect": {"variables": {"demo.friends": ["demo"]}}})"), HasSubstr("- [demo]\n  + []"));
}

TEST_F(Scenarios, FloatsMayDifferALittle) {
  expectPasses(R"({"expect": {"variables": {"demo.x": 1000.0000009, "demo.at": [9e-13, 0]}}})");
  failureOf(R"({"expect": {"variables": {"demo.x": 1000.0000011}}})");
  failureOf(R"({"expect": {"variables": {"demo.at": [0, 2e-12]}}})");
}

TEST_F(Scenarios, NoCheckIsAFailure) {
  EXPECT_THAT(failureOf(R"({"tick": 1}, {"expect": {}}, {"expect": {"states": {}}})"), HasSubstr("has no check"));
  EXPECT_EQ(etho({"test", "demo.json"}).code, 1);
}

TEST_F(Scenarios, AStopMustBeExpectedExactly) {
  EXPECT_THAT(failureOf(R"({"expect": {"log": []}}, {"send": "hit"})"), HasSubstr("[division-by-zero]"));
  EXPECT_THAT(failureOf(R"({"send": "hit"}, {"expect": {"error": "too-deep"}})"),
              HasSubstr("- too-deep\n  + division-by-zero in node 'share'"));
  failureOf(R"({"send": "hit"}, {"expect": {"error": "division-by-zero", "error_node": "say"}})");
  EXPECT_THAT(failureOf(R"({"expect": {"error": "division-by-zero"}}, {"send": "hit"})"), HasSubstr("+ (no error)"));
  failureOf(R"({"expect": {"error": "invalid"}})");
}

TEST_F(Scenarios, WaitRoundsUpToWholeTicks) {
  expectPasses(R"({"wait": 0}, {"wait": -1}, {"tick": 0}, {"expect": {"log": []}},
                  {"wait": 0.3}, {"expect": {"variables": {"demo.n": 3}}},
                  {"wait": 0.11}, {"tick": 1, "dt": 0}, {"expect": {"variables": {"demo.n": 6}}})");
}

TEST_F(Scenarios, ASpawnedNameServesLaterSteps) {
  expectPasses(R"({"key": "A"}, {"spawn": "demo", "name": "kid", "with": {"friends": ["demo"]}},
                  {"set": {"demo.friends": ["kid", null], "kid.n": 5}},
                  {"expect": {"variables": {"demo.friends": ["kid", null], "kid.friends": ["demo"], "kid.n": 5}}},
                  {"destroy": "kid"}, {"expect": {"states": {"kid.m": null}}},
                  {"spawn": "demo", "name": "kid"}, {"expect": {"states": {"kid.m": "on"}, "variables": {"kid.n": 0}}})");
}

TEST_F(Scenarios, WhatIsNotThereFailsItsCheck) {
  EXPECT_THAT(failureOf(R"({"destroy": "demo"}, {"expect": {"variables": {"demo.n": 0}}})"), HasSubstr("has ended"));
  EXPECT_THAT(failureOf(R"({"send": "hit"}, {"spawn": "demo", "name": "kid"},
                           {"expect": {"error": "division-by-zero", "states": {"kid.m": null}}})"),
              HasSubstr("never spawned"));
  EXPECT_THAT(failureOf(R"({"send": "ghost"}, {"expect": {"error": "invalid", "variables": {"score": 0}}})"),
              HasSubstr("the scene did not load"));
}

TEST_F(Scenarios, AWrongNameInAStepIsALoadError) {
  expectInvalid(R"({"send": "hti"})", "did you mean 'hit'?");
  expectInvalid(R"({"send": "hit", "to": "dmeo"})", "did you mean 'demo'?");
  expectInvalid(R"({"send": "hit", "with": {"damge": 1}})", "did you mean 'damage'?");
  expectInvalid(R"({"spawn": "dmeo", "name": "kid"}, {"set": {"kid.what": 1}})", "unknown behavior 'dmeo'");
  expectInvalid(R"({"destroy": "kid"}, {"spawn": "demo", "name": "kid"})", "unknown instance 'kid'");
  expectInvalid(R"({"spawn": "demo", "name": "demo"})", "already an instance named 'demo'");
  expectInvalid(R"({"collide": ["demo", "wall"]})", "unknown instance 'wall'");
  expectInvalid(R"({"set": {"demo.freinds": []}})", ":2:16: error: unknown variable 'freinds'");
  expectInvalid(R"({"set": {"n": 1}})", "its path needs an instance");
  expectInvalid(R"({"set_state": {"demo.m": "of"}})", "has no state 'of'");
}

TEST_F(Scenarios, AMalformedStepIsALoadError) {
  expectInvalid("3", "a step must be an object");
  expectInvalid("{}", "unknown kind of step");
  expectInvalid(R"({"tik": 1, "dt": 1})", "did you mean 'tick'?");
  expectInvalid(R"({"tick": 1, "key": "E"})", "a step does one thing");
  expectInvalid(R"({"wait": 1, "dt": 1})", "unknown key 'dt'");
  expectInvalid(R"({"tick": -1})", "whole number");
  expectInvalid(R"({"tick": 1.5})", "whole number");
  expectInvalid(R"({"fixed_tick": 1e12})", "whole number");
  expectInvalid(R"({"tick": 1, "dt": -0.1})", "0 or more");
  expectInvalid(R"({"wait": 1e300})", "too long");
  expectInvalid(R"({"collide": ["demo"]})", "two instances");
  expectInvalid(R"({"set": {"score": "high"}})", "expected an int");
}

TEST_F(Scenarios, AMalformedExpectCannotExpectItsOwnError) {
  failureOf(R"({"expect": {"error": "invalid", "eror_node": "say"}})");
  failureOf(R"({"expect": {"error": "invalid", "log": "x"}})");
  failureOf(R"({"expect": {"error": "invalid"}, "tick": 1})");
  failureOf(R"({"expect": {"error": "invalid"}, "times": 1})");
  failureOf(R"({"expect": {"error": "invalid"}},)");
  EXPECT_THAT(failureOf(R"({"expect": {"error": "invalld"}})"), HasSubstr("did you mean 'invalid'?"));
}

TEST_F(Scenarios, ALoadErrorIsNotBuriedUnderChecks) {
  const std::string report = failureOf(R"({"send": "ghost"}, {"expect": {"log": ["a"], "variables": {"score": 1}}})");
  EXPECT_THAT(report, HasSubstr("unknown event 'ghost'"));
  EXPECT_THAT(report, Not(HasSubstr("expected")));
}

}  // namespace
}  // namespace etho::test
