// The warnings of `etho check`, and the errors for texts that no state's name can match.
#include <nlohmann/json.hpp>

#include "schema/text.hpp"
#include "tests/command/sandbox.hpp"

namespace etho::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Lines = std::vector<std::string>;

constexpr std::string_view kMachine = R"("machines": {"m": {"start": "a", "states": {"a": {},
  "b": {"start": "b1", "states": {"b1": {}, "b2": {}}},
  "c": {"regions": {"left": {"start": "l1", "states": ["l1", "l2"]}, "right": {"start": "r1", "states": ["r1"]}}}}}})";

std::string sceneOf(std::string_view behaviors, std::string_view steps = "") {
  return concat(R"({"etho": 1, "uses": [)", behaviors, R"(], "instances": [], "steps": [)", steps, "]}");
}

class Warnings : public CommandTest {
 protected:
  nlohmann::json check(const std::string& text) {
    write("a.json", text);
    return nlohmann::json::parse(etho({"check", "--format", "json", "a.json"}).out);
  }

  // For each warning with the code, its node or else its message.
  Lines placesOf(std::string_view code, const std::string& text) {
    const nlohmann::json found = check(text);
    EXPECT_THAT(found["errors"], IsEmpty()) << found["errors"];
    Lines places;
    for (const nlohmann::json& warning : found["warnings"]) {
      if (warning["code"] == code)
        places.push_back(warning["node"].get<std::string>().empty() ? warning["message"] : warning["node"]);
    }
    return places;
  }

  Lines unentered(const std::string& text) {
    Lines states = placesOf("unentered-state", text);
    for (std::string& message : states) {
      message.erase(0, message.find('\'') + 1);
      message.erase(message.find('\''));
    }
    return states;
  }

  bool hidesLast(std::string_view rules) {
    const std::string keys = concat(kMachine, R"(, "events": {"e": {}}, "transitions": {"m": [)", rules, "]}");
    return !placesOf("hidden-rule", behavior(keys)).empty();
  }

  // The nodes may lead to `wait`, which sets 'a' a second later, and to `set`, which does so at once.
  bool setsLate(std::string_view nodes, bool hasRule = true, std::string_view functions = "") {
    const std::string keys = concat(kMachine, R"(, "events": {"e": {}}, "functions": {)", functions,
                                    R"(}, "transitions": {"m": [)", hasRule ? R"({"key": "X", "to": "c"})" : "",
                                    R"(]}, "nodes": {"wait": {"type": "Delay", "in": {"seconds": 1}, "then": "set"},
      "set": {"type": "Set state", "in": {"machine": "m", "state": "a"}}, )",
                                    nodes, "}");
    return !placesOf("uncancelled-wait", behavior(keys)).empty();
  }

  // The message and the hint of the error, if there is one.
  std::string errorIn(std::string_view node) {
    const nlohmann::json errors = check(behavior(concat(kMachine, R"(, "nodes": {
      "in": {"type": "On state entered", "in": {"machine": "m"}},
      "out": {"type": "On state exited", "in": {"machine": "m"}},
      "now": {"type": "Current state", "in": {"machine": "m"}},
      "say": {"type": "Log", "in": {"message": 1}}, "it": )",
                                                        node, "}")))["errors"];
    return errors.empty() ? ""
                          : concat(errors[0]["message"].get<std::string>(), "; ", errors[0]["hint"].get<std::string>());
  }

  std::string errorInCondition(std::string_view condition) {
    return errorIn(concat(R"({"type": "Branch", "in": {"condition": {"expr": ")", condition, R"("}}})"));
  }
};

TEST_F(Warnings, TheSamplesAndBenchmarksHaveNone) {
  Arguments call = {"check", "--strict"};
  for (const char* folder : {"samples", "tests/bench"}) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(sourceDir() / folder)) {
      const std::string path = entry.path();
      const bool isGraph =
          path.ends_with(".etho.json") || path.ends_with(".scene.json") || path.ends_with(".scenario.json");
      const bool needsItsHost = path.ends_with("mover.etho.json");
      if (isGraph && !needsItsHost) call.push_back(path);
    }
  }
  EXPECT_GT(call.size(), 30);
  const Outcome outcome = etho(call);
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(outcome.code, 0);
}

TEST_F(Warnings, FailOnlyAStrictCheck) {
  const std::string nodes = R"("nodes": {"say": {"type": "Log", "in": {"message": 1}}})";
  write("a.json", behavior(nodes));
  const Outcome outcome = etho({"check", "a.json"});
  EXPECT_EQ(outcome.code, 0);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("warning: in node 'say': no flow runs this node [unreached-node]"));
  EXPECT_EQ(etho({"check", "--strict", "a.json"}).code, 1);
  EXPECT_EQ(etho({"run", "a.json"}).err, "");

  EXPECT_THAT(placesOf("unreached-node", behavior(R"("allow": ["unreached-node"], )" + nodes)), IsEmpty());
  const nlohmann::json mistyped = check(behavior(R"("allow": ["unreached-nod"], )" + nodes));
  EXPECT_EQ(mistyped["errors"][0]["hint"], "did you mean 'unreached-node'?");
  EXPECT_THAT(mistyped["warnings"], IsEmpty());
}

TEST_F(Warnings, OnlyTheFirstOfDeadNodesIsNamed) {
  EXPECT_THAT(placesOf("unreached-node", behavior(concat(kMachine, R"(, "nodes": {
    "start": {"type": "On start", "then": ["once.reset", "branch"]},
    "which": {"type": "State machine", "in": {"machine": "m"}},
    "branch": {"type": "State branch", "in": {"machine": {"from": "which"}}},
    "once": {"type": "Do once", "then": "follows"},
    "follows": {"type": "Log", "in": {"message": 1}},
    "ping": {"type": "Delay", "in": {"seconds": 1}, "then": "pong"},
    "pong": {"type": "Delay", "in": {"seconds": 1}, "then": "ping"},
    "now": {"type": "Time"},
    "later": {"type": "Add", "in": {"a": {"from": "now"}, "b": 1}}})"))),
              ElementsAre("once", "ping", "later"));
}

TEST_F(Warnings, FunctionsAndEventsAreJudgedInAScene) {
  const std::string demo = R"json({"etho": 1, "name": "demo", "events": {"lost": {}, "awaited": {}, "ruled": {}},
    "uses": [{"name": "library", "functions": {"spare": {"returns": "int", "value": 1}}}],
    "machines": {"m": {"states": ["a"]}}, "transitions": {"m": [{"on": "ruled", "to": "a", "when": "used()"}]},
    "functions": {"used": {"returns": "bool", "value": true}, "inner": {"returns": "int", "value": 1},
                  "outer": {"returns": "int", "value": {"expr": "inner() + outer()"}}},
    "nodes": {"start": {"type": "On start", "then": ["one", "two", "three", "wait"]},
      "one": {"type": "Send event", "in": {"event": "lost"}},
      "two": {"type": "Send event", "in": {"event": "awaited"}},
      "three": {"type": "Broadcast event", "in": {"event": "ruled"}},
      "wait": {"type": "Wait for event", "in": {"event": "awaited"}}}})json";
  EXPECT_THAT(check(demo)["warnings"], IsEmpty());
  EXPECT_THAT(placesOf("unused-function", sceneOf(demo)), ElementsAre("outer"));
  EXPECT_THAT(placesOf("unheard-event", sceneOf(demo)), ElementsAre("one"));
  EXPECT_THAT(check(sceneOf(demo, R"({"tick": 1})"))["warnings"], IsEmpty());
}

TEST_F(Warnings, OnlyTheOutermostUnenteredStateIsNamed) {
  const auto withRules = [](std::string_view rules) {
    return behavior(concat(kMachine, R"(, "transitions": {"m": [)", rules, "]}"));
  };
  EXPECT_THAT(unentered(withRules(R"({"to": "a"})")), ElementsAre("b", "c"));
  EXPECT_THAT(unentered(withRules(R"({"to": "b"}, {"to": "c"})")), ElementsAre("b2", "l2"));
  EXPECT_THAT(unentered(withRules(R"({"to": "b2"}, {"to": "l2"})")), ElementsAre("b1"));
  EXPECT_THAT(unentered(withRules(R"({"from": "b2", "to": "b2", "restart": true})")), ElementsAre("b", "c"));
  EXPECT_THAT(unentered(sceneOf(withRules(R"({"to": "l2"})"),
                                R"({"spawn": "demo", "name": "d"}, {"set_state": {"d.m": "b"}})")),
              ElementsAre("b2"));
  EXPECT_THAT(unentered(behavior(concat(kMachine, R"(, "nodes": {"key": {"type": "On key down", "then": "set"},
    "set": {"type": "Set state", "in": {"machine": "m", "state": {"from": "key.key"}}}})"))),
              IsEmpty());
}

TEST_F(Warnings, SharedMachinesAreEnteredFromElsewhere) {
  const std::string demo = R"({"etho": 1, "name": "demo", "machines": {"m": {"states": ["a", "b"]}},
    "uses": [{"name": "library", "machines": {"m": {"states": ["a", "b"]}, "g": {"scope": "global", "states": ["on"]}},
      "functions": {"enter": {"nodes": {"call": {"type": "On call", "then": "set.a"},
                                        "set": {"type": "Set state", "in": {"machine": "m"}}}}}}],
    "nodes": {"start": {"type": "On start", "then": "go"}, "go": {"type": "enter"}}})";
  EXPECT_THAT(unentered(demo), ElementsAre("b"));
  EXPECT_THAT(unentered(sceneOf(demo)), ElementsAre("b", "on"));
}

TEST_F(Warnings, ARuleIsHiddenByOneThatAlwaysMatchesFirst) {
  for (
      const char* rules : {
          R"({"to": "a"}, {"from": "b", "to": "c", "when": "time() > 1"})",
          R"({"from": "b", "to": "a", "on": "e"}, {"from": "b2", "to": "c", "on": "e"})",
          R"({"from": "b", "to": "a", "after": 1}, {"from": "b1", "to": "c", "after": 2})",
          R"({"from": "a", "to": "b"}, {"from": "b", "to": "a"}, {"from": ["a", "b"], "to": "c"})",
          R"({"except": "c", "to": "b", "key": "E"}, {"from": "a", "to": "c", "key": "e"})",
          R"({"to": "b", "when": "time() > 1"}, {"to": "c", "when": "time() > 1"})",
          R"({"from": "a", "to": "b", "action": "x", "buffer": 1}, {"from": "a", "to": "c", "action": "x", "buffer": 1})",
      }) {
    EXPECT_TRUE(hidesLast(rules)) << rules;
  }
  for (const char* rules : {
           R"({"to": "a"}, {"to": "b", "on": "e"})",
           R"({"to": "a", "key": "A"}, {"to": "b", "key": "B"})",
           R"({"to": "a", "when": "time() > 2"}, {"to": "b", "when": "time() > 1"})",
           R"({"from": "b1", "to": "a"}, {"from": "b", "to": "c"})",
           R"({"from": "a", "to": "b"}, {"from": ["a", "b"], "to": "c"})",
           R"({"from": "a", "to": "b", "after": 2}, {"from": "a", "to": "c", "after": 1})",
           R"({"to": "a", "after": 1}, {"from": "b", "to": "c", "after": 2})",
           R"({"from": "a", "to": "b", "for": 1}, {"from": "a", "to": "c"})",
           R"({"to": "r1", "key": "A"}, {"to": "l2", "key": "A"})",
           R"({"except": "r1", "to": "a"}, {"from": "l1", "to": "b"})",
           R"({"to": "b", "action": "x"}, {"from": "a", "to": "c", "action": "x", "buffer": 1})",
       }) {
    EXPECT_FALSE(hidesLast(rules)) << rules;
  }
}

TEST_F(Warnings, AWaitThatNoMoveCancelsMustNotEndInSetState) {
  for (const char* nodes : {
           R"("on": {"type": "On key down", "then": "wait"})",
           R"("on": {"type": "On start", "then": "wait"})",
           R"("on": {"type": "On state exited", "in": {"machine": "m"}, "then": "wait"})",
           R"("on": {"type": "On key down", "then": ["nap", "set"]}, "nap": {"type": "Delay", "in": {"seconds": 1}})",
           R"("on": {"type": "On key down", "then": "go.b"}, "go": {"type": "Set state", "in": {"machine": "m"},
              "then": "hear"}, "hear": {"type": "Wait for event", "in": {"event": "e"}, "then": "set"})",
       }) {
    EXPECT_TRUE(setsLate(nodes)) << nodes;
  }
  for (const char* nodes : {
           R"("on": {"type": "On state entered", "in": {"machine": "m"}, "out": {"b": "wait"}})",
           R"("on": {"type": "On key down", "then": ["set", "nap"]}, "nap": {"type": "Delay", "in": {"seconds": 1}})",
           R"("on": {"type": "On key down", "then": "nap"}, "nap": {"type": "Delay", "in": {"seconds": 1},
              "then": "if"}, "if": {"type": "State branch", "in": {"machine": "m"}, "out": {"b": "set"}})",
           R"json("on": {"type": "On key down", "then": "nap"}, "nap": {"type": "Delay", "in": {"seconds": 1},
              "then": "if"}, "if": {"type": "Branch", "in": {"condition": {"expr": "in_state('m', 'b')"}},
              "out": {"true": "set"}})json",
           R"("on": {"type": "On start", "then": "hear"},
              "hear": {"type": "Wait for event", "in": {"event": "e"}, "then": "set"})",
           R"("on": {"type": "On start", "then": "race"}, "hear": {"type": "Wait for event", "in": {"event": "e"}},
              "race": {"type": "Fork", "in": {"until": "first"}, "out": {"late": "wait", "stop": "hear"}})",
       }) {
    EXPECT_FALSE(setsLate(nodes)) << nodes;
  }
}

TEST_F(Warnings, AMachinesOnlyMoverMayWaitUnlessItOverlapsItself) {
  const auto setsLateAlone = [this](std::string_view event, std::string_view busy) {
    return setsLate(concat(R"("on": {"type": ")", event, R"(", "then": ["set.b", "nap"]},
      "nap": {"type": "Delay", "in": {"seconds": 1, "busy": ")",
                           busy, R"("}, "then": "back.a"},
      "back": {"type": "Set state", "in": {"machine": "m"}})"),
                    false);
  };
  EXPECT_FALSE(setsLateAlone("On start", "overlap"));
  EXPECT_FALSE(setsLateAlone("On key down", "restart"));
  EXPECT_TRUE(setsLateAlone("On key down", "overlap"));
}

TEST_F(Warnings, AWaitInAFunctionBelongsToItsCallersFlow) {
  const char* nap = R"("nap": {"nodes": {"call": {"type": "On call", "then": "wait"},
                                         "wait": {"type": "Delay", "in": {"seconds": 1}}}})";
  const std::string call = R"(, "then": "rest"}, "rest": {"type": "nap", "then": "set"})";
  EXPECT_TRUE(setsLate(R"("on": {"type": "On key down")" + call, true, nap));
  EXPECT_FALSE(setsLate(R"("on": {"type": "On state entered", "in": {"machine": "m"})" + call, true, nap));
}

TEST_F(Warnings, ATextThatNoStatesNameCanMatchIsAnError) {
  for (const char* condition :
       {"@in.state == 'b'", "@in.previous == ''", "@out.next != 'l2'", "@now == 'c'",
        "current_state('m', 'left') == 'l1'", "contains(['a', 'b1', ''], @now)", "contains('a b', @now)"}) {
    EXPECT_EQ(errorInCondition(condition), "") << condition;
  }
  EXPECT_THAT(errorInCondition("'lefft' != @in.state"), HasSubstr("did you mean 'left'?"));
  EXPECT_THAT(errorInCondition("@out.state == ''"), HasSubstr("'state' is never ''"));
  EXPECT_THAT(errorInCondition("@in.previous == 'b'"), HasSubstr("in_state('m', 'b')"));
  EXPECT_THAT(errorInCondition("@now == 'l1'"), HasSubstr("another region"));
  EXPECT_THAT(errorInCondition("contains(['a', 'z'], @out.next)"), HasSubstr("'next' is never 'z'"));
  EXPECT_THAT(errorInCondition("contains([@now, 'z'], @out.next)"), HasSubstr("'next' is never 'z'"));
  EXPECT_THAT(errorIn(R"({"type": "Equal", "in": {"a": {"from": "now"}, "b": "z"}})"), HasSubstr("never 'z'"));
  EXPECT_THAT(errorIn(R"({"type": "Switch", "in": {"value": {"from": "out.next"}}, "out": {"a": "say", "b": "say"}})"),
              HasSubstr("never 'b'"));
}

}  // namespace
}  // namespace etho::test
