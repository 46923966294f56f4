#include "runtime/vm/actions.hpp"

#include <cstring>

#include "runtime/value/text_form.hpp"
#include "schema/text.hpp"

namespace etho::action {
namespace {

uint64_t checkedIndex(Slot list, Slot index) {
  if (index < sizeOf(list)) return index;
  const uint64_t size = sizeOf(list);
  throw Fault(
      ErrorCode::OutOfRange,
      concat("the index ", fromSlot<int64_t>(index), " is outside a list of ", size, size == 1 ? " item" : " items"),
      size > 0 ? concat("the indexes run from 0 to ", size - 1) : "");
}

// A step for each 64 KiB that changing a list moves. No game notices, and a loop of huge copies cannot hang its host.
Object& editList(ActionCall& call, uint64_t size, uint64_t itemsMoved = 0) {
  if (const Object* list = objectAt(call.output(0)))
    call.fuel.chargeItems((list->references > 1 ? list->size : itemsMoved) * list->itemBytes >> 10U);
  return call.heap->edit(call.output(0), call.instruction.type, size);
}

// Copies the value that begins at an input to slots that own nothing yet.
void keep(const ActionCall& call, size_t input, Type type, Slot* to) {
  for (int i = 0; i < type.width(); ++i) to[i] = call.input(input + i);
  if (type.isReference()) Heap::retain(*to);
}

// Writes the parts from `firstPart` on. All those before it must be texts.
inline void writeParts(const ActionCall& call, size_t firstPart, TextWriter& writer) {
  size_t input = firstPart;
  for (const Type type : std::span(call.store.program.formats[call.instruction.extra]).subspan(firstPart)) {
    if (type.isVector()) {
      writer.write(type, call.value(input, type).data());
      input += type.width();
    } else {
      writer.write(type, &call.input(input++));
    }
  }
}

// Whether the text being made begins with its owner's present one, and needs that for nothing else.
bool extendsOwner(const ActionCall& call) {
  const Slot text = call.output(0);
  if (text == 0 || call.instruction.inputs == 0 || call.input(0) != text || objectAt(text)->references != 1)
    return false;
  for (uint32_t i = 1; i < call.instruction.inputs; ++i) {
    if (call.input(i) == text) return false;
  }
  return call.store.program.formats[call.instruction.extra][0] == kText;
}

void finishDraft(ActionCall& call) {
  call.heap->release(std::exchange(call.output(0), std::exchange(call.store.draft, 0)));
}

void post(ActionCall& call, Message::Kind kind, Instance to, size_t firstInput) {
  const auto event = static_cast<EventId>(call.instruction.extra);
  call.store.lastSender = call.origin();
  Slot* arguments = call.store.post(kind, event, to);
  for (size_t i = firstInput; i < call.instruction.inputs; ++i) arguments[i - firstInput] = call.input(i);
  for (const uint32_t slot : call.store.program.events[event].references) Heap::retain(arguments[slot]);
}

// Copies the inputs to the outputs, across a change of the frame.
void carryAcross(ActionCall& call, void (Store::*change)(uint32_t)) {
  std::array<Slot, kMostCarried> values{};
  for (uint32_t i = 0; i < call.instruction.inputs; ++i) values[i] = call.input(i);
  (call.store.*change)(call.instruction.extra);
  for (uint32_t i = 0; i < call.instruction.inputs; ++i) call.output(i) = values[i];
}

}  // namespace

void Spill::run(ActionCall& call) { carryAcross(call, &Store::spill); }
void Unspill::run(ActionCall& call) { carryAcross(call, &Store::unspill); }

void Enter::run(ActionCall& call) {
  call.output(0) = deeper(call.input(0), call.instruction.extra);
  if (depthOf(call.output(0)) <= call.store.limits.depth) return;
  throw Fault(ErrorCode::TooDeep, concat("calls are nested more than ", call.store.limits.depth, " deep"),
              "make the recursion end, or raise the limit 'depth'");
}

void Equal::run(ActionCall& call) {
  call.output(0) = toSlot(equalValues(call.instruction.type, &call.input(0), &call.input(1), call.fuel));
}

void Contains::run(ActionCall& call) {
  const Type item = call.instruction.type.item();
  call.output(0) = toSlot(listContains(item, call.input(0), call.value(1, item).data(), call.fuel));
}

void ListGet::run(ActionCall& call) {
  const uint32_t width = call.instruction.outputs;
  const uint64_t index = checkedIndex(call.input(0), call.input(1));
  const Slot* item = objectAt(call.input(0))->slots() + index * width;
  for (uint32_t i = 0; i < width; ++i) call.output(i) = item[i];
}

void ListSet::run(ActionCall& call) {
  const Type item = call.instruction.type.item();
  const uint64_t index = checkedIndex(call.output(0), call.input(0));
  Slot* slots = editList(call, 0).slots() + index * item.width();
  const Slot old = *slots;
  keep(call, 1, item, slots);
  if (item.isReference()) call.heap->release(old);
}

void ListAdd::run(ActionCall& call) {
  const Type item = call.instruction.type.item();
  Object& list = editList(call, sizeOf(call.output(0)) + 1);
  keep(call, 0, item, list.slots() + list.size++ * item.width());
}

void ListRemove::run(ActionCall& call) {
  const uint64_t index = checkedIndex(call.output(0), call.input(0));
  Object& list = editList(call, 0, sizeOf(call.output(0)) - index);
  if (list.holdsReferences) call.heap->release(list.slots()[index]);
  char* item = list.bytes() + index * list.itemBytes;
  std::memmove(item, item + list.itemBytes, (--list.size - index) * list.itemBytes);
}

void MakeList::run(ActionCall& call) {
  const Type item = call.instruction.type.item();
  Object& list = call.heap->edit(call.store.draft, call.instruction.type, call.instruction.inputs / item.width());
  for (size_t input = 0; input < call.instruction.inputs; input += item.width(), ++list.size)
    keep(call, input, item, list.slots() + input);
  finishDraft(call);
}

void Join::run(ActionCall& call) {
  Slot& text = call.output(0);
  const bool extends = extendsOwner(call);
  TextWriter writer(extends ? text : call.store.draft, *call.heap, call.store.names, call.fuel);
  writeParts(call, extends ? 1 : 0, writer);
  if (const auto gathered = writer.gathered(); gathered && !extends) return call.heap->replace(text, *gathered);
  writer.finish();
  if (!extends) finishDraft(call);
}

void Log::run(ActionCall& call) {
  Store& store = call.store;
  TextWriter writer(store.draft, *call.heap, store.names, call.fuel);
  writeParts(call, 0, writer);
  const std::optional<std::string_view> gathered = writer.gathered();
  if (!gathered) writer.finish();
  if (store.log) store.log(gathered.value_or(textOf(store.draft)));
  call.heap->release(std::exchange(store.draft, 0));
}

void FindState::run(ActionCall& call) {
  const std::string_view name = textOf(call.input(0));
  const std::optional<StateId> state = call.machine().tree->find(name);
  if (!state)
    throw Fault(ErrorCode::UnknownState,
                concat("the machine ", quote(call.machine().name), " has no state ", quote(name)));
  call.output(0) = *state;
}

void Send::run(ActionCall& call) {
  const auto to = fromSlot<Instance>(call.input(0));
  if (call.store.exists(to)) post(call, Message::Kind::Send, to, 1);
}

void Broadcast::run(ActionCall& call) { post(call, Message::Kind::Broadcast, {}, 0); }

void Spawn::run(ActionCall& call) {
  const Program& program = call.store.program;
  const SpawnPlan& plan = program.spawns[call.instruction.extra];
  call.store.lastSender = call.origin();
  const Row row = call.store.spawn(plan.behavior);
  size_t input = 0;
  for (const VariableId id : plan.variables) {
    const Variable& variable = program.variables[id];
    if (variable.type.isReference()) {
      call.heap->assign(row[variable.places[0]], call.input(input++));
    } else {
      for (const Place place : variable.places) row[place] = call.input(input++);
    }
  }
  if (call.instruction.outputs > 0) call.output(0) = toSlot(row.instance());
}

void Wait::run(ActionCall& call) {
  const auto next = static_cast<uint32_t>(&call.instruction - call.store.program.code.instructions.data()) + 1;
  if (call.instruction.mode != 0)
    return call.store.awaitToken(fromSlot<Token>(call.input(0)), call.instruction.extra, next);
  call.store.beginWait(fromSlot<double>(call.input(0)), call.instruction.extra, next);
}

}  // namespace etho::action
