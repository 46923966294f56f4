// The editor's edits: what each writes, that renames keep the meaning, and that two people's edits merge.
#include "tools/edits/edits.hpp"
#include "e2e/manifest.hpp"
#include "e2e/scenario.hpp"
#include "nodes/standard.hpp"
#include "tests/command/sandbox.hpp"
#include "tools/edits/parts.hpp"
#include "tools/text/format.hpp"

namespace etho::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using tools::SourceValue;

SourceValue treeOf(const std::string& text) { return tools::SourceTree::read({"", text})->root; }

// Files in memory, which edits change.
class Folder {
 public:
  explicit Folder(const Registry& registry) : registry_(&registry) {}

  void add(const std::string& path, const std::string& text) {
    files_.add(path, text);
    if (std::ranges::count(paths_, path) == 0) paths_.push_back(path);
  }

  JsonOutput edit(const std::string& path, const JsonOutput& edits) {
    JsonOutput edited = tools::applyEdits(path, edits, files_, *registry_, [this] { return paths_; });
    add(path, edited["text"]);
    for (const auto& [other, text] : edited["others"].items()) add(other, text);
    return edited;
  }

  std::string text(const std::string& path) const { return *files_.read(path); }
  const std::vector<std::string>& paths() const { return paths_; }
  const Resolver& files() const { return files_; }

  // But for logged lines that differ only by `mark`.
  std::string failures(const std::string& scenario, std::string_view mark) const {
    ScenarioOptions options;
    options.load.resolver = &files_;
    ScenarioResult result = testScenario(scenario, *registry_, options);
    std::erase_if(result.failures, [&](const FailedStep& step) {
      std::string expected;
      std::string actual;
      for (const DiffLine& line : step.diff) {
        if (line.side != DiffLine::Side::Actual) expected += line.text + "\n";
        if (line.side != DiffLine::Side::Expected) actual += line.text + "\n";
      }
      for (size_t at = actual.find(mark); at != std::string::npos; at = actual.find(mark))
        actual.erase(at, mark.size());
      return !step.diff.empty() && expected == actual;
    });
    return result.passed() ? "" : renderFailure(scenario, result);
  }

 private:
  const Registry* registry_;
  MemoryFiles files_;
  std::vector<std::string> paths_;
};

class Edits : public CommandTest {
 protected:
  static constexpr const char* kPath = "demo.etho.json";

  void begin(std::string_view keys) { workspace.add(kPath, behavior(keys)); }

  // To the behavior "demo" and its own graph, unless they say otherwise.
  JsonOutput edit(const std::string& edits) {
    JsonOutput list = JsonOutput::parse("[" + edits + "]");
    for (JsonOutput& one : list) {
      one.emplace("graph", "demo");
      one.emplace("behavior", "demo");
    }
    return workspace.edit(kPath, list);
  }

  std::string refusalOf(const std::string& edits) {
    try {
      edit(edits);
    } catch (const tools::Refusal& refusal) {
      return refusal.what();
    }
    return "";
  }

  std::string part(std::string_view key, const std::string& path = kPath) const {
    return tools::onOneLine(treeOf(workspace.text(path))[key]);
  }

  // As git merges the two edits to the present text; empty for a conflict.
  std::string merged(const std::string& ours, const std::string& theirs) {
    edit("");
    const std::string base = workspace.text(kPath);
    write("base", base);
    for (const auto& [name, edits] : {std::pair("ours", ours), std::pair("theirs", theirs)}) {
      write(name, edit(edits)["text"].get<std::string>());
      workspace.add(kPath, base);
    }
    const Outcome outcome = shell("git merge-file -p ours base theirs");
    return outcome.code == 0 ? outcome.out : "";
  }

  Registry standard = standardNodes();
  Folder workspace{standard};
};

TEST_F(Edits, BuildABehaviorFromAnEmptyFile) {
  workspace.add(kPath, "");
  const JsonOutput edited = edit(R"(
    {"op": "addNode", "entry": {"type": "On start"}, "at": {"x": 0.4, "y": -7.6}},
    {"op": "setVariable", "variable": {"name": "hp", "type": "float", "value": "1.0", "public": true}},
    {"op": "addNode", "entry": {"type": "Log", "port": "exec"}, "at": {"x": 200, "y": 0},
     "connect": {"node": "on_start", "port": "then", "side": "output"}},
    {"op": "addNode", "entry": {"type": "Get variable", "settings": {"in.variable": "hp"}, "port": "data.value"},
     "at": {"x": 0, "y": 90}, "connect": {"node": "log", "port": "in.message", "side": "input"}},
    {"op": "setComment", "node": "log", "comment": "Says \"hp\"."})");
  EXPECT_EQ(edited["created"].dump(), R"(["on_start","log","get_hp"])");
  EXPECT_EQ(part("nodes"),
            R"({"on_start": {"type": "On start", "then": "log"}, )"
            R"("log": {"comment": "Says \"hp\".", "type": "Log", "in": {"message": {"from": "get_hp"}}}, )"
            R"("get_hp": {"type": "Get variable", "in": {"variable": "hp"}}})");
  EXPECT_EQ(part("variables"), R"({"hp": {"type": "float", "value": 1.0, "public": true}})");
  EXPECT_EQ(part("editor"), R"({"positions": {"demo": {"on_start": [0, -8], "log": [200, 0], "get_hp": [0, 90]}}})");
  write(kPath, workspace.text(kPath));
  EXPECT_EQ(etho({"run", kPath}).out, "1\n");
}

TEST_F(Edits, WiresBecomeListsAndGoWithTheirNodes) {
  begin(R"("nodes": {"a": {"type": "For", "then": "b"}, "b": {"type": "Nonsense", "in": {"x": {"from": "a.index"}}},
                     "c": {"type": "Do once"}})");
  edit(R"({"op": "connect", "from": {"node": "a", "port": "then"}, "to": {"node": "c", "port": "entry.reset"}},
          {"op": "connect", "from": {"node": "c", "port": "out.first"}, "to": {"node": "a", "port": "exec"}})");
  EXPECT_THAT(part("nodes"), HasSubstr(R"("then": ["b", "c.reset"])"));
  edit(R"({"op": "disconnect", "from": {"node": "a", "port": "then"}, "to": {"node": "b", "port": "exec"}})");
  EXPECT_THAT(part("nodes"), HasSubstr(R"("then": "c.reset")"));
  EXPECT_THAT(
      refusalOf(R"({"op": "connect", "from": {"node": "a", "port": "then"}, "to": {"node": "b", "port": "in.x"}})"),
      HasSubstr("no wire can lead"));
  edit(R"({"op": "moveNodes", "positions": {"a": {"x": 1, "y": 2}}}, {"op": "removeNodes", "nodes": ["a"]})");
  EXPECT_EQ(part("nodes"), R"({"b": {"type": "Nonsense"}, "c": {"type": "Do once"}})");
  EXPECT_EQ(part("editor"), "null");
}

TEST_F(Edits, ALiteralIsReadAsItsPortsTypeAsks) {
  begin(R"("nodes": {"key": {"type": "On key down"}, "wait": {"type": "Delay"}})");
  edit(R"({"op": "setInput", "node": "key", "port": "in.key", "value": {"form": "literal", "text": "1"}},
          {"op": "setInput", "node": "wait", "port": "in.seconds", "value": {"form": "literal", "text": "1.0"}})");
  EXPECT_EQ(
      part("nodes"),
      R"({"key": {"type": "On key down", "in": {"key": "1"}}, "wait": {"type": "Delay", "in": {"seconds": 1.0}}})");
  edit(R"({"op": "setInput", "node": "key", "port": "in.key", "value": null},
          {"op": "setInput", "node": "wait", "port": "in.seconds", "value": {"form": "expr", "text": "1 +"}})");
  EXPECT_EQ(part("nodes"),
            R"({"key": {"type": "On key down"}, "wait": {"type": "Delay", "in": {"seconds": {"expr": "1 +"}}}})");
}

TEST_F(Edits, PastedNodesKeepTheWiresAmongThem) {
  begin(R"("nodes": {"each": {"type": "For", "out": {"body": "say"}, "then": "end"},
                     "say": {"type": "Log", "in": {"message": {"text": "\u00e9 @each.index {@each.index}"}}}, "end": {}},
           "editor": {"positions": {"demo": {"each": [10, 10], "say": [110, 30]}}})");
  const JsonOutput clip =
      tools::copyNodes(kPath, JsonOutput::parse(R"({"graph": "demo", "nodes": ["say", "each"]})"), workspace.files());
  const JsonOutput edited = edit(R"({"op": "paste", "at": {"x": 0, "y": 500}, "text": )" + clip["text"].dump() + "}");
  EXPECT_EQ(edited["created"].dump(), R"(["each_2","say_2"])");
  EXPECT_THAT(part("nodes"), HasSubstr(R"("each_2": {"type": "For", "out": {"body": "say_2"}})"));
  EXPECT_THAT(part("nodes"), HasSubstr(R"("\u00e9 @each.index {@each_2.index}")"));
  EXPECT_THAT(part("editor"), HasSubstr(R"("each_2": [0, 500], "say_2": [100, 520])"));
  EXPECT_EQ(refusalOf(R"({"op": "paste", "text": "hello"})"), "the clipboard holds no nodes");
}

TEST_F(Edits, StatesNestMoveAndGo) {
  begin(R"("nodes": {"b": {"type": "State branch", "in": {"machine": "m"}, "out": {"walk": "b", "idle": "b"}}})");
  const auto state = [](std::string_view fields) {
    return concat(R"({"op": "setState", "machine": "m", "state": {)", fields, "}}");
  };
  edit(R"({"op": "setMachine", "name": "m", "global": false, "start": null})");
  edit(state(R"("name": "idle")") + "," + state(R"("name": "move")"));
  EXPECT_EQ(part("machines"), R"({"m": {"start": "idle", "states": ["idle", "move"]}})");
  edit(state(R"("name": "walk", "parent": "move")") + "," + state(R"("name": "move", "history": "deep")"));
  EXPECT_EQ(part("machines"), R"({"m": {"start": "idle", "states": {"idle": {}, )"
                              R"("move": {"start": "walk", "history": "deep", "states": ["walk"]}}}})");
  EXPECT_THAT(refusalOf(state(R"("name": "move", "parent": "walk")")), HasSubstr("inside itself"));
  edit(state(R"("name": "walk", "parent": null)") + "," + state(R"("name": "walk", "parent": "idle")"));
  EXPECT_EQ(part("machines"),
            R"({"m": {"start": "idle", "states": {"idle": {"start": "walk", "states": ["walk"]}, "move": {}}}})");

  edit(R"({"op": "setRule", "machine": "m", "index": 0, "rule": {"from": ["move"], "except": [], "to": "walk"}},
          {"op": "setRule", "machine": "m", "index": 1, "rule": {"from": ["idle", "walk"], "to": "move", "after": 0}},
          {"op": "remove", "what": "state", "machine": "m", "name": "walk"})");
  EXPECT_EQ(part("transitions"), R"({"m": [{"from": ["idle"], "to": "move", "after": 0}]})");
  EXPECT_THAT(part("nodes"), HasSubstr(R"("out": {"idle": "b"})"));
  edit(R"({"op": "remove", "what": "machine", "name": "m"})");
  EXPECT_EQ(part("machines") + part("transitions"), "nullnull");
}

TEST_F(Edits, RulesKeepTheirSpellingWiresAndPositions) {
  begin(R"("transitions": {"m": [{"to": "a"}, {"to": "b"}, {"after": 1.0, "to": "c", "then": "x"}]},
           "editor": {"positions": {"demo": {"transitions.m[2]": [5, 5]}}})");
  edit(R"({"op": "setRule", "machine": "m", "index": 2, "rule": {"from": [], "to": "d", "after": 1, "restart": false}},
          {"op": "moveRule", "machine": "m", "index": 0, "to": 2}, {"op": "removeRule", "machine": "m", "index": 0})");
  EXPECT_EQ(part("transitions"), R"({"m": [{"after": 1.0, "to": "d", "then": "x"}, {"to": "a"}]})");
  EXPECT_EQ(part("editor"), R"({"positions": {"demo": {"transitions.m[0]": [5, 5]}}})");
}

TEST_F(Edits, UsesAndEventsKeepWhatStays) {
  begin(R"("uses": ["a", {"name": "inner"}, "b"], "events": {"hit": {"by": "int", "old": "int"}})");
  edit(R"({"op": "setUses", "uses": ["b", "c"]},
          {"op": "setEvent", "event": {"name": "hit", "parameters": [{"name": "at", "type": "vec2"}, {"name": "by", "type": "int"}]}},
          {"op": "addNode", "graph": "inner", "entry": {"type": "game:Way to"}, "at": {"x": 1, "y": 2}})");
  EXPECT_EQ(part("uses"), R"([{"name": "inner", "nodes": {"way_to": {"type": "game:Way to"}}}, "b", "c"])");
  EXPECT_EQ(part("events"), R"({"hit": {"by": "int", "at": "vec2"}})");
  EXPECT_EQ(part("editor"), R"({"positions": {"inner": {"way_to": [1, 2]}}})");
}

TEST_F(Edits, RenamingAVariableLeavesItsNamesakesAlone) {
  const auto demo = [](std::string_view hp) {
    return concat(R"("structs": {"Cell": {"hp": "int"}}, "variables": {")", hp,
                  R"x(": {"type": "int", "public": true}, "grid": {"type": "list<Cell>"}},
      "functions": {"f": {"inputs": [{"name": "hp", "type": "int"}], "returns": "int", "value": {"expr": "hp + self().)x",
                  hp, R"("}}}, "nodes": {"a": {"type": "Set variable", "in": {"variable": "grid[)", hp,
                  R"(].hp", "value": {"expr": "f(hp = )", hp,
                  R"x()"}}}, "b": {"type": "Log", "in": {"message": {"text": "hp {'hp'} {)x", hp, R"(}"}}}})");
  };
  const auto user = [](std::string_view hp) {
    return concat(R"({"etho": 1, "name": "user", "uses": ["demo.etho.json"], "variables": {"hp": {"type": "int"}},
      "nodes": {"run": {"type": "Run behavior", "in": {"behavior": "demo"}, "with": {")",
                  hp, R"(": {"expr": "hp"}}}, "say": {"type": "Log", "in": {"message": {"expr": "@run.)", hp,
                  " + instances_of('demo')[0].", hp, R"("}}}}})");
  };
  begin(demo("hp"));
  workspace.add("user.etho.json", user("hp"));
  workspace.add("apart.etho.json", behavior(demo("hp")));
  const JsonOutput edited = edit(R"({"op": "rename", "what": "variable", "name": "hp", "to": "life"})");
  for (const char* key : {"structs", "variables", "functions", "nodes"})
    EXPECT_EQ(part(key), tools::onOneLine(treeOf(behavior(demo("life")))[key]));
  EXPECT_EQ(workspace.text("user.etho.json"), *tools::format({"", user("life")}));
  EXPECT_EQ(edited["others"].size(), 1);
  EXPECT_THAT(refusalOf(R"({"op": "rename", "what": "variable", "name": "life", "to": "grid"})"),
              HasSubstr("already has"));
  EXPECT_THAT(refusalOf(R"({"op": "rename", "what": "variable", "name": "life", "to": "not"})"),
              HasSubstr("cannot be named"));
}

TEST_F(Edits, RenamingAStateReachesEachFormOfUseAndEachDeclarationOfAGlobal) {
  const auto files = [](const std::string& state) {
    const std::string machine = R"("m": {"scope": "global", "start": "#", "states": ["#", "b"]})";
    std::array texts = {behavior(R"("machines": {"other": {"states": ["a"]}, )" + machine + R"x(},
      "clocks": {"game": [{"machine": "m", "state": "#", "scale": 0}]},
      "transitions": {"m": [{"except": ["#"], "to": "#", "when": "in_state(state = '#', machine = @m)"}],
                      "other": [{"to": "a", "when": "contains(['#'], current_state('m')) or 'a' == 'b'"}]},
      "nodes": {"m": {"type": "State machine", "in": {"machine": "m"}},
        "on": {"type": "On state entered", "in": {"machine": {"from": "m"}}, "out": {"#": "set.#"}},
        "set": {"type": "Set state", "in": {"machine": "m", "state": {"expr": "select(@on.state != '#', '#', 'b')"}}},
        "which": {"type": "Switch", "in": {"value": {"from": "on.previous"}}, "out": {"#": []}}})x"),
                        R"({"uses": ["demo.etho.json", {"name": "twin", "machines": {)" + machine + R"(}}],
      "steps": [{"set_state": {"m": "#", "demo.other": "a"}}, {"expect": {"log": ["a"], "states": {"m": "#"}}}]})"};
    for (std::string& text : texts) {
      for (size_t at = text.find('#'); at != std::string::npos; at = text.find('#')) text.replace(at, 1, state);
    }
    return texts;
  };
  workspace.add(kPath, files("a")[0]);
  workspace.add("a.scenario.json", files("a")[1]);
  edit(R"({"op": "rename", "what": "state", "machine": "m", "name": "a", "to": "at rest"})");
  const auto expected = files("at rest");
  for (const char* key : {"machines", "clocks", "transitions", "nodes"})
    EXPECT_EQ(part(key), tools::onOneLine(treeOf(expected[0])[key]));
  EXPECT_EQ(part("steps", "a.scenario.json"), tools::onOneLine(treeOf(expected[1])["steps"]));
  EXPECT_THAT(part("uses", "a.scenario.json"), HasSubstr(R"("states": ["at rest", "b"])"));
}

TEST_F(Edits, RenamingALocalThatASharedFunctionNamesRenamesItsCallersToo) {
  begin(R"("variables": {"hp": {"type": "int"}}, "functions": {"left": {"returns": "int", "value": {"expr": "hp"}}})");
  for (const auto& [name, says] : {std::pair("caller", "left()"), std::pair("idler", "hp")}) {
    workspace.add(name, concat(R"({"uses": ["demo.etho.json"], "variables": {"hp": {"type": "int"}},)",
                               R"("nodes": {"say": {"type": "Log", "in": {"message": {"expr": ")", says, R"("}}}}})"));
  }
  edit(R"({"op": "rename", "what": "variable", "name": "hp", "to": "life"})");
  EXPECT_EQ(part("variables", "caller"), R"({"life": {"type": "int"}})");
  EXPECT_EQ(part("variables", "idler"), R"({"hp": {"type": "int"}})");
}

TEST_F(Edits, RenamedStaysValidAndKeepsAnOldSavesValues) {
  begin(R"("variables": {"a": {"type": "int", "value": 7}}, "machines": {"m": {"start": "s", "states": ["s"]}})");
  write(kPath, workspace.text(kPath));
  ASSERT_EQ(etho({"run", kPath, "--save", "game.json"}).code, 0);
  edit(R"({"op": "rename", "what": "variable", "name": "a", "to": "b"},
          {"op": "rename", "what": "variable", "name": "b", "to": "c"},
          {"op": "rename", "what": "state", "machine": "m", "name": "s", "to": "t"},
          {"op": "rename", "what": "machine", "name": "m", "to": "n"})");
  EXPECT_EQ(part("renamed"),
            R"({"variables": {"a": "c", "b": "c"}, "states": {"n": {"s": "t"}}, "machines": {"m": "n"}})");
  write(kPath, workspace.text(kPath));
  const Outcome loaded = etho({"run", kPath, "--load", "game.json"});
  EXPECT_EQ(loaded.code, 0) << loaded.err;

  edit(
      R"({"op": "rename", "what": "variable", "name": "c", "to": "a"}, {"op": "remove", "what": "machine", "name": "n"},
          {"op": "setVariable", "variable": {"name": "b", "type": "int"}})");
  EXPECT_EQ(part("renamed"), R"({"variables": {"c": "a"}})");
}

TEST_F(Edits, ToNeighbouringNodesMergeInGit) {
  const auto change = [](std::string_view node) {
    return concat(R"({"op": "setComment", "comment": "Mine.", "node": ")", node,
                  R"("}, {"op": "moveNodes", "positions": {")", node, R"(": {"x": 9, "y": 9}}})");
  };
  const auto add = [](std::string_view type, int y) {
    return concat(R"({"op": "addNode", "entry": {"type": ")", type, R"("}, "at": {"x": 20, "y": )", y, "}}");
  };
  for (const auto& [ours, theirs] : {std::pair(change("a"), change("b")), std::pair(change("b"), change("c")),
                                     std::pair(add("Delay", 0), add("Branch", 100))}) {
    begin(R"("nodes": {"a": {"type": "Log"}, "b": {"type": "Log"}, "c": {"type": "Log"}},
             "editor": {"positions": {"demo": {"a": [0, 0], "b": [0, 100], "c": [0, 200]}}})");
    const std::string both = merged(ours, theirs);
    EXPECT_EQ(both, edit(concat(ours, ",", theirs))["text"].get<std::string>());
  }
}

std::vector<JsonOutput> renamesIn(SourceValue file) {
  std::vector<JsonOutput> edits;
  for (SourceValue* behavior : tools::behaviorsIn(file)) {
    const auto rename = [&](std::string_view what, const std::string& name, const std::string& machine) {
      edits.push_back({{"op", "rename"},
                       {"behavior", (*behavior)["name"].text()},
                       {"what", what},
                       {"name", name},
                       {"machine", machine},
                       {"to", name + "_QQ"}});
    };
    for (SourceValue& machine : behavior->membersOf("machines")) {
      for (const tools::StateSource& state : tools::statesIn(machine))
        rename("state", state.name().text, machine.name());
    }
    for (const char* what : {"variable", "event", "machine"}) {
      for (const SourceValue& declared : behavior->membersOf(concat(what, "s"))) rename(what, declared.name(), "");
    }
    for (const tools::GraphSource& graph : tools::graphsOf(*behavior)) {
      for (const SourceValue& node : graph.holder().membersOf("nodes"))
        edits.push_back(
            {{"op", "renameNode"}, {"graph", graph.id()}, {"node", node.name()}, {"to", node.name() + "_QQ"}});
    }
  }
  return edits;
}

class SampleRenames : public testing::TestWithParam<const char*> {};

TEST_P(SampleRenames, ChangeNothingButTheNamesThatAreLogged) {
  const fs::path sample = sourceDir() / "samples" / GetParam();
  const fs::path manifest = sample / kManifestName;
  const Registry registry = fs::exists(manifest) ? *readManifest(manifest.string()) : standardNodes();
  Folder folder(registry);
  for (const fs::directory_entry& entry : fs::directory_iterator(sample)) {
    if (entry.path().extension() == ".json") folder.add(entry.path().filename().string(), readFile(entry.path()));
  }
  size_t renames = 0;
  for (const std::string& path : std::vector(folder.paths())) {
    for (const JsonOutput& edit : renamesIn(treeOf(folder.text(path)))) {
      if (edit["to"].get<std::string>().ends_with("_QQ_QQ")) continue;  // Another file declares it too.
      folder.edit(path, JsonOutput::array({edit}));
      ++renames;
    }
  }
  EXPECT_GT(renames, 10);
  for (const std::string& path : folder.paths()) {
    if (path.ends_with(".scenario.json")) {
      EXPECT_EQ(folder.failures(path, "_QQ"), "");
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Edits, SampleRenames,
                         testing::Values("alarm", "character", "door", "guard", "quest", "stealth", "waves"));

}  // namespace
}  // namespace etho::test
