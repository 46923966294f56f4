// Manifests, mocks and suspensions: what fails, and what it says. The scenarios in e2e/hosts/ cover passing.
#include <limits>

#include "e2e/manifest.hpp"
#include "e2e/testing.hpp"
#include "nodes/standard.hpp"
#include "schema/text.hpp"
#include "tests/command/sandbox.hpp"

namespace etho::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Hosts : public CommandTest {
 protected:
  Hosts() {
    for (const char* name : {"etho.manifest.json", "actor.etho.json", "isolate/fragile.etho.json"})
      write(std::filesystem::path(name).filename(), readFile(sourceDir() / "e2e/hosts" / name));
  }

  // The steps begin on line 2.
  void writeSteps(std::string_view steps, std::string_view onError = "stop") const {
    write("deep/er/s.scenario.json",
          concat(R"({"etho": 1, "uses": ["../../actor.etho.json", "../../fragile.etho.json"], "on_error": ")", onError,
                 R"(", "instances": [{"behavior": "actor"}, {"behavior": "fragile", "count": 2}], "steps": [)", "\n",
                 steps, "\n]}"));
  }

  std::string failureOf(std::string_view steps, std::string_view onError = "stop") const {
    writeSteps(steps, onError);
    const Outcome outcome = etho({"test", "deep"});
    EXPECT_EQ(outcome.code, 1) << steps;
    return outcome.out;
  }
};

TEST_F(Hosts, TheChosenManifestWinsAndElseTheNearest) {
  writeSteps("");
  EXPECT_EQ(etho({"check", "deep/er/s.scenario.json", "etho.manifest.json"}).code, 0);
  EXPECT_EQ(shell("cd deep/er && etho check s.scenario.json").code, 0);
  write("deep/etho.manifest.json", R"({"etho": 1, "nodes": []})");
  EXPECT_THAT(etho({"check", "deep/er/s.scenario.json"}).err, HasSubstr("game:Play"));
  EXPECT_EQ(etho({"run", "--manifest", "etho.manifest.json", "deep/er/s.scenario.json"}).code, 0);
  EXPECT_THAT(etho({"schema", "behavior", "--manifest", "etho.manifest.json"}).out, HasSubstr(R"("game:Raycast")"));
}

TEST_F(Hosts, EveryCommandReportsAMissingManifest) {
  for (const char* call : {"run a", "test a", "check a", "nodes", "schema behavior"}) {
    const Outcome outcome = shell(concat("etho ", call, " --manifest gone.json"));
    EXPECT_EQ(outcome.code, 1) << call;
    EXPECT_THAT(outcome.out, HasSubstr("gone.json: error: cannot read the manifest")) << call;
  }
}

TEST_F(Hosts, MistakesInAManifestAreReportedAtTheirPlace) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {R"({"name": "g:A", "kind": "slow"})", "2:25: error: unknown kind of node 'slow'"},
      {R"({"name": "A", "kind": "exec"})", "needs a prefix"},
      {R"({"name": "g:A", "kind": "exec"}, {"name": "g:a", "kind": "event"})", "declared twice"},
      {R"({"name": "g:A", "kind": "pure"})", "one output, named 'value'"},
      {R"({"name": "g:A", "kind": "event", "inputs": [{"name": "a", "type": "int"}]})", "cannot be declared"},
      {R"({"name": "g:A", "kind": "exec", "inputs": [{"name": "a", "type": "g:id"}]})", "unknown type 'g:id'"},
      {R"({"name": "g:A", "kind": "exec", "inputs": [{"name": "a", "type": "int", "default": ""}]})",
       "expected an int"},
      {R"({"name": "g:A", "kind": "exec", "overloads": [{"value": "int"}]})", "only a pure node"},
      {R"({"name": "g:A", "kind": "pure", "overloads": [{"inputs": ["int"], "value": "int"}]})", "a type for each"},
      {R"({"name": "g:A", "kind": "exec", "touches": {"read": []}})", "did you mean 'reads'?"},
      {"7", "2:1: error: "},
  };
  for (const auto& [nodes, message] : cases) {
    write("etho.manifest.json", concat("{\"etho\": 1, \"nodes\": [\n", nodes, "]}"));
    const Outcome outcome = etho({"check", "etho.manifest.json"});
    EXPECT_EQ(outcome.code, 1) << nodes;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  write("etho.manifest.json", R"({"etho": 2, "nodes": []})");
  EXPECT_THAT(etho({"check", "actor.etho.json"}).err, HasSubstr("needs a newer Etho"));
}

TEST_F(Hosts, AManifestsHelpStaysText) {
  write("m.json", R"({"etho": 1, "nodes": [{"name": "g:A", "kind": "exec", "help": "`<b>\u001b[2J"}]})");
  EXPECT_THAT(etho({"nodes", "--manifest", "m.json", "g:A"}).out, Not(HasSubstr("\x1b")));
  EXPECT_THAT(etho({"nodes", "--manifest", "m.json", "g:A", "--markdown"}).out, HasSubstr(R"(\`\<b>)"));
}

TEST_F(Hosts, AMissingMockCannotBeExpected) {
  constexpr const char* kMessage = R"('game:Raycast' has no mock; add the step {"mock":"game:Raycast","result":{)";
  EXPECT_THAT(failureOf(R"({"key": "L"}, {"expect": {"error": "host-error"}})"), HasSubstr(kMessage));
  EXPECT_THAT(failureOf(R"({"key": "L"}, {"expect": {"suspended": {"actor": "host-error"}}})", "isolate"),
              HasSubstr(kMessage));
}

TEST_F(Hosts, WrongStepsSayWhy) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {R"({"mock": "game:Raycats"})", "did you mean 'game:Raycast'?"},
      {R"({"mock": "Log"})", "the host has no node 'Log'"},
      {R"({"mock": "game:On hit"})", "with a 'send' step"},
      {R"({"mock": "game:Raycast", "result": {"hti": true}})", "has no output 'hti'"},
      {R"({"mock": "game:Raycast", "when": {"reach": "far"}})", "expected a float"},
      {R"({"mock": "game:Raycast", "for": "actro"})", "did you mean 'actor'?"},
      {R"({"mock": "game:Raycast", "fail": "", "result": {}})", "a mock that fails has no 'result'"},
      {R"({"mock": "game:Play", "result": {}})", "give it in the 'finish' step"},
      {R"({"finish": "game:Push"})", "only a latent node is finished"},
      {R"({"finish": "game:Play", "for": "actor"})", "no call of 'game:Play' by 'actor' is pending"},
      {R"({"expect": {"calls": [{"node": "game:Roll"}]}})", "exec and latent nodes only"},
      {R"({"resume": "actor"})", "it is not suspended"},
      {R"({"expect": {"suspended": {"actor": "too-deep"}}})", "- actor: too-deep\n"},
  };
  for (const auto& [step, message] : cases) EXPECT_THAT(failureOf(step), HasSubstr(message));
}

TEST_F(Hosts, CallsAreShownAsADiff) {
  EXPECT_THAT(failureOf(R"({"mock": "game:Play"}, {"send": "dance"}, {"expect": {"calls": [
                {"node": "game:Play"}, {"node": "game:Play", "with": {"clip": "bow"}}]}})"),
              HasSubstr("    game:Play(clip: \"dance\") by fragile 1\n"
                        "  - game:Play(clip: \"bow\")\n"
                        "  + game:Play(clip: \"dance\") by fragile 2\n"));
}

TEST_F(Hosts, ASuspensionThatNoStepExpectsFails) {
  EXPECT_THAT(failureOf(R"({"send": "trip", "to": "fragile 1"}, {"resume": "fragile 1"},
                           {"expect": {"suspended": {}}})",
                        "isolate"),
              testing::ContainsRegex("no step expects:\n.*division-by-zero"));
}

TEST_F(Hosts, RunPrintsEachSuspensionAndGoesOn) {
  writeSteps(R"({"send": "nap", "to": "fragile 2"}, {"send": "trip", "to": "fragile 1"})", "isolate");
  const Outcome outcome = etho({"run", "deep/er/s.scenario.json", "--ticks", "60"});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_EQ(outcome.out, "fragile 2 wakes\n");
  EXPECT_THAT(outcome.err, HasSubstr("division-by-zero"));
  EXPECT_EQ(outcome.err.find("error:"), outcome.err.rfind("error:"));
}

TEST(Manifest, ReadsBackAsItWasWritten) {
  const Type entity = Type::host("game:entity");
  Registry nodes = standardNodes();
  nodes.declareType(Type::host("game:asset"));
  nodes.pure("game:Half", "Says \"half\".")
      .in("of")
      .byDefault(1)
      .reads("b")
      .readsOwn("a")
      .run([](int64_t of) { return of / 2; })
      .run([](double of) { return of / 2; });
  nodes.latent("game:Walk", "")
      .input("to", kVec2)
      .byDefault(Vec2{1, 2.5})
      .input("patience", kFloat)
      .byDefault(std::numeric_limits<double>::infinity())
      .input("past", entity)
      .byDefault(Value::defaultOf(entity))
      .output("met", entity.list())
      .writesOwn("a")
      .runDynamic([](const HostCall&) {});
  nodes.event("game:On hit", "").output("other", entity);

  const std::string text = toManifest(nodes);
  for (const char* part : {R"("types": ["game:asset","game:entity"])", R"("default":1})", R"("default":"inf")",
                           R"([{"inputs":["float"],"value":"float"}])", R"({"reads":["b"],"reads_own":["a"]})",
                           R"("kind": "latent")", R"("type":"list<game:entity>")"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
  const Result<Registry, Diagnostics> read = readManifest("m.json", MemoryFiles().add("m.json", text));
  ASSERT_TRUE(read) << render(read.error());
  EXPECT_EQ(toManifest(*read), text);
}

TEST_F(Hosts, RealNodesRunUnlessTheyAreMocked) {
  std::vector<std::string> heard;
  Registry nodes = standardNodes();
  nodes.latent("game:Play", "")
      .in("clip")
      .out<std::string>("mark")
      .run([](Self self, Token, std::string_view clip) { self.object<decltype(heard)>()->emplace_back(clip); })
      .onCancel([&](Self, Token) { heard.emplace_back("cancel"); });
  World* world = nullptr;
  WorldOptions options;
  options.onStart = [&](Instance instance) { world->attach(instance, &heard); };
  write("real/s.scenario.json", R"({"etho": 1, "uses": ["../fragile.etho.json"],
    "instances": [{"behavior": "fragile", "count": 3}], "steps": [
      {"mock": "game:Play", "for": "fragile 1"}, {"send": "dance"},
      {"destroy": "fragile 1"}, {"destroy": "fragile 2"}, {"finish": "game:Play", "result": {"mark": "last"}},
      {"expect": {"log": ["fragile 1 ends", "fragile 2 ends", "fragile 3 bows at last"],
                  "cancelled": [{"node": "game:Play", "by": "fragile 1"}, {"node": "game:Play"}]}}]})");
  EXPECT_EQ(failuresOf(folder() / "real", nodes, options, [&](World& next) { world = &next; }), "");
  EXPECT_THAT(heard, ElementsAre("dance", "dance", "cancel"));
  EXPECT_THAT(failuresOf(folder() / "real", standardNodes()), HasSubstr("s.scenario.json\n"));
  write("empty/notes.txt", "");
  EXPECT_THAT(failuresOf(folder() / "empty", nodes), HasSubstr("there is no *.scenario.json"));
}

}  // namespace
}  // namespace etho::test
