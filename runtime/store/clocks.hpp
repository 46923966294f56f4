// A world's clocks, and the time scales of its instances.
//
// A flow reads its time from kNow, kElapsed and kDeltaTime. Until something is scaled or paused, those serve all clocks
// and nothing here costs anything; from then on the clocks "differ", and the three are filled in for each flow.
// An instance with a time scale stays on its clock: each tick pushes its waits and timestamps back by what it loses.
#pragma once

#include <map>
#include <vector>
#include "runtime/store/crowd.hpp"

namespace etho {

class Store;

// How far a clock or an instance moves in the present tick or fixed tick.
struct Pace {
  double rate = 1;
  Time elapsed = 0;
};

// The message for one that is no isTimeScale().
std::string wrongScale(double scale);

class Clocks {
 public:
  // A bit for each clock.
  using Set = uint64_t;
  static constexpr Set kAll = ~Set{0};
  static constexpr bool has(Set clocks, ClockId clock) { return (clocks >> static_cast<unsigned>(clock) & 1U) != 0; }

  struct Setting {
    double scale = 1;
    bool paused = false;
    Pace pace;
  };

  struct Scaled {
    double scale = 1;
    Time until = 0;
    Pace pace;
  };

  // All but the times, which are among the store's globals.
  struct State {
    bool differ = false;
    Table<ClockId, Setting> clocks;
    std::map<Instance, Scaled> scaled;
  };

  explicit Clocks(Store& store);

  bool differ() const { return state_.differ; }
  Time now(ClockId clock) const;
  Set all() const { return kAll >> (Clock::kMost - state_.clocks.size()); }

  const State& state() const { return state_; }
  void setState(const State& state) { state_ = state; }
  void setTimes(const Table<ClockId, Time>& times);
  void beginToDiffer();

  // Each takes effect from the next tick, fixed tick or input. A wrong scale is a Fault.
  void setScale(ClockId clock, double scale);
  void setPaused(ClockId clock, bool paused);
  void setTimeScale(Instance instance, double scale, Time duration);

  // For an instance that ends with a time scale.
  void forget(Row row);

  // The rest is only for clocks that differ.
  void advance(Time dt);
  void beginFixedTick(Time dt);

  // Those that are not paused, by anything.
  Set findRunning();

  void enter(ClockId clock);
  void enter(Row row);
  bool runs(ClockId clock) const { return state_.clocks[clock].pace.rate != 0; }
  bool runs(Row row) const;
  bool anyInstanceIsScaled() const { return !state_.scaled.empty(); }

 private:
  void setPaces(Time dt);
  void advanceInstance(Row row, Scaled& own);
  ClockId clockOf(Row row) const;
  void setElapsed(Time elapsed);

  Store& store_;
  State state_;
};

}  // namespace etho
