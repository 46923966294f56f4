// Instances, messages and moves. Waits are in waiting.cpp.
#include "runtime/store/store.hpp"

#include <algorithm>
#include "runtime/value/random.hpp"

namespace etho {

// One machine's cells, for setState.
class Store::OneLane {
 public:
  OneLane(Store& store, const Machine& machine, Row row)
      : store_(store),
        row_(machine.scope == Machine::Scope::Local ? row : Row()),
        cells_(row_ ? row.slots() : &store.slots_[store.program.slotOf({machine.leaves[0].read().space(), 0})]),
        stride_(row_ ? kLanes : 1),
        now_(machine.scope == Machine::Scope::Call ? store.now() : store.now(machine.clock)) {}

  template <class Visitor>
  void split(StateCell cell, const Visitor& visit) const {
    visit(*this, cells_[cell.read().index() * stride_]);
  }
  void write(StateCell cell, Slot value, MoveKey /*key*/) const { cells_[cell.read().index() * stride_] = value; }
  Time now() const { return now_; }
  Slot nextMoveNumber() const { return store_.nextMoveNumber(); }
  void queue(const Move& move) const { store_.queueMove(move, row_); }

  void endVisits(const Machine& machine, Levels left, Visit next) const {
    const Row running = store_.flow.row;  // A host's node can move another instance's machine.
    if ((!row_ || (row_.chunk == running.chunk && row_.lane == running.lane)) &&
        store_.flow.visit.isAmong(machine.id, left)) {
      store_.flow.visit = next;
      store_.endVisitOfForks();
    }
    store_.cancelVisits(machine, row_, left);
  }

 private:
  Store& store_;
  Row row_;
  Slot* cells_;
  size_t stride_;
  Time now_;
};

Store::Store(const Program& compiled, const Limits& chosen, int64_t firstSeed)
    : program(compiled),
      limits(chosen),
      budget(chosen.memory),
      heap(budget),
      names(compiled.scene.names),
      schedule(compiled.clocks.size()),
      clocks(*this),
      seed(firstSeed),
      slots_(compiled.slotCount()) {
  input.actions.resize(compiled.actions.size());
  input.hostAxes.resize(compiled.axes.size());
  firstAwaiting_.resize(compiled.events.size());
}

void Store::initialize() {
  Slot* constants = slots_.data() + program.slotOf({Space::Constant, 0});
  std::copy(program.constants.begin(), program.constants.end(), constants);
  for (const auto& [index, value] : program.heapConstants) heap.store(value, value.type(), constants + index);
  for (const auto& [name, id] : program.globalVariables) {
    const Variable& variable = program.variables[id];
    heap.store(variable.initial, variable.type, &at(variable.places[0]));
  }
  crowds.reserve(program.behaviors.size());
  while (crowds.size() < program.behaviors.size())
    crowds.emplace_back(program, static_cast<BehaviorId>(crowds.size()), heap);
}

void Store::assign(const Variable& variable, Row row, const Value& value) {
  ValueSlots slots;
  heap.store(value, variable.type, slots.data());
  for (const uint16_t slot : variable.type.references()) heap.release(at(variable.places[slot], row));
  for (size_t i = 0; i < variable.places.size(); ++i) at(variable.places[i], row) = slots[i];
}

Crowd& Store::disturb(BehaviorId behavior) {
  Crowd& crowd = crowds[behavior];
  if (crowd.disturb()) disturbed_.push_back(&crowd);
  return crowd;
}

void Store::settle() {
  for (Crowd* crowd : disturbed_) crowd->settle();
  disturbed_.clear();
  mostInstances_ = instances_;
  workPerCall_ = limits.work + kWorkPerInstance * instances_;
}

Row Store::create(BehaviorId behavior) { return add({behavior, ++serial}); }

Row Store::add(Instance instance) {
  const Row row = disturb(instance.behavior()).add(instance, random::firstState(seed, instance.serial()));
  if (++instances_ > mostInstances_) {
    mostInstances_ = instances_;
    workLeft_ += kWorkPerInstance;
  }
  return row;
}

Row Store::spawn(BehaviorId behavior) {
  const Row row = create(behavior);
  Message* last = mail.messages.empty() ? nullptr : &mail.messages.back();
  if (last != nullptr && last->kind == Message::Kind::Start && last->more < UINT16_MAX &&
      row.instance() == Instance(last->to.behavior(), last->to.serial() + last->more + 1)) {
    spendWork(1);
    ++last->more;
  } else {
    post(Message::Kind::Start, {}, row.instance());
  }
  return row;
}

void Store::destroy(Instance instance) {
  const Row row = find(instance);
  if (!row || !row.is(&Chunk::existing)) return;
  row.chunk->existing &= ~laneBit(row.lane);
  row.chunk->listening &= ~laneBit(row.lane);
  while (row.firstWait() != 0) cancelWait(static_cast<WaitId>(row.firstWait()), row);
  if (row.is(&Chunk::suspended)) resume(row);
  post(Message::Kind::End, {}, instance);
}

void Store::remove(Row row) {
  if (row.is(&Chunk::slowed)) clocks.forget(row);
  if (const auto kept = held_.extract(row.instance())) budget.refund(kept.mapped().moves.size() * sizeof(Move));
  disturb(row.instance().behavior()).remove(row);
  --instances_;
}

Slot* Store::post(Message::Kind kind, EventId event, Instance to, Instance sender) {
  const size_t width =
      (kind < Message::Kind::Start ? program.events[event].width : 0) + (kind == Message::Kind::Complete ? 1 : 0);
  spendWork(1);
  budget.charge(sizeof(Message) + width * sizeof(Slot));
  Message& message = mail.messages.emplace_back();
  message.kind = kind;
  message.event = event;
  message.to = to;
  message.sender = sender;
  for (size_t i = 0; i < width; ++i) mail.arguments.push_back(0);
  return mail.arguments.data() + mail.arguments.size() - width;
}

void Store::setState(const Machine& machine, Row row, StateId target, MoveMode mode) {
  if (machine.scope == Machine::Scope::Local && row.is(&Chunk::sealed)) return;
  etho::setState(OneLane(*this, machine, row), machine, target, mode);
}

std::vector<StateId> Store::activeStates(const Machine& machine, Row row) const {
  const StateTree& tree = *machine.tree;
  std::vector<StateId> active;
  for (uint32_t region = 0; region < machine.leaves.size(); ++region) {
    auto state = static_cast<StateId>(read(machine.leaves[region].read(), row));
    for (; state != kNoState && tree[state].region == region; state = tree[state].parent) active.push_back(state);
  }
  std::sort(active.begin(), active.end());
  return active;
}

void Store::queueMove(const Move& move, Row row) {
  spendWork(1);
  budget.charge(sizeof(QueuedMove));
  (holdsGlobalMoves && !row ? heldMoves : moves).push_back({move, row});
}

void Store::runOutOfWork() {
  Fault fault(ErrorCode::EndlessLoop, "one call from the host caused too many flows, moves and messages",
              "look for events or moves that multiply, or raise the limit 'work'");
  fault.isWorldwide = true;
  throw fault;  // NOLINT(misc-throw-by-value-catch-by-reference)
}

void Store::failInterrupted() { throw Fault(ErrorCode::Interrupted, "the host interrupted the run"); }

}  // namespace etho
