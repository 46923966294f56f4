// The actions that read and change lists and maps.
#include "runtime/value/equality.hpp"
#include "runtime/value/map.hpp"
#include "runtime/value/text_form.hpp"
#include "runtime/vm/actions.hpp"
#include "schema/text.hpp"

namespace etho::action {
namespace {

// Each gives the slots that the first input names, in an output that is the only reference to its list or map.
Slot* openItem(ActionCall& call) {
  const uint64_t index = checkedIndex(call.output(0), call.input(0));
  return call.editList(call.instruction.type, 0).slots() + index * call.instruction.type.item().width();
}

Slot* openValue(ActionCall& call) {
  map::chargeKey(call.instruction.type, call.input(0), call.fuel);
  call.chargeChange();
  return map::insert(*call.heap, call.output(0), call.instruction.type, call.input(0));
}

// Puts the inputs after the first in place of some of an item's slots.
void overwrite(const ActionCall& call, Type item, Slot* slots) {
  const uint32_t first = call.instruction.extra;
  const uint32_t count = call.instruction.inputs - 1;
  const auto forEachReference = [&](auto visit) {
    for (const uint16_t slot : item.references()) {
      if (slot - first < count) visit(slot);
    }
  };
  forEachReference([&](uint32_t slot) { Heap::retain(call.input(1 + slot - first)); });
  forEachReference([&](uint32_t slot) { call.heap->release(slots[slot]); });
  for (uint32_t i = 0; i < count; ++i) slots[first + i] = call.input(1 + i);
}

}  // namespace

void Equal::run(ActionCall& call) {
  call.output(0) = toSlot(equalValues(call.instruction.type, &call.input(0), &call.input(1), call.fuel));
}

void ListGet::run(ActionCall& call) {
  const uint64_t index = checkedIndex(call.input(0), call.input(1));
  const Slot* slots = itemAt(call.input(0), index, call.instruction.type.item().width()) + call.instruction.extra;
  for (uint32_t i = 0; i < call.instruction.outputs; ++i) call.output(i) = slots[i];
}

void ListSet::run(ActionCall& call) { overwrite(call, call.instruction.type.item(), openItem(call)); }

void ListAdd::run(ActionCall& call) {
  const Type item = call.instruction.type.item();
  Object& list = call.editList(call.instruction.type, sizeOf(call.output(0)) + 1);
  call.keep(0, item, list.slots() + list.size++ * item.width());
}

void Open::run(ActionCall& call) {
  const Slot* item = call.instruction.type.isMap() ? openValue(call) : openItem(call);
  call.output(1) = reinterpret_cast<uintptr_t>(item + call.instruction.extra);
}

void MapGet::run(ActionCall& call) {
  const Type type = call.instruction.type;
  map::chargeKey(type, call.input(1), call.fuel);
  const Slot* entry = map::find(call.input(0), type, call.input(1));
  if (entry == nullptr && call.instruction.inputs == 2) {
    throw Fault(ErrorCode::OutOfRange,
                concat("the map has no key ", quote(toText(Heap::load(type.key(), &call.input(1)), call.store.names))),
                "test with contains(), or give map_get() a fallback");
  }
  const ValueSlots fallback = entry == nullptr ? call.value(2, type.value()) : ValueSlots();
  const Slot* value = entry != nullptr ? entry + 1 : fallback.data();
  for (uint32_t i = 0; i < call.instruction.outputs; ++i) call.output(i) = value[i];
}

void MapSet::run(ActionCall& call) { overwrite(call, call.instruction.type.value(), openValue(call)); }

}  // namespace etho::action
