// Runs the built command in a scratch folder.
#include "tests/command/sandbox.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

#include "schema/text.hpp"

namespace etho::test {
namespace {

namespace fs = std::filesystem;

constexpr unsigned kPatienceSeconds = 200;

// By default a sanitizer exits with 1, which would pass for a clean refusal.
constexpr const char* kSanitizerOptions = "exitcode=99";

Arguments commandFor(Arguments arguments) {
  arguments.insert(arguments.begin(), ETHO_COMMAND);
  return arguments;
}

}  // namespace

fs::path sourceDir() { return ETHO_SOURCE_DIR; }

std::string readFile(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

std::string behavior(std::string_view keys) { return concat("{\"etho\": 1, \"name\": \"demo\",\n", keys, "}\n"); }

std::string greeter(std::string_view name, std::string_view uses) {
  return concat(R"({"etho": 1, "name": ")", name, R"(", "uses": [)", uses, R"(], "nodes": {
    "start": {"type": "On start", "then": "say"}, "say": {"type": "Log", "in": {"message": ")",
                name, "\"}}}}\n");
}

int exitCodeOf(pid_t child) {
  int status = 0;
  if (waitpid(child, &status, 0) != child) throw std::system_error(errno, std::generic_category(), "waitpid");
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

Sandbox::Sandbox() {
  std::string path = fs::temp_directory_path() / "etho-test-XXXXXX";
  if (mkdtemp(path.data()) == nullptr) throw std::system_error(errno, std::generic_category(), path);
  root_ = path;
  folder_ = root_ / "folder";
  fs::create_directory(folder_);
  setenv("ASAN_OPTIONS", kSanitizerOptions, 1);
  setenv("UBSAN_OPTIONS", kSanitizerOptions, 1);
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

void Sandbox::write(const std::string& path, std::string_view text) const {
  fs::create_directories((folder_ / path).parent_path());
  std::ofstream(folder_ / path, std::ios::binary) << text;
}

Outcome Sandbox::etho(const Arguments& arguments) const { return capture(commandFor(arguments)); }

Outcome Sandbox::shell(const std::string& line) const {
  return capture({"/bin/sh", "-c", "exec 2>&1; PATH=$0:$PATH; " + line, fs::path(ETHO_COMMAND).parent_path()});
}

pid_t Sandbox::start(const Arguments& arguments, int in, int out, int err) const {
  return spawn(commandFor(arguments), in, out, err);
}

pid_t Sandbox::spawn(Arguments command, int in, int out, int err) const {
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (child > 0) return child;
  dup2(in, STDIN_FILENO);
  dup2(out, STDOUT_FILENO);
  dup2(err, STDERR_FILENO);
  alarm(kPatienceSeconds);
  if (chdir(folder_.c_str()) == 0) execv(words[0], words.data());
  _exit(127);
}

Outcome Sandbox::capture(const Arguments& command) const {
  const int in = open("/dev/null", O_RDONLY);
  const int out = creat((root_ / "out").c_str(), S_IRUSR | S_IWUSR);
  const int err = creat((root_ / "err").c_str(), S_IRUSR | S_IWUSR);
  const int code = exitCodeOf(spawn(command, in, out, err));
  for (const int descriptor : {in, out, err}) close(descriptor);
  return {code, readFile(root_ / "out"), readFile(root_ / "err")};
}

}  // namespace etho::test
