// The timing wheel, against a sorted map.
#include "runtime/store/schedule.hpp"

#include <gtest/gtest.h>

#include <map>

#include "tests/unit/random.hpp"

namespace etho::test {
namespace {

class ScheduleAndModel {
 public:
  explicit ScheduleAndModel(uint64_t seed) : random_(seed), largestBits_(random_.between(24, 56)) {}

  int fired() const { return fired_; }

  void tick() {
    for (int left = random_.below(10); left > 0; --left) change();
    const Time dt = duration();
    now_ += dt;
    ++tick_;
    schedule_.beginTick();
    schedule_.advance(ClockId::Game, now_);
    schedule_.sortDue();
    while (true) {
      const auto due = firstDue();
      ASSERT_EQ(schedule_.nextDue(), due != model_.end() ? due->second.id : 0) << "in tick " << tick_;
      if (due == model_.end()) break;
      fire(due, dt);
      if (random_.percent(40)) change();
    }
    ASSERT_EQ(schedule_.empty(), model_.empty());
  }

 private:
  struct Entry {
    WaitId id;
    int begunInTick;
  };
  using Model = std::map<std::pair<Time, int>, Entry>;  // By due time, and then in the order begun.

  // Of every size, so that all the wheel's levels are used, and often round, so that times tie and meet its edges.
  Time duration() {
    const int bits = random_.between(16, largestBits_);
    return random_.percent(50) ? Time{random_.below(3)} << (bits - 1)
                               : static_cast<Time>(random_.bits() >> (64 - bits));
  }

  Model::iterator firstDue() {
    auto entry = model_.begin();
    while (entry != model_.end() && entry->second.begunInTick == tick_) ++entry;
    return entry != model_.end() && entry->first.first <= now_ ? entry : model_.end();
  }

  void change() {
    if (!model_.empty() && random_.percent(25)) return remove(std::next(model_.begin(), random_.below(model_.size())));
    Time due = random_.percent(10) ? std::max<Time>(now_ - duration(), 0) : now_ + duration();
    if (random_.percent(2)) due = kNever;
    model_[{due, ++begun_}] = {schedule_.add(ClockId::Game, due, now_), tick_};
  }

  void remove(Model::iterator entry) {
    schedule_.remove(entry->second.id);
    model_.erase(entry);
  }

  // Some repeat, even within this tick, and keep their place.
  void fire(Model::iterator entry, Time dt) {
    ++fired_;
    if (random_.percent(60)) return remove(entry);
    const Time period = 1 + (random_.percent(50) ? dt / 3 : duration());
    schedule_.repeat(entry->second.id, period);
    auto node = model_.extract(entry);
    node.key().first += period;
    model_.insert(std::move(node));
  }

  Random random_;
  int largestBits_;
  Schedule schedule_{1};
  Model model_;
  Time now_ = 0;
  int tick_ = 0;
  int begun_ = 0;
  int fired_ = 0;
};

TEST(Schedule, GivesWhatIsDueByTimeAndThenInTheOrderBegun) {
  for (uint64_t seed = 1; seed <= 100; ++seed) {
    ScheduleAndModel both(seed);
    for (int tick = 0; tick < 100; ++tick) ASSERT_NO_FATAL_FAILURE(both.tick()) << "seed " << seed;
    EXPECT_GT(both.fired(), 200);
  }
}

}  // namespace
}  // namespace etho::test
