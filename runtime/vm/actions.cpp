#include "runtime/vm/actions.hpp"

#include <cstring>

#include "runtime/value/text_form.hpp"
#include "schema/text.hpp"

namespace etho::action {
namespace {

// Writes the parts from `firstPart` on. All those before it must be texts.
inline void writeParts(const ActionCall& call, size_t firstPart, TextWriter& writer) {
  size_t input = firstPart;
  for (const Type type : std::span(call.store.program.formats[call.instruction.extra]).subspan(firstPart)) {
    if (type.width() > 1) {
      writer.write(type, call.value(input, type).data());
      input += type.width();
    } else {
      writer.write(type, &call.input(input++));
    }
  }
}

// Whether the text being made begins with its owner's present one, and needs that for nothing else.
bool extendsOwner(const ActionCall& call) {
  const Slot text = call.result();
  if (text == 0 || call.instruction.inputs == 0 || call.input(0) != text || objectAt(text)->references != 1)
    return false;
  for (uint32_t i = 1; i < call.instruction.inputs; ++i) {
    if (call.input(i) == text) return false;
  }
  return call.store.program.formats[call.instruction.extra][0] == kText;
}

void finishDraft(ActionCall& call) {
  call.heap->release(std::exchange(call.result(), std::exchange(call.store.draft, 0)));
}

void post(ActionCall& call, Message::Kind kind, Instance to, size_t firstInput) {
  const auto event = static_cast<EventId>(call.instruction.extra);
  call.store.lastSender = call.origin();
  Slot* arguments = call.store.post(kind, event, to, call.origin().instance);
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

void MakeList::run(ActionCall& call) {
  const Type item = call.instruction.type.item();
  Object& list = call.heap->edit(call.store.draft, call.instruction.type, call.instruction.inputs / item.width());
  for (size_t input = 0; input < call.instruction.inputs; input += item.width(), ++list.size)
    call.keep(input, item, list.slots() + input);
  finishDraft(call);
}

void Join::run(ActionCall& call) {
  Slot& text = call.result();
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

void Peek::run(ActionCall& call) {
  const Store& store = call.store;
  const Variable& variable = store.program.variables[static_cast<VariableId>(call.instruction.extra)];
  const auto instance = fromSlot<Instance>(call.input(0));
  const Row row = instance.behavior() == variable.owner ? store.find(instance) : Row();
  if (!row) {
    const std::string why = store.find(instance)
                                ? concat(", which is no ", quote(store.program.behaviors[*variable.owner].name))
                                : ", which has ended";
    throw Fault(ErrorCode::NoInstance,
                concat("cannot read ", quote(variable.name), " of ",
                       instance ? quote(store.names.textOf(instance)) + why : "none"),
                "test it with exists() first");
  }
  for (uint32_t i = 0; i < call.instruction.outputs; ++i) call.output(i) = row[variable.places[i]];
}

void InstancesOf::run(ActionCall& call) {
  const Crowd& crowd = call.store.crowds[static_cast<BehaviorId>(call.instruction.extra)];
  call.fuel.chargeItems(crowd.size());
  if (crowd.size() > 0) {
    Object& list = call.heap->edit(call.store.draft, kInstance.list(), crowd.size());
    for (uint32_t position = 0; position < crowd.size(); ++position) {
      if (const Row row = crowd.rowAt(position); row.is(&Chunk::existing)) list.slots()[list.size++] = row.read(kSelf);
    }
  }
  finishDraft(call);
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
    for (const uint16_t slot : variable.type.references())
      call.heap->assign(row[variable.places[slot]], call.input(input + slot));
    for (const Place place : variable.places) row[place] = call.input(input++);
  }
  if (call.instruction.outputs > 0) call.output(0) = toSlot(row.instance());
}

void Wait::run(ActionCall& call) {
  const uint32_t next = call.nextAddress();
  const uint32_t frame = call.instruction.extra;
  Store& store = call.store;
  switch (static_cast<WaitMode>(call.instruction.mode)) {
    case WaitMode::Seconds: return store.beginWait(fromSlot<double>(call.input(0)), frame, next);
    case WaitMode::Host: return store.awaitToken(fromSlot<Token>(call.input(0)), frame, next);
    case WaitMode::Tick: return store.awaitTick(frame, next);
    case WaitMode::Event:
      return store.beginWait(fromSlot<double>(call.input(0)), frame, next, static_cast<EventId>(call.input(1)));
    case WaitMode::Branches: return store.endBranch(frame, next);
  }
}

void Fork::run(ActionCall& call) {
  call.store.beginFork(call.instruction.extra, call.instruction.mode != 0, call.nextAddress());
}

void Branch::run(ActionCall& call) { call.store.beginBranch(static_cast<uint32_t>(call.input(0))); }

void Busy::run(ActionCall& call) {
  if (call.instruction.outputs > 0) call.output(0) = 0;
  call.store.forEachWaitAt(call.instruction.site, call.fuel, [&call](WaitId id) {
    if (call.instruction.outputs == 0) return call.store.cancelWait(id, call.store.flow.row);
    call.output(0) = 1;
  });
}

void SetClock::run(ActionCall& call) {
  const auto clock = static_cast<ClockId>(call.instruction.extra);
  if (call.instruction.mode != 0) return call.store.clocks.setPaused(clock, call.input(0) != 0);
  call.store.clocks.setScale(clock, fromSlot<double>(call.input(0)));
}

void SetTimeScale::run(ActionCall& call) {
  call.store.clocks.setTimeScale(fromSlot<Instance>(call.input(0)), fromSlot<double>(call.input(1)),
                                 fromSlot<Time>(call.input(2)));
}

}  // namespace etho::action
