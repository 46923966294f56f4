// What the nodes of lists, maps and texts share.
#pragma once

#include "nodes/families.hpp"

namespace etho {

void declareListQueries(Registry& nodes);
void declareListOrders(Registry& nodes);

// The overloads for texts of nodes that lists have too.
void containsText(ProcedureCall& call);
void indexInText(ProcedureCall& call);
void sliceText(ProcedureCall& call);

inline void emptyVariable(FlowLowering& node) { node.setVariable({}); }

// A negative number counts as 0.
inline uint64_t asCount(Slot number) { return fromSlot<int64_t>(number) < 0 ? 0 : number; }

// A product that stops at the largest number, which no world has the memory for.
inline uint64_t times(uint64_t a, uint64_t b) { return b != 0 && a > UINT64_MAX / b ? UINT64_MAX : a * b; }

// Gives an empty owner room for so many items, or bytes of a text, and charges for writing them.
inline Object& reserve(ProcedureCall& call, Slot& owner, Type type, uint64_t size) {
  const uint64_t units = type == kText ? size : times(size, type.item().width());
  MemoryBudget& budget = call.heap->budget();
  if (times(units, type == kText ? 1 : sizeof(Slot)) > budget.room()) budget.runOut();
  call.fuel.chargeItems(units);
  return call.heap->edit(owner, type, size);
}

// Adds copies of items to a list that has room for them.
inline void appendItems(Object& list, const Slot* items, uint64_t count) {
  const size_t width = list.itemBytes / sizeof(Slot);
  std::copy_n(items, count * width, list.slots() + list.size * width);
  list.forEachOwned(list.size, count, [](Slot owned) { Heap::retain(owned); });
  list.size += count;
}

}  // namespace etho
