// Runs the flows of those who hear something, in world order, and delivers the moves that they make (rules 4.2, 4.3).
// Whether instances run one by one, 64 at a time or on several threads is decided here, and never shows in a result.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "runtime/vm/scalar.hpp"
#include "runtime/world/journal.hpp"
#include "runtime/world/options.hpp"
#include "runtime/world/round_counter.hpp"
#include "runtime/world/wide_pool.hpp"

namespace etho {

// How one audience has been run so far.
struct Pacing {
  const Audience* audience = nullptr;
  uint32_t chunksToSkip = 0;  // After a wide run that did not pay, so many are run one by one before the next try.
  uint32_t patience = 0;
  std::optional<WideCode::Traits> traits;

  // For the profile.
  uint64_t wide = 0;
  uint64_t scalar = 0;
  bool tooLarge = false;
  std::map<const Instruction*, uint64_t> blockedAt;
};

class Hearing {
 public:
  // With fewer instances than this, a wide run costs more than it saves.
  static constexpr int kFewestWide = 16;

  Hearing(const ScalarCode& code, Store& store, const Journal& journal, const WorldOptions& options,
          Profiler* profiler);

  [[gnu::always_inline]] void runFlow(uint32_t entry, Row row) {
    store_.spendWork(1);
    if (store_.clocks.differ()) [[unlikely]]
      store_.clocks.enter(row);
    try {
      scalar_.run(entry, row);
    } catch (...) {
      endFailedFlow();
    }
  }

  void deliverMoves() {
    if (!store_.moves.empty()) deliverQueuedMoves();
  }

  // Only if the instance listens.
  [[gnu::always_inline]] void hearOne(uint32_t entry, Row row) {
    if (!row.is(&Chunk::listening)) return;
    runFlow(entry, row);
    deliverMoves();
  }

  [[gnu::always_inline]] void hearOne(std::span<const Listener> listeners, Row row) {
    for (const Listener& listener : listeners) hearOne(listener.entry, row);
  }

  // The first `count` of the audience's instances.
  void hearCrowd(const Audience& audience, Job job, uint32_t count);

  void hearAll(const Audiences& audiences, uint32_t filter = 0, Clocks::Set clocks = Clocks::kAll);

  // Tells a spawned instance of the entries of global machines that it asks to catch up on.
  void queueMissedEntries(Row row);

  // Tries to run the job for these lanes of a chunk at once, and returns those that it did; they come first.
  // `commit(row)` is called for each of them before its effects.
  template <class Commit>
  Mask tryWide(const Job& job, BehaviorId behavior, Chunk& chunk, Mask lanes, Commit commit) {
    if (!wide_ || pool_.codeOf(behavior) == nullptr) return 0;
    WideInterpreter& interpreter = pool_.interpreter(behavior, 0);
    enterClockOf(behavior);
    const WideInterpreter::Outcome outcome = interpreter.run(job, chunk, lanes);
    forEachLane(outcome.done, [&](int lane) {
      commit(Row{&chunk, lane});
      if ((interpreter.effects().lanes() & laneBit(lane)) != 0) applyEffects(interpreter, {&chunk, lane});
    });
    store_.spendWork(outcome.work);
    return outcome.done;
  }

  void forgetRound() { round_.clear(); }

  // Wide code is made for whether the host's nodes are intercepted.
  void forgetWideCode() {
    pool_.clear();
    for (Pacing& pacing : pacings_) pacing.traits.reset();
  }

  const std::vector<Pacing>& pacings() const { return pacings_; }
  bool runsWide() const { return wide_; }

 private:
  void enterClockOf(BehaviorId behavior) {
    if (store_.clocks.differ()) store_.clocks.enter(store_.program.behaviors[behavior].clock);
  }
  void endFailedFlow();  // Only while its exception is being handled.
  void isolateOrStop(const Fault& fault);
  void applyEffects(WideInterpreter& interpreter, Row row);
  void beginRound();
  void deliverQueuedMoves();
  void deliverLocalMove(const QueuedMove& queued);
  void deliverGlobalMove(const Move& move);
  void beginPassage(const Passage& passage);
  Visit visitOf(const Passage& passage, const Move& move, Row row) const;
  static std::span<const Listener> select(const Audience& audience, uint32_t filter, std::vector<Listener>& room);

  void hearEach(const Audience& audience, const Job& job, Chunk& chunk, Mask lanes);
  void hearChunk(const Audience& audience, Job& job, Chunk& chunk, Mask lanes);
  bool hearOnThreads(const Audience& audience, const Job& job, uint32_t count);

  Store& store_;
  const Journal& journal_;
  Profiler* profiler_;
  ScalarInterpreter scalar_;
  WidePool pool_;
  bool wide_;

  bool isolates_;
  std::function<void(const Error&)> onSuspend_;
  TaskHook tasks_;
  RoundCounter rounds_;
  std::vector<Pacing> pacings_;  // By the audience's number.
  std::vector<Listener> keyListeners_;
  std::vector<const Machine*> caughtUpOn_;
  std::vector<Listener> moveListeners_;
  const Move* globalMove_ = nullptr;  // The one being delivered, with its present passage.
  const Passage* passage_ = nullptr;
  std::vector<QueuedMove> round_;
  std::vector<Mask> unfinished_;
};

}  // namespace etho
