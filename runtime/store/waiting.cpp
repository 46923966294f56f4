// How a flow becomes data while it waits, and a flow again.
//
// A wait keeps each frame that its flow is in, innermost first. Each is its plain registers, then its owners, then
// its FrameTag, so that the list can be read from its end.
#include <algorithm>
#include <cmath>

#include "runtime/store/store.hpp"

namespace etho {
namespace {

// Shows `visit` each kept frame, outermost first.
template <class Visitor>
void forEachFrame(const Program& program, Slot frames, Visitor visit) {
  for (size_t end = sizeOf(frames); end > 0;) {
    const Slot* slots = objectAt(frames)->slots();
    const FrameTag tag = FrameTag::unpack(slots[end - 1]);
    end -= 1 + program.frames[tag.frame].size();
    visit(tag, slots + end);
  }
}

}  // namespace

void Store::takeFrame(const Frame& frame, Slot* to) {
  Slot* registers = slots_.data() + program.slotOf(frame[0]);
  std::copy_n(registers, frame.size(), to);
  std::fill_n(registers + frame.plain, frame.owners, 0);
}

void Store::restoreFrame(const Frame& frame, const Slot* from) {
  std::copy_n(from, frame.size(), slots_.data() + program.slotOf(frame[0]));
}

void Store::spill(uint32_t frame) {
  const size_t size = program.frames[frame].size();
  spilled.makeRoom(size, budget);
  if (program.frames[frame].owners > 0) spilledOwners_.emplace_back(&program.frames[frame], spilled.size());
  takeFrame(program.frames[frame], spilled.push(size));
}

void Store::unspill(uint32_t frame) {
  if (program.frames[frame].owners > 0) spilledOwners_.pop_back();
  restoreFrame(program.frames[frame], spilled.pop(program.frames[frame].size()));
}

void Store::releaseFrames(Slot frames) {
  forEachFrame(program, frames, [&](FrameTag tag, const Slot* slots) {
    const Frame& frame = program.frames[tag.frame];
    for (const Slot owned : std::span(slots + frame.plain, frame.owners)) heap.release(owned);
  });
  heap.release(frames);
}

Slot& Store::firstWaitOf(Visit visit, Row row) {
  return at(program.machines[visit.machine].waits[visit.depth - 1], row);
}

Wait& Store::addWait(WaitId id, Wait::Kind kind, Row row) {
  schedule.link(id, &Wait::ofInstance, row.firstWait());
  Wait& wait = schedule[id];
  wait.owner = row.instance();
  wait.frames = 0;
  wait.visit = Visit::none();
  wait.kind = kind;
  budget.charge(sizeof(Wait));
  return wait;
}

void Store::joinVisit(WaitId id, Row row, Visit visit) {
  schedule[id].visit = visit;
  if (visit.goesOn()) schedule.link(id, &Wait::ofVisit, firstWaitOf(visit, row));
}

void Store::cancelWait(WaitId id, Row row) {
  const Token token = schedule.tokenOf(id);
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
  schedule.unlink(id, &Wait::ofInstance, row.firstWait());
  if (wait.visit.goesOn()) schedule.unlink(id, &Wait::ofVisit, firstWaitOf(wait.visit, row));
  schedule.remove(id);
  budget.refund(sizeof(Wait));
  return wait.frames;
}

void Store::cancelVisits(const Machine& machine, Row row, uint32_t kept) {
  for (uint32_t level = kept; level < machine.waits.size(); ++level) {
    while (const auto id = static_cast<WaitId>(at(machine.waits[level], row))) {
      cancelWait(id, row ? row : find(schedule[id].owner));
    }
  }
}

void Store::beginTimers(Row row) {
  uint32_t index = 0;
  for (const Timer& timer : program.behaviors[row.instance().behavior()].timers) {
    addWait(schedule.add(after(now(), timer.period), now()), Wait::Kind::Timer, row).resume = index++;
  }
}

// Moves all the frames that the running flow is in to the draft.
inline void Store::keepFrames(uint32_t frame) {
  for (FrameTag tag{frame, false};;) {
    const Frame& registers = program.frames[tag.frame];
    const std::optional<FrameTag> caller =
        registers.isCall ? std::optional(FrameTag::unpack(read(registers[0]))) : std::nullopt;
    if (const size_t size = registers.size(); size > 0) {
      Object& kept = heap.edit(draft, kInt.list(), sizeOf(draft) + size + 1);
      takeFrame(registers, kept.slots() + kept.size);
      kept.size += size + 1;
      kept.slots()[kept.size - 1] = tag.pack();
    }
    if (!caller) break;
    tag = *caller;
    if (tag.spilled) unspill(tag.frame);
  }
}

void Store::beginWait(double seconds, uint32_t frame, uint32_t resume) {
  if (std::isnan(seconds)) throw Fault(ErrorCode::OutOfRange, "the duration is nan");
  keepFrames(frame);
  if (!flowMayWait()) return releaseFrames(std::exchange(draft, 0));
  const Time due = after(flow.waitsFrom != RunningFlow::kFromNow ? flow.waitsFrom : now(), toDuration(seconds));
  const WaitId id = schedule.add(due, now());
  Wait& wait = addWait(id, Wait::Kind::Delay, flow.row);
  wait.resume = resume;
  wait.frames = std::exchange(draft, 0);
  joinVisit(id, flow.row, flow.visit);
}

Token Store::issueToken(uint32_t kernel) {
  const WaitId id = schedule.addUntimed();
  addWait(id, Wait::Kind::Host, flow.row).due = kernel;
  return schedule.tokenOf(id);
}

void Store::withdrawToken(Token token) {
  if (const WaitId id = schedule.find(token)) removeWait(id, flow.row);
}

void Store::awaitToken(Token token, uint32_t frame, uint32_t resume) {
  keepFrames(frame);
  const WaitId id = schedule.find(token);
  if (id == 0) return releaseFrames(std::exchange(draft, 0));
  schedule[id].resume = resume;
  schedule[id].frames = std::exchange(draft, 0);
  if (!flowMayWait()) return cancelWait(id, flow.row);
  joinVisit(id, flow.row, flow.visit);
}

WaitId Store::openWait(Token token) {
  const WaitId id = schedule.find(token);
  return id != 0 && schedule[id].kind == Wait::Kind::Host ? id : 0;
}

Slot* Store::complete(WaitId id) {
  schedule[id].kind = Wait::Kind::Completed;
  Slot* outputs = post(Message::Kind::Complete, program.completions[schedule[id].due], schedule[id].owner);
  outputs[completionOf(id).width] = toSlot(schedule.tokenOf(id));
  return outputs;
}

void Store::endWait(WaitId id, Row row) {
  const Slot frames = removeWait(id, row);
  forEachFrame(program, frames, [&](FrameTag tag, const Slot* slots) {
    restoreFrame(program.frames[tag.frame], slots);
    if (tag.spilled) spill(tag.frame);
  });
  heap.release(frames);
}

}  // namespace etho
