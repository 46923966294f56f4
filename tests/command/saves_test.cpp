// `etho run` with --save, --load and --watch, and `etho test --round-trip`.
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <utility>

#include "schema/text.hpp"
#include "tests/command/sandbox.hpp"

namespace etho::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// Says "start", adds `step` to a variable and says it at the key E, and fails at the key X.
std::string counter(std::string_view variable = "n", int step = 1) {
  return behavior(concat(R"("variables": {")", variable, R"(": {"type": "int"}}, "nodes": {
    "start": {"type": "On start", "then": "hello"}, "hello": {"type": "Log", "in": {"message": "start"}},
    "key": {"type": "On key down", "in": {"key": "E"}, "then": ["count", "say"]},
    "count": {"type": "Set variable", "in": {"variable": ")",
                         variable, R"(", "value": {"expr": ")", variable, " + ", step, R"("}}},
    "say": {"type": "Log", "in": {"message": {"expr": "'at ' + to_text()",
                         variable, R"json()"}}},
    "crash": {"type": "On key down", "in": {"key": "X"}, "then": "fail"},
    "fail": {"type": "Log", "in": {"message": {"expr": "div(1, 0)"}}}})json"));
}

class Saving : public CommandTest {
 protected:
  Saving() {
    write("counter.json", counter());
    writeScene(R"("steps": [{"key": "E"}])");
  }

  void TearDown() override {
    if (child_ != 0) interrupt();
    for (const int end : {keys_[0], keys_[1], screen_[0], screen_[1]}) close(end);
  }

  void writeScene(std::string_view keys) const {
    write("scene.json",
          concat(R"({"etho": 1, "uses": ["counter.json"], "instances": [{"behavior": "demo"}], )", keys, "}"));
  }

  std::string read(const std::string& path) const { return readFile(folder() / path); }

  Outcome play(std::string_view keys, std::string_view options) const {
    return shell(concat("printf '", keys, "' | etho run scene.json --realtime ", options));
  }

  void launch(const Arguments& arguments) {
    ASSERT_EQ(pipe2(keys_.data(), O_CLOEXEC), 0);
    ASSERT_EQ(pipe2(screen_.data(), O_CLOEXEC), 0);
    child_ = start(arguments, keys_[0], screen_[1], screen_[1]);
  }

  void type(char key) const { EXPECT_EQ(::write(keys_[1], &key, 1), 1); }

  // What the command prints up to the end of these words.
  std::string await(std::string_view wanted) const {
    std::string seen;
    pollfd output{screen_[0], POLLIN, 0};
    for (char next = 0; !seen.ends_with(wanted) && poll(&output, 1, 30'000) > 0 && ::read(screen_[0], &next, 1) == 1;)
      seen += next;
    EXPECT_THAT(seen, testing::EndsWith(std::string(wanted)));
    return seen;
  }

  std::string count() const {
    type('e');
    await("at ");
    return await("\n");
  }

  int interrupt() {
    kill(child_, SIGINT);
    return exitCodeOf(std::exchange(child_, 0));
  }

 private:
  std::array<int, 2> keys_{-1, -1};
  std::array<int, 2> screen_{-1, -1};
  pid_t child_ = 0;
};

TEST_F(Saving, ALoadStandsForTheStartAndTheSteps) {
  for (const std::string file : {"game.json", "game.cbor"}) {
    EXPECT_EQ(play("e", "--save " + file).out, "start\nat 1\nat 2\n");
    EXPECT_EQ(play("e", concat("--load ", file, " --save ", file)).out, "at 3\n");
    EXPECT_EQ(play("e", "--load " + file).out, "at 4\n");
  }
  EXPECT_THAT(read("game.json"), StartsWith("{"));
  EXPECT_THAT(read("game.cbor"), Not(StartsWith("{")));
}

TEST_F(Saving, CtrlCSavesInRealTime) {
  launch({"run", "scene.json", "--realtime", "--save", "game"});
  await("at 1\n");
  EXPECT_EQ(count(), "2\n");
  EXPECT_EQ(interrupt(), 0);
  EXPECT_EQ(play("e", "--load game").out, "at 3\n");
}

TEST_F(Saving, CtrlCSavesBetweenTicks) {
  write("ticker.json", behavior(R"("machines": {"m": {"start": "a", "states": ["a", "b"]}},
                                   "transitions": {"m": [{"from": "a", "after": 1, "to": "b"}]})"));
  launch({"run", "ticker.json", "--ticks", "999999999999", "--trace", "--save", "game"});
  await("a -> b");
  EXPECT_EQ(interrupt(), 0);
  EXPECT_EQ(etho({"run", "ticker.json", "--load", "game", "--ticks", "99", "--trace"}).err, "");
}

TEST_F(Saving, AStopOrAFailedWriteLeavesTheFileAlone) {
  const std::string old = R"({"etho_save": 1})";
  write("saves/game", old);
  const Outcome stopped = play("x", "--save saves/game");
  EXPECT_EQ(stopped.code, 1);
  EXPECT_THAT(stopped.out, HasSubstr("saves/game: error: not saved"));
  EXPECT_THAT(shell("(ulimit -f 0; etho run scene.json --save saves/game; echo code $?) 2>&1 | cat").out,
              HasSubstr("saves/game: error: cannot write the save: File too large\ncode 1"));
  EXPECT_EQ(read("saves/game"), old);
  EXPECT_EQ(shell("ls -A saves").out, "game\n");
}

TEST_F(Saving, KeepsALinkAndThePermissions) {
  fs::create_directory(folder() / "saves");
  fs::create_symlink("real", folder() / "saves/link");
  EXPECT_EQ(shell("umask 027; etho run scene.json --save saves/link >log; stat -c %a saves/real").out, "640\n");
  EXPECT_EQ(shell("chmod 604 saves/real; etho run counter.json --save saves/link >log; stat -c %a saves/real").out,
            "604\n");
  EXPECT_TRUE(fs::is_symlink(folder() / "saves/link"));
  EXPECT_EQ(play("e", "--load saves/real").out, "at 1\n");
}

TEST_F(Saving, AFileThatCannotServeIsNamedBeforeAnythingRuns) {
  ASSERT_EQ(mkfifo((folder() / "pipe").c_str(), S_IRUSR | S_IWUSR), 0);
  write("huge", "");
  fs::resize_file(folder() / "huge", uintmax_t{1} << 36U);
  write("large", "");
  fs::resize_file(folder() / "large", uintmax_t{1} << 30U);
  write("short", R"({"etho_save": 1, )");
  write("new", R"({"etho_save": 999})");
  for (const auto& [option, file, words] :
       std::vector<std::array<std::string, 3>>{{"--save", ".", "a folder"},
                                               {"--save", "pipe", "not a regular file"},
                                               {"--save", "nowhere/game", "folder does not exist"},
                                               {"--load", "missing", "no such file"},
                                               {"--load", ".", "a folder"},
                                               {"--load", "pipe", "not a regular file"},
                                               {"--load", "huge", "larger than the limit"},
                                               {"--load", "large", "it is no save"},
                                               {"--load", "short", "cut short"},
                                               {"--load", "new", "newer Etho"},
                                               {"--load", "counter.json", "no save"}}) {
    const Outcome outcome = etho({"run", "scene.json", option, file});
    EXPECT_EQ(outcome.code, 1);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, AllOf(StartsWith(file + ": error: "), HasSubstr(words)));
  }
}

TEST_F(Saving, ReplacesNothingButASaveOrAnEmptyFile) {
  EXPECT_EQ(play("", "--save golden").code, 0);
  writeScene(R"("steps": [{"load_file": "golden"}])");
  write("other.json", greeter("etho_save"));
  write("notes", "etho_save");
  fs::create_symlink("counter.json", folder() / "link");
  for (const std::string file :
       {"scene.json", "./counter.json", "link", "golden", "etho.manifest.json", "other.json", "notes"}) {
    const std::string before = shell("cat " + file).out;
    const Outcome outcome = etho({"run", "scene.json", "--save", file});
    EXPECT_EQ(outcome.code, 1);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, StartsWith(file + ": error: cannot write the save over this file: "));
    EXPECT_EQ(shell("cat " + file).out, before);
  }
  for (const char* text : {"", R"({"etho_save": 999})", R"({"etho_save": 1, )"}) {
    write("game", text);
    EXPECT_EQ(play("", "--save game").code, 0) << text;
    EXPECT_EQ(play("e", "--load game").out, "at 2\n");
  }
}

TEST_F(Saving, LeavesAFileThatHasAppearedDuringTheRun) {
  launch({"run", "scene.json", "--realtime", "--save", "new.json"});
  await("at 1\n");
  write("new.json", counter());
  EXPECT_EQ(interrupt(), 1);
  EXPECT_EQ(read("new.json"), counter());
}

TEST_F(Saving, ALoadTakesTheOpeningMocksAndReadsNoOtherStep) {
  write("etho.manifest.json",
        R"({"etho": 1, "nodes": [{"name": "game:Roll", "kind": "pure",
                                                       "outputs": [{"name": "value", "type": "int"}]}]})");
  write("counter.json", behavior(R"("nodes": {"u": {"type": "On update", "then": "say"}, "roll": {"type": "game:Roll"},
                                              "say": {"type": "Log", "in": {"message": {"expr": "@roll.value"}}}})"));
  const std::string mock = R"({"mock": "game:Roll", "for": "demo", "result": {"value": 6}})";
  writeScene(concat(R"("steps": [)", mock, "]"));
  EXPECT_EQ(etho({"run", "scene.json", "--ticks", "1", "--save", "game"}).out, "6\n");
  for (const char* first : {"", R"({"replay": "exact"}, )"}) {
    writeScene(concat(R"("steps": [)", first, mock, R"(, {"expect": {"variables": {"demo.gone": 1}}},
                                                       {"mock": "game:Roll", "result": {"value": 1}}])"));
    const Outcome outcome = etho({"run", "scene.json", "--ticks", "2", "--load", "game"});
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    EXPECT_EQ(outcome.out, "6\n6\n");
  }
}

TEST_F(Saving, LossesMustBeAccepted) {
  EXPECT_EQ(play("", "--save game").code, 0);
  const std::string before = read("game");
  write("counter.json", counter("m"));
  const Outcome refused = play("e", "--load game --save game");
  EXPECT_EQ(refused.code, 1);
  EXPECT_THAT(refused.out, AllOf(StartsWith("lost: demo.n: "), HasSubstr("--accept-losses"), Not(HasSubstr("at 1"))));
  EXPECT_EQ(read("game"), before);
  const Outcome accepted = play("e", "--load game --accept-losses");
  EXPECT_EQ(accepted.code, 0);
  EXPECT_THAT(accepted.out, AllOf(StartsWith("lost: demo.n: "), HasSubstr("at 1")));
}

TEST_F(Saving, NotesArePrinted) {
  EXPECT_EQ(play("", "--save game").code, 0);
  write("scene.json", R"({"etho": 1, "uses": ["counter.json"],
                          "instances": [{"behavior": "demo"}, {"behavior": "demo", "name": "late"}]})");
  const Outcome outcome = play("", "--load game");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.out, StartsWith("note: late: "));
}

TEST_F(Saving, AnOptionWithoutItsPartnerIsAWrongCall) {
  EXPECT_EQ(etho({"run", "scene.json", "--watch"}).code, 2);
  EXPECT_EQ(etho({"run", "scene.json", "--accept-losses"}).code, 2);
}

TEST_F(Saving, ARoundTripStillJudges) {
  writeScene(R"("steps": [{"key": "E"}, {"tick": 2}, {"key": "E"}, {"expect": {"variables": {"demo.n": 2}}}])");
  EXPECT_EQ(etho({"test", "--round-trip", "scene.json"}).out, "1 passed, 0 failed\n");
  write("counter.json", counter("n", 2));
  EXPECT_EQ(etho({"test", "--round-trip", "scene.json"}).code, 1);
}

class Watching : public Saving {
 protected:
  void watch() { launch({"run", "scene.json", "--realtime", "--watch"}); }
};

TEST_F(Watching, KeepsTheStateHoweverAFileIsWritten) {
  watch();
  await("at 1\n");
  const fs::file_time_type written = fs::last_write_time(folder() / "counter.json");
  write("counter.json", counter("n", 2));
  fs::last_write_time(folder() / "counter.json", written);
  await("counter.json changed: reloaded.\n");
  EXPECT_EQ(count(), "3\n");

  write("next", counter("n", 10));
  fs::rename(folder() / "next", folder() / "counter.json");
  await(": reloaded.\n");
  EXPECT_EQ(count(), "13\n");

  write("counter.json", "");
  EXPECT_THAT(await("not reloaded."), HasSubstr("error"));
  EXPECT_EQ(count(), "23\n");
  write("counter.json", counter("m"));
  await(": reloaded.\nlost: demo.n: ");
  EXPECT_EQ(count(), "1\n");
  EXPECT_EQ(interrupt(), 0);
}

TEST_F(Watching, SeesAFileThatWasMissingAndANewManifest) {
  writeScene(R"("steps": [{"key": "E"}, {"expect": {"calls": []}}])");
  watch();
  await("at 1\n");
  write("scene.json", R"({"etho": 1, "uses": ["counter.json", "parts/bell.json"], "instances": []})");
  EXPECT_THAT(await("not reloaded."), HasSubstr("no such file"));
  write("parts/bell.json", R"({"etho": 1, "name": "bell", "nodes": {"ring": {"type": "game:Ring"}}})");
  EXPECT_THAT(await("not reloaded."), HasSubstr("game:Ring"));
  write("etho.manifest.json", R"({"etho": 1, "nodes": [{"name": "game:Ring", "kind": "exec"}]})");
  await("etho.manifest.json changed: reloaded.\n");
  EXPECT_EQ(count(), "2\n");

  write("counter.json", behavior(R"("nodes": {"u": {"type": "On update", "then": "r"}, "r": {"type": "game:Ring"}})"));
  EXPECT_THAT(await("Waiting."), HasSubstr("mock"));
  EXPECT_EQ(interrupt(), 1);
}

TEST_F(Watching, StepsThatNoLongerFitDoNotBlockAReload) {
  writeScene(R"("steps": [{"key": "E"}, {"expect": {"variables": {"demo.n": 1}}}])");
  watch();
  await("at 1\n");
  write("counter.json", counter("m", 5));
  await(": reloaded.\n");
  EXPECT_EQ(count(), "5\n");
}

TEST_F(Watching, StartsAgainAfterAnError) {
  write("counter.json", "{");
  watch();
  await("Waiting.");
  write("counter.json", counter());
  await("starting again.\nstart\nat 1\n");
  type('x');
  EXPECT_THAT(await("Waiting."), HasSubstr("division-by-zero"));
  write("counter.json", counter("n", 5));
  await("starting again.\nstart\nat 5\n");
  EXPECT_EQ(interrupt(), 0);
}

TEST_F(Watching, AReloadResumesWhatWasSuspended) {
  writeScene(R"("on_error": "isolate", "steps": [{"key": "E"}, {"key": "X"}])");
  watch();
  await("division-by-zero");
  write("counter.json", counter("n", 5));
  await(": reloaded.\n");
  EXPECT_EQ(count(), "6\n");
}

}  // namespace
}  // namespace etho::test
