// A run with a world and a thread of its own, which ticks in real time and can go back.
#include <algorithm>
#include <thread>

#include "e2e/testing.hpp"
#include "schema/project.hpp"
#include "schema/reporter.hpp"
#include "tools/debug/scenario_text.hpp"
#include "tools/debug/sessions.hpp"
#include "tools/debug/sources.hpp"
#include "tools/debug/timeline.hpp"
#include "tools/text/refusal.hpp"

namespace etho::tools {
namespace {

constexpr double kLongestTick = 86'400;  // In seconds of real time; the wall clock cannot count to any dt.

// The host's nodes give their defaults, and latent ones wait.
WorldOptions withoutHost() {
  WorldOptions options;
  options.intercept = [](const HostCall& call) {
    call.clearOutputs();
    return true;
  };
  options.interceptCancel = [](Token /*token*/) { return true; };
  return options;
}

Status tickOnce(World& world) { return world.tick(world.library().dt()); }

class PlayedSession final : public Session {
 public:
  explicit PlayedSession(PlayOptions options) : options_(std::move(options)), thread_([this] { loop(); }) {}

  ~PlayedSession() override {
    mailbox().close();
    thread_.join();
  }

 private:
  struct Graphs {
    Registry nodes;
    Library library;
  };

  void loop() {
    while (!mailbox().isClosed()) {
      runJobs();
      serve();
      if (hasJobs()) continue;
      if (world_ == nullptr || world_->error() != nullptr || !wantsTick()) {
        idle();
      } else if (takeOwedTick() || WallClock::now() >= due_) {
        replaceJobs([this] { tick(); });
      } else {
        idle(due_);
      }
    }
  }

  // A run that is too slow falls behind, and does not hurry afterwards.
  void tick() {
    const std::chrono::duration<double> dt(std::min(world_->library().dt(), kLongestTick));
    const auto length = std::chrono::duration_cast<WallClock::duration>(dt);
    due_ = std::max(due_, WallClock::now() - length / 2) + length;
    if (attempt(tickOnce, 1)) timeline_.addTick(*world_);
  }

  void input(const Call& call) override {
    if (attempt(call, 0)) timeline_.addInput(*world_, call);
  }

  // Whether it went well. If not, the timeline ends just before it.
  bool attempt(const Call& call, int64_t ticks) {
    dropFuture();
    const int64_t before = std::exchange(tick_, tick_ + ticks);
    unfinished_ = {call, trace_.cursor()};
    const Status status = call(*world_);
    if (isMuted_) return false;
    if (status || world_->error() == nullptr) unfinished_.reset();
    if (status) return true;
    if (world_->error() == nullptr) {
      tick_ = before;
      pause();
      throw Refusal(status.error().message);
    }
    if (status.error().code != ErrorCode::OutOfMemory || !timeline_.keepLatestSnapshot()) return false;
    seek(before);
    return attempt(call, ticks);
  }

  void dropFuture() {
    if (tick_ == timeline_.latest()) return;
    timeline_.dropAfter(tick_);
    trace_.dropAfter(tick_);
  }

  // The probe hears nothing of it.
  void runAgain(const std::function<void()>& body) {
    isMuted_ = true;
    try {
      body();
    } catch (...) {
      isMuted_ = false;
      throw;
    }
    isMuted_ = false;
  }

  void seek(int64_t tick) {
    if (unfinished_) trace_.dropAfter(timeline_.latest(), std::exchange(unfinished_, std::nullopt)->cursor);
    errors_.clear();
    tick_ = tick;
    runAgain([&] { timeline_.seek(*world_, tick); });
  }

  // Gives up any call that is under way. The job must replace all that the world holds.
  void breakOff(std::function<void()> job) {
    if (isInFlow()) {
      isMuted_ = true;
      world_->interrupt();
    }
    replaceJobs([this, job = std::move(job)] {
      isMuted_ = false;
      job();
    });
  }

  void start(const Command& command) override {
    breakOff([this, command] {
      end();
      path_ = command.name;
      if (std::optional<Graphs> graphs = compile(command.texts)) begin(std::move(*graphs), command.flag);
    });
  }

  void stop() override {
    breakOff([this] { end(); });
  }

  void scrub(int64_t tick) override {
    if (timeline_.isEmpty()) throw Refusal("there is no past to go back to, since the start or a reload has not ended");
    checkScrub(tick, timeline_.earliest(), std::max(timeline_.latest(), tick_));
    pause();
    breakOff([this, tick] { seek(std::min(tick, timeline_.latest())); });
  }

  void end() {
    timeline_.clear();
    unfinished_.reset();
    problems_.clear();
    world_ = nullptr;
    owned_.reset();
  }

  std::optional<Graphs> compile(const Texts& drafts) {
    const LaidOver files(*options_.files, drafts);
    Registry nodes = options_.nodesFor(path_);
    Reporter reporter;
    const Project project = readProject(path_, files, reporter);
    const std::optional<Library> library = Library::compile(project, nodes, loadOptions(files), reporter);
    if (library) return Graphs{std::move(nodes), *library};
    problems_ = reporter.diagnostics();
    return std::nullopt;
  }

  void begin(Graphs graphs, bool paused) {
    end();
    nodes_ = std::move(graphs.nodes);
    beginAnew(owned_.emplace(graphs.library, withoutHost()), graphs.library, paused);
    due_ = {};
    if (world_->start() && !isMuted_) timeline_.begin(*world_, 0, true);
  }

  void reload(const Texts& drafts) override {
    problems_.clear();
    if (!firstEdited(world_->library().program(), LaidOver(*options_.files, drafts))) return;
    std::optional<Graphs> graphs = compile(drafts);
    if (!graphs) return;
    if (timeline_.isEmpty()) return begin(std::move(*graphs), !wantsTick());
    if (unfinished_) seek(timeline_.latest());
    dropFuture();
    timeline_.clear();
    const Result<RestoreReport, Error> report = reloadWith(graphs->library);
    if (report) nodes_ = std::move(graphs->nodes);

    // The edit may have mended what suspended them.
    for (const Instance instance : world_->instances()) {
      if (isMuted_ || (world_->isSuspended(instance) && !world_->resume(instance))) return;
    }
    if (!isMuted_ && world_->error() == nullptr) timeline_.begin(*world_, tick_, false);
    if (!report && world_->error() == nullptr) throw Refusal(report.error().message);
  }

  void saveScenario(const std::string& path) override {
    if (!path.ends_with(".scenario.json")) throw Refusal("the name of a scenario must end in .scenario.json");
    if (timeline_.isEmpty()) throw Refusal("nothing has been played, since an error stopped the start or a reload");
    if (const std::optional<std::string> edited = firstEdited(world_->library().program(), *options_.files))
      throw Refusal(concat("the ", quote(*edited), " that was played is not the one on disk; save it first"));
    std::string recorded;
    runAgain([&] { recorded = record(path); });
    options_.writeNewFile(path, shortScenario({path, recorded}));
  }

  // Plays the timeline again, up to the present. From the scene's start that takes a new world, and no save.
  std::string record(const std::string& path) {
    std::optional<World> fresh;
    World& world = timeline_.reachesStart() ? fresh.emplace(world_->library(), withoutHost()) : *world_;
    if (!fresh) timeline_.rollBackToEarliest(world);
    const std::optional<Error> unrecorded = startRecording(world, *nodes_);
    timeline_.replay(world, timeline_.earliest(), std::min(tick_, timeline_.latest()));
    const Result<std::string, Error> text = recordedScenario(world, path);
    stopRecording(world);
    if (!fresh && unfinished_) static_cast<void>(unfinished_->call(world));  // It stops where it had stopped.
    if (unrecorded || !text) throw Refusal((unrecorded ? *unrecorded : text.error()).message);
    return *text;
  }

  void describe(Situation& situation) const override {
    situation.pathInWorkspace = [](const std::string& path) { return path; };
    situation.canRewind = true;
    if (world_ == nullptr) return;
    situation.tick = tick_;
    situation.earliestTick = timeline_.isEmpty() ? tick_ : timeline_.earliest();
    situation.latestTick = timeline_.isEmpty() ? tick_ : std::max(tick_, timeline_.latest());
  }

  // A call that is under way, has failed or was given up, and where the trace was before it.
  struct Unfinished {
    Call call;
    uint64_t cursor = 0;
  };

  PlayOptions options_;
  std::string path_;
  std::optional<Registry> nodes_;
  std::optional<World> owned_;
  Timeline timeline_;
  std::optional<Unfinished> unfinished_;
  WallClock::time_point due_;
  std::thread thread_;  // Last, since it uses all the rest.
};

}  // namespace

std::unique_ptr<Session> playedSession(PlayOptions options) {
  return std::make_unique<PlayedSession>(std::move(options));
}

}  // namespace etho::tools
