// The nodes of lists.
#include <cstring>
#include "nodes/families.hpp"
#include "runtime/value/equality.hpp"
#include "runtime/value/map.hpp"

namespace etho {
namespace {

void removeItem(ProcedureCall& call) {
  const uint64_t index = checkedIndex(call.output(0), call.input(0));
  Object& list = call.editList(call.instruction.type.list(), 0, sizeOf(call.output(0)) - index);
  list.forEachOwned(index, 1, [&](Slot owned) { call.heap->release(owned); });
  char* item = list.bytes() + index * list.itemBytes;
  std::memmove(item, item + list.itemBytes, (--list.size - index) * list.itemBytes);
}

void containsItem(ProcedureCall& call) {
  const Type item = call.instruction.type;
  call.output(0) = toSlot(findItem(item, call.input(0), call.value(1, item).data(), call.fuel).has_value());
}

void containsKey(ProcedureCall& call) {
  if (call.instruction.type.key() == kText) call.fuel.chargeItems(sizeOf(call.input(1)));
  call.output(0) = toSlot(map::find(call.input(0), call.instruction.type, call.input(1)) != nullptr);
}

}  // namespace

void declareListNodes(Registry& nodes) {
  nodes.family("Lists");

  nodes.exec("List add", "Adds an item at the end of a list variable.")
      .setting("variable", Setting::ListVariable)
      .input("item", kAny)
      .lower(changeInPlace(Op::ListAdd, 1));

  nodes.exec("List set", "Replaces an item of a list variable, or one field of that item. Indexes start at 0.")
      .setting("variable", Setting::ListVariable)
      .input("index", kInt)
      .input("item", kAny)
      .setting("field", Setting::Field)
      .ifAbsent("the whole item")
      .lower(changeInPlace(Op::ListSet, 2));

  nodes.exec("List remove", "Removes an item from a list variable; those after it move up.")
      .setting("variable", Setting::ListVariable)
      .input("index", kInt)
      .changes(removeItem);

  nodes.pure("List get", "An item of a list: list[index]. Indexes start at 0.")
      .in("list", "index")
      .value({kAny.list(), kInt}, kAny, [](Lowering& node) {
        const Operand list = node.read(0)[0];
        return node.code.listItem(list, node.read(1)[0], node.type(0));
      });

  nodes.pure("Contains", "Whether a list has an item that equals this one, or a map has this key.")
      .in("list", "item")
      .inspects({kAny.list(), kAny}, kBool, containsItem)
      .inspects({kAnyMap, kMapKey}, kBool, containsKey);
}

}  // namespace etho
