// The program that `etho edit` hands over to: serves the editor until it is told to end.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "e2e/manifest.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"
#include "tools/server/editor_server.hpp"

#ifdef __APPLE__
extern char** environ;
#endif

namespace etho::cli {
namespace {

#ifdef __APPLE__
constexpr const char* kOpener = "open";
#else
constexpr const char* kOpener = "xdg-open";
#endif

// A page that leads to the address, and that only this user can read. Every user can read a program's arguments.
class Redirect {
 public:
  explicit Redirect(const std::string& url) {
    constexpr std::string_view kEnding = ".html";
    std::error_code error;
    std::string path = std::filesystem::temp_directory_path(error) / concat("etho-edit-XXXXXX", kEnding);
    const int file = error ? -1 : mkstemps(path.data(), kEnding.size());
    if (file < 0) return;
    const std::string page = concat(R"(<!doctype html><meta http-equiv="refresh" content="0; url=)", url, "\">\n");
    isWritten_ = write(file, page.data(), page.size()) == std::ssize(page);
    close(file);
    path_ = std::filesystem::absolute(path, error);
  }
  Redirect(const Redirect&) = delete;
  Redirect& operator=(const Redirect&) = delete;
  ~Redirect() { unlink(path_.c_str()); }

  bool isWritten() const { return isWritten_; }
  const std::string& path() const { return path_; }

 private:
  std::string path_;
  bool isWritten_ = false;
};

// In a process group of its own, so that Ctrl-C spares the browser. Some openers last as long as that does.
void openBrowser(const Redirect& redirect) {
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);

  std::string opener = kOpener;
  std::string page = redirect.path();
  const std::array<char*, 3> words = {opener.data(), page.data(), nullptr};
  pid_t child = 0;
  const bool started =
      redirect.isWritten() && posix_spawnp(&child, kOpener, &streams, &attributes, words.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&streams);
  posix_spawnattr_destroy(&attributes);
  std::thread([started, child] {
    int status = 0;
    if (!started || (waitpid(child, &status, 0) == child && status != 0))
      std::fputs("No browser could be opened. Open the address by hand.\n", stderr);
  }).detach();
}

int serve(const std::string& path, int port, bool opens, const char* manifest) {
  tools::EditorOptions options;
  options.path = path;
  options.port = port;
  if (manifest != nullptr) {
    auto nodes = readManifest(manifest);
    if (!nodes) {
      err().write(render(nodes.error(), err().color()));
      return kFailure;
    }
    options.nodes = std::move(*nodes);
  }

  sigset_t endings;
  sigemptyset(&endings);
  for (const int signal : {SIGINT, SIGTERM}) sigaddset(&endings, signal);
  pthread_sigmask(SIG_BLOCK, &endings, nullptr);  // Before there are threads, which inherit it.

  const tools::EditorServer server(std::move(options));
  out().write(concat("Editing at ", server.url(), "\nPress Ctrl-C to stop.\n"));
  out().flush();
  if (const std::optional<std::string> above = server.manifestOutOfReach()) {
    err().write(concat("note: '", printable(*above), "' is above the opened folder, and is not read; open its folder, ",
                       "or name it with --manifest\n"));
  }
  std::optional<Redirect> redirect;
  if (opens) openBrowser(redirect.emplace(server.url()));

  int signal = 0;
  sigwait(&endings, &signal);
  pthread_sigmask(SIG_UNBLOCK, &endings, nullptr);  // A second one does not wait for the requests under way.
  return kSuccess;
}

}  // namespace
}  // namespace etho::cli

// PATH PORT open|no-open [MANIFEST]
int main(int count, char** arguments) try {
  if (count < 4) {
    etho::cli::complain("this program is a part of etho", "run 'etho edit PATH'");
    return etho::cli::kWrongCall;
  }
  return etho::cli::serve(arguments[1], std::stoi(arguments[2]), std::string_view(arguments[3]) == "open",
                          arguments[4]);
} catch (const std::exception& error) {
  etho::cli::complain(error.what());
  return etho::cli::kFailure;
}
