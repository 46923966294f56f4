// The nodes of maps.
#include "nodes/maps.hpp"
#include "nodes/sequences.hpp"
#include "runtime/value/map.hpp"

namespace etho {
namespace {

Operands get(Lowering& node) {
  std::vector<Operand> arguments;
  for (int input = 0; input < (node.has(2) ? 3 : 2); ++input) node.readInto(arguments, input);
  const Places value = node.code.temporaries(node.generic().value());
  node.code.emit(Op::MapGet, arguments, value).type = node.generic();
  return value;
}

void removeKey(ProcedureCall& call) {
  map::chargeKey(call.instruction.type, call.input(0), call.fuel);
  call.chargeChange();
  map::remove(*call.heap, call.output(0), call.instruction.type, call.input(0));
}

void listField(ProcedureCall& call, const Field& field) {
  const Slot map = call.input(0);
  if (sizeOf(map) == 0) return;
  Object& list = reserve(call, call.output(0), field.type.list(), sizeOf(map));
  Slot* next = list.slots();
  map::forEachEntry(map, [&next, offset = field.offset, width = field.type.width()](const Slot* entry) {
    copySlots(entry + offset, width, std::exchange(next, next + width));
  });
  list.size = sizeOf(map);
  list.forEachOwned(0, list.size, [](Slot owned) { Heap::retain(owned); });
}

void merge(ProcedureCall& call) {
  const Type type = call.instruction.type;
  const Type value = type.value();
  call.fuel.chargeItems((sizeOf(call.input(0)) + sizeOf(call.input(1))) * map::entryWidth(type));
  call.output(0) = Heap::retain(call.input(0));
  map::forEachEntry(call.input(1), [&](const Slot* entry) {
    map::chargeKey(type, *entry, call.fuel);
    Slot* place = map::insert(*call.heap, call.output(0), type, *entry);
    Heap::retain(value, entry + 1);
    call.heap->release(value, place);
    std::copy_n(entry + 1, value.width(), place);
  });
}

}  // namespace

void listKeys(ProcedureCall& call) { listField(call, call.instruction.type.fields()[0]); }
void listValues(ProcedureCall& call) { listField(call, call.instruction.type.fields()[1]); }

void declareMapNodes(Registry& nodes) {
  nodes.family("Maps");

  nodes.exec("Map set", "Sets the value of a key in a map variable. A new key goes last.")
      .setting("variable", Setting::MapVariable)
      .input("key", kMapKey)
      .input("value", kMapValue)
      .lower(changeInPlace(Op::MapSet, 2));

  nodes.exec("Map remove", "Removes a key from a map variable, if it is there. The others keep their order.")
      .setting("variable", Setting::MapVariable)
      .input("key", kMapKey)
      .changes(removeKey);

  nodes.exec("Map clear", "Empties a map variable.").setting("variable", Setting::MapVariable).lower(emptyVariable);

  nodes.pure("Map get", "The value of a key, map[key], or the fallback if the map lacks the key.")
      .mark(&NodeType::indexes)
      .in("map", "key", "fallback")
      .ifAbsent("a missing key stops the run")
      .value({kAnyMap, kMapKey, kMapValue}, kMapValue, get);

  nodes.pure("Keys", "A map's keys, in the order in which they were added.")
      .in("map")
      .builds({kAnyMap}, kMapKey.list(), listKeys);
  nodes.pure("Values", "A map's values, in the order of its keys.")
      .in("map")
      .builds({kAnyMap}, kMapValue.list(), listValues);

  nodes.pure("Merge", "The map a with each key of b set to its value in b. Keys that a lacks go last.")
      .in("a", "b")
      .builds({kAnyMap, kAnyMap}, kAnyMap, merge);
}

}  // namespace etho
