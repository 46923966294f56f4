// The flows that wait from one tick to the next. Mostly they come back to the same wait, so that is kept for them.
#include <algorithm>
#include "runtime/world/phases.hpp"

namespace etho {
namespace {

// Each place that lanes go on from is a wide run of its own.
constexpr size_t kMostPlaces = 6;

}  // namespace

bool Phases::mayGoOn(Row row) const {
  return !row.is(&Chunk::suspended) && (!store_.clocks.differ() || store_.clocks.runs(row));
}

void Phases::resumeTicking(const Schedule::Due& entry) {
  if (!store_.schedule.lasts(entry)) return;
  const Wait& wait = store_.schedule[entry.wait];
  const Row row = store_.find(wait.owner);
  if (!mayGoOn(row)) return store_.tickWaits.push_back(entry);

  const uint32_t resume = wait.resume;
  store_.flow.begin(wait.visit);
  store_.interruptWait(entry.wait, row);
  hearing_.runFlow(resume, row);
  store_.dropKeptWait();
  store_.flow.end();
  hearing_.deliverMoves();
}

// Runs the first of these as one, if they are of instances of one chunk in their order. Returns how many it has run.
size_t Phases::resumeTickingTogether(std::span<const Schedule::Due> entries) {
  Schedule& schedule = store_.schedule;
  std::array<Resumed, kMostPlaces> places{};
  size_t placeCount = 0;
  std::array<const Slot*, kLanes> frames{};
  Row first;
  Mask lanes = 0;
  for (const Schedule::Due& entry : entries) {
    if (!schedule.lasts(entry) || !store_.canBeKept(entry.wait)) break;
    const Wait& wait = schedule[entry.wait];
    const Row row = store_.find(wait.owner);
    if (!first) first = row;
    if (row.chunk != first.chunk || laneBit(row.lane) <= lanes || row.is(&Chunk::slowed) || !mayGoOn(row)) break;

    size_t place = 0;
    while (place < placeCount && (places[place].address != wait.resume || places[place].visit != wait.visit)) ++place;
    if (place == kMostPlaces) break;
    if (place == placeCount) places[placeCount++] = {wait.resume, wait.visit, 0};
    places[place].lanes |= laneBit(row.lane);
    lanes |= laneBit(row.lane);
    __builtin_prefetch(frames[row.lane] = Store::registersOf(wait));
  }
  if (countLanes(lanes) < Hearing::kFewestWide) return 0;

  Job job;
  job.resumed = std::span(places).first(placeCount);
  job.frames = frames.data();
  auto next = entries.begin();
  const Mask done = hearing_.tryWide(job, first.instance().behavior(), *first.chunk, lanes, [&](Row /*row*/) {
    store_.dropKeptWait();
    store_.flow.ticking = schedule.keyOf(next++->wait);
  });
  store_.dropKeptWait();
  return countLanes(done);
}

void Phases::runTickWaits() {
  const auto begunInThisTick = static_cast<ptrdiff_t>(store_.tickWaits.size());
  size_t patience = 1;
  for (std::span<const Schedule::Due> rest = ticking_; !rest.empty();) {
    store_.checkInterrupt();
    const size_t together =
        hearing_.runsWide() && rest.size() >= Hearing::kFewestWide ? resumeTickingTogether(rest) : 0;
    rest = rest.subspan(together);

    // After tries that do not pay, more and more run one by one before the next.
    patience = together >= Hearing::kFewestWide ? 0 : std::min<size_t>(2 * patience + 1, 16 * kLanes);
    const std::span<const Schedule::Due> alone = rest.first(std::min(rest.size(), patience));
    for (const Schedule::Due& entry : alone) resumeTicking(entry);
    rest = rest.subspan(alone.size());
  }
  ticking_.clear();
  std::rotate(store_.tickWaits.begin(), store_.tickWaits.begin() + begunInThisTick, store_.tickWaits.end());
}

}  // namespace etho
