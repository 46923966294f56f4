#include "runtime/vm/deferred.hpp"

namespace etho {

Column* DeferredEffects::add(Effect effect, uint32_t columns) {
  effect.firstColumn = columnsUsed_;
  effects_.push_back(effect);
  lanes_ |= effect.lanes;
  columnsUsed_ += columns;
  while (columns_.size() < columnsUsed_) {
    addresses_.push_back(static_cast<Address>(columns_.size() * sizeof(Column)));
    columns_.emplace_back();
  }
  return columns_.data() + effect.firstColumn;
}

void DeferredEffects::perform(const Effect& effect, Store& store, Row row) {
  const Instruction& instruction = *effect.step->instruction;
  std::byte* const lane = reinterpret_cast<std::byte*>(columns_.data()) + row.lane * sizeof(Slot);
  ActionCall call{{{{{lane, reinterpret_cast<std::byte*>(row.slots())}, addresses_.data() + effect.firstColumn},
                    {store.limits.steps},
                    &store.heap,
                    &store.host},
                   instruction},
                  store};
  if (effect.kind != Effect::Kind::Wait) return effect.step->action(call);

  const Frame& frame = store.program.frames[instruction.extra];
  const Column* kept = columns_.data() + effect.firstColumn + instruction.inputs;
  const Visit interrupted = store.flow.visit;
  store.flow.row = row;
  store.flow.begin(fromSlot<Visit>(kept[frame.size()].lanes[row.lane]), effect.waitsFrom);

  const std::optional<Slot*> again = store.awaitTickAgain(call.nextAddress());
  Slot* registers = again.value_or(store.slots() + store.program.slotOf(frame[0]));
  for (uint32_t i = 0; i < frame.size(); ++i) registers[i] = kept[i].lanes[row.lane];
  if (!again) effect.step->action(call);
  store.flow.begin(interrupted);
}

void DeferredEffects::apply(Store& store, Row row, Profiler* profiler) {
  // First, so that the variables own their values even if a later effect fails.
  for (const Effect& effect : effects_) {
    if (effect.kind != Effect::Kind::Reown || (effect.lanes & laneBit(row.lane)) == 0) continue;
    Heap::retain(columns_[effect.firstColumn].lanes[row.lane]);
    replaced_.push_back(columns_[effect.firstColumn + 1].lanes[row.lane]);
  }
  for (const Effect& effect : effects_) {
    if ((effect.lanes & laneBit(row.lane)) == 0) continue;
    try {
      switch (effect.kind) {
        case Effect::Kind::CancelVisits: store.cancelVisits(*effect.move.machine, row, effect.left); break;
        case Effect::Kind::Move:
          store.lastMover = {effect.step->instruction->site, row.instance()};
          store.queueMove(effect.move, row);
          break;
        case Effect::Kind::Reown: break;
        case Effect::Kind::Watch: store.watch({effect.move, row}); break;
        case Effect::Kind::Count: profiler->count(effect.step->instruction->site, 1); break;
        default: perform(effect, store, row);
      }
    } catch (Fault& fault) {
      if (effect.step != nullptr) fault.locate(effect.step->instruction->site, row.instance());
      throw;
    }
  }
  for (; !replaced_.empty(); replaced_.pop_back()) store.heap.release(replaced_.back());
}

}  // namespace etho
