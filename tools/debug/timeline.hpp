// The past of a played world: a snapshot now and then, and the inputs between them.
#pragma once

#include <cstdint>
#include <deque>

#include "tools/debug/inputs.hpp"

namespace etho::tools {

// The world at a tick is as it was after that tick and the inputs that followed it.
class Timeline {
 public:
  // Forgets all. The world is at `tick`; `isStart` says that it has done nothing but start its scene.
  void begin(World& world, int64_t tick, bool isStart);
  void clear();
  bool isEmpty() const { return keyframes_.empty(); }

  // Each follows a call that went well, at the latest tick.
  void addTick(World& world);
  void addInput(World& world, Call call);
  void dropAfter(int64_t tick);

  // Snapshots keep texts and lists that count against the world's memory. False if there was only the one.
  bool keepLatestSnapshot();

  // Each throws a Refusal if the world fails where it did not before.
  void seek(World& world, int64_t tick) const;
  void rollBackToEarliest(World& world) const;
  void replay(World& world, int64_t from, int64_t to) const;

  bool reachesStart() const { return reachesStart_; }
  int64_t earliest() const { return keyframes_.front().tick; }
  int64_t latest() const { return latest_; }

 private:
  // From before the inputs of its tick.
  struct Keyframe {
    int64_t tick = 0;
    Snapshot snapshot;
  };

  struct Input {
    int64_t tick = 0;
    Call call;
  };

  void addKeyframe(World& world);
  void dropEarliest();

  std::deque<Keyframe> keyframes_;
  std::deque<Input> inputs_;
  int64_t latest_ = 0;
  bool reachesStart_ = false;
};

}  // namespace etho::tools
