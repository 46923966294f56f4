// How a flow becomes data while it waits, and a flow again.
#include <algorithm>
#include <cmath>

#include "runtime/code/operations.hpp"
#include "runtime/store/kept_frames.hpp"
#include "runtime/store/store.hpp"

namespace etho {

void Store::takeFrame(const Frame& frame, Slot* to) {
  Slot* registers = slots_.data() + program.slotOf(frame[0]);
  copySlots(registers, frame.size(), to);
  std::fill_n(registers + frame.plain, frame.owners, 0);
}

void Store::restoreFrame(const Frame& frame, const Slot* from) {
  copySlots(from, frame.size(), slots_.data() + program.slotOf(frame[0]));
}

void Store::spill(uint32_t frame) {
  const size_t size = program.frames[frame].size();
  spilled.makeRoom(size, budget);
  if (program.frames[frame].owners > 0) spilledOwners_.emplace_back(&program.frames[frame], spilled.size());
  takeFrame(program.frames[frame], spilled.push(size));
}

void Store::unspill(uint32_t frame) {
  const Frame& registers = program.frames[frame];
  if (registers.owners > 0) spilledOwners_.pop_back();
  for (uint32_t owner = registers.plain; owner < registers.size(); ++owner)
    heap.release(read(registers[owner]));  // A routine's.
  restoreFrame(registers, spilled.pop(registers.size()));
}

void Store::releaseFrames(Slot frames) {
  forEachFrame(program, frames, [&](const Frame& frame, const Slot* slots) {
    for (const Slot owned : std::span(slots + frame.plain, frame.owners)) heap.release(owned);
  });
  heap.release(frames);
}

Slot& Store::firstWaitOf(Visit visit, Row row) { return at(program.machines[visit.machine].waits[visit.level()], row); }

Wait& Store::addWait(WaitId id, Wait::Kind kind, Row row) {
  linkWait(schedule, id, &Wait::ofInstance, row.firstWait());
  Wait& wait = schedule[id];
  wait.owner = row.instance();

  wait.visit = Visit::none();
  wait.kind = kind;
  budget.charge(sizeof(Wait));
  return wait;
}

// The flow's frames are in the draft.
inline void Store::leaveFlowIn(WaitId id, uint32_t resume) {
  Wait& wait = schedule[id];
  wait.resume = resume;
  wait.frames = std::exchange(draft, 0);
  wait.visit = flow.visit;
  if (flow.visit.goesOn()) linkWait(schedule, id, &Wait::ofVisit, firstWaitOf(flow.visit, flow.row));
  if (flow.fork == 0) return;
  joinFork(id);
  leaveForks();
}

// The flow ends where it would have waited.
void Store::dropFlow() {
  releaseFrames(std::exchange(draft, 0));
  if (flow.fork == 0) return;
  ties_[flow.fork].lostBranch = true;
  leaveForks();
}

void Store::cancelWait(WaitId id, Row row) {
  if (forkOf(id) != 0) loseBranch(leaveFork(id));
  const Token token = schedule[id].hasToken() ? ties_[id].token : Token();
  const KernelTraits* latent =
      schedule[id].kind == Wait::Kind::Host ? program.kernels[schedule[id].due].traits.get() : nullptr;
  releaseFrames(removeWait(id, row));
  if (latent == nullptr) return;
  const bool mayAct = std::exchange(hostMayAct, false);
  if (!(interceptCancel && interceptCancel(token)) && latent->onCancel) latent->onCancel({row.slots(), host}, token);
  hostMayAct = mayAct;
}

Slot Store::removeWait(WaitId id, Row row) {
  const Wait& wait = schedule[id];
  unlinkWait(schedule, id, &Wait::ofInstance, row.firstWait());
  if (wait.visit.goesOn()) unlinkWait(schedule, id, &Wait::ofVisit, firstWaitOf(wait.visit, row));
  if (wait.kind == Wait::Kind::Event) unlinkWait(ties_, id, &Ties::ofEvent, firstAwaiting_[ties_[id].event]);
  if (wait.hasToken()) tokens.remove(ties_[id].token);
  schedule.remove(id);
  budget.refund(sizeof(Wait));
  return wait.frames;
}

void Store::cancelVisits(const Machine& machine, Row row, Levels levels) {
  for (uint32_t level = levels.first; level < levels.end; ++level) {
    while (const auto id = static_cast<WaitId>(at(machine.waits[level], row))) {
      cancelWait(id, row ? row : find(schedule[id].owner));
    }
  }
}

void Store::beginTimers(Row row) {
  const Behavior& behavior = program.behaviors[row.instance().behavior()];
  const Time start = now(behavior.clock);
  uint32_t index = 0;
  for (const Timer& timer : behavior.timers)
    addWait(schedule.add(behavior.clock, after(start, timer.period), start), Wait::Kind::Timer, row).resume = index++;
}

// Moves all the frames that the running flow is in to the draft, and to its forks.
void Store::keepFrames(uint32_t frame) {
  Slot* holder = &draft;
  for (WaitId fork = flow.fork;;) {
    const Frame& registers = program.frames[frame];
    const Slot record = registers.isCall ? read(registers[0]) : 0;
    for (; fork != 0 && depthOf(record) <= ties_[fork].depth; fork = ties_[fork].fork) holder = &schedule[fork].frames;
    if (const size_t size = registers.size(); size > 0) {
      Object& kept = heap.edit(*holder, kInt.list(), sizeOf(*holder) + size + 1);
      takeFrame(registers, kept.slots() + kept.size);
      kept.size += size + 1;
      kept.slots()[kept.size - 1] = frame;
    }
    if (!registers.isCall) break;
    const FrameTag caller = FrameTag::unpack(record);
    frame = caller.frame;
    if (caller.spilled) unspill(frame);
  }
}

void Store::restoreFrames(Slot frames) {
  forEachFrame(program, frames, [&](const Frame& frame, const Slot* slots) {
    if (const FrameTag caller = FrameTag::unpack(*slots); frame.isCall && caller.spilled) spill(caller.frame);
    restoreFrame(frame, slots);
  });
  heap.release(frames);
}

void Store::beginWait(double seconds, uint32_t frame, uint32_t resume, std::optional<EventId> event) {
  if (operation::ToDuration::fails(seconds)) operation::ToDuration::fail(seconds);
  keepFrames(frame);
  if (!flowMayWait()) return dropFlow();

  const Time due = after(flow.waitsFrom != RunningFlow::kFromNow ? flow.waitsFrom : now(), toDuration(seconds));
  const WaitId id = schedule.add(program.behaviors[flow.row.instance().behavior()].clock, due, now());
  if (event) {
    tiesOf(id).event = *event;
    linkWait(ties_, id, &Ties::ofEvent, firstAwaiting_[*event]);
  }
  addWait(id, event ? Wait::Kind::Event : Wait::Kind::Delay, flow.row);
  leaveFlowIn(id, resume);
}

void Store::awaitTick(uint32_t frame, uint32_t resume) {
  if (const std::optional<Slot*> registers = awaitTickAgain(resume))
    return takeFrame(program.frames[frame], *registers);

  keepFrames(frame);
  if (!flowMayWait()) return dropFlow();
  if (flow.fork != 0) spendWork(1);  // One flow could otherwise begin and cancel any number, whose entries stay.
  const WaitId id = schedule.addUntimed();
  addWait(id, Wait::Kind::Tick, flow.row);
  tickWaits.push_back(schedule.entryOf(id));
  leaveFlowIn(id, resume);
}

void Store::forEachWaitAt(uint32_t site, Fuel& fuel, const std::function<void(WaitId)>& visit) {
  uint64_t passed = 0;
  for (auto next = static_cast<WaitId>(flow.row.firstWait()); next != 0; ++passed) {
    const WaitId id = std::exchange(next, schedule[next].ofInstance.next);
    const Wait& wait = schedule[id];
    const bool isAtNode =
        wait.kind == Wait::Kind::Delay || (wait.kind == Wait::Kind::Tick && schedule.keyOf(id) != flow.ticking);
    if (isAtNode && program.code.instructions[wait.resume - 1].site == site) visit(id);
  }
  fuel.chargeItems(passed);
}

void Store::findAwaiting(EventId event, Row row, std::vector<Schedule::Due>& found) {
  found.clear();
  int64_t passed = 0;
  for (auto id = static_cast<WaitId>(row ? row.firstWait() : firstAwaiting_[event]); id != 0; ++passed) {
    if (schedule[id].kind == Wait::Kind::Event && ties_[id].event == event) found.push_back(schedule.entryOf(id));
    id = (row ? schedule[id].ofInstance : ties_[id].ofEvent).next;
  }
  std::reverse(found.begin(), found.end());
  spendWork(passed >> Fuel::kItemsPerStepLog2);
}

Token Store::issueToken(uint32_t kernel) {
  const WaitId id = schedule.addUntimed();
  const Token token = tiesOf(id).token = tokens.next();
  tokens.add(token, id);
  addWait(id, Wait::Kind::Host, flow.row).due = kernel;
  return token;
}

void Store::withdrawToken(Token token) {
  if (const WaitId id = tokens.find(token)) removeWait(id, flow.row);
}

void Store::awaitToken(Token token, uint32_t frame, uint32_t resume) {
  keepFrames(frame);
  const WaitId id = tokens.find(token);
  if (id != 0 && flowMayWait()) return leaveFlowIn(id, resume);
  if (id != 0) cancelWait(id, flow.row);
  dropFlow();
}

WaitId Store::openWait(Token token) {
  const WaitId id = tokens.find(token);
  return id != 0 && schedule[id].kind == Wait::Kind::Host ? id : 0;
}

Slot* Store::complete(WaitId id) {
  schedule[id].kind = Wait::Kind::Completed;
  Slot* outputs = post(Message::Kind::Complete, program.completions[schedule[id].due], schedule[id].owner);
  outputs[completionOf(id).width] = toSlot(ties_[id].token);
  return outputs;
}

void Store::endWait(WaitId id, Row row) {
  if (forkOf(id) != 0) enterFork(leaveFork(id));
  restoreFrames(removeWait(id, row));
}

void Store::interruptWait(WaitId id, Row row) {
  if (!canBeKept(id)) return endWait(id, row);
  restoreFrame(frameOf(schedule[id]), registersOf(schedule[id]));
  flow.ticking = schedule.keyOf(id);
}

}  // namespace etho
