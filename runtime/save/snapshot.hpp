// A fast copy of a world, to roll back to. It is good for that world alone, until it loads a save or reloads.
#pragma once

#include <cstddef>
#include <memory>

namespace etho {

class StoreCopy;

// Taking one again reuses its memory. It shares texts and lists with its world, so it is used and destroyed as a call
// on that world is: by one thread at a time. It may outlive the world.
class Snapshot {
 public:
  Snapshot();
  Snapshot(Snapshot&& other) noexcept;
  Snapshot& operator=(Snapshot&& other) noexcept;
  ~Snapshot();

  // Of what it has copied, which leaves out what it shares.
  size_t bytes() const;

 private:
  friend class World;

  std::unique_ptr<StoreCopy> copy_;
};

}  // namespace etho
