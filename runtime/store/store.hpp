// Everything in a world that changes, and the changes that a flow or a host can make to it.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "runtime/store/crowd.hpp"
#include "runtime/store/schedule.hpp"
#include "runtime/store/set_state.hpp"
#include "runtime/store/spill_stack.hpp"
#include "schema/limits.hpp"

namespace etho {

struct QueuedMove {
  Move move;
  Row row;  // None for a global machine.
};

struct Message {
  enum class Kind : uint8_t { Send, Broadcast, Start, End };

  Kind kind = Kind::Send;
  uint16_t more = 0;  // A Start also stands for so many of the instances created next, all of one behavior.
  EventId event{};
  Instance to;
};

// The arguments of each event follow those of the one before. They own their texts and lists.
struct Mail {
  std::vector<Message> messages;
  std::vector<Slot> arguments;
};

struct RunningFlow {
  static constexpr Time kFromNow = -1;

  Row row;
  Visit visit = Visit::none();
  Time waitsFrom = kFromNow;  // Rule 4.9.
};

class Store {
 public:
  Store(const Program& program, const Limits& limits);

  // Gives the constants, the globals and the crowds their first values.
  void initialize();
  bool isInitialized() const { return crowds.size() == program.behaviors.size(); }

  Slot* slots() { return slots_.data(); }
  Slot read(Operand operand, Row row = {}) const {
    return operand.in(Space::Local) ? row.read(operand) : slots_[program.slotOf(operand)];
  }
  Slot& at(Place place, Row row = {}) {
    return place.read().in(Space::Local) ? row[place] : slots_[program.slotOf(place)];
  }

  // The value must fit the variable.
  void assign(const Variable& variable, Row row, const Value& value);

  // One of the fixed globals, or an event's parameter.
  Slot& fixed(Operand global) { return slots_[global.index()]; }
  Time now() const { return fromSlot<Time>(slots_[kNow.index()]); }

  Row find(Instance instance) const {
    return instance && crowds.has(instance.behavior()) ? crowds[instance.behavior()].find(instance) : Row();
  }
  bool exists(Instance instance) const {
    const Row row = find(instance);
    return row && row.is(&Chunk::existing);
  }

  Row create(BehaviorId behavior);
  Row spawn(BehaviorId behavior);
  void destroy(Instance instance);
  void remove(Row row);

  // Queues a message, and gives the slots for its event's arguments.
  Slot* post(Message::Kind kind, EventId event, Instance to);
  static uint64_t bytesOf(const Mail& mail) {
    return mail.messages.size() * sizeof(Message) + mail.arguments.size() * sizeof(Slot);
  }

  // `row` is ignored unless the machine is local.
  void setState(const Machine& machine, Row row, StateId target, MoveMode mode);
  void queueMove(const Move& move, Row row);
  void cancelVisits(const Machine& machine, Row row, uint32_t kept);

  void beginTimers(Row row);

  // Makes the running flow, which is in `frame`, wait or, if it may not, end. Either way its registers are given up.
  void beginWait(double seconds, uint32_t frame, uint32_t resume);

  // Removes a wait that is due, and gives its flow its registers back.
  void endWait(WaitId id, Row row);

  void spill(uint32_t frame);
  void unspill(uint32_t frame);

  void beginCall() { workLeft_ = workPerCall_; }
  void spendWork(int64_t amount) {
    if ((workLeft_ -= amount) < 0) runOutOfWork();
  }

  // Whether instances have come or gone since the last settle(), which is for the end of a call from the host.
  bool isDisturbed() const { return !disturbed_.empty(); }
  void settle();

  const Program& program;
  const Limits limits;
  MemoryBudget budget;
  Heap heap;
  InstanceNames names;
  Table<BehaviorId, Crowd> crowds;
  Schedule schedule;
  std::vector<QueuedMove> moves;
  bool holdsGlobalMoves = false;  // Rule 4.6.
  std::vector<QueuedMove> heldMoves;
  Mail mail;
  SpillStack spilled;
  RunningFlow flow;
  Slot draft = 0;  // Owns a text or a list while it is being made.
  std::function<void(std::string_view)> log;

 private:
  class OneLane;

  static constexpr int64_t kWorkPerInstance = 100;

  [[noreturn]] static void runOutOfWork();
  Crowd& disturb(BehaviorId behavior);
  Slot& firstWaitOf(Visit visit, Row row);
  Wait& addWait(Time due, Row row, Visit visit, uint32_t resume);
  Slot removeWait(WaitId id, Row row);
  void releaseFrames(Slot frames);
  void takeFrame(const Frame& frame, Slot* to);
  void restoreFrame(const Frame& frame, const Slot* from);

  std::vector<Slot> slots_;  // Globals, constants, registers and temporaries.

  std::vector<Crowd*> disturbed_;
  uint64_t serial_ = 0;
  uint64_t moveNumber_ = 0;
  int64_t instances_ = 0;
  int64_t mostInstances_ = 0;
  int64_t workPerCall_ = limits.work;
  int64_t workLeft_ = 0;
};

}  // namespace etho
