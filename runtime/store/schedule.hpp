// The waits and timers of a world, in a hierarchical timing wheel for each clock: adding and cancelling take constant
// time, and a tick looks only at those that are due or nearly so.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "runtime/store/visit.hpp"
#include "runtime/value/clock.hpp"
#include "runtime/value/slot.hpp"

namespace etho {

using WaitId = uint32_t;  // 0 for none.
enum class WaitKey : uint64_t {};

struct Wait {
  enum class Kind : uint8_t {
    Delay,
    Timer,

    Host,       // For the host to complete.
    Completed,  // Its completion is on its way.
    Tick,       // For the next.
    Event,      // With a time too.
    Fork,       // No flow itself: it holds the frames that its branches share.
  };

  struct Links {
    WaitId previous = 0;
    WaitId next = 0;
  };

  bool hasTime() const { return kind == Kind::Delay || kind == Kind::Timer || kind == Kind::Event; }
  bool hasToken() const { return kind == Kind::Host || kind == Kind::Completed; }

  Time due = 0;        // For a latent node, which has no time: its kernel.
  uint64_t order = 0;  // In which it was begun; 0 once it is gone.
  Instance owner;
  Slot frames = 0;  // What the flow has kept, as a list on the heap.
  Visit visit{};
  uint32_t resume = 0;  // An address or, for a timer, which of its behavior's it is.
  Kind kind = Kind::Delay;
  ClockId clock = ClockId::Game;
  uint16_t bucket = 0;
  Links ofBucket;
  Links ofInstance;
  Links ofVisit;
};

// Lists of waits, whose first item is kept elsewhere. `records` gives what has the links of a wait.
template <class Record>
void linkWait(auto& records, WaitId id, Wait::Links Record::*list, Slot& first) {
  records[id].*list = {0, static_cast<WaitId>(first)};
  if (first != 0) (records[static_cast<WaitId>(first)].*list).previous = id;
  first = id;
}

template <class Record>
void unlinkWait(auto& records, WaitId id, Wait::Links Record::*list, Slot& first) {
  const auto [previous, next] = records[id].*list;
  if (next != 0) (records[next].*list).previous = previous;
  if (previous != 0) {
    (records[previous].*list).next = next;
  } else {
    first = next;
  }
}

class Schedule {
 public:
  struct Due {
    bool operator<(const Due& other) const {
      return std::tie(clock, time, order) < std::tie(other.clock, other.time, other.order);
    }

    Time time;
    uint64_t order;
    WaitId wait;
    ClockId clock;
  };

  explicit Schedule(size_t clocks) : waits_(1), wheels_(clocks) {}

  bool empty() const { return count_ == 0; }
  Wait& operator[](WaitId id) { return waits_[id]; }
  const Wait& operator[](WaitId id) const { return waits_[id]; }

  // It is not due before the next advance(), whatever its time.
  // The caller fills in the rest of it.
  WaitId add(ClockId clock, Time due, Time now);
  WaitId addUntimed();
  void remove(WaitId id);

  // Takes a wait that is due out of this tick, and puts it back, if it is still there, to be due in the next.
  void setAside(WaitId id);
  bool isSetAside(WaitId id) const { return waits_[id].hasTime() && waits_[id].bucket == kNoBucket; }
  void bringBack(const Due& due, Time now);

  // Only before a tick advances the wheels. A wait without a time stays as it is.
  void postpone(WaitId id, Time earliest, Time by);

  // Names a wait for as long as it lasts.
  Due entryOf(WaitId id) const { return {waits_[id].due, waits_[id].order, id, waits_[id].clock}; }
  bool lasts(const Due& entry) const { return waits_[entry.wait].order == entry.order; }

  // A key is a wait's id and the low half of its order, so one that is stale names nothing.
  WaitKey keyOf(WaitId id) const { return static_cast<WaitKey>(waits_[id].order << 32U | id); }
  WaitId find(WaitKey key) const {
    const auto id = static_cast<WaitId>(key);
    return waits_[id].order != 0 && keyOf(id) == key ? id : 0;
  }

  void forEach(auto visit) const {
    for (WaitId id = 1; count_ > 0 && id < waits_.size(); ++id) {
      if (waits_[id].order != 0) visit(id);
    }
  }

  // Between two ticks. It leaves out the lists that a tick works in.
  void copyFrom(const Schedule& other);
  size_t bytes() const { return waits_.size() * sizeof(Wait) + wheels_.size() * sizeof(Wheel); }

  // Gives a timer that has fallen due its next time, which may be due in this tick too.
  void repeat(WaitId id, Time period);

  // A tick advances each clock that runs, between these two.
  void beginTick();
  void advance(ClockId clock, Time now);
  void sortDue();

  // The next wait that is due, by clock, by time and then in the order begun; 0 if there is none. It must be removed or
  // repeated before the next is asked for.
  WaitId nextDue();

  // Those that follow from the last nextDue() on, as far as they are known. Some may have been cancelled.
  std::span<const Due> dueAhead() const {
    return repeated_.empty() ? std::span(due_).subspan(taken_) : std::span<const Due>();
  }
  bool isCurrent(const Due& due) const {
    return waits_[due.wait].order == due.order && waits_[due.wait].due == due.time;
  }

 private:
  static constexpr unsigned kGrainBits = 22;  // About 6 ms.
  static constexpr unsigned kDigitBits = 6;
  static constexpr unsigned kDigits = 1U << kDigitBits;
  static constexpr unsigned kLevels = 7;
  static constexpr uint16_t kNoBucket = kLevels * kDigits;

  struct Bucket {
    WaitId first = 0;
    WaitId last = 0;
  };

  struct Wheel {
    unsigned levelOf(Time time) const;

    Time now = 0;
    std::array<uint64_t, kLevels> occupied{};
    std::array<Bucket, kNoBucket> buckets{};
  };

  Wheel& wheelOf(ClockId clock) { return wheels_[static_cast<size_t>(clock)]; }
  static unsigned digitOf(Time time, unsigned level) {
    return time >> (kGrainBits + level * kDigitBits) & (kDigits - 1);
  }
  void insert(WaitId id);
  void takeOut(const Wait& wait);
  void emptyBucket(Wheel& wheel, unsigned level, unsigned digit);

  std::vector<Wait> waits_;
  WaitId free_ = 0;
  uint64_t count_ = 0;
  uint64_t begun_ = 0;
  std::vector<Wheel> wheels_;

  std::vector<Due> due_;  // Sorted.
  std::vector<Due> merged_;
  size_t taken_ = 0;
  std::vector<Due> repeated_;  // A heap, of timers that are due again.
};

}  // namespace etho
