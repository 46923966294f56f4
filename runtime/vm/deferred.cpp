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
  const RunningFlow interrupted = store.flow;
  if (effect.kind == Effect::Kind::Wait) {
    size_t kept = instruction.inputs;
    const Frame& frame = store.program.frames[instruction.extra];
    for (uint32_t i = 0; i < frame.size(); ++i) store.slots()[store.program.slotOf(frame[i])] = call.arguments[kept++];
    store.flow = {row, fromSlot<Visit>(call.arguments[kept]), effect.waitsFrom};
  }
  effect.step->action(call);
  store.flow = interrupted;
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
