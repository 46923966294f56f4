// The first half of a tick: the waits and timers that are due (rules 4.8 and 4.9).
#include <algorithm>

#include "runtime/world/phases.hpp"

namespace etho {
namespace {

const Timer* timerOf(const Wait& wait, const Program& program) {
  return wait.kind == Wait::Kind::Timer ? &program.behaviors[wait.owner.behavior()].timers[wait.resume] : nullptr;
}

// A resumed flow, as a listener would start it.
Job jobOf(const Wait& wait, const Listener& listener, Time before) {
  return {{&listener, 1},
          true,
          wait.visit,
          wait.kind == Wait::Kind::Timer ? RunningFlow::kFromNow : std::max(wait.due, before)};
}

Listener listenerOf(const Wait& wait, const Program& program) {
  return wait.kind == Wait::Kind::Timer ? timerOf(wait, program)->listener : Listener{wait.resume};
}

}  // namespace

void Phases::retire(WaitId id, Row row) {
  const Timer* timer = timerOf(store_.schedule[id], store_.program);
  if (timer != nullptr && timer->repeats) {
    store_.schedule.repeat(id, timer->period);
  } else {
    store_.endWait(id, row);
  }
}

void Phases::resume(WaitId id, Time before) {
  const Wait& wait = store_.schedule[id];
  const Listener listener = listenerOf(wait, store_.program);
  const Job job = jobOf(wait, listener, before);
  const Row row = store_.find(wait.owner);
  if (row.is(&Chunk::suspended)) {
    const Timer* timer = timerOf(wait, store_.program);
    return timer != nullptr && timer->repeats ? retire(id, row) : store_.hold(id);
  }
  retire(id, row);
  store_.flow = {row, job.visit, job.waitsFrom};
  hearing_.runFlow(listener.entry, row);
  store_.flow = {row};
  hearing_.deliverMoves();
}

// Runs the next waits as one, if they are the same wait of several instances of one chunk. Returns how many of those
// ahead are now best run one by one.
size_t Phases::resumeTogether(Time before) {
  Schedule& schedule = store_.schedule;
  const std::span<const Schedule::Due> ahead = schedule.dueAhead();
  if (ahead.size() < Hearing::kFewestWide || ahead[Hearing::kFewestWide - 1].time != ahead[0].time)
    return Hearing::kFewestWide;
  const Wait first = schedule[ahead[0].wait];
  Chunk* const chunk = store_.find(first.owner).chunk;

  Mask lanes = 0;
  for (const Schedule::Due& due : ahead) {
    const Wait& wait = schedule[due.wait];
    const bool alike = schedule.isCurrent(due) && wait.due == first.due && wait.resume == first.resume &&
                       wait.kind == first.kind && wait.visit == first.visit && wait.frames == 0;
    const Row row = alike ? store_.find(wait.owner) : Row();
    if (row.chunk != chunk || row.is(&Chunk::suspended) || laneBit(row.lane) <= lanes) break;
    lanes |= laneBit(row.lane);
  }
  if (countLanes(lanes) < Hearing::kFewestWide) return kLanes / 2;
  const Listener listener = listenerOf(first, store_.program);
  auto next = ahead.begin();
  const Mask done = hearing_.tryWide(jobOf(first, listener, before), first.owner.behavior(), *chunk, lanes,
                                     [&](Row row) { retire(next++->wait, row); });
  return done == 0 ? 16 * kLanes : countLanes(lanes & ~done);
}

void Phases::runDueWaits(Time before) {
  store_.schedule.advance(store_.now());
  size_t oneByOne = 0;
  while (const WaitId id = store_.schedule.nextDue()) {
    store_.checkInterrupt();
    if (oneByOne == 0 && hearing_.runsWide()) {
      oneByOne = resumeTogether(before);
    } else {
      resume(id, before);
      --oneByOne;
    }
  }
  endPhase();
}

}  // namespace etho
