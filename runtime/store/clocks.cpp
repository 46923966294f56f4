#include "runtime/store/clocks.hpp"
#include <algorithm>
#include "runtime/store/store.hpp"
#include "runtime/value/text_form.hpp"

namespace etho {
namespace {

constexpr double kFastest = 1e6;

Time scaled(Time duration, double rate) { return rate == 1 ? duration : toDuration(toSeconds(duration) * rate); }

void checkScale(double scale) {
  if (!isTimeScale(scale)) throw Fault(ErrorCode::OutOfRange, wrongScale(scale));
}

}  // namespace

std::string wrongScale(double scale) { return concat(kTimeScaleRule, ", not ", floatText(scale)); }

Clocks::Clocks(Store& store) : store_(store) {
  const auto& declared = store.program.clocks;
  state_.clocks.resize(declared.size());
  state_.differ = store.program.mixesClocks || std::any_of(declared.begin(), declared.end(), [](const Clock& clock) {
                    return !clock.conditions.empty();
                  });
}

Time Clocks::now(ClockId clock) const {
  return fromSlot<Time>(store_.read(state_.differ ? store_.program.clocks[clock].now.read() : kNow));
}
ClockId Clocks::clockOf(Row row) const { return store_.program.behaviors[row.instance().behavior()].clock; }

void Clocks::beginToDiffer() {
  if (std::exchange(state_.differ, true)) return;
  for (const Clock& clock : store_.program.clocks) store_.at(clock.now) = store_.read(kNow);
  for (Setting& clock : state_.clocks) clock.pace.elapsed = fromSlot<Time>(store_.read(kElapsed));
}

void Clocks::setTimes(const Table<ClockId, Time>& times) {
  store_.fixed(kNow) = toSlot(times[ClockId::Game]);
  if (std::adjacent_find(times.begin(), times.end(), std::not_equal_to()) != times.end()) beginToDiffer();
  for (const auto& [name, id] : store_.program.clocksByName)
    store_.at(store_.program.clocks[id].now) = toSlot(times[id]);
}

void Clocks::setScale(ClockId clock, double scale) {
  checkScale(scale);
  beginToDiffer();
  state_.clocks[clock].scale = scale;
}

void Clocks::setPaused(ClockId clock, bool paused) {
  beginToDiffer();
  state_.clocks[clock].paused = paused;
}

void Clocks::setTimeScale(Instance instance, double scale, Time duration) {
  checkScale(scale);
  if (!store_.exists(instance)) return;
  beginToDiffer();
  const Row row = store_.find(instance);
  row.chunk->slowed |= laneBit(row.lane);
  Scaled& own =
      state_.scaled.try_emplace(instance, Scaled{1, 0, {1, state_.clocks[clockOf(row)].pace.elapsed}}).first->second;
  own.scale = scale;
  own.until = scale == 1 ? 0 : after(now(clockOf(row)), duration);
}

void Clocks::forget(Row row) {
  row.chunk->slowed &= ~laneBit(row.lane);
  state_.scaled.erase(row.instance());
}

Clocks::Set Clocks::findRunning() {
  Set running = 0;
  for (size_t index = 0; index < state_.clocks.size(); ++index) {
    const auto id = static_cast<ClockId>(index);
    double rate = state_.clocks[id].paused ? 0 : state_.clocks[id].scale;
    for (const auto& [machineId, state, scale] : store_.program.clocks[id].conditions) {
      if (store_.isActive(store_.program.machines[machineId], {}, state)) rate = std::min(rate * scale, kFastest);
    }
    state_.clocks[id].pace.rate = rate;
    if (rate != 0) running |= Set{1} << index;
  }
  return running;
}

void Clocks::setPaces(Time dt) {
  findRunning();
  for (Setting& clock : state_.clocks) clock.pace.elapsed = scaled(dt, clock.pace.rate);
}

void Clocks::advanceInstance(Row row, Scaled& own) {
  const ClockId clock = clockOf(row);
  const Time before = now(clock);
  const Time elapsed = state_.clocks[clock].pace.elapsed;
  const Time affected = std::min(own.until - before, elapsed);
  own.pace.elapsed = after(elapsed - affected, std::min(scaled(affected, own.scale), kNever / 2));
  own.pace.rate = own.scale == 0 && own.pace.elapsed == 0 ? 0 : 1;

  const Time lost = elapsed - own.pace.elapsed;
  for (const Operand column : store_.program.behaviors[row.instance().behavior()].timestamps)
    row.slots()[column.index() * kLanes] += toSlot(lost);
  for (auto id = static_cast<WaitId>(row.firstWait()); id != 0; id = store_.schedule[id].ofInstance.next)
    store_.schedule.postpone(id, own.pace.rate == 0 ? before + 1 : std::numeric_limits<Time>::min(), lost);
}

void Clocks::advance(Time dt) {
  setPaces(dt);
  for (size_t index = 0; index < state_.clocks.size(); ++index) {
    Time& elapsed = state_.clocks[static_cast<ClockId>(index)].pace.elapsed;
    elapsed = std::min(elapsed, kNever - 1 - now(static_cast<ClockId>(index)));
  }
  for (auto next = state_.scaled.begin(); next != state_.scaled.end();) {
    auto& [instance, own] = *next++;
    const Row row = store_.find(instance);
    if (own.until <= now(clockOf(row))) {
      forget(row);
    } else if (runs(clockOf(row))) {
      advanceInstance(row, own);
    }
  }
  for (size_t index = 0; index < state_.clocks.size(); ++index) {
    const auto id = static_cast<ClockId>(index);
    store_.at(store_.program.clocks[id].now) += toSlot(state_.clocks[id].pace.elapsed);
  }
}

void Clocks::beginFixedTick(Time dt) {
  setPaces(dt);
  for (auto& [instance, own] : state_.scaled) {
    const ClockId clock = store_.program.behaviors[instance.behavior()].clock;
    own.pace.rate = own.until > now(clock) ? own.scale : 1;
    own.pace.elapsed = scaled(state_.clocks[clock].pace.elapsed, own.pace.rate);
  }
}

void Clocks::setElapsed(Time elapsed) {
  if (std::exchange(store_.fixed(kElapsed), toSlot(elapsed)) != toSlot(elapsed))
    store_.fixed(kDeltaTime) = toSlot(toSeconds(elapsed));
}

void Clocks::enter(ClockId clock) {
  store_.fixed(kNow) = toSlot(now(clock));
  setElapsed(state_.clocks[clock].pace.elapsed);
}

void Clocks::enter(Row row) {
  enter(clockOf(row));
  if (row.is(&Chunk::slowed)) setElapsed(state_.scaled.at(row.instance()).pace.elapsed);
}

bool Clocks::runs(Row row) const {
  return runs(clockOf(row)) && (!row.is(&Chunk::slowed) || state_.scaled.at(row.instance()).pace.rate != 0);
}

}  // namespace etho
