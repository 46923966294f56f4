// An instance whose flow has failed, when errors are isolated. It hears nothing, and what was on its way to it from
// itself (its moves, its waits that fall due, its completions) is kept until it is resumed or destroyed.
#include "runtime/store/store.hpp"

namespace etho {

void Store::abandonFlow() {
  abandonForks();
  dropKeptWait();
  emptyRegisters();
}

void Store::emptyRegisters() {
  for (const Operand owner : program.ownerRegisters) heap.release(std::exchange(slots_[program.slotOf(owner)], 0));
  for (; !spilledOwners_.empty(); spilledOwners_.pop_back()) {
    const auto [frame, position] = spilledOwners_.back();
    for (const Slot owned : spilled.from(position).subspan(frame->plain, frame->owners)) heap.release(owned);
  }
  spilled.clear();
  heap.release(std::exchange(draft, 0));
  host.fault.reset();
  hostMayAct = hostHasActed = false;
  flow = {flow.row};
}

void Store::suspend(Row row) {
  row.chunk->listening &= ~laneBit(row.lane);
  row.chunk->suspended |= laneBit(row.lane);
}

void Store::hold(const QueuedMove& queued) {
  budget.charge(sizeof(Move));
  held_[queued.row.instance()].moves.push_back(queued.move);
}

void Store::hold(WaitId id) {
  schedule.setAside(id);
  held_[schedule[id].owner].waits.push_back(schedule.entryOf(id));
}

void Store::hold(const Message& completion, const Slot* arguments) {
  Mail& kept = held_[completion.to].mail;
  const size_t width = program.events[completion.event].width + 1;
  budget.charge(sizeof(Message) + width * sizeof(Slot));
  kept.messages.push_back(completion);
  kept.arguments.insert(kept.arguments.end(), arguments, arguments + width);
}

void Store::resume(Row row) {
  row.chunk->suspended &= ~laneBit(row.lane);
  row.chunk->listening |= row.chunk->existing & laneBit(row.lane);
  const auto kept = held_.extract(row.instance());
  if (kept.empty()) return;
  const Held& held = kept.mapped();
  budget.refund(held.moves.size() * sizeof(Move));
  for (const Move& move : held.moves) queueMove(move, row);
  for (const Schedule::Due& wait : held.waits) schedule.bringBack(wait, now(wait.clock));
  mail.messages.insert(mail.messages.end(), held.mail.messages.begin(), held.mail.messages.end());
  mail.arguments.insert(mail.arguments.end(), held.mail.arguments.begin(), held.mail.arguments.end());
}

}  // namespace etho
