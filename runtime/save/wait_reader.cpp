#include "runtime/save/wait_reader.hpp"

namespace etho {
namespace {

// Further back than any wait is due, and far enough from the end of the range for what a tick adds to it.
constexpr Time kMostOverdue = -(Time{1} << 60U);

}  // namespace

WaitReader::WaitReader(Restoring& restoring, ValueReader& values)
    : restoring_(restoring),
      store_(restoring.store),
      program_(restoring.program),
      flows_(restoring, values),
      waits_(restoring.root["waits"]),
      records_(waits_.size()) {}

void WaitReader::addTimers(BehaviorId behavior, Part timers) {
  Directory<uint32_t> present;
  for (const Timer& timer : program_.behaviors[behavior].timers)
    present.emplace(program_.sites[timer.listener.site].node, present.size());
  Directory<SavedTimer>& saved = timers_[behavior];
  for (const Part timer : timers.items()) {
    auto found = present.extract(restoring_.node(behavior, timer["node"].text()));
    saved.emplace(timer["node"].text(),
                  SavedTimer{found ? std::optional(found.mapped()) : std::nullopt, timer["period"].integer()});
  }
}

void WaitReader::read() {
  for (size_t index = 0; index < records_.size(); ++index) findFlow(index);

  // A fork comes before its branches, and is lost with the last of them.
  for (size_t index = records_.size(); index-- > 0;) {
    Record& record = records_[index];
    if (record.place != nullptr && instructionOf(*record.place).op == Op::Fork && !record.keepsBranch)
      record.place = nullptr;
    if (Record* fork = forkOf(index)) (record.place != nullptr ? fork->keepsBranch : fork->losesBranch) = true;
  }

  for (size_t index = 0; index < records_.size(); ++index) {
    const Part saved = waits_.item(index);
    if (records_[index].place != nullptr) putBackFlow(index);
    if (records_[index].row && saved.find("timer")) putBackTimer(saved, records_[index].row);
  }
  for (const auto& [behavior, saved] : timers_) beginNewTimers(behavior, saved);
}

const Instruction& WaitReader::instructionOf(const FoundPlace& place) const {
  return program_.code.instructions[program_.saveMap.landmarks[place.last().stop].address - 1];
}

WaitReader::Record* WaitReader::forkOf(size_t index) {
  const std::optional<Part> fork = waits_.item(index).find("fork");
  return fork ? &records_[fork->index(index)] : nullptr;
}

void WaitReader::findFlow(size_t index) {
  const Part saved = waits_.item(index);
  Record& record = records_[index];
  record.row = restoring_.row(saved["of"]);
  const Record* fork = forkOf(index);
  if (!record.row || saved.find("timer") || (fork != nullptr && fork->place == nullptr)) return;
  if (fork != nullptr && (instructionOf(*fork->place).op != Op::Fork || fork->row.instance() != record.row.instance()))
    saved["fork"].fail("this is no fork of the same instance");

  const FoundPlace& place =
      flows_.find(saved["at"], record.row.instance().behavior(), fork != nullptr ? fork->place : nullptr);
  if (place.loss != nullptr) {
    ++*place.loss;
    return;
  }
  const std::optional<Part> belongsTo = instructionOf(place).op != Op::Fork ? saved.find("visit") : std::nullopt;
  const std::optional<Visit> visit = belongsTo ? findVisit(*belongsTo, record.row) : Visit::none();
  if (!visit) {
    ++restoring_.findings.loss(
        concat(program_.behaviors[place.path.route->behavior].name, ".", place.last().id),
        concat("a flow that waited here has ended with its state, ", quote(belongsTo->item(1).text())));
    return;
  }
  record.place = &place;
  record.visit = *visit;
}

std::optional<Visit> WaitReader::findVisit(Part saved, Row row) {
  const Machine* machine = restoring_.machine(row.instance().behavior(), saved.item(0).text());
  const std::optional<StateId> state =
      machine != nullptr ? restoring_.state(*machine, saved.item(1).text()) : std::nullopt;
  if (!state || !store_.isActive(*machine, row, *state)) return std::nullopt;
  if (restoring_.restarts.contains(
          {machine->id, machine->scope == Machine::Scope::Local ? row.instance() : Instance(), *state}))
    return std::nullopt;
  return machine->tracksVisits() ? Visit::of(machine->id, (*machine->tree)[*state].level) : Visit::none();
}

Time WaitReader::dueOf(Part saved, Row row) const {
  const std::optional<Part> left = saved.find("in");
  return left ? after(store_.now(program_.behaviors[row.instance().behavior()].clock), left->integer(kMostOverdue))
              : kNever;
}

bool WaitReader::isHeld(Part saved, Row row) {
  if (saved.flag("held") && !row.is(&Chunk::suspended)) saved["held"].fail("its instance is not suspended");
  return saved.flag("held");
}

void WaitReader::putBackTimer(Part saved, Row row) {
  const Behavior& behavior = program_.behaviors[row.instance().behavior()];
  const std::optional<SavedTimer> timer = lookUp(timers_.at(row.instance().behavior()), saved["timer"].text());
  if (!timer) saved["timer"].fail("the save's behavior has no such timer");
  if (!timer->index) {
    ++restoring_.findings.loss(concat(behavior.name, ".", saved["timer"].text()), "the timer is gone");
    return;
  }
  Wait wait;
  wait.kind = Wait::Kind::Timer;
  wait.resume = *timer->index;
  wait.due = dueOf(saved, row);
  const Time period = behavior.timers[wait.resume].period;
  const bool held = isHeld(saved, row);
  if (period != timer->period && !held) wait.due = std::min(wait.due, after(store_.now(behavior.clock), period));
  store_.putBack(row, wait, {}, held);
}

void WaitReader::putBackFlow(size_t index) {
  const Part saved = waits_.item(index);
  Record& record = records_[index];
  const Record* fork = forkOf(index);
  Wait wait;
  flows_.find(saved["at"], record.row.instance().behavior(), fork != nullptr ? fork->place : nullptr);
  const Innermost innermost =
      flows_.read(saved["at"], record.row, fork != nullptr ? &forks_.at(fork - records_.data()) : nullptr, wait.frames);
  wait.resume = program_.saveMap.landmarks[record.place->last().stop].address;
  wait.visit = record.visit;
  Ties ties;
  ties.fork = fork != nullptr ? fork->id : 0;

  const Instruction* instruction = &instructionOf(*record.place);
  const auto mode = static_cast<WaitMode>(instruction->mode);
  if (instruction->op == Op::Fork) {
    wait.kind = Wait::Kind::Fork;
    ties.depth = depthOf(innermost.record);
    ties.firstIsEnough = instruction->mode != 0;
    ties.lostBranch = record.losesBranch || saved.flag("lost_branch");
    forks_[index] = innermost;
  } else if (mode == WaitMode::Host) {
    while (instruction->op != Op::Begin) --instruction;
    wait.kind = Wait::Kind::Host;
    wait.due = instruction->extra;
    lastToken_ =
        saved["token"].integer(static_cast<int64_t>(lastToken_) + 1, static_cast<int64_t>(store_.tokens.issued()));
    ties.token = static_cast<Token>(lastToken_);
  } else if (mode == WaitMode::Tick) {
    wait.kind = Wait::Kind::Tick;
  } else {
    wait.kind = mode == WaitMode::Event ? Wait::Kind::Event : Wait::Kind::Delay;
    wait.due = dueOf(saved, record.row);
    if (mode == WaitMode::Event) ties.event = static_cast<EventId>(store_.read(program_.code.inputs(*instruction)[1]));
  }
  record.id = store_.putBack(record.row, wait, ties, wait.hasTime() && isHeld(saved, record.row));
}

// Those that are new, and those that had run once and now repeat.
void WaitReader::beginNewTimers(BehaviorId id, const Directory<SavedTimer>& saved) {
  const Behavior& behavior = program_.behaviors[id];
  if (behavior.timers.empty()) return;
  std::vector<bool> areOver(behavior.timers.size());
  for (const auto& [node, timer] : saved) {
    if (timer.index) areOver[*timer.index] = !behavior.timers[*timer.index].repeats;
  }
  std::vector<bool> skipped;
  store_.crowds[id].forEachRow([&](Row row) {
    restoring_.spend(areOver.size() / 8);
    skipped = areOver;
    for (auto wait = static_cast<WaitId>(row.firstWait()); wait != 0; wait = store_.schedule[wait].ofInstance.next) {
      if (store_.schedule[wait].kind == Wait::Kind::Timer) skipped[store_.schedule[wait].resume] = true;
    }
    Wait wait;
    wait.kind = Wait::Kind::Timer;
    for (; wait.resume < skipped.size(); ++wait.resume) {
      wait.due = after(store_.now(behavior.clock), behavior.timers[wait.resume].period);
      if (!skipped[wait.resume]) store_.putBack(row, wait, {}, false);
    }
  });
}

}  // namespace etho
