// Loading through the command: `uses` by path, the text of errors, and files that are odd or bad.
#include <sys/stat.h>

#include <nlohmann/json.hpp>

#include "schema/text.hpp"
#include "tests/command/sandbox.hpp"

namespace etho::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Loading : public CommandTest {
 protected:
  // Each subcommand must give this one error, and exit with 1.
  void expectRefused(const std::string& file, const std::string& words) const {
    SCOPED_TRACE(words);
    for (const char* subcommand : {"check", "run", "test"}) {
      const Outcome outcome = etho({subcommand, file});
      const std::string text = outcome.out + outcome.err;
      EXPECT_EQ(outcome.code, 1) << text;
      EXPECT_THAT(text, HasSubstr(words));
      EXPECT_EQ(text.find(": error: "), text.rfind(": error: ")) << text;
    }
  }

  void expectTextRefused(std::string_view text, const std::string& words) const {
    write("bad.json", text);
    expectRefused("bad.json", words);
  }
};

std::string logging(std::string_view message) {
  return behavior(concat(R"("variables": {"health": {"type": "int"}}, "nodes": {
"start": {"type": "On start", "then": "say"},
"say": {"type": "Log", "in": {"message": )",
                         message, "}}}"));
}

TEST_F(Loading, UsesAreRelativeToTheirFileAndLoadedOnceEvenInACycle) {
  write("lib/a.json", greeter("a", R"("deep/b.json", "./a.json")"));
  write("lib/deep/b.json", greeter("b", R"("../a.json")"));
  write("levels/one.json", R"({"etho": 1, "uses": ["../lib/a.json", "../lib/deep/../deep/b.json"],
                               "instances": [{"behavior": "a"}, {"behavior": "b"}]})");
  EXPECT_EQ(etho({"run", "levels/one.json"}).out, "b\na\n");
  EXPECT_EQ(shell("cd lib/deep && etho run ../../levels/one.json").out, "b\na\n");
}

TEST_F(Loading, AFewBytesCannotStandForTooMuch) {
  nlohmann::json file = {{"etho", 1}, {"name", "heavy"}};
  file["structs"]["S0"]["x"] = "int";
  for (int depth = 1; depth < 100; ++depth) file["structs"][concat("S", depth)]["x"] = concat("S", depth - 1);
  for (int field = 0; field < 250; ++field) file["structs"]["Wide"][concat("f", field)] = "S99";
  for (int variable = 0; variable < 300; ++variable) file["variables"][concat("v", variable)]["type"] = "Wide";
  expectTextRefused(file.dump(), "values and instructions");
}

TEST_F(Loading, AnInputFileSaysWhatItIs) {
  expectTextRefused(R"({"etho": 1, "actions": {"jump": "Space"}})", "this file maps input");
}

TEST_F(Loading, AccentsAndSpacesWorkInNamesAndPaths) {
  write("mes jeux/été/la porte.json", greeter("porte d entrée"));
  write("mes jeux/scène 1.scenario.json", R"({"etho": 1, "uses": ["été/la porte.json"],
    "instances": [{"behavior": "porte d entrée"}], "steps": [{"expect": {"log": ["porte d entrée"]}}]})");
  EXPECT_EQ(etho({"test", "mes jeux"}).out, "1 passed, 0 failed\n");
}

TEST_F(Loading, AByteOrderMarkCrlfTabsAndAnyKeyOrderWork) {
  write("a.json",
        "\xEF\xBB\xBF{\r\n\t\"nodes\": {\r\n\t\t\"say\": {\"in\": {\"message\": \"hi\"}, \"type\": \"Log\"},\r\n"
        "\t\t\"start\": {\"then\": \"say\", \"type\": \"On start\"}},\r\n\t\"name\": \"a\", \"etho\": 1\r\n}\r\n");
  EXPECT_EQ(etho({"run", "a.json"}).out, "hi\n");
}

TEST_F(Loading, CheckRunsNothingAndSaysNothingIfAllIsWell) {
  write("a.json", greeter("a"));
  const Outcome outcome = shell("etho check a.json a.json");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_EQ(outcome.out, "");
}

TEST_F(Loading, AnErrorPointsIntoItsExpression) {
  write("a.json", logging(R"({"expr": "1 + helth"})"));
  EXPECT_EQ(etho({"check", "a.json"}).err, R"(a.json:4:56: error: in node 'say': unknown variable 'helth'
 4 | "say": {"type": "Log", "in": {"message": {"expr": "1 + helth"}}}}}
   |                                                        ^~~~~
   help: did you mean 'health'?
)");
}

TEST_F(Loading, ErrorsAsJson) {
  write("a.json", logging(R"({"expr": "1 + helth"})"));
  const Outcome outcome = etho({"check", "--format", "json", "a.json"});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(nlohmann::json::parse(outcome.out), nlohmann::json::parse(R"({"errors": [{
    "file": "a.json", "line": 4, "column": 56, "length": 5, "behavior": "demo", "node": "say",
    "message": "unknown variable 'helth'", "hint": "did you mean 'health'?"}], "warnings": []})"));

  write("good.json", greeter("a"));
  EXPECT_EQ(etho({"check", "--format", "json", "good.json"}).out, "{\"errors\":[],\"warnings\":[]}\n");
  EXPECT_TRUE(nlohmann::json::accept(etho({"check", "--format", "json", "no\xFF\"such"}).out));
}

TEST_F(Loading, AnErrorInASharedFileIsReportedOnceAndThere) {
  write("lib/bad.json", logging(R"({"expr": "helth"})"));
  write("a.json", greeter("a", R"("lib/bad.json")"));
  write("b.json", greeter("b", R"("lib/bad.json")"));
  const std::string errors = etho({"check", "a.json", "b.json"}).err;
  EXPECT_THAT(errors, StartsWith("lib/bad.json:4:"));
  EXPECT_EQ(errors, etho({"check", "lib/bad.json"}).err);
}

TEST_F(Loading, AListingShowsTheCode) {
  write("a.json", logging(R"({"expr": "health + 2 * 3"})"));
  const Outcome outcome = etho({"check", "--listing", "a.json"});
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.out, HasSubstr("health"));
  EXPECT_NE(outcome.out, etho({"check", "--listing", "--plain", "a.json"}).out);
}

TEST_F(Loading, AMistypedNameGivesOneErrorWithTheFix) {
  const auto withNode = [](std::string_view node) {
    return behavior(concat(R"("machines": {"door": {"states": ["open", "closed"]}}, "events": {"knock": {}},
      "variables": {"count": {"type": "int"}},
      "nodes": {"start": {"type": "On start", "then": "it"}, "it": )",
                           node, "}"));
  };
  expectTextRefused(withNode(R"({"type": "Set sate"})"), "did you mean 'Set state'?");
  expectTextRefused(withNode(R"({"type": "Log", "in": {"mesage": 1}})"), "did you mean 'message'?");
  expectTextRefused(withNode(R"({"type": "Set state", "in": {"machine": "door", "state": "opne"}})"),
                    "did you mean 'open'?");
  expectTextRefused(withNode(R"({"type": "Set variable", "in": {"variable": "cuont", "value": 1}})"),
                    "did you mean 'count'?");
  expectTextRefused(withNode(R"({"type": "Send event", "in": {"event": "knok"}})"), "did you mean 'knock'?");
}

TEST_F(Loading, BrokenJsonSaysWhatIsBroken) {
  expectTextRefused("", "the file is empty");
  expectTextRefused(R"({"etho": 1, "name": "a")", "bad.json:1:1: error: the file ends before");
  expectTextRefused("{\"etho\": 1, // why\n\"name\": \"a\"}", "bad.json:1:13: error: JSON has no comments");
  expectTextRefused(R"({"etho": 1, "name": "a",})", "bad.json:1:24: error: JSON allows no trailing comma");
  expectTextRefused("{\"etho\": 1, \"name\": \"caf\xE9\"}", "invalid UTF-8");
  expectTextRefused(R"({"etho": 1, "name": "a", "name": "b"})", "'name' is repeated");
}

TEST_F(Loading, WrongTypesAreRefused) {
  expectTextRefused("[]", "must be an object");
  expectTextRefused("null", "must be an object");
  expectTextRefused(behavior(R"("nodes": [])"), "'nodes' must be an object");
  expectTextRefused(R"({"etho": 2, "name": "a"})", "newer Etho");
  expectTextRefused(logging(R"({"expr": "1 + true"})"), "bool");
  expectTextRefused(R"({"etho": 1, "instances": [], "steps": {}})", "'steps' must be a list");
}

TEST_F(Loading, WhatIsNoFileIsRefused) {
  expectRefused("missing.json", "missing.json: error: cannot load this: there is no such file");
  expectTextRefused(greeter("a", R"("missing.json")"), "cannot load 'missing.json'");
  fs::create_directory(folder() / "folder");
  expectRefused("folder", "folder");
  expectTextRefused(greeter("a", R"("folder")"), "it is a folder");
  ASSERT_EQ(mkfifo((folder() / "pipe").c_str(), S_IRUSR | S_IWUSR), 0);
  expectRefused("pipe", "not a regular file");
}

TEST_F(Loading, TheLimitsOfRule71AreKept) {
  expectTextRefused(std::string(100'000, '['), "nested more than 128 deep");
  expectTextRefused(logging(concat(R"({"expr": ")", std::string(100'000, '('), "\"}")), "128");
  expectTextRefused(logging(concat(R"({"expr": ")", std::string(100'000, '-'), "1\"}")), "128");
  fs::resize_file(folder() / "bad.json", (64U << 20U) + 1);
  expectRefused("bad.json", "64 MiB");
}

TEST_F(Loading, NamesCannotSteerTheTerminal) {
  write("\x1b[2J.json", behavior(R"("nodes": {"a": {"type": "\u001b[2J"}})"));
  const std::string printed = shell("etho check *.json; etho test *.json; etho *.json").out;
  EXPECT_THAT(printed, HasSubstr("unknown node type"));
  EXPECT_THAT(printed, Not(HasSubstr("\x1b")));
}

}  // namespace
}  // namespace etho::test
