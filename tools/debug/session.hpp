// What a played run and an attached one have in common: serving requests, pausing, stepping and breakpoints.
//
// All of it belongs to the world's thread, but for the mailbox. Requests are served between calls on the world, and
// inside one at a breakpoint or once it has gone on for long. What needs a call of its own is a job, and waits until
// the world is free.
#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "tools/debug/breakpoints.hpp"
#include "tools/debug/inputs.hpp"
#include "tools/debug/mailbox.hpp"
#include "tools/debug/situation.hpp"

namespace etho::tools {

class Session {
 public:
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  virtual ~Session();

  Mailbox& mailbox() { return mailbox_; }
  virtual void update() {}

 protected:
  Session();

  void serve();
  void runJobs();

  // Until a request comes, at the latest. It does not wait while one is still to be answered.
  void idle(WallClock::time_point latest);
  void idle();

  // Drops the jobs that wait, lets a flow that is held up go on, and does this one next.
  void replaceJobs(std::function<void()> job);
  bool hasJobs() const { return !jobs_.empty(); }
  bool owesAnswer() const { return unanswered_ != nullptr; }

  // Of a library that this session hears.
  LoadOptions loadOptions(const Resolver& files) const;
  void beginAnew(World& world, const Library& library, bool paused);
  Result<RestoreReport, Error> reloadWith(const Library& library);

  static void checkScrub(int64_t tick, int64_t earliest, int64_t latest);
  void beginCall() { callBegan_ = WallClock::now(); }
  void pause();

  bool wantsTick() const { return !paused_ || owesTick_ || haltsAtNextNode_; }
  bool takeOwedTick() { return std::exchange(owesTick_, false); }
  bool isInFlow() const { return isInFlow_; }
  bool hears(const Library& library) const;

  // NOLINTBEGIN(readability-identifier-naming): these are private to the sessions.
  World* world_ = nullptr;  // Null while there is no run.
  bool isMuted_ = false;    // The probe does nothing: the past is being run again, or a call is being given up.
  int64_t tick_ = 0;        // The one that is going on, or else the last.
  std::optional<int64_t> shownTick_;  // One that is only looked at, until anything is done.
  Trace trace_;
  Diagnostics problems_;
  std::vector<Error> errors_;
  // NOLINTEND(readability-identifier-naming)

 private:
  class Relay;

  // Each may throw a Refusal. These three can come in mid-flow.
  virtual void start(const Command& command) = 0;
  virtual void stop() = 0;
  virtual void scrub(int64_t tick) = 0;

  // These come between calls.
  virtual void input(const Call& call) = 0;
  virtual void reload(const Texts& drafts) = 0;
  virtual void saveScenario(const std::string& path) = 0;

  // Adds the ticks, and what else differs.
  virtual void describe(Situation& situation) const = 0;

  // Whether no page is left to let it go on.
  virtual bool isForsaken() { return mailbox_.isClosed(); }

  void adopt(const Library& library);
  void mark(Instance instance, MarkKind kind, uint32_t site, uint32_t extra);
  void move(Instance instance, const Move& move);
  bool isOverdue() const;
  void hold(const Halt& here, bool halts);

  // Each says whether its answer is to wait until the world has done what it asks.
  bool execute(const Command& command);
  bool goOn(Command::Kind how);
  bool addInput(const Command& command);
  bool addReload(const Texts& drafts);
  bool addJob(std::function<void()> job);

  void needLiveWorld() const;
  void needFreeWorld() const;
  void answer(Request& request);

  Mailbox mailbox_;
  std::shared_ptr<Relay> relay_;
  std::shared_ptr<Request> unanswered_;
  bool awaitsJob_ = false;  // Then a job that fails refuses that request.
  std::deque<std::function<void()>> jobs_;
  std::optional<Texts> draftsToReload_;
  std::vector<std::string> report_;

  std::vector<Breakpoint> wanted_;
  Breakpoints breakpoints_;
  std::optional<Halt> halt_;
  bool paused_ = true;
  bool owesTick_ = false;
  bool haltsAtNextNode_ = false;
  bool haltsHere_ = false;
  bool isInFlow_ = false;
  WallClock::time_point callBegan_;
};

}  // namespace etho::tools
