// A wide run and its flows. Its moves are in wide_moves.cpp.
#include "runtime/vm/wide.hpp"

#include <algorithm>
#include <cmath>

namespace etho {
namespace {

using Kind = WideStep::Kind;
using Effect = DeferredEffects::Effect;

}  // namespace

WideInterpreter::WideInterpreter(const WideCode& code, const Behavior& behavior, Store& store, InstructionSet set,
                                 uint64_t number, Profiler* profiler)
    : code_(code),
      store_(store),
      tools_(set),
      profiler_(profiler),
      waits_(behavior.waits),
      scratch_(code.columns),
      savedIn_(behavior.columns.size()),
      stateTests_(code.stateTests),
      moveNumber_(number << 48U) {
  host_.context = store.host.context;
  parked_[0].step = code.steps.data() + code.steps.size();
  bases_[0] = reinterpret_cast<std::byte*>(scratch_.data());
  for (const auto& [index, slot] : code.constants) setUniform(index, store.slots()[slot]);
}

void WideInterpreter::setUniform(uint32_t index, Slot value) {
  if (scratch_[index].lanes[0] != value) tools_.fill(scratch_[index].lanes, value, kAllLanes);
}

void WideInterpreter::save(uint32_t local) {
  savedIn_[local] = run_;
  if (undo_.size() == saved_.size()) undo_.emplace_back();
  tools_.copy(undo_[saved_.size()].lanes, chunk_->columns()[local].lanes);
  saved_.push_back(local);
}

void WideInterpreter::rollBack(Mask lanes) {
  for (size_t i = 0; i < saved_.size(); ++i) tools_.blend(chunk_->columns()[saved_[i]].lanes, undo_[i].lanes, lanes);
  for (const uint32_t owner : code_.owners) scratch_[owner] = {};
}

void WideInterpreter::block(Mask lanes, const WideStep* step) {
  if (lanes == 0) return;
  if (step != nullptr && outcome_.blockedAt == nullptr) outcome_.blockedAt = step->instruction;
  outcome_.blocked |= lanes;
}

WideInterpreter::Outcome WideInterpreter::run(const Job& job, Chunk& chunk, Mask lanes) {
  chunk_ = &chunk;
  bases_[1] = reinterpret_cast<std::byte*>(chunk.columns());
  ++run_;
  unwritten_ = {};
  ++stateChanges_;
  undoes_ = job.mayBlock ? 1U : 0U;
  saved_.clear();
  effects_.clear();
  moves_.clear();
  outcome_ = {};
  for (const auto& [index, slot] : code_.globals) setUniform(index, store_.slots()[slot]);

  for (const Listener& listener : job.listeners) {
    if (waits_) tools_.fill(scratch_[WideCode::kVisitColumn].lanes, toSlot(job.visit), kAllLanes);
    waitsFrom_ = job.waitsFrom;
    runFlow(listener.entry, lanes);
    waitsFrom_ = RunningFlow::kFromNow;
    if (job.deliversMoves && !moves_.empty()) deliverMoves();
  }
  for (const WideMove& made : moves_) effects_.add({Effect::Kind::Move, made.lanes, nullptr, 0, 0, made.move});

  outcome_.done = lanes;
  if (outcome_.blocked != 0) {
    outcome_.blocked &= lanes;
    outcome_.done &= lanesBelow(firstLane(outcome_.blocked));
    outcome_.work = countLanes(outcome_.done);  // The rest of the count is lost, which only makes the limit late.
    rollBack(lanes & ~outcome_.done);
  }
  return outcome_;
}

inline void WideInterpreter::park(const WideStep* step, Mask lanes) {
  Parked* place = &parked_[parkedCount_];
  while (place[-1].step < step) --place;
  if (place[-1].step == step) {
    place[-1].lanes |= lanes;
    return;
  }
  for (const Parked* const end = &parked_[parkedCount_++]; place != end; ++place) {
    std::swap(place->step, step);
    std::swap(place->lanes, lanes);
  }
  *place = {step, lanes};
}

inline Mask WideInterpreter::lanesInState(const WideStep& step) {
  StateTest& test = stateTests_[step.result];
  if (std::exchange(test.asOf, stateChanges_) != stateChanges_)
    test.lanes = tools_.lanesWith(column(step.a), *column(step.b));
  return test.lanes;
}

void WideInterpreter::parkByAddress(const WideStep& step, Mask lanes) {
  const Slot* links = column(step.a);
  while (lanes != 0) {
    const Slot address = links[firstLane(lanes)];
    const Mask same = lanes & tools_.lanesWith(links, address);
    park(&code_.steps[code_.stepAt(static_cast<uint32_t>(address))], same);
    lanes &= ~same;
  }
}

// The lanes at the lowest step always go first, so that those which have parted meet again.
void WideInterpreter::runFlow(uint32_t entry, Mask lanes) {
  lanes &= ~outcome_.blocked;
  if (lanes == 0) return;
  outcome_.work += lanes == kAllLanes ? kLanes : countLanes(lanes);
  fuel_ = store_.limits.steps;

  const WideStep* meeting = nullptr;  // Where the lowest of the parked lanes are.
  for (const WideStep* step = &code_.steps[code_.stepAt(entry)];;) {
    if (step->kind == Kind::Compute) {
      step->function(writable(step->result), column(step->a), column(step->b), lanes);
      if (++step != meeting) continue;
    } else {
      if (step->kind == Kind::JumpIf) {
        lanes = jump(*step, lanes & (step->function(nullptr, column(step->a), column(step->b), lanes) ^ step->inverts),
                     lanes);
      } else if (step->kind == Kind::JumpIfState) {
        lanes = jump(*step, lanes & (lanesInState(*step) ^ step->inverts), lanes);
      } else {
        lanes = perform(*step, lanes);
      }
      meeting = parked_[parkedCount_ - 1].step;
      if (++step != meeting && lanes != 0) continue;
    }
    if (parkedCount_ == 1) break;
    step = meeting;
    lanes |= parked_[--parkedCount_].lanes;
    meeting = parked_[parkedCount_ - 1].step;
  }
  if (fuel_ < 0) block(kAllLanes, nullptr);
  if (profiler_ != nullptr) profiler_->pause();
}

// Like perform(), returns the lanes that go on to the next step.
inline Mask WideInterpreter::jump(const WideStep& step, Mask jumping, Mask lanes) {
  fuel_ -= step.steps;
  lanes &= ~jumping;
  if (step.target == WideStep::kNowhere || jumping == 0) return lanes;
  if (step.jumpsBack && store_.interrupted.load(std::memory_order_relaxed)) fuel_ = -1;
  if (fuel_ < 0) return 0;
  park(&code_.steps[step.target], jumping);
  if (!step.jumpsBack || lanes == 0) return lanes;
  park(&step + 1, lanes);
  return 0;
}

inline Mask WideInterpreter::perform(const WideStep& step, Mask lanes) {
  switch (step.kind) {
    case Kind::Jump: return jump(step, lanes, lanes);
    case Kind::Next: return jump(step, tools_.next(column(step.a), column(step.b), lanes), lanes);
    case Kind::Check: {
      const Mask failing = step.function(writable(step.result), column(step.a), column(step.b), lanes);
      block(failing, &step);
      return lanes & ~failing;
    }
    case Kind::Link: tools_.fill(column(step.result), step.instruction->extra, lanes); return lanes;
    case Kind::Return:
      if ((fuel_ -= step.steps) >= 0) parkByAddress(step, lanes);
      return 0;
    case Kind::Charge: fuel_ -= step.steps; return lanes;
    case Kind::EachLane: return runEachLane(step, lanes);
    case Kind::Vectorized: return runVectorized(step, lanes);
    case Kind::ListGet: return getItems(step, lanes);
    case Kind::Assign: return assign(step, lanes);
    case Kind::Kernel: return runKernel(step, lanes);
    case Kind::HostWrite: return undoes_ == 0 ? runKernel(step, lanes) : deferHostWrite(step, lanes);
    case Kind::SetState: setState(step, lanes); return lanes;
    case Kind::Defer: return defer(step, lanes);
    case Kind::Wait:
      fuel_ -= step.steps;
      deferWait(step, lanes);
      return 0;
    case Kind::Clear:
      for (uint32_t i = 0; i < step.addresses; ++i)
        tools_.fill(column(code_.addresses[step.firstAddress + i]), 0, lanes);
      return lanes;
    case Kind::Mark: profiler_->mark(step.instruction->site, 0); return defer(step, lanes);
    default: block(lanes, &step); return 0;
  }
}

Mask WideInterpreter::runEachLane(const WideStep& step, Mask lanes) {
  ActionCall call{{argumentsToWrite(step), {}, &store_.heap, &host_}, store_, *step.instruction};
  int64_t leastFuel = fuel_;
  Mask rest = lanes;
  try {
    for (; rest != 0; rest &= rest - 1) {
      const size_t offset = firstLane(rest) * sizeof(Slot);
      call.arguments.bases = {bases_[0] + offset, bases_[1] + offset};
      call.fuel.steps = fuel_;
      step.action(call);
      leastFuel = std::min(leastFuel, call.fuel.steps);
    }
  } catch (const Fault&) {
    block(rest, &step);  // The scalar interpreter will meet it again, and report it.
  }
  fuel_ = leastFuel;
  return lanes & ~rest;
}

inline Arguments WideInterpreter::argumentsToWrite(const WideStep& step) {
  const Address* addresses = code_.addresses.data() + step.firstAddress;
  for (uint32_t i = step.instruction->inputs; i < step.addresses; ++i) writable(addresses[i]);
  return {bases_, addresses};
}

Mask WideInterpreter::runVectorized(const WideStep& step, Mask lanes) {
  step.vectorized(step.kernel->function.get(), argumentsToWrite(step), lanes);
  return lanes;
}

Mask WideInterpreter::getItems(const WideStep& step, Mask lanes) {
  const Arguments arguments = argumentsToWrite(step);
  const Slot* lists = &arguments[0];
  const Slot* indexes = &arguments[1];
  const uint32_t width = step.instruction->outputs;
  std::array<Slot*, Type::kWidest> item{};
  for (uint32_t i = 0; i < width; ++i) item[i] = &arguments[2 + i];
  Mask outside = 0;
  forEachLane(lanes, [&](int lane) {
    const Slot* slots = itemAt(lists[lane], indexes[lane], width);
    if (slots == nullptr) outside |= laneBit(lane);
    for (uint32_t i = 0; slots != nullptr && i < width; ++i) item[i][lane] = slots[i];
  });
  block(outside, &step);
  return lanes & ~outside;
}

Mask WideInterpreter::assign(const WideStep& step, Mask lanes) {
  const Mask changing = lanes & ~tools_.sameLanes(nullptr, column(step.a), column(step.result), lanes);
  if (changing == 0) return lanes;
  if (keep(step, Effect::Kind::Reown, changing, 0) == nullptr) return lanes & ~changing;
  tools_.blend(writable(step.result), column(step.a), changing);
  return lanes;
}

Mask WideInterpreter::runKernel(const WideStep& step, Mask lanes) {
  const Kernel& kernel = *step.kernel;
  const Touches& touches = kernel.traits->touches;
  if ((touches.readsOwn & unwritten_.resources) != 0) {
    block(lanes & unwritten_.lanes, &step);
    lanes &= ~unwritten_.lanes;
  }
  KernelCall call{argumentsToWrite(step), {}, nullptr, &host_};
  for (const uint32_t slot : kernel.referenceInputs) {
    uint64_t longest = 0;
    forEachLane(lanes, [&](int lane) { longest = std::max(longest, sizeOf((&call.arguments[slot])[lane])); });
    if (step.instruction->op == Op::Function) fuel_ -= static_cast<int64_t>(longest >> Fuel::kItemsPerStepLog2);
  }
  host_.world = store_.host.world;
  call.heap = &store_.heap;
  if (kernel.each != nullptr) {
    kernel.each(kernel.function.get(), call, lanes);
  } else {
    forEachLane(lanes, [&](size_t lane) {
      call.arguments.bases = {bases_[0] + lane * sizeof(Slot), bases_[1] + lane * sizeof(Slot)};
      kernel.one(kernel.function.get(), call);
    });
  }
  if (!std::exchange(host_.fault, std::nullopt)) return lanes;
  block(lanes, &step);  // The scalar interpreter will meet it again, and report it.
  return 0;
}

// What the host has written cannot be rolled back.
Mask WideInterpreter::deferHostWrite(const WideStep& step, Mask lanes) {
  if (step.instruction->outputs > 0) {
    block(lanes, &step);
    return 0;
  }
  unwritten_.lanes |= lanes;
  unwritten_.resources |= step.kernel->traits->touches.writesOwn;
  return defer(step, lanes);
}

// Notes an effect with the present values of the step's operands, and returns the room after those; null if the lanes
// are blocked instead.
Column* WideInterpreter::keep(const WideStep& step, Effect::Kind kind, Mask lanes, uint32_t moreColumns) {
  if (effects_.isFull()) {
    block(lanes, &step);
    return nullptr;
  }
  Column* kept = effects_.add({kind, lanes, &step, 0, waitsFrom_, {}}, step.addresses + moreColumns);
  for (uint32_t i = 0; i < step.addresses; ++i)
    tools_.copy(kept[i].lanes, column(code_.addresses[step.firstAddress + i]));
  return kept + step.addresses;
}

Mask WideInterpreter::defer(const WideStep& step, Mask lanes) {
  keep(step, step.kind == Kind::Mark ? Effect::Kind::Count : Effect::Kind::Action, lanes, 0);
  return lanes & ~outcome_.blocked;
}

void WideInterpreter::deferWait(const WideStep& step, Mask lanes) {
  forEachLane(lanes,
              [&](int lane) { block(std::isnan(fromSlot<double>(column(step.a)[lane])) ? laneBit(lane) : 0, &step); });
  if (Column* visit = keep(step, Effect::Kind::Wait, lanes, 1))
    tools_.copy(visit->lanes, scratch_[WideCode::kVisitColumn].lanes);
}

}  // namespace etho
