// Runs the built command in a scratch folder.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/types.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace etho::test {

using Arguments = std::vector<std::string>;

struct Outcome {
  int code = 0;  // As a shell gives it: 128 and up for a signal.
  std::string out;
  std::string err;
};

std::filesystem::path sourceDir();
std::string readFile(const std::filesystem::path& path);

// A behavior called "demo", given the rest of its keys.
std::string behavior(std::string_view keys);

// A behavior that logs its own name when it starts.
std::string greeter(std::string_view name, std::string_view uses = "");

// Waits for a child, and gives its exit code as Outcome has it.
int exitCodeOf(pid_t child);

// An empty folder, which is removed with this.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  const std::filesystem::path& folder() const { return folder_; }
  void write(const std::string& path, std::string_view text) const;

  Outcome etho(const Arguments& arguments) const;

  // A line for sh, in which `etho` is the built command. Standard error goes to `out` as well.
  Outcome shell(const std::string& line) const;

  // Starts the command on these descriptors. It is killed if it hangs.
  pid_t start(const Arguments& arguments, int in, int out, int err) const;

 private:
  pid_t spawn(Arguments command, int in, int out, int err) const;
  Outcome capture(const Arguments& command) const;

  std::filesystem::path root_;
  std::filesystem::path folder_;
};

class CommandTest : public testing::Test, public Sandbox {};

}  // namespace etho::test
