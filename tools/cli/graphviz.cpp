// `dot` reads and writes nameless files, so neither side can block on a full pipe.
#include "tools/cli/graphviz.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "schema/text.hpp"

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): not every unistd.h has it.

namespace etho::cli {
namespace {

struct Closer {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, Closer>;

// Gives 0, or the number of the error.
int startDot(const File& in, const File& out, pid_t& child) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(in.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(out.get()), STDOUT_FILENO);
  std::string program = "dot";
  std::string format = "-Tsvg";
  const std::array<char*, 3> arguments = {program.data(), format.data(), nullptr};
  const int error = posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

Result<std::string, std::string> svgOf(const std::string& dot) {
  const auto failure = [](std::string_view what, int error) {
    return Failure{concat(what, ": ", std::generic_category().message(error))};
  };
  const File in(std::tmpfile());
  const File out(std::tmpfile());
  if (!in || !out || std::fwrite(dot.data(), 1, dot.size(), in.get()) != dot.size() || std::fflush(in.get()) != 0 ||
      std::fseek(in.get(), 0, SEEK_SET) != 0)
    return failure("cannot write a temporary file", errno);

  pid_t child = 0;
  const int error = startDot(in, out, child);
  if (error == ENOENT) return Failure{std::string("SVG needs Graphviz, and its 'dot' is not on the PATH")};
  if (error != 0) return failure("cannot run Graphviz's 'dot'", error);
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0 || std::fseek(out.get(), 0, SEEK_SET) != 0)
    return Failure{std::string("Graphviz's 'dot' failed")};

  std::string svg;
  std::array<char, BUFSIZ> buffer{};
  while (std::feof(out.get()) == 0) {
    svg.append(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), out.get()));
    if (std::ferror(out.get()) != 0) return failure("cannot read a temporary file", errno);
  }
  return svg;
}

}  // namespace etho::cli
