// The interpreter for up to 64 instances of one chunk at a time.
//
// A run is a bet that the instances will keep to themselves. It changes nothing but the chunk's columns, each of
// which it saves first, and notes what else is to be done. A lane that reaches something shared, or an error, is
// blocked: it and the lanes after it are rolled back, to be run in their proper order.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/store/profiler.hpp"
#include "runtime/vm/deferred.hpp"
#include "runtime/vm/wide_code.hpp"

namespace etho {

// Instances that go on from one wait for a tick.
struct Resumed {
  uint32_t address;
  Visit visit;
  Mask lanes;
};

// The flows that each instance is to run.
struct Job {
  std::span<const Listener> listeners;
  bool deliversMoves = true;  // False while moves are being delivered already, when new ones go to the back.
  Visit visit = Visit::none();
  Time waitsFrom = RunningFlow::kFromNow;
  bool mayBlock = true;                   // See WideCode::Traits.
  std::span<const Resumed> resumed = {};  // In place of listeners,
  const Slot* const* frames = nullptr;    // with what each lane has kept.
};

class WideInterpreter {
 public:
  // A longer delivery is left to the scalar path, which knows each instance's exact count of rounds.
  static constexpr int64_t kMostRounds = 32;

  struct Outcome {
    Mask done = 0;  // The lanes before the first that was blocked.
    Mask blocked = 0;
    const Instruction* blockedAt = nullptr;
    int64_t work = 0;
  };

  // `number` sets this one apart from all others of the world.
  WideInterpreter(const WideCode& code, const Behavior& behavior, Store& store, InstructionSet set, uint64_t number,
                  Profiler* profiler);

  // Only reads the store, so interpreters can run different chunks on different threads.
  Outcome run(const Job& job, Chunk& chunk, Mask lanes);

  // What the last run has left to do, which must be done before anything else.
  DeferredEffects& effects() { return effects_; }

 private:
  class SomeLanes;

  struct Parked {
    const WideStep* step;
    Mask lanes;
  };

  struct StateTest {
    uint64_t asOf = 0;
    Mask lanes = 0;
  };

  struct WideMove {
    Move move;
    Mask lanes;
    const WideStep* madeBy;
  };

  Slot* column(Address address) const { return reinterpret_cast<Slot*>(bases_[address & 1U] + (address & ~1U)); }

  Slot* writable(Address address) {
    if ((address & undoes_) != 0 && savedIn_[address / sizeof(Column)] != run_) save(address / sizeof(Column));
    return column(address);
  }

  void save(uint32_t local);
  void rollBack(Mask lanes);
  void setUniform(uint32_t index, Slot value);
  void block(Mask lanes, const WideStep* step);

  void runFlow(uint32_t entry, Mask lanes);
  void resume(const Resumed& flows, const Slot* const* frames);
  void park(const WideStep* step, Mask lanes);
  Mask lanesInState(const WideStep& step);
  void parkByAddress(const WideStep& step, Mask lanes);
  Mask jump(const WideStep& step, Mask jumping, Mask lanes);
  Mask perform(const WideStep& step, Mask lanes);
  Mask runEachLane(const WideStep& step, Mask lanes);
  Arguments argumentsToWrite(const WideStep& step);
  Mask runKernel(const WideStep& step, Mask lanes);
  Mask deferHostWrite(const WideStep& step, Mask lanes);
  Mask runVectorized(const WideStep& step, Mask lanes);
  Mask getItems(const WideStep& step, Mask lanes);
  Mask assign(const WideStep& step, Mask lanes);
  Column* keep(const WideStep& step, DeferredEffects::Effect::Kind kind, Mask lanes, uint32_t moreColumns);
  void deferWait(const WideStep& step, Mask lanes);
  Mask defer(const WideStep& step, Mask lanes);
  void setState(const WideStep& step, Mask lanes);
  void deliverMoves();
  void hear(const Passage& passage, const WideMove& move);

  const WideCode& code_;
  Store& store_;
  ColumnTools tools_;
  Profiler* profiler_;
  bool waits_ = false;
  std::vector<Column> scratch_;
  std::array<std::byte*, 2> bases_{};
  Chunk* chunk_ = nullptr;

  uint64_t run_ = 0;
  Address undoes_ = 1;             // The bit that marks a column of the chunk; 0 while nothing needs saving.
  std::vector<uint64_t> savedIn_;  // For each of the chunk's columns: the last run that saved it.
  std::vector<uint32_t> saved_;
  std::vector<Column> undo_;  // Beside `saved_`.

  std::vector<StateTest> stateTests_;
  uint64_t stateChanges_ = 0;  // Counts up whenever the chunk or a state may have changed.

  std::array<Parked, kLanes + 2> parked_{};  // The lowest step last, above one that is never reached.
  size_t parkedCount_ = 1;
  int64_t fuel_ = 0;
  Time waitsFrom_ = RunningFlow::kFromNow;
  Outcome outcome_;
  std::vector<WideMove> moves_;
  const WideStep* moving_ = nullptr;  // The SetState that is running.
  Slot moveNumber_;
  DeferredEffects effects_;
  HostLink host_;

  // The host's data whose writing has been deferred.
  struct {
    Mask lanes = 0;
    uint64_t resources = 0;
  } unwritten_;
};

}  // namespace etho
