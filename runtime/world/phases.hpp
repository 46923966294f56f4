// The phases of a world (section 4 of the language). An error leaves each of them as a Fault.
#pragma once

#include <optional>
#include <string_view>

#include "runtime/world/controls.hpp"
#include "runtime/world/executable.hpp"
#include "runtime/world/hearing.hpp"
#include "runtime/world/profile.hpp"

namespace etho {

class Phases {
 public:
  Phases(const Executable& executable, const WorldOptions& options);

  Store& store() { return store_; }
  const Store& store() const { return store_; }
  const Journal& journal() const { return journal_; }

  // Sends the lines of Log nodes there, and to the program's probe if it has one.
  void logTo(std::function<void(std::string_view)> log);

  void startScene();

  // The length of a tick or a fixed tick is in kDeltaTime and kElapsed already, unless the clocks differ.
  void tick(Time dt) {
    if (store_.clocks.differ()) [[unlikely]]
      return tickEachClock(dt);
    store_.fixed(kNow) += toSlot(dt);
    takeTick([](Row /*row*/) { return true; });
  }

  void fixedTick(Time dt);
  Controls& controls() {
    deliverMissedReleases();
    return controls_;
  }
  void collision(Trigger trigger, Instance a, Instance b);

  void endCall() {
    endPhase();
    if (store_.isDisturbed()) settle();
  }

  // For a store that has other contents now. They may have come in the middle of a phase that an error has ended.
  void replan();
  void refreshControls() { controls_.refresh(); }

  void forgetWideCode() { hearing_.forgetWideCode(); }

  Profile profile() const;

 private:
  // The turns of a crowd, or one flow of an instance that has too few others beside it to be worth that machinery.
  struct Turn {
    const Audience* crowd = nullptr;
    uint32_t count = 0;
    uint32_t entry = 0;
    Row row;
  };

  [[gnu::always_inline]] void takeTick(auto runs) {
    if (!store_.schedule.empty() || !store_.tickWaits.empty()) runDueWaits();
    ++store_.fixed(kOccasion);
    for (const Turn& turn : turns_) {
      if (turn.crowd != nullptr) {
        hearing_.hearCrowd(*turn.crowd, {turn.crowd->unfiltered}, turn.count);
      } else if (runs(turn.row)) {
        hearing_.hearOne(turn.entry, turn.row);
      }
    }
  }

  // They are a phase of their own, before whatever the host has called for.
  void deliverMissedReleases() {
    if (controls_.deliverMissed()) endCall();
  }

  void tickEachClock(Time dt);

  // Delivers the moves and then the messages that are waiting.
  void endPhase() {
    hearing_.deliverMoves();
    if (!store_.mail.messages.empty()) deliverMessages();
  }

  void settle();
  void start(Row row, bool isSpawned);
  void end(Row row);
  void runAll(Trigger trigger, Row row, bool deliversMoves);
  void runDueWaits();
  void runTickWaits();
  bool mayGoOn(Row row) const;

  void resumeTicking(const Schedule::Due& entry);
  size_t resumeTickingTogether(std::span<const Schedule::Due> entries);
  void resume(WaitId id);
  size_t resumeTogether();
  void goOn(WaitId id, Row row);
  void wakeAwaiting(EventId event, Row row);
  void retire(WaitId id, Row row);
  void deliverMessages();
  void beginRound();
  void deliverEvent(const Message& message, const Slot* arguments);

  Store store_;
  Journal journal_;
  std::optional<Profiler> profiler_;
  Hearing hearing_;
  Controls controls_;
  std::function<void(Instance)> onStart_;
  std::function<void(Instance, void*)> onEnd_;
  RoundCounter rounds_;
  Mail round_;
  std::vector<Schedule::Due> ticking_;
  std::vector<Schedule::Due> woken_;
  std::vector<Turn> turns_;  // Planned between calls, so an instance created during a tick has none in it (rule 4.8).
};

}  // namespace etho
