// The pure nodes of lists, and those that lists share with maps and texts.
#include <algorithm>
#include <numeric>

#include "nodes/sequences.hpp"
#include "runtime/value/equality.hpp"
#include "runtime/value/map.hpp"

namespace etho {
namespace {

Object& reserveList(ProcedureCall& call, uint64_t size) {
  return reserve(call, call.output(0), call.instruction.type.list(), size);
}

std::optional<uint64_t> findInput(ProcedureCall& call) {
  const Type item = call.instruction.type;
  return findItem(item, call.input(0), call.value(1, item).data(), call.fuel);
}

void containsItem(ProcedureCall& call) { call.output(0) = toSlot(findInput(call).has_value()); }
void indexInList(ProcedureCall& call) { call.output(0) = findInput(call).value_or(toSlot(-1)); }

void containsKey(ProcedureCall& call) {
  map::chargeKey(call.instruction.type, call.input(1), call.fuel);
  call.output(0) = toSlot(map::find(call.input(0), call.instruction.type, call.input(1)) != nullptr);
}

void countEqual(ProcedureCall& call) {
  const Type item = call.instruction.type;
  call.output(0) = countItems(item, call.input(0), call.value(1, item).data(), call.fuel);
}

template <bool kLast>
void endItem(ProcedureCall& call) {
  const Slot list = call.input(0);
  const Slot* item = itemAt(list, kLast ? sizeOf(list) - 1 : 0, call.instruction.type.width());
  if (item == nullptr) {
    throw Fault(ErrorCode::OutOfRange, kLast ? "an empty list has no last item" : "an empty list has no first item",
                "test with is_empty()");
  }
  for (uint32_t i = 0; i < call.instruction.outputs; ++i) call.output(i) = item[i];
}

Test isEmpty(Lowering& node) {
  return {Op::EqualInt, node.code.compute(Op::Length, {node.read(0)[0]}), node.code.integer(0)};
}

void sliceList(ProcedureCall& call) {
  const Slot list = call.input(0);
  const uint64_t from = asCount(call.input(1));
  const uint64_t to = std::min(asCount(call.input(2)), sizeOf(list));
  if (from < to)
    appendItems(reserveList(call, to - from), itemAt(list, from, call.instruction.type.width()), to - from);
}

// Like builds(), for a node whose last input may be left out.
auto slices(void (*procedure)(ProcedureCall&)) {
  return [named = Procedure{"Slice", procedure}](Lowering& node) {
    const Operands arguments{node.read(0)[0], node.read(1)[0],
                             node.has(2) ? node.read(2)[0] : node.code.integer(INT64_MAX)};
    const Place owner = node.owner();
    node.code.emit(Op::Drop, {}, {owner});
    node.code.run(Op::Build, named, arguments, Places{owner}, node.generic());
    return Operands{owner};
  };
}

void range(ProcedureCall& call) {
  const Slot from = call.input(0);
  const Slot to = call.input(1);
  if (fromSlot<int64_t>(to) <= fromSlot<int64_t>(from)) return;
  Object& list = reserve(call, call.output(0), kInt.list(), to - from);
  list.size = to - from;
  std::iota(list.slots(), list.slots() + list.size, from);
}

void repeatItem(ProcedureCall& call) {
  const ValueSlots item = call.value(0, call.instruction.type);
  const uint64_t count = asCount(call.input(call.instruction.type.width()));
  if (count == 0) return;
  Object& list = reserveList(call, count);
  while (list.size < count) appendItems(list, item.data(), 1);
}

void reversed(ProcedureCall& call) {
  const Slot source = call.input(0);
  if (sizeOf(source) == 0) return;
  Object& list = reserveList(call, sizeOf(source));
  for (uint64_t i = sizeOf(source); i-- > 0;) appendItems(list, itemAt(source, i, call.instruction.type.width()), 1);
}

// Ints are added without a sign, so that they wrap.
template <class Number>
void sum(ProcedureCall& call) {
  call.fuel.chargeItems(sizeOf(call.input(0)));
  Number total = 0;
  for (const Slot item : itemSlots(call.input(0), kInt)) total += fromSlot<Number>(item);
  call.output(0) = toSlot(total);
}

void joinLists(ProcedureCall& call) {
  const std::array parts{call.input(0), call.input(1)};
  const uint64_t size = sizeOf(parts[0]) + sizeOf(parts[1]);
  if (size == 0) return;
  Object& list = reserveList(call, size);
  for (const Slot part : parts) {
    if (part != 0) appendItems(list, objectAt(part)->slots(), sizeOf(part));
  }
}

}  // namespace

void declareListQueries(Registry& nodes) {
  const Type list = kAny.list();

  nodes.pure("List get", "An item of a list: list[index]. Indexes start at 0.")
      .in("list", "index")
      .mark(&NodeType::indexes)
      .value({list, kInt}, kAny, [](Lowering& node) {
        const Operand items = node.read(0)[0];
        return node.code.listItem(items, node.read(1)[0], node.type(0));
      });

  nodes.pure("First", "A list's first item. An empty list stops the run.")
      .in("list")
      .inspects({list}, kAny, endItem<false>);
  nodes.pure("Last", "A list's last item. An empty list stops the run.")
      .in("list")
      .inspects({list}, kAny, endItem<true>);

  nodes.pure("Is empty", "Whether a list, a map or a text has nothing in it.")
      .in("value")
      .comparison({list}, isEmpty)
      .comparison({kAnyMap}, isEmpty)
      .comparison({kText}, isEmpty);

  nodes.pure("Contains", "Whether a list has an item that equals this one, a map has this key, or a text this part.")
      .in("list", "item")
      .inspects({list, kAny}, kBool, containsItem)
      .inspects({kAnyMap, kMapKey}, kBool, containsKey)
      .inspects({kText, kText}, kBool, containsText);

  nodes
      .pure("Index of", "Where an item first is in a list, or a part in a text, counted in code points; -1 if nowhere.")
      .in("list", "item")
      .inspects({list, kAny}, kInt, indexInList)
      .inspects({kText, kText}, kInt, indexInText);

  nodes.pure("Count", "How many items of a list equal this one.")
      .in("list", "item")
      .inspects({list, kAny}, kInt, countEqual);

  nodes.pure("Sum", "A list's numbers, added from first to last; 0 if it is empty. Ints wrap.")
      .in("list")
      .inspects({kInt.list()}, kInt, sum<uint64_t>)
      .inspects({kFloat.list()}, kFloat, sum<double>);

  nodes.pure("Concat", "The items of a, and then those of b.")
      .in("a", "b")
      .builds({kAny.list(), kAny.list()}, kAny.list(), joinLists);

  nodes.pure("Slice", "A list's items, or a text's code points, from 'from' up to but not 'to'. Both are clamped.")
      .in("value", "from", "to")
      .ifAbsent("the end")
      .value({list, kInt, kInt}, list, slices(sliceList))
      .value({kText, kInt, kInt}, kText, slices(sliceText));

  nodes.pure("Range", "The ints from 'from' up to but not 'to'; none if 'to' is not above 'from'.")
      .in("from", "to")
      .builds({kInt, kInt}, kInt.list(), range);

  nodes.pure("Repeat", "A list of one item, 'count' times; empty if that is 0 or less.")
      .in("item", "count")
      .builds({kAny, kInt}, list, repeatItem);

  nodes.pure("Reversed", "A list, back to front.").in("list").builds({list}, list, reversed);
}

}  // namespace etho
