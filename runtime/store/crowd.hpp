// All the instances of one behavior, in the order created, as chunks of 64 with a column for each slot.
// An instance that ends leaves a gap. Gaps are closed only between two calls from the host, so a Row is good until
// then.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/code/program.hpp"
#include "runtime/value/map.hpp"

namespace etho {

// Its columns follow it in memory.
struct alignas(Column) Chunk {
  Column* columns() { return reinterpret_cast<Column*>(this + 1); }

  Mask present = 0;    // Created, and not yet ended.
  Mask existing = 0;   // Present, and not destroyed.
  Mask listening = 0;  // Existing, started, and not suspended.
  Mask started = 0;
  Mask suspended = 0;  // By an error. It does not listen.
  Mask sealed = 0;     // Its machines are in no state for good.
  Mask slowed = 0;     // It has a time scale of its own.
};

// Where one instance is.
struct Row {
  explicit operator bool() const { return chunk != nullptr; }
  bool is(Mask Chunk::*set) const { return (chunk->*set & laneBit(lane)) != 0; }

  // Its slot in column n is slots()[n * kLanes].
  Slot* slots() const { return &chunk->columns()->lanes[lane]; }
  Slot read(Operand local) const { return chunk->columns()[local.index()].lanes[lane]; }
  Slot& operator[](Place local) const { return chunk->columns()[local.read().index()].lanes[lane]; }
  Slot& firstWait() const { return chunk->columns()[kFirstWait.index()].lanes[lane]; }
  Slot& hostObject() const { return chunk->columns()[kHostObject.index()].lanes[lane]; }
  Instance instance() const { return fromSlot<Instance>(read(kSelf)); }

  Chunk* chunk = nullptr;
  int lane = 0;
};

class Crowd {
 public:
  // The first instances have serial numbers in a row. The rest are in a hash table of positions plus 1, from which
  // nothing is deleted until it is rebuilt.
  struct Index {
    uint64_t firstSerial = 0;
    uint32_t unbroken = 0;
    std::vector<uint32_t> buckets;
    unsigned shift = 0;
  };

  struct Copy {
    std::vector<std::byte> bytes;
    uint32_t size = 0;
    uint32_t gaps = 0;
    Index index;
  };

  Crowd(const Program& program, BehaviorId behavior, Heap& heap);

  // Gaps included.
  uint32_t size() const { return size_; }
  Chunk& chunk(size_t index) const { return *chunks_[index]; }

  Row rowAt(uint64_t position) const { return {chunks_[position / kLanes].get(), static_cast<int>(position % kLanes)}; }

  // No row if it has ended.
  Row find(Instance instance) const {
    const uint64_t position = instance.serial() - index_.firstSerial;
    const Row row = position < index_.unbroken ? rowAt(position) : search(instance);
    return row && row.is(&Chunk::present) ? row : Row();
  }

  Row add(Instance instance, Slot randomState);
  void remove(Row row);

  // Notes that the crowd needs settle(), and says whether that is news.
  bool disturb() { return !std::exchange(disturbed_, true); }
  void settle();

  void forEachRow(auto visit) const {
    for (size_t index = 0; index * kLanes < size_; ++index)
      forEachLane(chunks_[index]->present, [&](int lane) { visit(Row{chunks_[index].get(), lane}); });
  }

  void forEachReference(auto visit) const {
    if (owners_.empty()) return;
    forEachRow([&](Row row) {
      for (const uint32_t column : owners_) visit(row.slots()[column * kLanes]);
    });
  }

  // Neither changes a count of references.
  void copyTo(Copy& copy) const;
  void copyFrom(const Copy& copy);

  uint64_t bytesPerInstance() const { return initial_.size() * sizeof(Slot) + kIndexBytes; }

 private:
  static constexpr uint64_t kIndexBytes = 8;

  struct FreeChunk {
    void operator()(Chunk* chunk) const { ::operator delete (chunk, std::align_val_t{alignof(Chunk)}); }
  };

  // A save chooses its serial numbers, so it must not be able to tell which of them collide.
  size_t bucketOf(Instance instance) const { return map::hashOf<false>(instance.serial()) >> index_.shift; }
  void addChunk();
  void forEachStretch(uint32_t size, auto visit) const;
  Row search(Instance instance) const;
  void enter(uint32_t position);
  void rebuildIndex();
  void closeGaps();

  Heap& heap_;
  std::vector<Slot> initial_;
  std::vector<uint32_t> owners_;  // The columns that hold texts and lists.
  std::vector<std::unique_ptr<Chunk, FreeChunk>> chunks_;
  uint32_t size_ = 0;

  uint32_t gaps_ = 0;
  bool disturbed_ = false;

  Index index_;
};

}  // namespace etho
