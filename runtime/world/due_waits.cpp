// The first half of a tick: the waits and timers that are due (rules 4.8 and 4.9).
#include <algorithm>

#include "runtime/world/phases.hpp"

namespace etho {
namespace {

const Timer* timerOf(const Wait& wait, const Program& program) {
  return wait.kind == Wait::Kind::Timer ? &program.behaviors[wait.owner.behavior()].timers[wait.resume] : nullptr;
}

// Rule 4.9. The wait's clock must have been entered.
Time nextWaitsFrom(const Wait& wait, Store& store) {
  if (wait.kind == Wait::Kind::Timer) return RunningFlow::kFromNow;
  return std::max(wait.due, store.now() - fromSlot<Time>(store.fixed(kElapsed)));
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

void Phases::resume(WaitId id) {
  const Wait& wait = store_.schedule[id];
  const Listener listener = listenerOf(wait, store_.program);
  const Row row = store_.find(wait.owner);
  if (row.is(&Chunk::suspended)) {
    const Timer* timer = timerOf(wait, store_.program);
    return timer != nullptr && timer->repeats ? retire(id, row) : store_.hold(id);
  }
  if (store_.clocks.differ()) store_.clocks.enter(row);
  store_.flow.begin(wait.visit, nextWaitsFrom(wait, store_));
  retire(id, row);
  hearing_.runFlow(listener.entry, row);
  store_.flow.end();
  hearing_.deliverMoves();
}

// Runs the next waits as one, if they are the same wait of several instances of one chunk. Returns how many of those
// ahead are now best run one by one.
size_t Phases::resumeTogether() {
  Schedule& schedule = store_.schedule;
  const std::span<const Schedule::Due> ahead = schedule.dueAhead();
  if (ahead.size() < Hearing::kFewestWide || ahead[Hearing::kFewestWide - 1].time != ahead[0].time)
    return Hearing::kFewestWide;
  const Wait first = schedule[ahead[0].wait];
  Chunk* const chunk = store_.find(first.owner).chunk;

  std::array<const Slot*, kLanes> frames;  // NOLINT(cppcoreguidelines-pro-type-member-init): set for each lane.
  Mask lanes = 0;
  for (const Schedule::Due& due : ahead) {
    const Wait& wait = schedule[due.wait];
    const bool alike =
        schedule.isCurrent(due) && wait.due == first.due && wait.resume == first.resume && wait.kind == first.kind &&
        wait.visit == first.visit &&
        (wait.kind == Wait::Kind::Timer || (wait.kind == Wait::Kind::Delay && store_.canBeKept(due.wait)));
    const Row row = alike ? store_.find(wait.owner) : Row();
    if (row.chunk != chunk || row.is(&Chunk::suspended) || row.is(&Chunk::slowed) || laneBit(row.lane) <= lanes) break;
    lanes |= laneBit(row.lane);
    frames[row.lane] = Store::registersOf(wait);
  }
  if (countLanes(lanes) < Hearing::kFewestWide) return kLanes / 2;
  const Listener listener = listenerOf(first, store_.program);
  auto next = ahead.begin();
  if (store_.clocks.differ()) store_.clocks.enter(first.clock);
  const Resumed resumed{first.resume, first.visit, lanes};
  Job job{{&listener, 1}, true, first.visit, nextWaitsFrom(first, store_)};
  if (first.frames != 0)
    std::tie(job.listeners, job.resumed, job.frames) =
        std::tuple(std::span<const Listener>(), std::span(&resumed, 1), frames.data());
  const Mask done =
      hearing_.tryWide(job, first.owner.behavior(), *chunk, lanes, [&](Row row) { retire(next++->wait, row); });
  return done == 0 ? 16 * kLanes : countLanes(lanes & ~done);
}

void Phases::runDueWaits() {
  ticking_.swap(store_.tickWaits);
  store_.fixed(kHeardInTime) = 0;
  store_.schedule.beginTick();
  for (size_t index = 0; index < (store_.clocks.differ() ? store_.program.clocks.size() : 1); ++index) {
    const auto clock = static_cast<ClockId>(index);
    if (store_.clocks.runs(clock)) store_.schedule.advance(clock, store_.now(clock));
  }
  store_.schedule.sortDue();

  size_t oneByOne = 0;
  while (const WaitId id = store_.schedule.nextDue()) {
    store_.checkInterrupt();
    if (oneByOne == 0 && hearing_.runsWide()) {
      oneByOne = resumeTogether();
    } else {
      resume(id);
      --oneByOne;
    }
  }
  runTickWaits();
  endPhase();
}

}  // namespace etho
