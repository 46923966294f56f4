// Keeps a bounded past, and goes to any tick of it by rolling back and running again.
#include "tools/debug/timeline.hpp"

#include <algorithm>

#include "schema/text.hpp"
#include "tools/text/refusal.hpp"

namespace etho::tools {
namespace {

constexpr int64_t kTicksApart = 60;
constexpr size_t kMostKeyframes = 600;
constexpr size_t kMostBytes = size_t{64} << 20U;
constexpr size_t kMostInputs = 100'000;

void check(Status status) {
  if (!status) throw Refusal(concat("the past cannot be run again: ", status.error().message));
}

}  // namespace

void Timeline::clear() {
  keyframes_.clear();
  inputs_.clear();
}

void Timeline::begin(World& world, int64_t tick, bool isStart) {
  clear();
  latest_ = tick;
  reachesStart_ = isStart;
  addKeyframe(world);
}

void Timeline::addKeyframe(World& world) {
  Keyframe keyframe{latest_, {}};
  if (!world.snapshot(keyframe.snapshot)) return;
  keyframes_.push_back(std::move(keyframe));
  size_t bytes = 0;
  for (const Keyframe& one : keyframes_) bytes += one.snapshot.bytes();
  while (keyframes_.size() > kMostKeyframes || (bytes > kMostBytes && keyframes_.size() > 2)) {
    bytes -= keyframes_.front().snapshot.bytes();
    dropEarliest();
  }
}

void Timeline::dropEarliest() {
  keyframes_.pop_front();
  reachesStart_ = false;
  while (!inputs_.empty() && inputs_.front().tick < earliest()) inputs_.pop_front();
}

bool Timeline::keepLatestSnapshot() {
  if (keyframes_.size() < 2) return false;
  while (keyframes_.size() > 1) dropEarliest();
  return true;
}

void Timeline::addTick(World& world) {
  if (++latest_ % kTicksApart == 0) addKeyframe(world);
}

void Timeline::addInput(World& world, Call call) {
  inputs_.push_back({latest_, std::move(call)});
  if (inputs_.size() > kMostInputs) begin(world, latest_, false);
}

void Timeline::dropAfter(int64_t tick) {
  latest_ = tick;
  while (!keyframes_.empty() && keyframes_.back().tick > tick) keyframes_.pop_back();
  while (!inputs_.empty() && inputs_.back().tick > tick) inputs_.pop_back();
}

void Timeline::seek(World& world, int64_t tick) const {
  const Keyframe& keyframe = *std::prev(std::ranges::upper_bound(keyframes_, tick, {}, &Keyframe::tick));
  check(world.rollBack(keyframe.snapshot));
  replay(world, keyframe.tick, tick);
}

void Timeline::rollBackToEarliest(World& world) const { check(world.rollBack(keyframes_.front().snapshot)); }

void Timeline::replay(World& world, int64_t from, int64_t to) const {
  auto input = std::ranges::lower_bound(inputs_, from, {}, &Input::tick);
  for (int64_t tick = from; tick <= to; ++tick) {
    check(tick > from ? world.tick(world.library().dt()) : world.start());
    for (; input != inputs_.end() && input->tick == tick; ++input) check(input->call(world));
  }
}

}  // namespace etho::tools
