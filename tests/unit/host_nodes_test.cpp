// A host's nodes: their kinds and ports, mistakes in declaring them, and crowds that call them.
#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "runtime/etho.hpp"

namespace {
struct Entity {
  uint32_t id;
};
}  // namespace

template <>
inline constexpr std::string_view etho::kHostType<Entity> = "game:entity";

namespace etho {
namespace {

using Lines = std::vector<std::string>;
using testing::HasSubstr;

Result<Library, Diagnostics> loadBehavior(const Registry& nodes, const std::string& body) {
  MemoryFiles files;
  files.add("a.json", R"({"etho": 1, "name": "a", )" + body + "}");
  return Library::load("a.json", nodes, {.resolver = &files});
}

class HostNodes : public testing::Test {
 protected:
  // What an instance logs as it starts at the node "first", and then any error of the load or the run.
  std::string run(const std::string& flow, const std::string& variables = "") const {
    const auto library =
        loadBehavior(nodes, R"("variables": {)" + variables +
                                R"(}, "nodes": {"go": {"type": "On start", "then": "first"}, )" + flow + "}");
    if (!library) return render(library.error());
    std::string said;
    WorldOptions options;
    options.onLog = [&](std::string_view line) { said += line; };
    World world(*library, options);
    const auto spawned = world.spawn("a");
    if (spawned) return said;
    const Error& error = spawned.error();
    return said + std::string(name(error.code)) + " at " + error.node + ": " + error.message;
  }

  static std::string log(const std::string& id, const std::string& text) {
    return '"' + id + R"(": {"type": "Log", "in": {"message": {"text": ")" + text + R"("}}})";
  }

  // The text of what a pure node gives for these inputs.
  std::string valueOf(const std::string& type, const std::string& inputs = "") const {
    return run(R"("node": {"type": ")" + type + R"(", "in": {)" + inputs + "}}, " + log("first", "{@node}"));
  }

  template <class T>
  std::string echoed(const std::string& literal) {
    nodes = standardNodes();
    nodes.pure("game:Echo", "").in("it").run([](const T& it) { return it; });
    return valueOf("game:Echo", R"("it": )" + literal);
  }

  Registry nodes = standardNodes();
};

TEST_F(HostNodes, EveryPortTypeGoesInAndComesBack) {
  EXPECT_EQ(echoed<bool>("true"), "true");
  EXPECT_EQ(echoed<int>("-7"), "-7");
  EXPECT_EQ(echoed<int64_t>("9007199254740993"), "9007199254740993");
  EXPECT_EQ(echoed<float>("0.5"), "0.5");
  EXPECT_EQ(echoed<double>("3"), "3");
  EXPECT_EQ(echoed<Vec2>("[1, 2]"), "(1, 2)");
  EXPECT_EQ(echoed<Vec3>("[1, 2, 3]"), "(1, 2, 3)");
  EXPECT_EQ(echoed<Instance>(R"json({"expr": "self()"})json"), "a#1");
  EXPECT_EQ(echoed<std::string>(R"("né")"), "né");
  EXPECT_EQ(echoed<std::string_view>(R"({"text": "{1 + 1} of them"})"), "2 of them");
  EXPECT_EQ(echoed<std::vector<bool>>("[true, false]"), "[true, false]");
  EXPECT_EQ(echoed<std::vector<Vec2>>("[[1, 2], [3, 4]]"), "[(1, 2), (3, 4)]");
  EXPECT_EQ(echoed<std::vector<std::vector<std::string>>>(R"([["a"], [], ["b", ""]])"), "[[a], [], [b, ]]");
  EXPECT_THAT(echoed<int>(R"("seven")"), HasSubstr("an int"));
}

TEST_F(HostNodes, APureNodeIsAFunctionWithOverloadsAndDefaults) {
  nodes.pure("game:Scale by", "").in("it", "by").byDefault(2).run([](double it, double by) { return it * by; });
  nodes.pure("game:Twice", "").in("it").run([](int it) { return it * 2; }).run([](const std::string& it) {
    return it + it;
  });
  nodes.pure("game:Half", "").in("it").runVectorized([](double it) { return it / 2; });
  EXPECT_EQ(valueOf("game:Scale by", R"("it": 1.5)"), "3");
  EXPECT_EQ(run(log("first",
                    "{game:scale_by(2, 5)} {game:scale_by(2)} {game:twice(4)} {game:twice('ab')} "
                    "{game:half(3)}")),
            "10 4 8 abab 1.5");
  EXPECT_THAT(valueOf("game:Scale by"), HasSubstr("'it'"));
}

TEST_F(HostNodes, ATupleIsSeveralOutputs) {
  nodes.exec("game:Probe", "").in("from").out("hit", "where", "name", "tags").run([](Vec2 from) {
    return std::tuple(true, from * 2, std::string("wall"), std::vector<int>{1, 2});
  });
  const std::string probe = R"("first": {"type": "game:Probe", "in": {"from": [1, 2]}, "then": "say"}, )";
  EXPECT_EQ(run(probe + log("say", "{@first.hit} {@first.where} {@first.name} {@first.tags}")),
            "true (2, 4) wall [1, 2]");
  EXPECT_EQ(run(probe + log("say", "{@first.name}")), "wall");
}

TEST_F(HostNodes, APureNodeIsReadAnewAfterAnExecNode) {
  int count = 0;
  nodes.pure("game:Count", "").readsOwn("count").run([&] { return count; });
  nodes.exec("game:Bump", "").writesOwn("count").run([&] { ++count; });
  EXPECT_EQ(run(R"("first": {"type": "Branch", "in": {"condition": true}, "then": ["x", "bump", "y"]},
                   "bump": {"type": "game:Bump"}, "count": {"type": "game:Count"}, )" +
                log("x", "{@count}") + ", " + log("y", "{@count}")),
            "01");
}

TEST_F(HostNodes, AFailureIsARunErrorAtTheNode) {
  nodes.pure("game:Find", "").in("id").run([](int id) -> OrError<std::string> {
    if (id < 0) return fail("no such id");
    return std::to_string(id);
  });
  nodes.exec("game:Save", "").in("works").run([](bool works) -> OrError<> {
    if (!works) return fail("disk full");
    return Done();
  });
  nodes.pure("game:Throw", "").run([]() -> int { throw std::runtime_error("oops"); });
  EXPECT_EQ(valueOf("game:Find", R"("id": 4)"), "4");
  EXPECT_THAT(valueOf("game:Find", R"("id": -1)"), testing::MatchesRegex("host-error at node: .*no such id"));
  EXPECT_THAT(run(R"("first": {"type": "game:Save", "in": {"works": true}, "then": "second"},
                     "second": {"type": "game:Save", "in": {"works": false}, "then": "say"}, )" +
                  log("say", "saved")),
              testing::MatchesRegex("host-error at second: .*disk full"));
  EXPECT_THAT(valueOf("game:Throw"), testing::MatchesRegex("host-error at node: .*oops"));
}

TEST_F(HostNodes, ADynamicNodeChecksItsOutputs) {
  nodes.pure("game:Size", "").input("of", kText).output("value", kFloat).runDynamic([](const HostCall& call) {
    const std::string of = call.input(0).asText();
    call.setOutput(0, of.empty() ? Value("nothing") : Value(static_cast<int>(of.size())));
  });
  EXPECT_EQ(valueOf("game:Size", R"("of": "abc")"), "3");
  EXPECT_THAT(valueOf("game:Size", R"("of": "")"), HasSubstr("host-error at node"));
}

TEST_F(HostNodes, AHostTypeIsStoredComparedAndPassedOnButIsNoNumber) {
  nodes.pure("game:Entity", "").in("id").run([](uint32_t id) { return Entity{id}; });
  nodes.pure("game:Id", "").in("of").run([](Entity of) { return of.id; });
  EXPECT_EQ(run(R"json("first": {"type": "List add", "in": {"variable": "all", "item": {"expr": "game:entity(7)"}},
                                 "then": "say"}, )json" +
                    log("say", "{game:id(all[0])} {game:id(one)} {all[0] == one} {contains(all, game:entity(7))}"),
                R"("one": {"type": "game:entity"}, "all": {"type": "list<game:entity>"})"),
            "7 0 false true");
  EXPECT_THAT(run(log("first", "{game:entity(7) + 1}")), HasSubstr("game:entity"));
  EXPECT_THAT(run(log("first", "{game:id(7)}")), HasSubstr("game:entity"));
  EXPECT_THAT(run(log("first", "hi"), R"("one": {"type": "game:entiti"})"), HasSubstr("game:entiti"));
}

TEST_F(HostNodes, AMistakeInADeclarationFailsTheLoad) {
  const auto expectProblem = [&](const NodeDeclaration& /*declared*/, const std::string& problem) {
    EXPECT_THAT(run(log("first", "loaded")), HasSubstr(problem));
    nodes = standardNodes();
  };
  const auto nothing = [] {};
  const auto takesInt = [](int /*it*/) {};
  expectProblem(nodes.exec("Jump", "").run(nothing), "needs a prefix");
  expectProblem(nodes.exec("game:", "").run(nothing), "name it like");
  nodes.exec("game:Jump up", "").run(nothing);
  expectProblem(nodes.exec("game:JumpUp", "").run(nothing), "declared twice");
  expectProblem(nodes.exec("game:A", ""), "add run()");
  expectProblem(nodes.exec("game:A", "").run(takesInt), "in() names 0");
  expectProblem(nodes.exec("game:A", "").out("it").run(nothing), "out() names 1");
  expectProblem(nodes.exec("game:A", "").in("no good").run(takesInt), "no identifier");
  expectProblem(nodes.exec("game:A", "").run(nothing).run(nothing), "one function");
  expectProblem(nodes.pure("game:A", "").run(nothing), "returns one value");
  expectProblem(nodes.pure("game:A", "").writesOwn("body").run([] { return 1; }), "writes nothing");
  expectProblem(nodes.latent("game:A", "").run(nothing), "takes a Token");
  expectProblem(nodes.event("game:A", "").run(nothing), "has no function");
  expectProblem(nodes.event("game:A", "").out("it"), "a port has no type");
  expectProblem(nodes.exec("game:A", "").in("it").byDefault("seven").run(takesInt), "game:A");
  expectProblem(nodes.exec("game:A", "").run(nothing).in("late"), "game:A");
  expectProblem(nodes.exec("game:A", "").run(nothing).out<int>("late"), "game:A");
}

// What a crowd has done to its host.
struct Outcome {
  std::vector<int64_t> places;
  Lines log;
  int tasks = 0;
};

class HostCrowd : public testing::Test {
 protected:
  HostCrowd() {
    nodes.pure("game:Place", "").readsOwn("place").run([this](Self self) {
      if (++looked == kRow) ranWide = true;
      return *self.object<int64_t>();
    });
    nodes.exec("game:Step", "").in("to").writesOwn("place").run([this](Self self, int64_t to) {
      looked = 0;
      *self.object<int64_t>() = to;
    });
    nodes.exec("game:Nudge", "").out("to").writesOwn("place").run([](Self self) { return ++*self.object<int64_t>(); });
    nodes.pure("game:Neighbour", "").reads("place").run([](Self self) { return self.object<int64_t>()[-1]; });
    nodes.pure("game:Wind", "").reads("weather").run([] { return 5; });
    nodes.pure("game:Check", "").in("it").touchesNothing().run([](int64_t it) -> OrError<int64_t> {
      if (it % 97 == 0) return fail("unlucky");
      return it;
    });
  }

  // Each turn steps to `to`, and then goes on to the node `then`.
  Result<Library, Diagnostics> load(const std::string& to, const std::string& then) const {
    return loadBehavior(nodes, R"json(
      "variables": {"seen": {"type": "int"}, "total": {"type": "int", "scope": "global"}},
      "machines": {"m": {"start": "calm", "states": ["calm", "wild"]}},
      "nodes": {
        "tick": {"type": "On update", "then": "look"},
        "look": {"type": "Set variable", "in": {"variable": "seen", "value": {"expr": "game:place()"}}, "then": "step"},
        "step": {"type": "game:Step", "in": {"to": {"expr": "()json" +
                                   to + R"json() % 1009"}}, "then": [)json" + then + R"json(]},
        "again": {"type": "game:Step", "in": {"to": {"expr": "game:place() + 1"}}},
        "nudge": {"type": "game:Nudge", "then": "keep"},
        "keep": {"type": "game:Step", "in": {"to": {"expr": "@nudge.to * 2"}}},
        "mayAdd": {"type": "Branch", "in": {"condition": {"expr": "seen % 101 == 0"}}, "out": {"true": "add"}},
        "add": {"type": "Set variable", "in": {"variable": "total", "value": {"expr": "total + seen"}}},
        "mayLog": {"type": "Branch", "in": {"condition": {"expr": "seen % 53 == 0"}}, "out": {"true": "log"}},
        "log": {"type": "Log", "in": {"message": {"text": "{self()} {seen} {total}"}}},
        "mayMove": {"type": "Branch", "in": {"condition": {"expr": "seen % 7 == 0"}},
                    "out": {"true": "set.wild", "false": "set.calm"}},
        "set": {"type": "Set state", "in": {"machine": "m"}},
        "entered": {"type": "On state entered", "in": {"machine": "m"}, "out": {"wild": "reset"}},
        "reset": {"type": "game:Step", "in": {"to": {"expr": "seen + 11"}}}})json");
  }

  Outcome play(const Library& library, size_t count, bool wide) {
    Outcome outcome;
    outcome.places.resize(count + 1);
    WorldOptions options;
    options.wide = wide;
    options.onError = OnError::Isolate;
    options.onLog = [&](std::string_view line) { outcome.log.emplace_back(line); };
    options.onSuspend = [&](const Error& error) { outcome.log.push_back(error.instance + " " + error.node); };
    options.tasks.threads = 2;
    options.tasks.run = [&](int tasks, const std::function<void(int)>& task) {
      std::vector<std::jthread> threads;
      for (int i = 0; i < tasks; ++i, ++outcome.tasks) threads.emplace_back(task, i);
    };
    World world(library, options);
    for (size_t i = 1; i <= count; ++i) {
      outcome.places[i] = static_cast<int64_t>(i);
      EXPECT_TRUE(world.spawn("a", &outcome.places[i]));
    }
    ranWide = false;
    for (int tick = 0; tick < 12; ++tick) EXPECT_TRUE(world.tick(0.1));
    return outcome;
  }

  Outcome expectSameAsScalar(const std::string& to, const std::string& then, size_t count = 200) {
    SCOPED_TRACE(to + " then " + then);
    const auto library = load(to, then);
    if (!library) throw std::runtime_error(render(library.error()));
    const Outcome scalar = play(*library, count, false);
    Outcome wide = play(*library, count, true);
    EXPECT_EQ(wide.places, scalar.places);
    EXPECT_EQ(wide.log, scalar.log);
    return wide;
  }

  // Only in a wide run do so many instances read their places before any of them steps.
  static constexpr int kRow = 32;
  std::atomic<int> looked = 0;
  std::atomic<bool> ranWide = false;
  Registry nodes = standardNodes();
};

TEST_F(HostCrowd, DeclaredNodesRunWideWithTheSameResult) {
  for (const char* then : {"", R"("again")", R"("mayAdd")", R"("mayLog")", R"("mayMove")", R"("nudge")",
                           R"("mayLog", "again", "mayAdd", "mayMove")", R"("mayAdd", "nudge")"}) {
    expectSameAsScalar("seen * 3 + total + game:wind()", then);
    EXPECT_TRUE(ranWide) << then;
  }
  play(*load("seen + 1", ""), 200, false);
  EXPECT_FALSE(ranWide);
}

TEST_F(HostCrowd, AnInstanceSeesWhatThoseBeforeItWrote) {
  expectSameAsScalar("seen + game:neighbour()", "");
  expectSameAsScalar("seen + game:neighbour()", R"("mayLog", "mayMove")", 2100);
}

TEST_F(HostCrowd, FailuresSuspendTheSameInstances) {
  EXPECT_THAT(expectSameAsScalar("game:check(seen) * 3", R"("mayLog")").log, testing::Contains("a#97 step"));
  expectSameAsScalar("game:check(seen) * 3", R"("again")", 2100);
}

TEST_F(HostCrowd, ThreadsGiveTheSameResult) {
  EXPECT_GT(expectSameAsScalar("seen * 3 + game:wind()", R"("again", "mayMove")", 2100).tasks, 0);
  expectSameAsScalar("seen * 3 + total", R"("mayAdd", "mayLog")", 2100);
}

}  // namespace
}  // namespace etho
