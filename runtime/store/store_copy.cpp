#include "runtime/store/store_copy.hpp"
#include "runtime/store/kept_frames.hpp"

namespace etho {

void dropMail(Store& store, Mail& mail) {
  size_t first = 0;
  for (const Message& message : mail.messages) {
    if (message.kind >= Message::Kind::Start) continue;
    const Event& event = store.program.events[message.event];
    for (const uint32_t slot : event.references) {
      if (first + slot < mail.arguments.size())
        store.heap.release(mail.arguments[first + slot]);  // Memory can run out.
    }
    first += event.width + (message.kind == Message::Kind::Complete ? 1 : 0);
  }
  mail.messages.clear();
  mail.arguments.clear();
}

void StoreCopy::forEachReference(Store& store, auto visit) {
  const Program& program = store.program;
  for (const auto& [name, id] : program.globalVariables) {
    const Variable& variable = program.variables[id];
    for (const uint16_t slot : variable.type.references()) visit(store.at(variable.places[slot]));
  }
  for (const Crowd& crowd : store.crowds) crowd.forEachReference(visit);
  store.schedule.forEach([&](WaitId id) {
    forEachFrame(program, store.schedule[id].frames,
                 [&](const Frame& frame, Slot* slots) { std::for_each_n(slots + frame.plain, frame.owners, visit); });
  });
  for (auto& [instance, held] : store.held_) {
    forEachCompletion(program, held.mail, [&](const Event& event, Slot* arguments) {
      for (const uint32_t slot : event.references) visit(arguments[slot]);
    });
  }
}

void StoreCopy::release() {
  if (const std::shared_ptr<Store*> store = std::exchange(of_, {}).lock()) {
    for (const Slot reference : references_) (*store)->heap.release(reference);
  }
  references_.clear();
}

void StoreCopy::take(Store& store) {
  release();
  globals_.assign(store.slots(), store.slots() + store.program.globals.size());
  crowds_.resize(store.crowds.size());
  for (size_t behavior = 0; behavior < crowds_.size(); ++behavior)
    store.crowds[static_cast<BehaviorId>(behavior)].copyTo(crowds_[behavior]);
  schedule_.copyFrom(store.schedule);
  frames_.clear();
  schedule_.forEach([&](WaitId id) {
    if (schedule_[id].frames == 0) return;
    const std::span<const Slot> slots = itemSlots(std::exchange(schedule_[id].frames, 0), kInt);
    frames_.insert(frames_.end(), {id, slots.size()});
    frames_.insert(frames_.end(), slots.begin(), slots.end());
  });
  std::tie(ties_, firstAwaiting_, tickWaits_, tokens_, held_, input_, names_) =
      std::tie(store.ties_, store.firstAwaiting_, store.tickWaits, store.tokens, store.held_, store.input, store.names);
  std::tie(serial_, moveNumber_, instances_, ticks_) =
      std::tie(store.serial, store.moveNumber_, store.instances_, store.host.ticks);
  clocks_ = store.clocks.state();
  bytesBesideHeap_ = store.budget.used() - store.heap.bytes();

  forEachReference(store, [&](Slot reference) {
    if (reference != 0) references_.push_back(reference);
  });
  for (const Slot reference : references_) Heap::retain(reference);
  of_ = store.self_;
}

// Lets go of all that the store owns.
void StoreCopy::empty(Store& store) {
  forEachReference(store, [&](Slot& reference) { store.heap.release(std::exchange(reference, 0)); });
  store.schedule.forEach([&](WaitId id) { store.heap.release(std::exchange(store.schedule[id].frames, 0)); });
  store.emptyRegisters();
  store.heap.release(std::exchange(store.fixed(kKey), 0));
  store.moves.clear();
  dropMail(store, store.mail);
  store.disturbed_.clear();
  store.forksEntered_.clear();
}

void StoreCopy::putBack(Store& store) const {
  empty(store);
  for (const Slot reference : references_) Heap::retain(reference);
  std::copy(globals_.begin(), globals_.end(), store.slots());
  for (size_t behavior = 0; behavior < crowds_.size(); ++behavior)
    store.crowds[static_cast<BehaviorId>(behavior)].copyFrom(crowds_[behavior]);
  store.schedule.copyFrom(schedule_);
  std::tie(store.ties_, store.firstAwaiting_, store.tickWaits, store.tokens, store.held_, store.input, store.names) =
      std::tie(ties_, firstAwaiting_, tickWaits_, tokens_, held_, input_, names_);
  store.host.resimulatesUntil = std::max(store.host.resimulatesUntil, store.host.ticks);
  std::tie(store.serial, store.moveNumber_, store.instances_, store.host.ticks) =
      std::tie(serial_, moveNumber_, instances_, ticks_);
  store.clocks.setState(clocks_);
  store.budget.setUsed(bytesBesideHeap_ + store.heap.bytes());

  for (auto next = frames_.begin(); next != frames_.end();) {
    Wait& wait = store.schedule[static_cast<WaitId>(*next++)];
    const auto size = static_cast<ptrdiff_t>(*next++);
    Object& frames = store.heap.edit(wait.frames, kInt.list(), size);
    frames.size = size;
    std::copy_n(std::exchange(next, next + size), size, frames.slots());
  }
}

size_t StoreCopy::bytes() const {
  size_t bytes = (references_.size() + globals_.size() + frames_.size()) * sizeof(Slot) + schedule_.bytes() +
                 ties_.size() * sizeof(Ties) + tickWaits_.size() * sizeof(Schedule::Due);
  for (const Crowd::Copy& crowd : crowds_) bytes += crowd.bytes.size() + crowd.index.buckets.size() * sizeof(uint32_t);
  return bytes;
}

}  // namespace etho
