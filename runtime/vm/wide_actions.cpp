// The actions of a wide run: those that it does at once, and those that it notes for later.
#include <algorithm>
#include <cmath>

#include "runtime/vm/wide.hpp"

namespace etho {
namespace {

using Kind = WideStep::Kind;
using Effect = DeferredEffects::Effect;

}  // namespace

inline Arguments WideInterpreter::argumentsToWrite(const WideStep& step) {
  const Address* addresses = code_.addresses.data() + step.firstAddress;
  for (uint32_t i = step.instruction->inputs; i < step.addresses; ++i) writable(addresses[i]);
  return {bases_, addresses};
}

// Lanes mostly share a few values, such as a state or a constant text, and those with the same inputs share a result.
Mask WideInterpreter::runEachLane(const WideStep& step, Mask lanes) {
  constexpr int kSmallestGroup = 4;
  ActionCall call{{{argumentsToWrite(step), {}, &store_.heap, &host_}, *step.instruction}, store_};
  bool grouping = step.instruction->inputs <= 2 && step.instruction->outputs == 1;
  int64_t leastFuel = fuel_;
  Mask rest = lanes;
  try {
    while (rest != 0) {
      const int lane = firstLane(rest);
      Mask same = laneBit(lane);
      if (grouping) {
        same = rest & tools_.lanesWith(column(step.a), column(step.a)[lane]);
        if (step.b != step.a) same &= tools_.lanesWith(column(step.b), column(step.b)[lane]);
        grouping = countLanes(same) >= kSmallestGroup;
      }
      call.arguments.bases = {bases_[0] + lane * sizeof(Slot), bases_[1] + lane * sizeof(Slot)};
      call.fuel.steps = fuel_;
      step.action(call);
      leastFuel = std::min(leastFuel, call.fuel.steps);
      if (same != laneBit(lane)) tools_.fill(column(step.result), call.output(0), same);
      rest &= ~same;
    }
  } catch (const Fault&) {
    block(rest, &step);  // The scalar interpreter will meet it again, and report it.
  }
  fuel_ = leastFuel;
  return lanes & ~rest;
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
  const size_t stride = step.instruction->type.item().width();
  std::array<Slot*, Type::kMostComponents> item{};
  for (uint32_t i = 0; i < width; ++i) item[i] = &arguments[2 + i];
  Mask outside = 0;
  forEachLane(lanes, [&](int lane) {
    const Slot* slots = itemAt(lists[lane], indexes[lane], stride);
    if (slots == nullptr) outside |= laneBit(lane);
    for (uint32_t i = 0; slots != nullptr && i < width; ++i) item[i][lane] = slots[step.instruction->extra + i];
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
  try {
    if (kernel.each != nullptr) {
      kernel.each(kernel.function.get(), call, lanes);
    } else {
      forEachLane(lanes, [&](size_t lane) {
        call.arguments.bases = {bases_[0] + lane * sizeof(Slot), bases_[1] + lane * sizeof(Slot)};
        kernel.one(kernel.function.get(), call);
      });
    }
  } catch (...) {
    host_.fault = currentFault();
  }
  std::optional<Fault> fault = std::exchange(host_.fault, std::nullopt);
  if (!fault) return lanes;
  if (undoes_ == 0) {  // It was not declared to fail, so there is no way back, nor any telling for which instance.
    fault->locate(step.instruction->site, {});
    throw std::move(*fault);  // NOLINT(misc-throw-by-value-catch-by-reference)
  }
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
  forEachLane(step.instruction->inputs > 0 ? lanes : 0,
              [&](int lane) { block(std::isnan(fromSlot<double>(column(step.a)[lane])) ? laneBit(lane) : 0, &step); });
  if (Column* visit = keep(step, Effect::Kind::Wait, lanes, 1))
    tools_.copy(visit->lanes, scratch_[WideCode::kVisitColumn].lanes);
}

}  // namespace etho
