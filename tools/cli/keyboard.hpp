// Keys from standard input, whether that is a terminal or a pipe.
#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace etho::cli {

// While one lives, a terminal hands over each key at once and does not echo it. However the process ends, short of
// SIGKILL, the terminal is put back. Make one at a time.
class Keyboard {
 public:
  Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  // The names of the keys typed since the last call. Waits for some, but not much longer than `patience`.
  std::vector<std::string> read(std::chrono::duration<double> patience);

  bool isTerminal() const { return terminal_; }

  // No more keys will come.
  bool hasEnded() const { return ended_; }

  // Lets the first Ctrl-C only be noted, as it is once there has been a Keyboard.
  static void catchInterrupt();

  // Ctrl-C was pressed.
  static bool isInterrupted();

 private:
  bool terminal_;
  bool ended_ = false;
  std::string pending_;  // The start of a character whose other bytes are still to come.
};

}  // namespace etho::cli
