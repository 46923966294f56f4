// What the command does on a terminal, and that it leaves the terminal as it found it.
#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "tests/command/sandbox.hpp"

namespace etho::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Terminal : public CommandTest {
 protected:
  Terminal() : user_(posix_openpt(O_RDWR | O_NOCTTY)) {
    grantpt(user_);
    unlockpt(user_);
    program_ = open(ptsname(user_), O_RDWR | O_NOCTTY);
    unsetenv("NO_COLOR");
    write("keys.json", behavior(R"json("nodes": {
      "key": {"type": "On key down", "in": {"key": "E"}, "then": "say"},
      "say": {"type": "Log", "in": {"message": "heard \u001b[2J it"}},
      "crash": {"type": "On key down", "in": {"key": "X"}, "then": "fail"},
      "fail": {"type": "Log", "in": {"message": {"expr": "div(1, 0)"}}}})json"));
  }

  void TearDown() override {
    close(program_);
    close(user_);
  }

  pid_t launch(const Arguments& arguments) const { return start(arguments, program_, program_, program_); }

  pid_t play() const {
    const pid_t child = launch({"run", "keys.json", "--realtime"});
    EXPECT_THAT(readUntil("Ctrl-C"), HasSubstr("Ctrl-C"));
    EXPECT_FALSE(isInLineMode());
    return child;
  }

  void type(char key) const { EXPECT_EQ(::write(user_, &key, 1), 1); }

  std::string readUntil(std::string_view wanted) const {
    std::string screen;
    pollfd input{user_, POLLIN, 0};
    std::array<char, 1024> buffer{};
    while (screen.find(wanted) == std::string::npos && poll(&input, 1, 30'000) > 0) {
      const ssize_t size = read(user_, buffer.data(), buffer.size());
      if (size <= 0) break;
      screen.append(buffer.data(), size);
    }
    return screen;
  }

  bool isInLineMode() const {
    termios mode{};
    EXPECT_EQ(tcgetattr(program_, &mode), 0);
    return (mode.c_lflag & (ICANON | ECHO)) == (ICANON | ECHO);
  }

 private:
  int user_;
  int program_;
};

TEST_F(Terminal, ErrorsHaveColorThereOnly) {
  EXPECT_EQ(exitCodeOf(launch({"check", "missing.json"})), 1);
  EXPECT_THAT(readUntil("\n"), HasSubstr("\x1b["));
  EXPECT_THAT(shell("etho check missing.json; etho test missing.json").out, Not(HasSubstr("\x1b")));
}

TEST_F(Terminal, NoColorIsObeyed) {
  setenv("NO_COLOR", "1", 1);
  EXPECT_EQ(exitCodeOf(launch({"check", "missing.json"})), 1);
  EXPECT_THAT(readUntil("\n"), testing::StartsWith("missing.json: error: "));
}

TEST_F(Terminal, AKeyNeedsNoEnterAndALogCannotSteerTheTerminal) {
  const pid_t child = play();
  type('e');
  EXPECT_THAT(readUntil(" it"), HasSubstr("heard \uFFFD[2J it"));
  type('\x04');
  EXPECT_EQ(exitCodeOf(child), 0);
  EXPECT_TRUE(isInLineMode());
}

TEST_F(Terminal, IsRestoredAfterAStop) {
  const pid_t child = play();
  type('x');
  EXPECT_EQ(exitCodeOf(child), 1);
  EXPECT_TRUE(isInLineMode());
}

TEST_F(Terminal, IsRestoredAfterASignal) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    const pid_t child = play();
    kill(child, signal);
    EXPECT_EQ(exitCodeOf(child), signal == SIGINT ? 0 : 128 + signal);
    EXPECT_TRUE(isInLineMode());
  }
}

}  // namespace
}  // namespace etho::test
