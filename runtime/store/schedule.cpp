#include "runtime/store/schedule.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/code/lanes.hpp"

namespace etho {
namespace {

constexpr auto kLater = [](const Schedule::Due& a, const Schedule::Due& b) { return b < a; };

}  // namespace

// A wait lies at the level of the highest digit in which its time differs from the clock.
unsigned Schedule::Wheel::levelOf(Time time) const {
  return static_cast<unsigned>(std::bit_width(static_cast<uint64_t>(time ^ now) >> kGrainBits | 1U) - 1) / kDigitBits;
}

inline void Schedule::insert(WaitId id) {
  Wait& wait = waits_[id];
  Wheel& wheel = wheelOf(wait.clock);
  const Time time = std::max(wait.due, wheel.now);
  const unsigned level = wheel.levelOf(time);
  const unsigned digit = digitOf(time, level);
  wait.bucket = static_cast<uint16_t>(level * kDigits + digit);
  Bucket& bucket = wheel.buckets[wait.bucket];
  wait.ofBucket = {bucket.last, 0};
  (bucket.last != 0 ? waits_[bucket.last].ofBucket.next : bucket.first) = id;
  bucket.last = id;
  wheel.occupied[level] |= uint64_t{1} << digit;
}

WaitId Schedule::addUntimed() {
  if (free_ == 0) {
    waits_.emplace_back();
    free_ = static_cast<WaitId>(waits_.size()) - 1;
  }
  const WaitId id = std::exchange(free_, waits_[free_].ofBucket.next);
  waits_[id].order = ++begun_;
  waits_[id].bucket = kNoBucket;
  waits_[id].frames = 0;
  ++count_;
  return id;
}

WaitId Schedule::add(ClockId clock, Time due, Time now) {
  wheelOf(clock).now = now;  // It falls behind only while there is no wait to advance.
  const WaitId id = addUntimed();
  waits_[id].due = due;
  waits_[id].clock = clock;
  insert(id);
  return id;
}

void Schedule::copyFrom(const Schedule& other) {
  std::tie(waits_, free_, count_, begun_, wheels_) =
      std::tie(other.waits_, other.free_, other.count_, other.begun_, other.wheels_);
  repeated_.clear();
}

void Schedule::setAside(WaitId id) { waits_[id].due = kNever; }

void Schedule::bringBack(const Due& due, Time now) {
  if (waits_[due.wait].order != due.order) return;
  waits_[due.wait].due = now + 1;
  insert(due.wait);
}

inline void Schedule::takeOut(const Wait& wait) {
  Bucket& bucket = wheelOf(wait.clock).buckets[wait.bucket];
  const auto [previous, next] = wait.ofBucket;
  (previous != 0 ? waits_[previous].ofBucket.next : bucket.first) = next;
  (next != 0 ? waits_[next].ofBucket.previous : bucket.last) = previous;
}

void Schedule::postpone(WaitId id, Time earliest, Time by) {
  Wait& wait = waits_[id];
  if (wait.bucket == kNoBucket || wait.due == kNever) return;
  takeOut(wait);
  wait.due = std::max(wait.due, earliest);
  wait.due = by > 0 ? after(wait.due, by) : wait.due + by;
  insert(id);
}

void Schedule::remove(WaitId id) {
  Wait& wait = waits_[id];
  if (wait.bucket != kNoBucket) takeOut(wait);
  wait.order = 0;
  wait.ofBucket.next = std::exchange(free_, id);
  --count_;
}

void Schedule::repeat(WaitId id, Time period) {
  Wait& wait = waits_[id];
  wait.due = after(wait.due, period);
  if (wait.due > wheelOf(wait.clock).now) return insert(id);
  repeated_.push_back(entryOf(id));
  std::push_heap(repeated_.begin(), repeated_.end(), kLater);
}

void Schedule::emptyBucket(Wheel& wheel, unsigned level, unsigned digit) {
  wheel.occupied[level] &= ~(uint64_t{1} << digit);
  for (WaitId id = std::exchange(wheel.buckets[level * kDigits + digit], {}).first; id != 0;) {
    Wait& wait = waits_[id];
    const WaitId next = wait.ofBucket.next;
    if (wait.due <= wheel.now) {
      wait.bucket = kNoBucket;
      Due& due = due_.emplace_back();
      due.time = wait.due;
      due.order = wait.order;
      due.wait = id;
      due.clock = wait.clock;
    } else {
      insert(id);
    }
    id = next;
  }
}

// The waits come in a few runs that are in order already, which merging makes use of and std::sort does not.
void Schedule::sortDue() {
  while (!std::is_sorted(due_.begin(), due_.end())) {
    merged_.resize(due_.size());
    auto out = merged_.begin();
    for (auto first = due_.begin(); first != due_.end();) {
      const auto middle = std::is_sorted_until(first, due_.end());
      const auto last = std::is_sorted_until(middle, due_.end());
      out = std::merge(first, middle, middle, last, out);
      first = last;
    }
    due_.swap(merged_);
  }
}

void Schedule::beginTick() {
  due_.clear();
  taken_ = 0;
}

void Schedule::advance(ClockId clock, Time now) {
  Wheel& wheel = wheelOf(clock);
  const unsigned top = wheel.levelOf(now);
  wheel.now = now;
  for (unsigned level = 0; level <= top; ++level) {
    const Mask passed = level < top ? kAllLanes : lanesBelow(digitOf(now, level) + 1);
    forEachLane(wheel.occupied[level] & passed, [&](int digit) { emptyBucket(wheel, level, digit); });
  }
}

WaitId Schedule::nextDue() {
  while (taken_ < due_.size() && !isCurrent(due_[taken_])) ++taken_;
  while (!repeated_.empty() && !isCurrent(repeated_.front())) {
    std::pop_heap(repeated_.begin(), repeated_.end(), kLater);
    repeated_.pop_back();
  }
  if (taken_ == due_.size()) return repeated_.empty() ? 0 : repeated_.front().wait;
  return (repeated_.empty() ? due_[taken_] : std::min(due_[taken_], repeated_.front())).wait;
}

}  // namespace etho
