// Crowds. The delivery of moves is in move_delivery.cpp.
#include "runtime/world/hearing.hpp"

#include <algorithm>
#include <atomic>
#include <exception>

namespace etho {
namespace {

// Each blocked lane costs another wide run of the rest, so more than a few make that dearer than running one by one.
constexpr int kMostBlocked = 3;
constexpr uint32_t kMostPatience = 255;
constexpr size_t kFewestChunksPerThread = 16;

Mask lanesOf(const Chunk& chunk, size_t index, uint32_t count) {
  return chunk.listening & lanesBelow(count - index * kLanes);
}

}  // namespace

Hearing::Hearing(const ScalarCode& code, Store& store, const Journal& journal, const WorldOptions& options,
                 Profiler* profiler)
    : store_(store),
      journal_(journal),
      profiler_(profiler),
      scalar_(code, store, profiler),
      pool_(store, std::min(options.instructionSet, bestInstructionSet()), profiler),
      wide_(options.wide && canRunWide() && !journal.traces() && !store.program.probe),

      isolates_(options.onError.value_or(store.program.scene.onError) == OnError::Isolate),
      onSuspend_(options.onSuspend),
      tasks_(options.tasks),
      rounds_(store.limits.rounds, "moves"),
      pacings_(store.program.audienceCount) {
  forEachAudience(store.program, [&](const Audience& audience) { pacings_[audience.number].audience = &audience; });
  for (const auto& [name, id] : store.program.globalMachines) {
    if (!store.program.machines[id].catchingUp.empty()) caughtUpOn_.push_back(&store.program.machines[id]);
  }
}

void Hearing::endFailedFlow() {
  Fault fault = currentFault();
  scalar_.locate(fault);
  isolateOrStop(fault);
}

void Hearing::isolateOrStop(const Fault& fault) {
  const Row row = store_.find(fault.instance);
  if (!isolates_ || fault.isWorldwide || !row) throw Fault(fault);
  store_.abandonFlow();
  Store::suspend(row);
  const Error error = journal_.report(fault);
  if (onSuspend_) onSuspend_(error);
}

void Hearing::applyEffects(WideInterpreter& interpreter, Row row) {
  try {
    interpreter.effects().apply(store_, row, profiler_);
  } catch (const Fault& fault) {
    isolateOrStop(fault);
  }
}

std::span<const Listener> Hearing::select(const Audience& audience, uint32_t filter, std::vector<Listener>& room) {
  if (audience.filtered.empty()) return audience.unfiltered;
  room.clear();
  audience.forEach(filter, [&](const Listener& listener) { room.push_back(listener); });
  return room;
}

void Hearing::hearAll(const Audiences& audiences, uint32_t filter, Clocks::Set clocks) {
  for (const Audience& audience : audiences) {
    if (!Clocks::has(clocks, store_.program.behaviors[audience.behavior].clock)) continue;
    const Job job{select(audience, filter, keyListeners_)};
    if (!job.listeners.empty()) hearCrowd(audience, job, store_.crowds[audience.behavior].size());
  }
}

void Hearing::hearCrowd(const Audience& audience, Job job, uint32_t count) {
  // An instance has these only while its time runs.
  const bool takesTime =
      store_.clocks.differ() && (audience.trigger == Trigger::Turn || audience.trigger == Trigger::FixedUpdate);
  if (takesTime && !store_.clocks.runs(store_.program.behaviors[audience.behavior].clock)) return;

  Pacing& pacing = pacings_[audience.number];
  const WideCode* code = wide_ && count >= kFewestWide ? pool_.codeOf(audience.behavior) : nullptr;
  const bool wide = code != nullptr;
  pacing.tooLarge |= wide_ && count >= kFewestWide && !wide;
  if (wide && job.deliversMoves && audience.filtered.empty()) {
    if (!pacing.traits) pacing.traits = code->traitsOf(store_, job.listeners);
    job.mayBlock = pacing.traits->mayBlock;
    if (pacing.traits->staysOwn && tasks_.run && hearOnThreads(audience, job, count)) return;
  }

  const Crowd& crowd = store_.crowds[audience.behavior];
  for (size_t index = 0; index * kLanes < count; ++index) {
    Chunk& chunk = crowd.chunk(index);
    store_.checkInterrupt();
    if (takesTime && chunk.slowed != 0) {
      Mask lanes = lanesOf(chunk, index, count);
      forEachLane(lanes & chunk.slowed, [&](int lane) {
        lanes &= store_.clocks.runs({&chunk, lane}) ? kAllLanes : ~laneBit(lane);
      });
      hearEach(audience, job, chunk, lanes);
    } else if (wide) {
      hearChunk(audience, job, chunk, lanesOf(chunk, index, count));
    } else {
      hearEach(audience, job, chunk, lanesOf(chunk, index, count));
    }
  }
}

void Hearing::hearEach(const Audience& audience, const Job& job, Chunk& chunk, Mask lanes) {
  if (profiler_ != nullptr) pacings_[audience.number].scalar += countLanes(lanes);
  if (job.deliversMoves) return forEachLane(lanes, [&](int lane) { hearOne(job.listeners, {&chunk, lane}); });
  forEachLane(lanes, [&](int lane) {
    const Row row{&chunk, lane};
    for (const Listener& listener : job.listeners) {
      if (!row.is(&Chunk::listening)) return;
      if (journal_.traces()) journal_.heard(audience, passage_->state, listener, row);
      store_.flow.visit = visitOf(*passage_, *globalMove_, {});
      runFlow(listener.entry, row);
    }
  });
}

void Hearing::hearChunk(const Audience& audience, Job& job, Chunk& chunk, Mask lanes) {
  Pacing& pacing = pacings_[audience.number];
  if (pacing.chunksToSkip > 0) {
    --pacing.chunksToSkip;
    return hearEach(audience, job, chunk, lanes);
  }
  WideInterpreter& interpreter = pool_.interpreter(audience.behavior, 0);
  for (int retries = 0; lanes == kAllLanes || countLanes(lanes) >= kFewestWide; ++retries) {
    if (!job.deliversMoves) job.visit = visitOf(*passage_, *globalMove_, {});
    enterClockOf(audience.behavior);
    const WideInterpreter::Outcome outcome = interpreter.run(job, chunk, lanes);
    forEachLane(outcome.done & interpreter.effects().lanes(), [&](int lane) {
      applyEffects(interpreter, {&chunk, lane});
    });
    store_.spendWork(outcome.work);
    lanes &= ~outcome.done;
    if (profiler_ != nullptr) {
      pacing.wide += countLanes(outcome.done);
      if (outcome.blockedAt != nullptr) pacing.blockedAt[outcome.blockedAt] += countLanes(outcome.blocked);
    }
    if (lanes == 0) {
      pacing.patience /= 2;
      return;
    }
    if (retries + countLanes(outcome.blocked) > kMostBlocked) {
      pacing.chunksToSkip = pacing.patience;
      pacing.patience = std::min(2 * pacing.patience + 1, kMostPatience);
      break;
    }
    const Mask first = laneBit(firstLane(lanes));
    hearEach(audience, job, chunk, first);
    lanes &= chunk.listening & ~first;
  }
  hearEach(audience, job, chunk, lanes);
}

// Instances that keep to themselves can run in any order. Those that fail are left for this thread, to fail in order.
bool Hearing::hearOnThreads(const Audience& audience, const Job& job, uint32_t count) {
  const size_t chunks = (size_t{count} + kLanes - 1) / kLanes;
  const size_t threads = std::min<size_t>(std::max(tasks_.threads, 1), chunks / kFewestChunksPerThread);
  if (threads < 2 || profiler_ != nullptr || store_.clocks.anyInstanceIsScaled()) return false;
  enterClockOf(audience.behavior);

  const Crowd& crowd = store_.crowds[audience.behavior];
  pool_.interpreter(audience.behavior, threads - 1);
  unfinished_.resize(chunks);
  std::atomic<int64_t> work = 0;
  std::exception_ptr thrown;
  std::atomic_flag hasThrown;
  const auto runShare = [&](int thread) {
    WideInterpreter& interpreter = pool_.interpreter(audience.behavior, thread);
    int64_t ownWork = 0;
    try {
      for (size_t index = chunks * thread / threads; index < chunks * (thread + 1) / threads; ++index) {
        const Mask lanes = lanesOf(crowd.chunk(index), index, count);
        const WideInterpreter::Outcome outcome = interpreter.run(job, crowd.chunk(index), lanes);
        unfinished_[index] = lanes & ~outcome.done;
        ownWork += outcome.work;
      }
    } catch (...) {
      if (!hasThrown.test_and_set()) thrown = std::current_exception();
    }
    work += ownWork;
  };
  tasks_.run(static_cast<int>(threads), std::cref(runShare));
  if (thrown) std::rethrow_exception(thrown);
  for (size_t index = 0; index < chunks; ++index) {
    if (unfinished_[index] != 0) hearEach(audience, job, crowd.chunk(index), unfinished_[index]);
  }
  store_.spendWork(work);
  return true;
}

}  // namespace etho
