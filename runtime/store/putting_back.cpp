// Puts the instances and the waits of a save into a new store. No flow runs, and nobody is told.
#include "runtime/store/store.hpp"

namespace etho {

Row Store::putBack(Instance instance) {
  const Row row = add(instance);
  row.chunk->started |= laneBit(row.lane);
  row.chunk->listening |= laneBit(row.lane);
  return row;
}

WaitId Store::putBack(Row row, const Wait& wait, const Ties& ties, bool isHeld) {
  const ClockId clock = program.behaviors[row.instance().behavior()].clock;
  const WaitId id = wait.hasTime() && !isHeld ? schedule.add(clock, wait.due, now(clock)) : schedule.addUntimed();
  if (wait.kind == Wait::Kind::Fork) {
    budget.charge(sizeof(Wait) + sizeof(Ties));
  } else {
    addWait(id, wait.kind, row);
  }
  Wait& added = schedule[id];
  std::tie(added.kind, added.due, added.frames, added.visit, added.resume) =
      std::tie(wait.kind, wait.due, wait.frames, wait.visit, wait.resume);
  added.owner = row.instance();
  added.clock = clock;
  if (wait.visit.goesOn()) linkWait(schedule, id, &Wait::ofVisit, firstWaitOf(wait.visit, row));
  if (wait.kind == Wait::Kind::Tick) tickWaits.push_back(schedule.entryOf(id));
  if (isHeld) hold(id);

  if (ties.fork != 0 || wait.hasToken() || wait.kind == Wait::Kind::Event || wait.kind == Wait::Kind::Fork)
    tiesOf(id) = ties;
  if (ties.fork != 0) linkWait(ties_, id, &Ties::ofFork, ties_[ties.fork].firstBranch);
  if (wait.kind == Wait::Kind::Event) linkWait(ties_, id, &Ties::ofEvent, firstAwaiting_[ties.event]);
  if (wait.hasToken()) tokens.add(ties.token, id);
  return id;
}

// Gives the slots for its outputs.
Slot* Store::putBackCompletion(WaitId id) {
  const Slot* arguments = complete(id);
  hold(mail.messages.back(), arguments);
  budget.refund(bytesOf(mail));
  std::vector<Slot>& kept = held_[schedule[id].owner].mail.arguments;
  return &kept[kept.size() - std::exchange(mail, {}).arguments.size()];
}

}  // namespace etho
