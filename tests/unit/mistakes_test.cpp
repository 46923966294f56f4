// One mistake gives one error, in its place and with the likely fix (rule 7.1).
#include <cstring>

#include "schema/names.hpp"
#include "tests/unit/loading.hpp"
#include "tests/unit/marked_text.hpp"

namespace etho::test {
namespace {

std::string hintFor(std::string_view wrong, std::initializer_list<std::string_view> names) {
  Suggestion suggestion(wrong);
  for (const std::string_view name : names) suggestion.consider(name);
  return suggestion.hint();
}

TEST(Suggestion, FindsTheNameBehindASlip) {
  for (const char* slip : {"helth", "healthh", "heatlh", "HEALTH", "nealth"})
    EXPECT_EQ(hintFor(slip, {"stealthy", "health", "speed"}), "did you mean 'health'?") << slip;
  EXPECT_EQ(hintFor("positon", {"potion", "positions", "position"}), "did you mean 'position'?");
}

TEST(Suggestion, ListsAFewChoicesIfNoneIsClose) {
  EXPECT_EQ(hintFor("ajar", {"open", "closed", "open"}), "the choices are 'open', 'closed'");
  EXPECT_EQ(hintFor("ajar", {"open"}), "the only choice is 'open'");
  EXPECT_EQ(hintFor("ajar", {}), "");
  EXPECT_EQ(hintFor("ajar", {"b", "c", "d", "e", "f", "g", "h", "i", "k"}), "");
}

// Much in it depends on much else, so that one mistake has every chance to cause more errors.
constexpr std::string_view kWellWrittenScene = R"x({
  "etho": 1,
  "uses": [{
    "name": "guard",
    "uses": [{ "name": "twice", "variables": { "number": { "type": "int" } } }],
    "variables": { "health": { "type": "int", "value": 3 }, "route": { "type": "list<vec2>" } },
    "machines": { "brain": { "start": "idle", "states": ["idle", "chase"] } },
    "events": { "hit": { "damage": "int" } },
    "transitions": { "brain": [{ "from": "idle", "to": "chase", "on": "hit", "when": "@event.damage > health" }] },
    "nodes": {
      "hurt": { "type": "On event", "in": { "event": "hit" }, "then": "lose" },
      "left": { "type": "Subtract", "in": { "a": { "expr": "health" }, "b": { "from": "hurt.damage" } } },
      "lose": { "type": "Set variable", "in": { "variable": "health", "value": { "from": "left" } }, "then": "walk" },
      "walk": { "type": "For each", "in": { "list": { "expr": "route" } }, "out": { "body": "say" }, "then": "call" },
      "say": { "type": "Log", "in": { "message": { "text": "{@walk.item.x} {abs(@left)}" } } },
      "call": { "type": "Run behavior", "in": { "behavior": "twice" }, "with": { "number": 2 }, "then": "set.chase" },
      "set": { "type": "Set state", "in": { "machine": "brain" }, "out": { "chase": "tell" } },
      "tell": { "type": "Send event", "in": { "event": "hit" }, "with": { "damage": { "from": "call.number" } } },
      "tick": { "type": "On update", "then": "rest" },
      "rest": { "type": "Delay", "in": { "seconds": { "from": "tick.dt" } } }
    }
  }],
  "instances": [{ "behavior": "guard", "count": 2, "with": { "health": 5 } }]
})x";

struct Mistake {
  std::string_view right;  // Its first occurrence is replaced.
  std::string_view wrong;
  std::string_view words;
  std::string_view node{};
};

void expectOneErrorEach(std::initializer_list<Mistake> mistakes) {
  for (const Mistake& mistake : mistakes) {
    SCOPED_TRACE(mistake.wrong);
    const MarkedText marked(std::string(kWellWrittenScene)
                                .replace(kWellWrittenScene.find(mistake.right), mistake.right.size(), mistake.wrong));
    const Diagnostics errors = errorsIn(marked.text);
    marked.expectOneError(errors, mistake.words);
    EXPECT_EQ(errors.empty() ? "" : errors[0].node, mistake.node);
  }
}

TEST(Mistakes, TheSceneHasNone) { EXPECT_EQ(render(errorsIn(std::string(kWellWrittenScene))), ""); }

TEST(Mistakes, InKeysAndDeclarations) {
  expectOneErrorEach({
      {R"("etho": 1)", R"("etho": `2)", "1"},
      {R"("machines")", R"(`"machine")", "did you mean 'machines'?"},
      {R"("events")", R"(`"event")", "did you mean 'events'?"},
      {R"("nodes")", R"(`"Nodes")", "did you mean 'nodes'?"},
      {R"("instances")", R"(`"instance")", "did you mean 'instances'?"},
      {R"("type": "int", "value")", R"(`"typ": "int", "value")", "did you mean 'type'?"},
      {R"("int", "value")", R"(`"integer", "value")", "'integer'"},
      {R"("list<vec2>")", R"(`"list<vec4>")", "vec"},
      {R"("value": 3)", R"("value": `"3")", "an int"},
      {R"("damage": "int")", R"("damage": `"itn")", "did you mean 'int'?"},
      {R"("start": "idle")", R"("start": `"idel")", "did you mean 'idle'?"},
      {R"("chase"])", R"("chase", `"idle"])", "'idle'"},
      {R"(["idle", "chase"])", R"(`"idle")", "states"},
      {R"("behavior": "guard")", R"("behavior": `"gaurd")", "did you mean 'guard'?"},
      {R"("count": 2)", R"("count": `-2)", "count"},
      {R"("health": 5)", R"(`"helth": 5)", "did you mean 'health'?"},
  });
}

TEST(Mistakes, InRules) {
  constexpr std::string_view kRule = "transitions.brain[0]";
  expectOneErrorEach({
      {R"("brain": [)", R"(`"brian": [)", "did you mean 'brain'?"},
      {R"("to": "chase")", R"("to": `"chose")", "did you mean 'chase'?", kRule},
      {R"("on": "hit")", R"("on": `"hitt")", "did you mean 'hit'?", kRule},
      {"@event.damage", "@event.`damge", "did you mean 'damage'?", kRule},
      {"@event.damage > health", "`health", "a bool", kRule},
  });
}

TEST(Mistakes, InNodesAndTheirInputs) {
  expectOneErrorEach({
      {R"("On event")", R"(`"On evnt")", "did you mean 'On event'?", "hurt"},
      {R"("Subtract")", R"(`"Substract")", "did you mean 'Subtract'?", "left"},
      {R"("For each")", R"(`"For eahc")", "did you mean 'For each'?", "walk"},
      {R"("Set state")", R"(`"Set stat")", "did you mean 'Set state'?", "set"},
      {R"("in": { "list")", R"(`"inn": { "list")", "did you mean 'in'?", "walk"},
      {R"("list":)", R"(`"lst":)", "did you mean 'list'?", "walk"},
      {R"("event": "hit")", R"("event": `"hti")", "did you mean 'hit'?", "hurt"},
      {R"("variable": "health")", R"("variable": `"heath")", "did you mean 'health'?", "lose"},
      {R"("variable": "health")", R"("variable": `{ "expr": "'health'" })", "must be a literal", "lose"},
      {R"("machine": "brain")", R"("machine": `"bran")", "did you mean 'brain'?", "set"},
      {R"("behavior": "twice")", R"("behavior": `"twise")", "did you mean 'twice'?", "call"},
      {R"("number": 2)", R"(`"numbr": 2)", "did you mean 'number'?", "call"},
      {R"("number": 2)", R"("number": `2.5)", "an int", "call"},
      {R"("damage": { "from")", R"("damage": { `"form")", "did you mean 'from'?", "tell"},
      {R"("rest": { "type": "Delay", "in": { "seconds": { "from": "tick.dt" } })", R"(`"rest": { "type": "Delay")",
       "needs the input 'seconds'", "rest"},
  });
}

TEST(Mistakes, InExpressions) {
  expectOneErrorEach({
      {R"("expr": "health")", R"("expr": "1 + `helth * 2")", "did you mean 'health'?", "left"},
      {R"("expr": "health")", R"("expr": "health `+ 'a'")", "to_text", "left"},
      {R"("expr": "health")", R"("expr": "health +`")", "needs a value", "left"},
      {R"("expr": "route")", R"("expr": "`health")", "list", "walk"},
      {"abs(@left)", "`abbs(@left)", "did you mean 'abs'?", "say"},
      {"abs(@left)", "`abs(@left, 1)", "abs", "say"},
      {"item.x", "item`.z", "the choices are 'x', 'y'", "say"},
  });
}

TEST(Mistakes, InWires) {
  expectOneErrorEach({
      {R"("then": "lose")", R"("then": `"loose")", "did you mean 'lose'?", "hurt"},
      {R"("then": "walk")", R"(`"than": "walk")", "did you mean 'then'?", "lose"},
      {R"("then": "walk")", R"("then": `"left")", "a pure node", "lose"},
      {R"("body")", R"(`"boby")", "did you mean 'body'?", "walk"},
      {R"("body": "say")", R"("body": ["say", `"walk"])", "leads back", "walk"},
      {"set.chase", "set.`chace", "did you mean 'chase'?", "call"},
      {R"("chase": "tell")", R"(`"case": "tell")", "did you mean 'chase'?", "set"},
      {R"("from": "left")", R"("from": `"lfet")", "did you mean 'left'?", "lose"},
      {R"("hurt.damage")", R"("hurt.`damages")", "did you mean 'damage'?", "left"},
      {R"("hurt.damage")", R"(`"left")", "cycle", "left"},
      {R"("tick.dt")", R"(`"hurt.damage")", "never runs it", "rest"},
  });
}

TEST(Mistakes, SeveralAreReportedTogetherInTheOrderOfTheFile) {
  std::string text(kWellWrittenScene);
  for (const char* word : {"\"Delay", "\"Log", R"("start": "idle)"})
    text.insert(text.find(word) + std::strlen(word), "x");
  std::vector<int> lines;
  for (const Diagnostic& error : errorsIn(text)) lines.push_back(error.line);
  EXPECT_THAT(lines, testing::ElementsAre(7, 15, 20));
}

}  // namespace
}  // namespace etho::test
