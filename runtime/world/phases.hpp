// The phases of a world (section 4 of the language). An error leaves each of them as a Fault.
#pragma once

#include <optional>
#include <string_view>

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

  void startScene();

  void tick(Time dt, double seconds) {
    const Time before = store_.now();
    store_.fixed(kNow) = toSlot(before + dt);
    if (store_.schedule.empty()) {
      store_.schedule.skipTo(before + dt);
    } else {
      runDueWaits(before);
    }
    store_.fixed(kDeltaTime) = toSlot(seconds);
    ++store_.fixed(kOccasion);
    for (const Audience& audience : store_.program.audiencesOf(Trigger::Turn)) hearing_.takeTurns(audience);
  }

  void fixedTick(double seconds);
  void key(Trigger trigger, std::string_view key);
  void collision(Trigger trigger, Instance a, Instance b);

  // Delivers the moves and then the messages that are waiting.
  void endPhase() {
    hearing_.deliverMoves();
    if (!store_.mail.messages.empty()) deliverMessages();
  }

  Profile profile() const;

 private:
  void start(Row row);
  void end(Row row);
  void runAll(Trigger trigger, Row row, bool deliversMoves);
  void runDueWaits(Time before);
  void resume(WaitId id, Time before);
  size_t resumeTogether(Time before);
  void retire(WaitId id, Row row);
  void deliverMessages();
  void deliverEvent(const Message& message, const Slot* arguments);

  Store store_;
  Journal journal_;
  std::optional<Profiler> profiler_;
  Hearing hearing_;
  RoundCounter rounds_;
  Mail round_;
};

}  // namespace etho
