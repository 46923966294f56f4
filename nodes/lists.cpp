// The nodes that change a list variable.
#include <algorithm>
#include <cstring>

#include "nodes/sequences.hpp"
#include "runtime/value/equality.hpp"
#include "schema/text.hpp"

namespace etho {
namespace {

void removeAt(ProcedureCall& call, uint64_t index) {
  Object& list = call.editList(call.instruction.type.list(), 0, sizeOf(call.output(0)) - index);
  list.forEachOwned(index, 1, [&](Slot owned) { call.heap->release(owned); });
  char* item = list.bytes() + index * list.itemBytes;
  std::memmove(item, item + list.itemBytes, (--list.size - index) * list.itemBytes);
}

void removeItem(ProcedureCall& call) { removeAt(call, checkedIndex(call.output(0), call.input(0))); }

void removeEqual(ProcedureCall& call) {
  const Type item = call.instruction.type;
  if (const auto index = findItem(item, call.output(0), call.value(0, item).data(), call.fuel)) removeAt(call, *index);
}

void insertItem(ProcedureCall& call) {
  const uint64_t size = sizeOf(call.output(0));
  const uint64_t index = call.input(0);
  if (index > size) {
    throw Fault(ErrorCode::OutOfRange, concat("an item cannot be inserted at the index ", fromSlot<int64_t>(index)),
                concat("the index can be from 0 to the list's length, which is ", size));
  }
  const Type item = call.instruction.type;
  Object& list = call.editList(item.list(), size + 1, size - index);
  Slot* place = list.slots() + index * item.width();
  std::memmove(place + item.width(), place, (list.size++ - index) * list.itemBytes);
  call.keep(1, item, place);
}

void addAll(ProcedureCall& call) {
  const Slot items = call.input(0);
  const uint64_t count = sizeOf(items);
  if (count == 0) return;
  const bool isItself = items == call.output(0);  // Making room may then free what the input has borrowed.
  call.fuel.chargeItems(count * call.instruction.type.width());
  Object& list = call.editList(call.instruction.type.list(), sizeOf(call.output(0)) + count);
  appendItems(list, isItself ? list.slots() : objectAt(items)->slots(), count);
}

void exchange(Object& list, uint64_t a, uint64_t b) {
  const size_t width = list.itemBytes / sizeof(Slot);
  if (a != b) std::swap_ranges(list.slots() + a * width, list.slots() + (a + 1) * width, list.slots() + b * width);
}

void swapItems(ProcedureCall& call) {
  const uint64_t a = checkedIndex(call.output(0), call.input(0));
  const uint64_t b = checkedIndex(call.output(0), call.input(1));
  exchange(call.editList(call.instruction.type.list(), 0), a, b);
}

void reverseItems(ProcedureCall& call) {
  const uint64_t size = sizeOf(call.output(0));
  if (size < 2) return;
  call.fuel.chargeItems(size * call.instruction.type.width());
  Object& list = call.editList(call.instruction.type.list(), 0);
  for (uint64_t i = 0; i < size / 2; ++i) exchange(list, i, size - 1 - i);
}

}  // namespace

void declareListNodes(Registry& nodes) {
  nodes.family("Lists");

  nodes.exec("List add", "Adds an item at the end of a list variable.")
      .setting("variable", Setting::ListVariable)
      .input("item", kAny)
      .lower(changeInPlace(Op::ListAdd, 1));

  nodes.exec("List set", "Replaces an item of a list variable. Indexes start at 0.")
      .setting("variable", Setting::ListVariable)
      .input("index", kInt)
      .input("item", kAny)
      .lower(changeInPlace(Op::ListSet, 2));

  nodes.exec("List remove", "Removes an item from a list variable; those after it move up.")
      .setting("variable", Setting::ListVariable)
      .input("index", kInt)
      .changes(removeItem);

  nodes.exec("List insert", "Puts an item before an index of a list variable. The list's length stands for its end.")
      .setting("variable", Setting::ListVariable)
      .input("index", kInt)
      .input("item", kAny)
      .changes(insertItem);

  nodes.exec("List add all", "Adds all the items of a list at the end of a list variable.")
      .setting("variable", Setting::ListVariable)
      .input("items", kAny.list())
      .changes(addAll);

  nodes.exec("List remove item", "Removes the first item that equals this one from a list variable, if there is any.")
      .setting("variable", Setting::ListVariable)
      .input("item", kAny)
      .changes(removeEqual);

  nodes.exec("List clear", "Empties a list variable.").setting("variable", Setting::ListVariable).lower(emptyVariable);

  nodes.exec("List swap", "Exchanges the items at two indexes of a list variable.")
      .setting("variable", Setting::ListVariable)
      .input("a", kInt)
      .input("b", kInt)
      .changes(swapItems);

  nodes.exec("List reverse", "Turns a list variable back to front.")
      .setting("variable", Setting::ListVariable)
      .changes(reverseItems);

  declareListOrders(nodes);
  declareListQueries(nodes);
}

}  // namespace etho
