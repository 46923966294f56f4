// A run that is a game's: it works inside the game's update(), and inside its calls on the world.
#include <filesystem>

#include "tools/debug/sessions.hpp"
#include "tools/debug/sources.hpp"
#include "tools/text/refusal.hpp"

namespace etho::tools {
namespace {

namespace fs = std::filesystem;

std::string pathWithin(const std::string& folder, const std::string& path) {
  const auto pathOf = [](const std::string& text) {
    std::error_code ignored;
    return fs::absolute(text.empty() ? std::u8string(u8".") : std::u8string(text.begin(), text.end()), ignored);
  };
  std::error_code error;
  const std::u8string way = fs::proximate(pathOf(path), pathOf(folder), error).generic_u8string();
  return error || path.empty() ? path : std::string(way.begin(), way.end());
}

// The workspace by the game's paths. A file that it lacks stays as the game has it.
class GameFiles final : public Resolver {
 public:
  GameFiles(const Resolver& workspace, const std::string& folder, const Program& running)
      : workspace_(workspace), folder_(folder), running_(textsOf(running)) {}

  Result<std::string, std::string> read(const std::string& path) const override {
    Result<std::string, std::string> text = workspace_.read(pathWithin(folder_, path));
    if (const auto kept = running_.find(path); !text && kept != running_.end()) return kept->second;
    return text;
  }
  std::string identify(const std::string& path) const override { return pathWithin(folder_, path); }

 private:
  const Resolver& workspace_;
  const std::string& folder_;
  Texts running_;
};

class AttachedSession final : public Session {
 public:
  explicit AttachedSession(AttachOptions options) : options_(std::move(options)) {}

  ~AttachedSession() override {  // NOLINT(bugprone-exception-escape): each Result is checked before it is read.
    mailbox().close();
    detach();
  }

  void update() override {
    if (world_ == nullptr && !mailbox().needsAttention()) return;
    if (world_ != nullptr && !hears(world_->library())) detach();  // The game has reloaded by itself.
    for (;;) {
      runJobs();
      serve();
      if (hasJobs()) continue;
      if (world_ != nullptr && (wantsTick() || world_->error() != nullptr)) break;
      if (world_ == nullptr && !owesAnswer()) return;
      idle();
    }
    takeOwedTick();
    ++tick_;
    beginCall();
  }

 private:
  bool isForsaken() override {
    return mailbox().isClosed() || WallClock::now() - mailbox().lastHeard() > options_.silence;
  }

  Result<Library, Diagnostics> load(const LoadOptions& options) const {
    return Library::load(options_.world->library().program().sources.front().path, *options_.nodes, options);
  }

  // The graphs that the game runs, compiled again.
  Result<Library, Diagnostics> loadRunning(bool forDebugging) const {
    const LaidOver files(fileSystem(), textsOf(options_.world->library().program()));
    return load(forDebugging ? loadOptions(files) : LoadOptions{&files});
  }

  void start(const Command& command) override {
    if (world_ != nullptr) return command.flag ? pause() : void();
    replaceJobs([this, paused = command.flag] { attach(paused); });
  }

  void attach(bool paused) {
    World& world = *options_.world;
    const Result<Library, Diagnostics> library = loadRunning(true);
    if (!library) {
      problems_ = library.error();
      return;
    }
    const Library own = world.library();
    if (firstChangedHandle(own.program(), library->program()))
      throw Refusal("the debugger was given other nodes than the game's graphs were loaded with");
    if (const Result<RestoreReport, Error> report = world.reload(*library); !report)
      throw Refusal(concat("cannot attach to the game: ", report.error().message));
    if (!hears(own)) unedited_ = own;
    beginAnew(world, *library, paused);
  }

  void stop() override {
    isMuted_ = true;
    replaceJobs([this] { detach(); });
  }

  // A world that an error has stopped cannot be reloaded. It keeps the marks, which nothing hears any more.
  void detach() {
    const std::optional<Library> unedited = std::exchange(unedited_, std::nullopt);
    World* const world = std::exchange(world_, nullptr);
    isMuted_ = false;
    problems_.clear();
    if (world == nullptr || !hears(world->library())) return;
    const Result<Library, Diagnostics> library = unedited ? *unedited : loadRunning(false);
    if (library) static_cast<void>(world->reload(*library));
  }

  void scrub(int64_t tick) override {
    checkScrub(tick, trace_.earliestTickOfStates(), tick_);
    pause();
    shownTick_ = tick;
  }

  void input(const Call& call) override {
    const Status status = call(*world_);
    if (!status && world_->error() == nullptr) throw Refusal(status.error().message);
  }

  void reload(const Texts& drafts) override {
    problems_.clear();
    const Library running = world_->library();
    const LaidOver workspace(*options_.files, drafts);
    const GameFiles files(workspace, options_.folder, running.program());
    if (!firstEdited(running.program(), files)) return;
    const Result<Library, Diagnostics> library = load(loadOptions(files));
    if (!library) {
      problems_ = library.error();
      return;
    }
    refuseStaleHandles(running.program(), library->program());
    if (const Error* error = world_->error()) throw Refusal(concat("the game has stopped: ", error->message));
    const Result<RestoreReport, Error> report = reloadWith(*library);
    if (&world_->library().program() == &running.program()) throw Refusal(report.error().message);
    unedited_.reset();
  }

  // The game looks its handles up again in onRestore, which a world does not call before it has started.
  void refuseStaleHandles(const Program& running, const Program& edited) const {
    const std::optional<std::string> changed = firstChangedHandle(running, edited);
    const bool hasStarted = world_->hasStarted();
    if (!changed || (world_->options().onRestore && hasStarted)) return;
    throw Refusal(concat("not reloaded: the edit changes the game's handle of ", *changed, ", and its world ",
                         hasStarted ? "has no onRestore to look it up again" : "has not started",
                         "; save, and restart the game"));
  }

  void saveScenario(const std::string& /*path*/) override {
    throw Refusal("the page cannot record a game; the game itself can, with startRecording()");
  }

  void describe(Situation& situation) const override {
    situation.pathInWorkspace = [this](const std::string& path) { return pathWithin(options_.folder, path); };
    if (world_ == nullptr) return;
    situation.tick = shownTick_.value_or(tick_);
    situation.earliestTick = trace_.earliestTickOfStates();
    situation.latestTick = tick_;
  }

  AttachOptions options_;
  std::optional<Library> unedited_;  // The game's own, until an edit is reloaded.
};

}  // namespace

std::unique_ptr<Session> attachedSession(AttachOptions options) {
  return std::make_unique<AttachedSession>(std::move(options));
}

}  // namespace etho::tools
