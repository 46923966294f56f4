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
unsigned Schedule::levelOf(Time time) const {
  return static_cast<unsigned>(std::bit_width(static_cast<uint64_t>(time ^ now_) >> kGrainBits | 1U) - 1) / kDigitBits;
}

inline void Schedule::insert(WaitId id) {
  Wait& wait = waits_[id];
  const Time time = std::max(wait.due, now_);
  const unsigned level = levelOf(time);
  const unsigned digit = digitOf(time, level);
  wait.bucket = static_cast<uint16_t>(level * kDigits + digit);
  Bucket& bucket = buckets_[wait.bucket];
  wait.ofBucket = {bucket.last, 0};
  (bucket.last != 0 ? waits_[bucket.last].ofBucket.next : bucket.first) = id;
  bucket.last = id;
  occupied_[level] |= uint64_t{1} << digit;
}

WaitId Schedule::addUntimed() {
  if (free_ == 0) {
    waits_.emplace_back();
    free_ = static_cast<WaitId>(waits_.size()) - 1;
  }
  const WaitId id = std::exchange(free_, waits_[free_].ofBucket.next);
  waits_[id].order = ++begun_;
  waits_[id].bucket = kNoBucket;
  ++count_;
  return id;
}

WaitId Schedule::add(Time due, Time now) {
  now_ = now;  // It falls behind only while there is no wait to advance.
  const WaitId id = addUntimed();
  waits_[id].due = due;
  insert(id);
  return id;
}

void Schedule::setAside(WaitId id) { waits_[id].due = kNever; }

void Schedule::bringBack(const Due& due, Time now) {
  if (waits_[due.wait].order != due.order) return;
  waits_[due.wait].due = now + 1;
  insert(due.wait);
}

void Schedule::remove(WaitId id) {
  Wait& wait = waits_[id];
  if (wait.bucket != kNoBucket) {
    const auto [previous, next] = wait.ofBucket;
    (previous != 0 ? waits_[previous].ofBucket.next : buckets_[wait.bucket].first) = next;
    (next != 0 ? waits_[next].ofBucket.previous : buckets_[wait.bucket].last) = previous;
  }
  wait.order = 0;
  wait.ofBucket.next = std::exchange(free_, id);
  --count_;
}

void Schedule::repeat(WaitId id, Time period) {
  Wait& wait = waits_[id];
  wait.due = after(wait.due, period);
  if (wait.due > now_) return insert(id);
  repeated_.push_back({wait.due, wait.order, id});
  std::push_heap(repeated_.begin(), repeated_.end(), kLater);
}

void Schedule::link(WaitId id, Wait::Links Wait::*list, Slot& first) {
  waits_[id].*list = {0, static_cast<WaitId>(first)};
  if (first != 0) (waits_[first].*list).previous = id;
  first = id;
}

void Schedule::unlink(WaitId id, Wait::Links Wait::*list, Slot& first) {
  const auto [previous, next] = waits_[id].*list;
  if (next != 0) (waits_[next].*list).previous = previous;
  if (previous != 0) {
    (waits_[previous].*list).next = next;
  } else {
    first = next;
  }
}

void Schedule::emptyBucket(unsigned level, unsigned digit) {
  occupied_[level] &= ~(uint64_t{1} << digit);
  for (WaitId id = std::exchange(buckets_[level * kDigits + digit], {}).first; id != 0;) {
    Wait& wait = waits_[id];
    const WaitId next = wait.ofBucket.next;
    if (wait.due <= now_) {
      wait.bucket = kNoBucket;
      Due& due = due_.emplace_back();
      due.time = wait.due;
      due.order = wait.order;
      due.wait = id;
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

void Schedule::advance(Time now) {
  const unsigned top = levelOf(now);
  now_ = now;
  due_.clear();
  taken_ = 0;
  for (unsigned level = 0; level <= top; ++level) {
    const Mask passed = level < top ? kAllLanes : lanesBelow(digitOf(now, level) + 1);
    forEachLane(occupied_[level] & passed, [&](int digit) { emptyBucket(level, digit); });
  }
  sortDue();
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
