// The files that are generated from the registry: that they are up to date, and that the JSON Schemas are right.
#include <nlohmann/json.hpp>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "e2e/manifest.hpp"
#include "e2e/scenario.hpp"
#include "tests/command/sandbox.hpp"

namespace etho::test {
namespace {

namespace fs = std::filesystem;
using Adapter = valijson::adapters::NlohmannJsonAdapter;
using Generated = CommandTest;

class SchemaFile {
 public:
  explicit SchemaFile(const std::string& kind) {
    const auto json = nlohmann::json::parse(readFile(sourceDir() / "schema" / (kind + ".schema.json")));
    valijson::SchemaParser(valijson::SchemaParser::kDraft7).populateSchema(Adapter(json), schema_);
  }

  bool accepts(const std::string& text) {
    const auto json = nlohmann::json::parse(text);
    return validator_.validate(schema_, Adapter(json), nullptr);
  }

 private:
  valijson::Schema schema_;
  valijson::Validator validator_;
};

std::string withNode(std::string_view node) { return behavior(concat(R"("nodes": {"it": )", node, "}")); }

std::string withStep(std::string_view step) { return concat(R"({"etho": 1, "instances": [], "steps": [)", step, "]}"); }

TEST_F(Generated, FilesAreUpToDate) {
  const auto expectFresh = [this](const char* file, const Arguments& call) {
    EXPECT_TRUE(readFile(sourceDir() / file) == etho(call).out) << file << " is stale: build the target `regenerate`";
  };
  expectFresh("schema/behavior.schema.json", {"schema", "behavior"});
  expectFresh("schema/scenario.schema.json", {"schema", "scenario"});
  expectFresh("docs/nodes.md", {"nodes", "--markdown"});
}

TEST(Schemas, AcceptEveryFileThatLoads) {
#ifdef ETHO_SANITIZED
  GTEST_SKIP() << "Nearly all of its time is the validator's.";
#endif
  SchemaFile behaviors("behavior");
  SchemaFile scenarios("scenario");
  const Result<Registry, Diagnostics> nodes = readManifest(sourceDir() / "e2e/hosts" / kManifestName);
  ASSERT_TRUE(nodes);
  int checked = 0;
  for (const char* folder : {"e2e", "samples"}) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(sourceDir() / folder)) {
      const std::string path = entry.path();
      if (!path.ends_with(".json") || Scenario(path, *nodes).library() == nullptr) continue;
      EXPECT_TRUE((path.ends_with(".etho.json") ? behaviors : scenarios).accepts(readFile(path))) << path;
      ++checked;
    }
  }
  EXPECT_GT(checked, 200);
}

TEST(Schemas, AcceptOtherSpellingsAndHostsNodes) {
  SchemaFile schema("behavior");
  for (const char* type : {"On key down", "OnKeyDown", "on_key_down", " ON KEY_DOWN ", "game:Raycast"}) {
    EXPECT_TRUE(schema.accepts(withNode(concat(R"({"type": ")", type, R"(", "in": {"key": "E"}})")))) << type;
  }
  EXPECT_TRUE(schema.accepts(behavior(R"("variables": {"été_2": {"type": "list<list<vec2>>", "comment": ""}})")));
}

TEST(Schemas, AcceptFunctionsAndStructsWhereThereMayBeAny) {
  SchemaFile schema("behavior");
  const auto withLibrary = [](std::string_view node) {
    return behavior(
        concat(R"json("uses": ["library.json"], "variables": {"a": {"type": "map<instance<b>, list<Item>>"}},
                                  "nodes": {"it": )json",
               node, "}"));
  };
  EXPECT_TRUE(schema.accepts(withLibrary(R"({"type": "Item", "in": {"tags": {"value": {"a": 1}}}})")));
  EXPECT_TRUE(schema.accepts(withLibrary(R"({"type": "log", "in": {"level": 2}})")));
  EXPECT_FALSE(schema.accepts(withLibrary(R"({"type": "Log", "in": {"level": 2}})")));
  EXPECT_FALSE(schema.accepts(withLibrary(R"({"type": "On strat"})")));
}

TEST(Schemas, RefuseMistakesInNodes) {
  SchemaFile schema("behavior");
  ASSERT_TRUE(schema.accepts(withNode(R"({"type": "Log", "in": {"message": 1}, "then": "it"})")));
  for (const char* node : {
           R"({"type": "Lgo"})",
           R"({"in": {}})",
           R"({"type": "Log"})",
           R"({"type": "Log", "in": {"message": 1, "level": 2}})",
           R"({"type": "on_key_down", "in": {"kee": "E"}})",
           R"({"type": "Log", "in": {"message": {"exp": "1"}}})",
           R"({"type": "Log", "in": {"message": {"expr": "1", "from": "a"}}})",
           R"({"type": "Log", "in": {"message": 1}, "next": "it"})",
           R"({"type": "Log", "in": {"message": 1}, "then": 3})",
           R"({"type": "Log", "in": {"message": 1}, "with": {"a": 1}})",
           R"({"type": "Branch", "in": {"condition": "yes"}})",
           R"({"type": "Branch", "in": {"condition": true}, "out": {"yes": "it"}})",
           R"({"type": "Branch", "in": {"condition": true}, "else": "it"})",
           R"({"type": "On timer", "in": {"seconds": {"expr": "1"}}})",
           R"({"type": "Time", "then": "it"})",
           R"({"type": "Return", "then": "it"})",
           R"({"type": "Delay", "in": {"seconds": 1, "busy": "queue"}})",
           R"({"type": "Sequence", "out": {"first": "it"}})",
       }) {
    EXPECT_FALSE(schema.accepts(withNode(node))) << node;
  }
}

TEST(Schemas, RefuseMistakesInDeclarations) {
  SchemaFile schema("behavior");
  EXPECT_FALSE(schema.accepts(R"({"name": "a"})"));
  for (const char* keys : {
           R"("node": {})",
           R"("variables": {"a": {"type": "string"}})",
           R"("variables": {"2nd": {"type": "int"}})",
           R"("variables": {"a": {"type": "int", "scope": "shared"}})",
           R"("machines": {"m": {"start": "a"}})",
           R"("machines": {"m": {"states": {"a": {"states": {"b": {"histroy": true}}}}}})",
           R"("transitions": {"m": [{"from": "a"}]})",
           R"("transitions": {"m": [{"to": "a", "key": "E", "on": "e"}]})",
           R"("transitions": {"m": [{"to": "a", "buffer": 1}]})",
           R"("variables": {"a": {"type": "map<text, Item>"}})",
           R"("functions": {"f": {"value": 1}})",
           R"("functions": {"f": {"nodes": {"a": {"type": "Log"}}}})",
           R"("clocks": {"game": [{"machine": "m", "state": "a", "scale": -1}]})",
           R"("allow": ["everything"])",
           R"("uses": [{"name": "inner", "nodes": {"a": {"type": "Lgo"}}}])",
       }) {
    EXPECT_FALSE(schema.accepts(behavior(keys))) << keys;
  }
}

TEST(Schemas, RefuseMistakesInSteps) {
  SchemaFile schema("scenario");
  ASSERT_TRUE(schema.accepts(withStep(R"({"tick": 1, "dt": 0.5})")));
  for (const char* step : {
           R"({"ticks": 1})",
           R"({"tick": -1})",
           R"({"tick": 1.5})",
           R"({"tick": 1, "key": "E"})",
           R"({"key": "E", "dt": 1})",
           R"({"collide": ["a"]})",
           R"({"clock": "game"})",
           R"({"axis": {"move": "left"}})",
           R"({"action": "jump", "seconds": 1})",
           R"({"finish": "game:Play", "when": {}})",
           R"({"expect": {"calls": [{"by": "a"}]}})",
           R"({"expect": {"suspended": {"a": "oops"}}})",
           R"({"expect": {"logs": []}})",
           R"({"expect": {"error": "oops"}})",
       }) {
    EXPECT_FALSE(schema.accepts(withStep(step))) << step;
  }
}

}  // namespace
}  // namespace etho::test
