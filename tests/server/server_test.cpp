// `etho edit` and the debug library, as the page meets them and as a stranger would.
#include <unistd.h>

#include <csignal>
#include <future>

#include "e2e/json_output.hpp"
#include "nodes/standard.hpp"
#include "schema/text.hpp"
#include "tests/command/sandbox.hpp"
#include "tests/server/client.hpp"
#include "tools/server/debugger.hpp"

namespace etho::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kManifest = R"({"etho": 1, "nodes": [{"name": "game:Beep", "kind": "exec"}]})";

JsonOutput draft(const std::string& path, const std::string& text, const JsonOutput& others = JsonOutput::object()) {
  return {{"path", path}, {"text", text}, {"others", others}};
}

JsonOutput answerOf(const Reply& reply) {
  EXPECT_EQ(reply.status, 200) << reply.body;
  return JsonOutput::parse(reply.body);
}

Reply command(const Client& client, const JsonOutput& command) {
  JsonOutput request = {{"since", 0}, {"watch", nullptr}};
  if (!command.is_null()) request["command"] = command;
  return client.send("POST /api/run", request.dump());
}

JsonOutput startOf(const std::string& path, const std::string& text, bool paused) {
  JsonOutput start = draft(path, text);
  start.update({{"op", "start"}, {"paused", paused}});
  return start;
}

class Edit : public CommandTest {
 protected:
  void SetUp() override {
    write("game/a.etho.json", greeter("a"));
    write("outside.etho.json", greeter("hidden"));
  }

  void TearDown() override {
    if (child_ != 0) {
      EXPECT_EQ(interrupt(), 0);
    }
  }

  const Client& serve(Arguments arguments = {"game", "--no-open"}) {
    arguments.insert(arguments.begin(), "edit");
    std::array<int, 2> ends{};
    EXPECT_EQ(pipe(ends.data()), 0);
    child_ = start(arguments, STDIN_FILENO, ends[1], STDERR_FILENO);
    close(ends[1]);
    std::string line;
    for (char letter = 0; read(ends[0], &letter, 1) == 1 && letter != '\n';) line += letter;
    close(ends[0]);
    return client_.emplace(line);
  }

  int interrupt() {
    kill(child_, SIGINT);
    return exitCodeOf(std::exchange(child_, 0));
  }

  Reply post(const std::string& route, const JsonOutput& body) const {
    return client_->send("POST /api/" + route, body.dump());
  }
  Reply open(const std::string& path) const { return post("open", {{"path", path}}); }
  JsonOutput versionOf(const std::string& path) const { return answerOf(open(path))["version"]; }
  Reply save(const std::string& path, const std::string& text, const JsonOutput& version) const {
    return post("save", {{"path", path}, {"text", text}, {"version", version}});
  }
  std::string problemsOf(const JsonOutput& draft) const { return answerOf(post("view", draft))["problems"].dump(); }
  std::string onDisk(const std::string& path) const { return readFile(folder() / path); }

 private:
  pid_t child_ = 0;
  std::optional<Client> client_;
};

TEST_F(Edit, ServesItsPageUnderAStrictPolicy) {
  const Client& client = serve();
  const Reply page = client.send("GET /?token=" + client.token(), "", {{"Authorization", ""}, {"Origin", ""}});
  EXPECT_THAT(page.body, HasSubstr("editor.js"));
  EXPECT_THAT(page.head, HasSubstr("Content-Security-Policy: default-src 'none'; script-src 'self';"));
  EXPECT_THAT(page.head, HasSubstr("Referrer-Policy: no-referrer"));
  EXPECT_THAT(page.head, Not(HasSubstr("Access-Control")));
  EXPECT_THAT(client.send("GET /editor.js").head, HasSubstr("text/javascript"));
  EXPECT_EQ(client.send("GET /", "", {{"Range", "bytes=0-1,99999999-"}}).body, page.body);
  for (const std::string path : {"/a.etho.json", "/../outside.etho.json", "/api/nothing"})
    EXPECT_EQ(client.send("GET " + path).status, 404) << path;
}

TEST_F(Edit, WantsItsTokenItsHostAndItsOrigin) {
  const Client& client = serve();
  const auto statusWith = [&](const Headers& changes) {
    const int status = client.send("GET /api/workspace", "", changes).status;
    EXPECT_EQ(client.send("POST /api/open", R"({"path": "a.etho.json"})", changes).status, status);
    return status;
  };
  const std::string& token = client.token();
  const std::string port = concat(":", client.port());
  EXPECT_EQ(token.size(), 32);
  EXPECT_EQ(statusWith({}), 200);
  EXPECT_EQ(statusWith({{"Host", "localhost" + port}, {"Origin", "http://localhost" + port}}), 200);
  for (const std::string& wrong : {std::string(), token, "Bearer " + token.substr(1), "Bearer x" + token.substr(1)})
    EXPECT_EQ(statusWith({{"Authorization", wrong}}), 401) << wrong;
  for (const std::string& wrong : Arguments{"", "site.test" + port, "127.0.0.1", "127.0.0.1.site.test" + port}) {
    EXPECT_EQ(statusWith({{"Host", wrong}, {"Origin", ""}}), 403) << wrong;
    EXPECT_EQ(client.send("GET /", "", {{"Host", wrong}, {"Origin", ""}}).status, 403) << wrong;
  }
  for (const std::string& wrong : Arguments{"null", "http://site.test" + port, "http://127.0.0.1:1"})
    EXPECT_EQ(statusWith({{"Origin", wrong}}), 403) << wrong;
}

TEST_F(Edit, RefusesFaultyBodiesAndGoesOn) {
  const Client& client = serve();
  EXPECT_EQ(client.send("POST /api/open", "", {{"Content-Length", "999999999999"}}).status, 413);
  EXPECT_EQ(client.send("POST /api/open", "", {{"Content-Length", ""}}).status, 411);
  EXPECT_EQ(client.send("POST /api/open", "", {{"Transfer-Encoding", "chunked"}}).status, 411);
  EXPECT_EQ(client.send("POST /api/open", "", {{"Content-Encoding", "gzip"}}).status, 411);
  EXPECT_EQ(client.send("PUT /api/open").status, 405);
  for (const std::string route : {"open", "save", "view", "edit", "palette", "copy"})
    for (const std::string& body : Arguments{"", "[]", "{}", R"({"path": 1})", "\xFF", std::string(100'000, '[')})
      EXPECT_EQ(client.send("POST /api/" + route, body).status, 400) << route << " " << body.substr(0, 20);
  EXPECT_EQ(open("a.etho.json").status, 200);
}

TEST_F(Edit, HasItsPortToItselfUntilItIsInterrupted) {
  const Client first = serve();
  const std::string port = concat(first.port());
  EXPECT_EQ(first.send("GET /").status, 200);
  EXPECT_FALSE(canBind(first.port(), 1));
  EXPECT_TRUE(canBind(first.port(), 2));  // So it does not listen on every address.
  const Outcome second = etho({"edit", "game", "--no-open", "--port", port});
  EXPECT_EQ(second.code, 1);
  EXPECT_THAT(second.err, HasSubstr("cannot listen on port " + port));
  EXPECT_EQ(interrupt(), 0);

  const Client& again = serve({"game", "--no-open", "--port", port});
  EXPECT_EQ(again.port(), first.port());
  EXPECT_EQ(first.send("GET /api/workspace").status, 401);
}

TEST_F(Edit, GivesTheBrowserItsAddressInAPrivateFile) {
  write("bin/xdg-open", "#!/bin/sh\nprintf %s \"$*\" > opened\n");
  fs::permissions(folder() / "bin/xdg-open", fs::perms::owner_all);
  ASSERT_EQ(shell("mkfifo opened").code, 0);
  const std::string path = std::getenv("PATH");
  setenv("PATH", (folder() / "bin").c_str(), 1);
  const Client& client = serve({"game"});
  setenv("PATH", path.c_str(), 1);
  const std::string page = onDisk("opened");
  EXPECT_THAT(page, Not(HasSubstr(client.token())));
  EXPECT_EQ(fs::status(page).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_THAT(readFile(page), HasSubstr(concat("url=http://127.0.0.1:", client.port(), "/?token=", client.token())));
  EXPECT_EQ(interrupt(), 0);
  EXPECT_FALSE(fs::exists(page));
}

TEST_F(Edit, SaysWhyItCannotOpenAPath) {
  write("notes.txt", "");
  EXPECT_THAT(etho({"edit", "--no-open", "gmae"}).err, HasSubstr("there is no such folder"));
  EXPECT_THAT(etho({"edit", "--no-open", "gmae/a.etho.json"}).err, HasSubstr("its folder does not exist"));
  EXPECT_THAT(etho({"edit", "--no-open", "notes.txt"}).err, HasSubstr("it is no graph file"));
  EXPECT_EQ(etho({"edit", "game", "--port", "65536"}).code, 2);
}

TEST_F(Edit, ListsTheGraphFilesBelowItsFolder) {
  for (const std::string path : {"deep/b.scene.json", ".git/c.etho.json", "package.json"}) write("game/" + path, "{}");
  fs::create_symlink("../outside.etho.json", folder() / "game/link.etho.json");
  fs::create_directory_symlink(".", folder() / "game/loop");
  EXPECT_EQ(answerOf(serve().send("GET /api/workspace")), JsonOutput::parse(R"({"name": "game", "files": [
    {"path": "a.etho.json", "kind": "behavior"}, {"path": "deep/b.scene.json", "kind": "scene"}],
    "first": "a.etho.json", "attached": false})"));
}

TEST_F(Edit, ReachesNoOtherFile) {
  const std::string other = R"({"name": "hidden"})";
  for (const std::string path : {"game/package.json", "game/notes.txt", "game2/b.etho.json"}) write(path, other);
  fs::create_symlink("../outside.etho.json", folder() / "game/link.etho.json");
  fs::create_symlink("../new.etho.json", folder() / "game/dangling.etho.json");
  fs::create_symlink("notes.txt", folder() / "game/notes.etho.json");
  fs::create_directory_symlink("..", folder() / "game/up");
  serve();
  for (const std::string& path :
       Arguments{"../outside.etho.json", folder() / "outside.etho.json", "../game2/b.etho.json", "link.etho.json",
                 "dangling.etho.json", "up/outside.etho.json", "up/new.etho.json", "none/../up/new.etho.json",
                 "notes.etho.json", "notes.txt", "package.json", "new.sh", std::string("notes.txt\0.etho.json", 20)}) {
    SCOPED_TRACE(path);
    EXPECT_EQ(open(path).status, 400);
    EXPECT_EQ(save(path, "{}", nullptr).status, 400);
    for (const JsonOutput& user : {JsonOutput{{"etho", 1}, {"name", "a"}, {"uses", {path}}},
                                   JsonOutput{{"etho", 1}, {"instances", JsonOutput::array()}, {"input", path}}}) {
      const std::string view = post("view", draft("a.etho.json", user.dump())).body;
      EXPECT_THAT(view, HasSubstr("cannot load"));
      EXPECT_THAT(view, Not(HasSubstr("hidden")));
    }
  }
  EXPECT_FALSE(fs::exists(folder() / "new.etho.json"));
  EXPECT_THAT(problemsOf(draft("a.etho.json", greeter("a", R"("../outside.etho.json")"))),
              HasSubstr("open a parent folder"));
}

TEST_F(Edit, ReadsOnlyManifestsBelowItsFolderOrNamed) {
  const std::string text = behavior(R"("nodes": {"s": {"type": "On start", "then": "b"}, "b": {"type": "game:Beep"}})");
  for (const std::string path : {"etho.manifest.json", "game/near/etho.manifest.json"}) write(path, kManifest);
  fs::create_directory(folder() / "game/linked");
  fs::create_symlink("../../etho.manifest.json", folder() / "game/linked/etho.manifest.json");
  serve();
  EXPECT_EQ(problemsOf(draft("near/deep/a.etho.json", text)), "[]");
  EXPECT_THAT(problemsOf(draft("a.etho.json", text)), HasSubstr("game:Beep"));
  EXPECT_THAT(problemsOf(draft("linked/a.etho.json", text)), HasSubstr("outside the folder"));
  EXPECT_EQ(open("near/etho.manifest.json").status, 400);
  EXPECT_EQ(interrupt(), 0);

  serve({"game", "--no-open", "--manifest", "etho.manifest.json"});
  EXPECT_EQ(problemsOf(draft("a.etho.json", text)), "[]");
}

TEST_F(Edit, SavesThroughFmtButKeepsWhatIsNoJson) {
  serve();
  const JsonOutput saved = answerOf(save("a.etho.json", greeter("b"), versionOf("a.etho.json")));
  EXPECT_EQ(saved["text"], onDisk("game/a.etho.json"));
  EXPECT_NE(saved["text"], greeter("b"));
  EXPECT_EQ(etho({"fmt", "--check", "game/a.etho.json"}).code, 0);
  EXPECT_EQ(save("a.etho.json", "{ \"etho\":\n", saved["version"]).status, 200);
  EXPECT_EQ(onDisk("game/a.etho.json"), "{ \"etho\":\n");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder() / "game"), {}), 1);
}

TEST_F(Edit, WritesNothingIfNothingHasChanged) {
  write("game/b.etho.json", "{\"comment\": \"caf\xE9\"}");
  serve();
  for (const std::string name : {"a.etho.json", "b.etho.json"}) {
    const fs::path file = folder() / "game" / name;
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
    const auto written = fs::last_write_time(file);
    const JsonOutput stored = answerOf(open(name));
    EXPECT_EQ(answerOf(save(name, stored["text"], stored["version"])), stored);
    EXPECT_TRUE(fs::last_write_time(file) == written) << name;
  }
}

TEST_F(Edit, NeverOverwritesWhatHasChangedOnDisk) {
  serve();
  const JsonOutput version = versionOf("a.etho.json");
  write("game/a.etho.json", greeter("b"));
  for (const JsonOutput& stale : {version, JsonOutput()}) {
    const Reply refused = save("a.etho.json", greeter("c"), stale);
    EXPECT_EQ(refused.status, 409);
    EXPECT_EQ(refused.body, open("a.etho.json").body);
  }
  EXPECT_EQ(onDisk("game/a.etho.json"), greeter("b"));
  fs::remove(folder() / "game/a.etho.json");
  EXPECT_EQ(save("a.etho.json", greeter("c"), version).status, 409);
}

TEST_F(Edit, MakesANewFileOnlyWhenItIsSaved) {
  EXPECT_EQ(answerOf(serve({"game/new.etho.json", "--no-open"}).send("GET /api/workspace"))["first"], "new.etho.json");
  EXPECT_EQ(open("new.etho.json").body, R"({"text":"","version":null})");
  const JsonOutput entries =
      answerOf(post("palette", {{"path", "a.etho.json"}, {"text", greeter("a")}, {"graph", "a"}}));
  JsonOutput request = draft("new.etho.json", "");
  request["edits"] = {{{"op", "addNode"}, {"graph", "new"}, {"entry", entries.at(0)}, {"at", {{"x", 0}, {"y", 0}}}}};
  const JsonOutput edited = answerOf(post("edit", request));
  EXPECT_EQ(edited["view"]["behaviors"].at(0)["graphs"].at(0)["nodes"].at(0)["id"], edited["created"].at(0));

  request.update({{"text", edited["text"]}, {"graph", "new"}, {"nodes", edited["created"]}});
  EXPECT_THAT(post("copy", request).body, HasSubstr(entries.at(0)["type"].get<std::string>()));
  EXPECT_FALSE(fs::exists(folder() / "game/new.etho.json"));
  EXPECT_EQ(save("new.etho.json", edited["text"], nullptr).status, 200);
  EXPECT_EQ(edited["text"], onDisk("game/new.etho.json"));
}

TEST_F(Edit, LaysDraftsOverTheDisk) {
  serve();
  const std::string user = greeter("user", R"("../b.etho.json")");
  EXPECT_THAT(problemsOf(draft("deep/user.etho.json", user)), HasSubstr("there is no such file"));
  EXPECT_EQ(problemsOf(draft("deep/user.etho.json", user, {{"b.etho.json", greeter("b")}})), "[]");
}

TEST_F(Edit, PlaysAndSavesAScenarioOnlyAsANewFileInItsFolder) {
  const Client& client = serve();
  EXPECT_EQ(answerOf(command(client, startOf("a.etho.json", greeter("a"), true)))["status"], "paused");
  answerOf(command(client, {{"op", "stepTick"}}));
  answerOf(command(client, {{"op", "saveScenario"}, {"path", "played.scenario.json"}}));
  EXPECT_EQ(etho({"test", "game"}).code, 0);
  for (const std::string path : {"played.scenario.json", "a.etho.json", "../out.scenario.json", "run.sh"})
    EXPECT_EQ(command(client, {{"op", "saveScenario"}, {"path", path}}).status, 400) << path;
  EXPECT_FALSE(fs::exists(folder() / "out.scenario.json"));
}

TEST_F(Edit, SavesAScenarioOnceThePlayedEditsAreSaved) {
  const Client& client = serve();
  const JsonOutput saving = {{"op", "saveScenario"}, {"path", "played.scenario.json"}};
  answerOf(command(client, startOf("a.etho.json", greeter("b"), true)));
  answerOf(command(client, {{"op", "stepTick"}}));
  EXPECT_THAT(command(client, saving).body, HasSubstr("save it first"));
  answerOf(save("a.etho.json", greeter("b"), versionOf("a.etho.json")));
  answerOf(command(client, saving));
  EXPECT_EQ(etho({"test", "game"}).code, 0);
}

TEST_F(Edit, RenamesInFilesThatWereNeverSaved) {
  serve();
  const std::string user = R"({"etho": 1, "name": "b", "uses": ["a.etho.json"],
    "nodes": {"heard": {"type": "On event", "in": {"event": "ping"}}}})";
  JsonOutput request =
      draft("a.etho.json", R"({"etho": 1, "name": "a", "events": {"ping": {}}})", {{"b.etho.json", user}});
  request["edits"] = {{{"op", "rename"}, {"behavior", "a"}, {"what", "event"}, {"name", "ping"}, {"to", "pong"}}};
  EXPECT_THAT(answerOf(post("edit", request))["others"].value("b.etho.json", ""), HasSubstr("pong"));
}

class DebugLibrary : public CommandTest {
 protected:
  World newWorld() const {
    write("a.etho.json", greeter("a"));
    write("a.scene.json", R"({"etho": 1, "uses": ["a.etho.json"], "instances": [{"name": "one", "behavior": "a"}]})");
    return World(*Library::load(folder() / "a.scene.json", standardNodes()));
  }
};

TEST_F(DebugLibrary, LetsAPageAttachToOneWorldAfterAnother) {
  World first = newWorld();
  World second = newWorld();
  Debugger debugger(first, standardNodes(), folder(), {.announce = false});
  const Client client(debugger.url());
  EXPECT_EQ(answerOf(client.send("GET /api/workspace"))["attached"], true);
  for (World* world : {&first, &second}) {
    ASSERT_TRUE(world->start());
    auto page = std::async(std::launch::async, command, client, startOf("a.etho.json", greeter("a"), false));
    while (page.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
      EXPECT_TRUE(world->tick(0.01));
      debugger.update();
    }
    EXPECT_THAT(answerOf(page.get())["instances"].dump(), HasSubstr(R"("name":"one")"));
    debugger.setWorld(&second);
  }
  debugger.setWorld(nullptr);
  EXPECT_THAT(command(client, nullptr).body, HasSubstr("no world"));
}

TEST_F(DebugLibrary, DoesNothingIfItCannotListen) {
  World world = newWorld();
  const Debugger first(world, standardNodes(), folder(), {.announce = false});
  Debugger second(world, standardNodes(), folder(), {.port = Client(first.url()).port(), .announce = false});
  EXPECT_EQ(second.url(), "");
  EXPECT_THAT(second.failure(), HasSubstr("cannot listen"));
  second.update();
  EXPECT_TRUE(world.start());
  EXPECT_THAT(Debugger(world, standardNodes(), folder() / "none", {.announce = false}).failure(),
              HasSubstr("no folder"));
}

}  // namespace
}  // namespace etho::test
