// Keys from standard input: the terminal's mode, and the names for its bytes.
#include "tools/cli/keyboard.hpp"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <string_view>
#include <utility>

#include "schema/text.hpp"

namespace etho::cli {
namespace {

constexpr char kEscape = '\x1b';
constexpr char kEndOfInput = '\x04';
constexpr std::array kEndingSignals = {SIGINT,  SIGTERM, SIGHUP, SIGQUIT, SIGPIPE,
                                       SIGABRT, SIGSEGV, SIGBUS, SIGFPE,  SIGILL};

// A signal handler can reach nothing but globals.
termios savedMode;
volatile std::sig_atomic_t modeChanged = 0;
volatile std::sig_atomic_t interrupted = 0;

void restoreTerminal() {
  if (modeChanged != 0) tcsetattr(STDIN_FILENO, TCSANOW, &savedMode);
  modeChanged = 0;
}

// The first Ctrl-C ends the run in good order, and a second one ends the process.
void onSignal(int signal) {
  restoreTerminal();
  std::signal(signal, SIG_DFL);
  if (signal == SIGINT) {
    interrupted = 1;
  } else {
    std::raise(signal);
  }
}

// How many bytes the first key takes. For a character, that can be more than there are.
size_t keyLength(std::string_view bytes) {
  if (!bytes.starts_with("\x1b[") && !bytes.starts_with("\x1bO")) {
    return std::clamp(std::countl_one(static_cast<unsigned char>(bytes[0])), 1, 4);
  }
  const auto* last = std::find_if(bytes.begin() + 2, bytes.end(), [](char c) { return c >= '@'; });
  return std::min<size_t>(last - bytes.begin() + 1, bytes.size());
}

// Empty for a key that has no name here.
std::string keyName(std::string_view key) {
  if (key.size() > 1 && key[0] == kEscape) {
    switch (key.back()) {
      case 'A': return "Up";
      case 'B': return "Down";
      case 'C': return "Right";
      case 'D': return "Left";
      default: return "";
    }
  }
  switch (key[0]) {
    case ' ': return "Space";
    case '\n': return "Enter";
    case '\t': return "Tab";
    case kEscape: return "Escape";
    case '\b':
    case '\x7f': return "Backspace";
    default: break;
  }
  if (key[0] >= 'a' && key[0] <= 'z') return {static_cast<char>(key[0] - 'a' + 'A')};
  return static_cast<unsigned char>(key[0]) < ' ' ? "" : printable(key);
}

}  // namespace

Keyboard::Keyboard() : terminal_(tcgetattr(STDIN_FILENO, &savedMode) == 0) {
  for (const int signal : kEndingSignals) std::signal(signal, onSignal);
  if (!terminal_) return;
  termios mode = savedMode;
  mode.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  mode.c_cc[VMIN] = 1;
  mode.c_cc[VTIME] = 0;
  mode.c_cc[VSUSP] = _POSIX_VDISABLE;  // Ctrl-Z would leave the shell with this mode.
  modeChanged = 1;
  tcsetattr(STDIN_FILENO, TCSANOW, &mode);
}

Keyboard::~Keyboard() { restoreTerminal(); }

void Keyboard::catchInterrupt() { std::signal(SIGINT, onSignal); }

bool Keyboard::isInterrupted() { return interrupted != 0; }

std::vector<std::string> Keyboard::read(std::chrono::duration<double> patience) {
  const int milliseconds = static_cast<int>(std::ceil(std::clamp(patience.count(), 0.0, 0.1) * 1000));
  pollfd input{ended_ ? -1 : STDIN_FILENO, POLLIN, 0};
  if (poll(&input, 1, milliseconds) <= 0) return {};
  std::array<char, 256> buffer{};
  const ssize_t size = ::read(STDIN_FILENO, buffer.data(), buffer.size());
  if (size <= 0) {
    ended_ = size == 0 || (errno != EINTR && errno != EAGAIN);
    return {};
  }

  pending_.append(buffer.data(), size);
  std::vector<std::string> keys;
  while (!pending_.empty() && keyLength(pending_) <= pending_.size()) {
    const size_t length = keyLength(pending_);
    if (terminal_ && pending_[0] == kEndOfInput) ended_ = true;
    if (std::string name = keyName(pending_.substr(0, length)); !name.empty()) keys.push_back(std::move(name));
    pending_.erase(0, length);
  }
  return keys;
}

}  // namespace etho::cli
