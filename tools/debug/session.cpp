// Serves requests on the world's thread, and holds flows up at breakpoints.
#include "tools/debug/session.hpp"

#include "runtime/store/set_state.hpp"
#include "tools/text/refusal.hpp"

namespace etho::tools {
namespace {

using Kind = Command::Kind;

// A call that has gone on for so long may never end, so requests are served from inside it.
constexpr std::chrono::seconds kLongCall{1};
constexpr std::chrono::milliseconds kLongestIdle{250};
constexpr size_t kMostJobs = 1'000;
constexpr size_t kMostErrors = 20;

}  // namespace

// A library may outlive the session, and serve other worlds on other threads. For those it reads only `world_`.
class Session::Relay final : public Probe {
 public:
  explicit Relay(Session* session) : session_(session) {}
  void listenTo(const World& world) { world_ = &world; }
  void cut() { session_ = nullptr; }

  void mark(const World& world, Instance instance, MarkKind kind, uint32_t site, uint32_t extra) override {
    if (hears(world)) session_->mark(instance, kind, site, extra);
  }
  void move(const World& world, Instance instance, const Move& move) override {
    if (hears(world)) session_->move(instance, move);
  }
  void log(const World& world, std::string_view line) override {
    if (hears(world)) session_->trace_.addLine(session_->tick_, line);
  }
  void error(const World& world, const Error& error) override {
    if (!hears(world)) return;
    std::vector<Error>& errors = session_->errors_;
    if (errors.size() == kMostErrors) errors.pop_back();
    errors.insert(errors.begin(), error);
  }

 private:
  bool hears(const World& world) const {
    return &world == world_ && session_ != nullptr && session_->world_ != nullptr && !session_->isMuted_;
  }

  Session* session_;
  std::atomic<const World*> world_ = nullptr;
};

Session::Session() : relay_(std::make_shared<Relay>(this)) {}
Session::~Session() { relay_->cut(); }

bool Session::hears(const Library& library) const { return library.program().probe == relay_; }

LoadOptions Session::loadOptions(const Resolver& files) const {
  LoadOptions options;
  options.resolver = &files;
  options.probe = relay_;
  return options;
}

void Session::adopt(const Library& library) {
  breakpoints_ = Breakpoints(wanted_, library.program());
  trace_.adopt(library.program(), tick_);
  trace_.watched = {};
  problems_.clear();
  errors_.clear();
  report_.clear();
  shownTick_.reset();
}

void Session::beginAnew(World& world, const Library& library, bool paused) {
  world_ = &world;
  relay_->listenTo(world);
  tick_ = 0;
  trace_.dropLog();
  adopt(library);
  pause();
  paused_ = paused;
}

void Session::pause() {
  paused_ = true;
  owesTick_ = false;
  haltsAtNextNode_ = false;
}

// Flows may run as a reload ends, so the library is adopted first.
Result<RestoreReport, Error> Session::reloadWith(const Library& library) {
  adopt(library);
  Result<RestoreReport, Error> report = world_->reload(library);
  if (&world_->library().program() != &library.program()) adopt(world_->library());
  if (!report) return report;
  for (const RestoreReport::Entry& entry : report->entries)
    report_.push_back(concat(entry.isLoss ? "lost: " : "note: ", entry.subject, ": ", entry.message));
  return report;
}

void Session::checkScrub(int64_t tick, int64_t earliest, int64_t latest) {
  if (tick < earliest || tick > latest)
    throw Refusal(concat("tick ", tick, " is not kept; the timeline is from ", earliest, " to ", latest));
}

void Session::mark(Instance instance, MarkKind kind, uint32_t site, uint32_t extra) {
  if (kind == MarkKind::Wire) return trace_.addWire(site, extra);
  const bool isNode = kind == MarkKind::Node;
  if (isNode) trace_.addNode(site, instance);
  const bool halts = isNode && (haltsAtNextNode_ || breakpoints_.isAt(site));
  if (halts || isOverdue()) hold({halts, instance, site}, halts);
}

void Session::move(Instance instance, const Move& move) {
  trace_.addMove({0, tick_, world_->clock(), {instance, move.machine->id, move.from, move.to}, move.kept});
  if (const std::optional<StateId> state = breakpoints_.enteredBy(move))
    hold({true, instance, std::nullopt, move.machine->id, *state}, true);
}

bool Session::isOverdue() const {
  return (unanswered_ || mailbox_.needsAttention()) && WallClock::now() - callBegan_ > kLongCall;
}

void Session::hold(const Halt& here, bool halts) {
  isInFlow_ = true;
  if (!halts) serve();
  if (std::exchange(haltsHere_, false) || halts) {
    pause();
    halt_ = here;
    for (serve(); halt_; serve()) idle();
    beginCall();
  }
  isInFlow_ = false;
}

void Session::idle(WallClock::time_point latest) {
  if (!unanswered_) mailbox_.waitUntil(latest);
}

void Session::idle() { idle(WallClock::now() + kLongestIdle); }

void Session::serve() {
  if (unanswered_) answer(*std::exchange(unanswered_, nullptr));
  if (world_ != nullptr && isForsaken()) return stop();
  while (const std::shared_ptr<Request> request = mailbox_.take()) {
    try {
      awaitsJob_ = false;
      if (execute(request->command)) {
        unanswered_ = request;
        return;
      }
      answer(*request);
    } catch (const std::exception& error) {
      mailbox_.answer(*request, error.what(), true);
    }
  }
}

void Session::answer(Request& request) {
  try {
    trace_.watched = world_ != nullptr && request.watch ? findInstance(*world_, *request.watch) : Instance();
    Situation situation;
    situation.world = world_;
    situation.trace = &trace_;
    situation.isPlaying = wantsTick() || (isInFlow_ && !halt_);
    situation.halt = halt_;
    situation.problems = problems_;
    situation.errors = errors_;
    situation.report = report_;
    if (draftsToReload_) situation.report = {"The edit is reloaded once the call that is under way has ended."};
    describe(situation);
    mailbox_.answer(request, runStateOf(situation, request.since));
  } catch (const std::exception& error) {
    mailbox_.answer(request, error.what(), true);
  }
}

bool Session::execute(const Command& command) {
  switch (command.kind) {
    case Kind::None: return false;
    case Kind::Start: start(command); return true;
    case Kind::Stop: stop(); return true;
    case Kind::Breakpoints:
      wanted_ = command.breakpoints;
      if (world_ != nullptr) breakpoints_ = Breakpoints(wanted_, world_->library().program());
      return false;
    default: break;
  }
  if (world_ == nullptr) throw Refusal("there is no run; start one first");
  switch (command.kind) {
    case Kind::Pause: pause(); return haltsHere_ = isInFlow_ && !halt_;
    case Kind::Play:
    case Kind::StepTick:
    case Kind::StepNode: return goOn(command.kind);
    case Kind::Scrub: scrub(command.tick); return true;
    case Kind::Reload: return addReload(command.texts);
    case Kind::SaveScenario: needFreeWorld(); return addJob([this, path = command.name] { saveScenario(path); });
    default: return addInput(command);
  }
}

void Session::needLiveWorld() const {
  if (world_->error() != nullptr) throw Refusal("an error has stopped the run; scrub back, mend the graph, or stop");
}

void Session::needFreeWorld() const {
  if (halt_) throw Refusal("the run is in the middle of a flow; step to the end of the tick first");
}

// A step of a tick, in mid-flow, is the rest of the call.
bool Session::goOn(Kind how) {
  needLiveWorld();
  paused_ = how != Kind::Play;
  owesTick_ = how == Kind::StepTick && !isInFlow_;
  haltsAtNextNode_ = how == Kind::StepNode;
  halt_.reset();
  shownTick_.reset();
  return true;
}

// Keys wait their turn even at a breakpoint, or one that is let go there would stay down.
bool Session::addInput(const Command& command) {
  needLiveWorld();
  if (command.kind != Kind::Key) needFreeWorld();
  if (isInFlow_) callFor(command, *world_);  // To refuse it now. A reload may come first, so it is looked up again.
  return addJob([this, command] {
    needLiveWorld();
    const Call call = callFor(command, *world_);
    shownTick_.reset();
    input(call);
  });
}

bool Session::addReload(const Texts& drafts) {
  const bool waits = !draftsToReload_ && addJob([this] { reload(*std::exchange(draftsToReload_, std::nullopt)); });
  draftsToReload_ = drafts;
  return waits;
}

bool Session::addJob(std::function<void()> job) {
  if (jobs_.size() == kMostJobs) throw Refusal("too many commands wait for the call that is under way to end");
  jobs_.push_back(std::move(job));
  return awaitsJob_ = !isInFlow_;
}

void Session::replaceJobs(std::function<void()> job) {
  jobs_.clear();
  draftsToReload_.reset();
  halt_.reset();
  jobs_.push_back(std::move(job));
  awaitsJob_ = true;
}

void Session::runJobs() {
  while (!jobs_.empty()) {
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    try {
      beginCall();
      job();
    } catch (const std::exception& error) {
      if (unanswered_ && awaitsJob_ && jobs_.empty()) {
        mailbox_.answer(*std::exchange(unanswered_, nullptr), error.what(), true);
      } else {
        problems_.assign(1, {});
        problems_.front().message = error.what();
      }
    }
  }
}

}  // namespace etho::tools
