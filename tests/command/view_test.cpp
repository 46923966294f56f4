// What the editor is told of a file, and the nodes that it is offered.
#include "tools/view/view.hpp"

#include "e2e/manifest.hpp"
#include "nodes/standard.hpp"
#include "schema/text.hpp"
#include "tests/command/sandbox.hpp"
#include "tools/text/refusal.hpp"

namespace etho::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;
using testing::UnorderedElementsAre;
using Texts = std::vector<std::string>;

const Registry& nodes() {
  static const Registry kNodes = standardNodes();
  return kNodes;
}

MemoryFiles filesWith(const std::string& text) {
  MemoryFiles files;
  files.add("demo.etho.json", text).add("lib.json", R"({"etho": 1, "name": "lib", "events": {"ping": {}},
    "variables": {"score": {"type": "int", "scope": "global"}, "own": {"type": "float", "value": 2}},
    "machines": {"mode": {"scope": "global", "start": "a", "states": ["a"]}}, "structs": {"Pair": {"a": "int"}},
    "functions": {"twice": {"inputs": [{"name": "n", "type": "int"}], "returns": "int", "value": {"expr": "2 * n"}}}})");
  return files;
}

JsonOutput view(const std::string& text) { return tools::viewOf("demo.etho.json", filesWith(text), nodes()); }

JsonOutput find(const JsonOutput& list, const std::string& id, const char* key = "id") {
  for (const JsonOutput& one : list) {
    if (one.at(key) == id) return one;
  }
  return nullptr;
}

Texts column(const JsonOutput& list, const char* key) {
  Texts texts;
  for (const JsonOutput& one : list) texts.push_back(one.at(key));
  return texts;
}

JsonOutput graphOf(const JsonOutput& view, size_t index = 0) {
  return view.at("behaviors").at(0).at("graphs").at(index);
}

// Each port as "id type", and what is written in it.
Texts portsOf(const JsonOutput& graph, const std::string& id) {
  Texts ports;
  const JsonOutput node = find(graph.at("nodes"), id);
  for (const char* side : {"inputs", "outputs"}) {
    for (const JsonOutput& port : node.at(side)) {
      ports.push_back(port.value("id", "") + (port.at("type") == "exec" ? "" : " " + port.value("type", "")));
      if (port.contains("written")) ports.back() += " = " + port["written"].value("text", "");
    }
  }
  return ports;
}

Texts placesOf(const JsonOutput& view) {
  Texts places;
  for (const JsonOutput& problem : view.at("problems"))
    places.push_back(
        concat(problem.value("graph", ""), "/", problem.value("node", ""), "/", problem.value("port", "")));
  return places;
}

void expectWiresEndAtPorts(const JsonOutput& view) {
  for (const JsonOutput& behavior : view.at("behaviors")) {
    for (const JsonOutput& graph : behavior.at("graphs")) {
      for (const JsonOutput& wire : graph.at("wires")) {
        for (const auto& [end, side] : {std::pair("from", "outputs"), {"to", "inputs"}})
          EXPECT_TRUE(find(find(graph["nodes"], wire[end]["node"]).at(side), wire[end]["port"]).is_object()) << wire;
      }
    }
  }
}

const std::string kWhole = behavior(R"("uses": ["lib.json"],
  "variables": {"hp": {"type": "int", "value": 3}, "at": {"type": "vec2", "value": [1.0,2]}, "bag": {"type": "list<text>"}},
  "machines": {"door": {"start": "shut", "states": ["shut", "open"]}},
  "events": {"hit": {"damage": "int"}},
  "transitions": {"door": [{"on": "hit", "when": "hp <= 0", "to": "open", "then": "send"}]},
  "functions": {"f": {"outputs": {"n": "int"},
                      "nodes": {"call": {"type": "On call", "then": "end"}, "end": {"type": "Return"}}}},
  "nodes": {
    "key": {"type": "on_key_down", "in": {"key": "E"}, "then": ["which", "once"]},
    "which": {"type": "State branch", "in": {"machine": "door"}, "out": {"shut": "set.open"}},
    "set": {"type": "Set state", "in": {"machine": "door"}},
    "once": {"type": "Do once", "out": {"first": "say"}},
    "sum": {"type": "Add", "in": {"a": {"expr": "hp"}, "b": 0.5}},
    "say": {"type": "Log", "in": {"message": {"from": "sum"}}, "then": "make"},
    "make": {"type": "Spawn", "in": {"behavior": "lib"}},
    "send": {"type": "Broadcast event", "in": {"event": "hit"}, "with": {"damage": {"expr": "@event.damage"}}}},
  "editor": {"positions": {"demo": {"key": [10, -20], "say": "nowhere"}}})");

TEST(View, GivesPortsTheirTypesAndValues) {
  const JsonOutput whole = view(kWhole);
  const JsonOutput graph = graphOf(whole);
  EXPECT_THAT(portsOf(graph, "key"), ElementsAre("in.key text = E", "then", "data.key text"));
  EXPECT_THAT(portsOf(graph, "which"),
              ElementsAre("exec", "in.machine machine = door", "out.shut", "out.open", "else", "then"));
  EXPECT_THAT(portsOf(graph, "set"), IsSupersetOf({"entry.shut", "entry.open", "in.state text"}));
  EXPECT_THAT(portsOf(graph, "once"), ElementsAre("exec", "entry.reset", "out.first", "then"));
  EXPECT_THAT(portsOf(graph, "sum"), ElementsAre("in.a float = hp", "in.b float = 0.5", "data.value float"));
  EXPECT_THAT(portsOf(graph, "make"), IsSupersetOf({"with.own float", "data.instance instance<lib>"}));
  EXPECT_THAT(portsOf(graph, "send"), Contains("with.damage int = @event.damage"));
  EXPECT_THAT(portsOf(graphOf(whole, 1), "end"), ElementsAre("exec", "with.n int"));
  EXPECT_EQ(find(find(graph["nodes"], "set")["inputs"], "in.machine")["choices"], JsonOutput(Texts{"door", "mode"}));
  EXPECT_EQ(find(graph["nodes"], "key")["type"], "On key down");
  EXPECT_EQ(find(graph["nodes"], "key")["position"]["y"], -20);
  EXPECT_TRUE(find(graph["nodes"], "say")["position"].is_null());
}

TEST(View, HasEveryKindOfWire) {
  const JsonOutput wires = graphOf(view(kWhole))["wires"];
  EXPECT_EQ(find(wires, "key:then>once:exec#2")["order"], 2);
  EXPECT_EQ(find(wires, "which:out.shut>set:entry.open")["kind"], "exec");
  EXPECT_EQ(find(wires, "sum:data.value>say:in.message")["type"], "float");
  EXPECT_EQ(find(wires, "transitions.door[0]:data.damage>send:with.damage")["kind"], "mention");
}

TEST(View, ListsWhatIsDeclaredAndWhatIsInSight) {
  const JsonOutput whole = view(kWhole);
  const JsonOutput& demo = whole["behaviors"][0];
  EXPECT_THAT(column(demo["variables"], "name"), ElementsAre("hp", "at", "bag", "score"));
  EXPECT_EQ(demo["variables"][1]["value"], "[1.0, 2]");
  EXPECT_EQ(demo["variables"][3]["declaredIn"], "lib");
  EXPECT_THAT(column(demo["machines"][0]["states"], "name"), ElementsAre("shut", "open"));
  EXPECT_EQ(demo["machines"][0]["rules"][0]["label"], "on hit, when hp <= 0");
  EXPECT_THAT(demo["types"].get<Texts>(), IsSupersetOf({"int", "Pair", "instance<lib>", "list<Pair>"}));
  EXPECT_EQ(whole["uses"], JsonOutput(Texts{"lib.json"}));
}

TEST(View, ShowsAFileWithErrorsAndPlacesEach) {
  const JsonOutput broken = view(behavior(R"("uses": ["gone.json"], "machines": {"m": {"states": ["a"]}},
    "transitions": {"m": [{"to": "a"}, {"to": "b"}]},
    "functions": {"odd": {"nodes": {"call": {"type": "On call", "then": "nil"}}}},
    "nodes": {
      "start": {"comment": "éé", "type": "On start", "then": ["odd", "nothing"]},
      "odd": {"type": "Frobnicate", "in": {"x": 1}, "out": {"done": "say.side"}},
      "say": {"type": "Log", "in": {"message": {"from": "odd.y"}, "loud": true}},
      "wait": {"type": "Delay"},
      "lost": {"type": "Delay", "in": {"seconds": {"from": "gone.value"}}}})"));
  EXPECT_THAT(placesOf(broken),
              UnorderedElementsAre("//", "demo//", "demo.odd/call/then", "demo/start/then", "demo/odd/",
                                   "demo/say/in.loud", "demo/wait/in.seconds", "demo/lost/in.seconds"));
  EXPECT_EQ(broken["problems"][1]["rule"]["index"], 1);
  EXPECT_THAT(portsOf(graphOf(broken), "odd"), ElementsAre("exec", "in.x  = 1", "out.done", "data.y "));
  EXPECT_THAT(portsOf(graphOf(broken), "say"), IsSupersetOf({"entry.side", "in.loud  = true"}));
  EXPECT_THAT(portsOf(graphOf(broken), "lost"), Contains("in.seconds float = @gone.value"));
  expectWiresEndAtPorts(broken);
}

TEST(View, HasWarningsOnceThereIsNoError) {
  const JsonOutput idle = view(behavior(R"("nodes": {"say": {"type": "Log", "in": {"message": 1}}})"));
  EXPECT_THAT(placesOf(idle), ElementsAre("demo/say/"));
  EXPECT_EQ(idle["problems"][0]["warning"], "unreached-node");
}

TEST(View, TakesAnEmptyFileForANewBehavior) {
  const JsonOutput empty = view("\n");
  EXPECT_THAT(placesOf(empty), IsEmpty());
  EXPECT_EQ(graphOf(empty)["id"], "demo");
  for (const char* text : {"{", "[1]"}) {
    EXPECT_EQ(view(text)["readable"], false);
    EXPECT_THAT(placesOf(view(text)), Not(IsEmpty()));
  }
}

TEST(View, KeepsBehaviorsWrittenInPlaceApart) {
  const JsonOutput nested = view(behavior(R"("comment": "0", "uses": [
    {"name": "a", "comment": "1", "uses": [{"name": "b", "comment": "2"}]}, "lib.json", {"name": "c", "comment": "3"}])"));
  EXPECT_THAT(column(nested["behaviors"], "name"), ElementsAre("demo", "a", "b", "c"));
  EXPECT_THAT(column(nested["behaviors"], "comment"), ElementsAre("0", "1", "2", "3"));
}

TEST(View, FindsNoProblemInAnySample) {
  int files = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(sourceDir() / "samples")) {
    const std::string path = entry.path().string();
    if (!path.ends_with(".etho.json") && !path.ends_with(".scene.json")) continue;
    const fs::path manifest = entry.path().parent_path() / kManifestName;
    const JsonOutput sample = fs::exists(manifest)
                                  ? tools::viewOf(path, fileSystem(), *readManifest(manifest.string(), fileSystem()))
                                  : tools::viewOf(path, fileSystem(), nodes());
    EXPECT_THAT(column(sample["problems"], "message"), IsEmpty()) << path;
    expectWiresEndAtPorts(sample);
    ++files;
  }
  EXPECT_GT(files, 20);
}

TEST(View, ShowsEveryFileThatFailsToLoad) {
  int faulty = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(sourceDir() / "e2e")) {
    if (!entry.path().filename().string().starts_with("load-")) continue;
    const JsonOutput shown = tools::viewOf(entry.path().string(), fileSystem(), nodes());
    expectWiresEndAtPorts(shown);
    faulty += shown["problems"].empty() ? 0 : 1;
  }
  EXPECT_GT(faulty, 100);
}

// Each entry as "title", or "title/port".
Texts palette(const char* request) {
  Texts entries;
  for (const JsonOutput& entry :
       tools::paletteOf("demo.etho.json", JsonOutput::parse(request), filesWith(kWhole), nodes()))
    entries.push_back(entry.value("title", "") + (entry.contains("port") ? "/" + entry.value("port", "") : ""));
  return entries;
}

TEST(Palette, HasStandardNodesAndWhatIsInSight) {
  const Texts all = palette(R"({"graph": "demo"})");
  EXPECT_THAT(all, IsSupersetOf({"Branch", "twice", "f", "Pair", "Get hp", "Set score", "On event hit", "List add bag",
                                 "Send event ping", "Set state door", "Spawn lib"}));
  for (const char* absent : {"Get own", "List add hp", "On call"}) EXPECT_THAT(all, Not(Contains(absent)));
  const Texts inFunction = palette(R"({"graph": "demo.f"})");
  EXPECT_THAT(inFunction, IsSupersetOf({"On call", "Set n"}));
  EXPECT_THAT(inFunction, Not(Contains("On start")));
}

TEST(Palette, OffersOnlyWhatFitsALooseWire) {
  const Texts takeText =
      palette(R"({"graph": "demo", "fitting": {"node": "key", "port": "data.key", "side": "output"}})");
  EXPECT_THAT(takeText, IsSupersetOf({"Log/in.message", "Add/in.a", "List add bag/in.item", "Switch/in.value"}));
  EXPECT_THAT(takeText, Not(Contains(testing::ContainsRegex("^(Delay|Set hp|twice|Sqrt|On key down)/"))));

  const Texts giveInt =
      palette(R"({"graph": "demo", "fitting": {"node": "send", "port": "with.damage", "side": "input"}})");
  EXPECT_THAT(giveInt, IsSupersetOf({"Get hp/data.value", "twice/data.value", "On event hit/data.damage"}));
  EXPECT_THAT(giveInt, Not(Contains(testing::ContainsRegex("^(Get at|Sqrt|On update|Log)/"))));

  const Texts run = palette(R"({"graph": "demo", "fitting": {"node": "key", "port": "then", "side": "output"}})");
  EXPECT_THAT(run, IsSupersetOf({"Log/exec", "Set state door/exec"}));
  EXPECT_THAT(run, testing::Each(testing::EndsWith("/exec")));

  const Texts lead = palette(R"({"graph": "demo", "fitting": {"node": "say", "port": "exec", "side": "input"}})");
  EXPECT_THAT(lead, IsSupersetOf({"On start/then", "Branch/out.true", "On state entered door/out.shut"}));
}

TEST(Palette, RefusesWhatIsNotThere) {
  for (const char* request : {"[]", R"({"graph": "other"})", R"({"graph": "demo", "fitting": 1})",
                              R"({"graph": "demo", "fitting": {"node": "key", "port": "else", "side": "output"}})"})
    EXPECT_THROW(palette(request), tools::Refusal) << request;
}

}  // namespace
}  // namespace etho::test
