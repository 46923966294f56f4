// A wide run and its flows. Its actions are in wide_actions.cpp, and its moves in wide_moves.cpp.
#include "runtime/vm/wide.hpp"

#include <utility>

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
  for (const Resumed& flows : job.resumed) {
    waitsFrom_ = job.waitsFrom;
    resume(flows, job.frames);
    waitsFrom_ = RunningFlow::kFromNow;
    if (!moves_.empty()) deliverMoves();
  }
  for (const WideMove& made : moves_) effects_.add({Effect::Kind::Move, made.lanes, made.madeBy, 0, 0, made.move});

  outcome_.done = lanes;
  if (outcome_.blocked != 0) {
    outcome_.blocked &= lanes;
    outcome_.done &= lanesBelow(firstLane(outcome_.blocked));
    outcome_.work = countLanes(outcome_.done);  // The rest of the count is lost, which only makes the limit late.
    rollBack(lanes & ~outcome_.done);
  }
  return outcome_;
}

void WideInterpreter::resume(const Resumed& flows, const Slot* const* frames) {
  const WideStep& wait = code_.steps[code_.stepAt(flows.address) - 1];
  const auto registers =
      std::span(code_.addresses).subspan(wait.firstAddress, wait.addresses).subspan(wait.instruction->inputs);
  auto* const scratch = reinterpret_cast<Slot*>(bases_[0]);
  forEachLane(flows.lanes, [&](int lane) {
    const Slot* kept = frames[lane];
    for (const Address address : registers) scratch[address / sizeof(Slot) + lane] = *kept++;
  });
  tools_.fill(scratch_[WideCode::kVisitColumn].lanes, toSlot(flows.visit), kAllLanes);
  runFlow(flows.address, flows.lanes);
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

}  // namespace etho
