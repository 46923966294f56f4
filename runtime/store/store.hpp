// Everything in a world that changes, and the changes that a flow or a host can make to it.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <string_view>
#include <vector>

#include <memory>
#include "runtime/store/clocks.hpp"
#include "runtime/store/crowd.hpp"
#include "runtime/store/input_state.hpp"
#include "runtime/store/schedule.hpp"
#include "runtime/store/set_state.hpp"
#include "runtime/store/spill_stack.hpp"
#include "runtime/store/tokens.hpp"
#include "schema/limits.hpp"

namespace etho {

class Observer;

struct QueuedMove {
  Move move;
  Row row;  // None for a global machine, unless it is for this instance alone to catch up on.
};

struct Message {
  enum class Kind : uint8_t { Send, Broadcast, Complete, Start, End };

  Kind kind = Kind::Send;
  uint16_t more = 0;  // A Start also stands for so many of the instances created next, all of one behavior.
  EventId event{};
  Instance to;
  Instance sender;
};

// The arguments of each event follow those of the one before. They own their texts and lists.
// A completion's end with its token.
struct Mail {
  std::vector<Message> messages;
  std::vector<Slot> arguments;
};

// For mail, const or not, that has nothing else.
void forEachCompletion(const Program& program, auto& mail, auto visit) {
  auto* arguments = mail.arguments.data();
  for (const Message& message : mail.messages) {
    const Event& event = program.events[message.event];
    visit(event, std::exchange(arguments, arguments + event.width + 1));
  }
}

// The node that last added to a queue, which is on the cycle if the delivery never ends.
struct Origin {
  uint32_t site = 0;
  Instance instance;
};

struct RunningFlow {
  static constexpr Time kFromNow = -1;

  // Around a flow that goes on from a wait.
  void begin(Visit ownVisit, Time from = kFromNow) {
    visit = ownVisit;
    waitsFrom = from;
  }
  void end() { begin(Visit::none()); }

  Row row;
  Visit visit = Visit::none();
  Time waitsFrom = kFromNow;  // Rule 4.9.
  WaitId fork = 0;            // The innermost that it is a branch of.
  WaitKey ticking{};          // The wait for a tick that it has gone on from, if that is kept for it to wait again.
  uint32_t goesOnAt = 0;      // After a Wait: the address at which the flow goes on at once, or 0.
};

// What only the waits of forks, for events and for the host need.
struct Ties {
  WaitId fork = 0;  // That it is a branch of.
  Wait::Links ofFork;
  EventId event{};
  Wait::Links ofEvent;
  Token token{};

  // Of a fork.
  Slot firstBranch = 0;
  int64_t depth = 0;        // Of the call that it is in.
  uint32_t nextBranch = 0;  // The address of one that is still to begin.
  bool firstIsEnough = false;
  bool lostBranch = false;   // One was cancelled, so not all can end.
  bool visitIsOver = false;  // A branch has left the state, and passes on alone.
  bool isRunning = false;    // Its frames are in the registers.
};

// What a suspended instance has missed.
struct Held {
  std::vector<Move> moves;
  std::vector<Schedule::Due> waits;
  Mail mail;
};

class Store {
 public:
  Store(const Program& compiled, const Limits& chosen, int64_t firstSeed);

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
  // Of the running flow's clock.
  Time now() const { return fromSlot<Time>(slots_[kNow.index()]); }
  Time now(ClockId clock) const { return clocks.differ() ? clocks.now(clock) : now(); }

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
  Slot* post(Message::Kind kind, EventId event, Instance to, Instance sender = {});
  static uint64_t bytesOf(const Mail& mail) {
    return mail.messages.size() * sizeof(Message) + mail.arguments.size() * sizeof(Slot);
  }

  // `row` is ignored unless the machine is local.
  void setState(const Machine& machine, Row row, StateId target, MoveMode mode);
  void queueMove(const Move& move, Row row);
  Slot nextMoveNumber() { return ++moveNumber_; }
  void cancelVisits(const Machine& machine, Row row, Levels levels);
  bool isActive(const Machine& machine, Row row, StateId state) const {
    return machine.tree->contains(state, static_cast<StateId>(read(machine.leafOf(state).read(), row)));
  }

  // Each before those inside it.
  std::vector<StateId> activeStates(const Machine& machine, Row row) const;

  void beginTimers(Row row);

  // Makes the running flow, which is in `frame`, wait or, if it may not, end. Either way its registers are given up.
  void beginWait(double seconds, uint32_t frame, uint32_t resume, std::optional<EventId> event = {});
  void awaitTick(uint32_t frame, uint32_t resume);

  // If the flow has come back to the wait that is kept as flow.ticking: lets that go on, and gives its registers'
  // place.
  std::optional<Slot*> awaitTickAgain(uint32_t resume) {
    const WaitId id = flow.fork == 0 ? schedule.find(flow.ticking) : 0;
    if (id == 0 || schedule[id].resume != resume || schedule[id].visit != flow.visit) return std::nullopt;
    flow.ticking = {};
    tickWaits.push_back(schedule.entryOf(id));
    return registersOf(schedule[id]);
  }

  // Removes that wait, if the flow has not come back to it.
  void dropKeptWait() {
    if (const WaitId id = schedule.find(std::exchange(flow.ticking, {}))) cancelWait(id, find(schedule[id].owner));
  }

  static Slot* registersOf(const Wait& wait) { return wait.frames != 0 ? objectAt(wait.frames)->slots() : nullptr; }

  // Whether a wait holds nothing but numbers, of a flow in no call and no fork.
  bool canBeKept(WaitId id) { return forkOf(id) == 0 && frameOf(schedule[id]).isPlain(); }
  const Frame& frameOf(const Wait& wait) const {
    return program.frames[program.code.instructions[wait.resume - 1].extra];
  }

  // The waits of the running flow's instance at a node. Each is passed to `visit`, which may cancel it.
  void forEachWaitAt(uint32_t site, Fuel& fuel, const std::function<void(WaitId)>& visit);
  void cancelWait(WaitId id, Row row);

  // Those that wait for an event, of one instance or of all, in the order begun.
  bool isAwaited(EventId event) const { return firstAwaiting_[event] != 0; }
  void findAwaiting(EventId event, Row row, std::vector<Schedule::Due>& found);

  // In forks.cpp.
  void beginFork(uint32_t frame, bool firstIsEnough, uint32_t next);
  void beginBranch(uint32_t next);
  void endBranch(uint32_t frame, uint32_t resume);
  WaitId forkOf(WaitId id) const { return id < ties_.size() ? ties_[id].fork : 0; }
  const Ties& ties(WaitId id) const { return ties_[id]; }

  // The wait of a latent node exists before the node's function runs, so that the function can complete it.
  Token issueToken(uint32_t kernel);
  void withdrawToken(Token token);

  void awaitToken(Token token, uint32_t frame, uint32_t resume);

  // Queues the completion of a wait that the host has not completed before, and gives the slots for its outputs.
  WaitId openWait(Token token);
  const Event& completionOf(WaitId id) { return program.events[program.completions[schedule[id].due]]; }
  Slot* complete(WaitId id);

  // Removes a wait that is due, and gives its flow its registers back.
  void endWait(WaitId id, Row row);

  // Like endWait(), but where it can it keeps the wait as flow.ticking, since the flow mostly waits there again.
  void interruptWait(WaitId id, Row row);

  // Moves a frame out of the registers.
  void takeFrame(const Frame& frame, Slot* to);
  void spill(uint32_t frame);
  void unspill(uint32_t frame);

  // In suspension.cpp.
  void abandonFlow();
  static void suspend(Row row);
  void hold(const QueuedMove& queued);
  void hold(WaitId id);
  void hold(const Message& completion, const Slot* arguments);
  void resume(Row row);

  const std::map<Instance, Held>& held() const { return held_; }

  // In putting_back.cpp, for loading a save into a new store. Of a wait: its kind, due, frames, visit and resume; of
  // its ties, those that are no links.
  Row putBack(Instance instance);
  WaitId putBack(Row row, const Wait& wait, const Ties& ties, bool isHeld);
  Slot* putBackCompletion(WaitId id);

  void beginCall() {
    workLeft_ = workPerCall_;
    interrupted.store(false, std::memory_order_relaxed);
  }
  void checkInterrupt() const {
    if (interrupted.load(std::memory_order_relaxed)) failInterrupted();
  }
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
  std::vector<Schedule::Due> tickWaits;  // Flows keep their order from tick to tick. Some may be cancelled.
  Tokens tokens;
  Clocks clocks;
  InputState input;
  int64_t seed;
  uint64_t serial = 0;  // The last that was given out.
  std::vector<QueuedMove> moves;
  bool holdsGlobalMoves = false;  // Rule 4.6.
  std::vector<QueuedMove> heldMoves;
  Mail mail;
  Origin lastMover;
  Origin lastSender;
  SpillStack spilled;
  RunningFlow flow;
  Slot draft = 0;  // Owns a text or a list while it is being made.
  std::atomic<bool> interrupted = false;

  std::function<void(std::string_view)> log;
  std::function<bool(const HostCall&)> intercept;
  std::function<bool(Token)> interceptCancel;
  std::function<void(const QueuedMove&)> watch;
  Observer* observer = nullptr;
  HostLink host;
  bool hostMayAct = false;  // True inside a node's function that may call back into the world.
  bool hostHasActed = false;
  std::vector<Slot> heldForHost;

 private:
  friend class StoreCopy;
  class OneLane;

  static constexpr int64_t kWorkPerInstance = 100;

  [[noreturn]] static void runOutOfWork();
  [[noreturn]] static void failInterrupted();
  Crowd& disturb(BehaviorId behavior);
  Row add(Instance instance);
  Slot& firstWaitOf(Visit visit, Row row);
  Wait& addWait(WaitId id, Wait::Kind kind, Row row);
  void leaveFlowIn(WaitId id, uint32_t resume);
  void emptyRegisters();
  void dropFlow();
  void restoreFrames(Slot frames);

  Ties& tiesOf(WaitId id);
  void joinFork(WaitId id);
  WaitId leaveFork(WaitId id);
  WaitId removeFork(WaitId fork);
  void loseBranch(WaitId fork);
  void cancelBranches(WaitId fork);
  void enterFork(WaitId fork);
  void leaveForks();
  void abandonForks();
  void endVisitOfForks();
  void keepFrames(uint32_t frame);
  bool flowMayWait() const { return flow.row.is(&Chunk::existing) && flow.visit != Visit::over(); }
  Slot removeWait(WaitId id, Row row);
  void releaseFrames(Slot frames);
  void restoreFrame(const Frame& frame, const Slot* from);

  std::vector<Slot> slots_;  // Globals, constants, registers and temporaries.

  std::vector<std::pair<const Frame*, size_t>> spilledOwners_;  // Where frames that own something are spilled.
  std::vector<Ties> ties_;                                      // Beside the waits, as far as any has needed them.
  std::vector<WaitId> forksEntered_;
  Table<EventId, Slot> firstAwaiting_;
  std::map<Instance, Held> held_;
  const std::shared_ptr<Store*> self_ = std::make_shared<Store*>(this);  // For copies to tell whether it lives.
  std::vector<Crowd*> disturbed_;

  uint64_t moveNumber_ = 0;
  int64_t instances_ = 0;
  int64_t mostInstances_ = 0;
  int64_t workPerCall_ = limits.work;
  int64_t workLeft_ = 0;
};

}  // namespace etho
