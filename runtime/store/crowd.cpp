#include "runtime/store/crowd.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <new>

namespace etho {

Crowd::Crowd(const Program& program, BehaviorId behavior, Heap& heap)
    : heap_(heap), initial_(program.behaviors[behavior].columns.size()) {
  for (const auto& [name, id] : program.behaviors[behavior].variables) {
    const Variable& variable = program.variables[id];
    const uint32_t column = variable.places[0].read().index();
    heap.store(variable.initial, variable.type, &initial_[column]);
    for (const uint16_t slot : variable.type.references()) owners_.push_back(column + slot);
  }
}

void Crowd::addChunk() {
  void* memory = ::operator new (sizeof(Chunk) + initial_.size() * sizeof(Column), std::align_val_t{alignof(Chunk)});
  std::unique_ptr<Chunk, FreeChunk> chunk(new (memory) Chunk);
  std::uninitialized_value_construct_n(chunk->columns(), initial_.size());
  chunks_.push_back(std::move(chunk));
}

Row Crowd::add(Instance instance, Slot randomState) {
  if (size_ == std::numeric_limits<uint32_t>::max() - 1) heap_.budget().runOut();
  heap_.budget().charge(bytesPerInstance());
  if (size_ / kLanes == chunks_.size()) {
    if (chunks_.empty()) heap_.budget().chargeSlack(initial_.size() * sizeof(Column));
    addChunk();
  }
  const Row row = rowAt(size_++);
  initial_[kSelf.index()] = toSlot(instance);
  initial_[kRandomState.index()] = randomState;
  for (size_t column = 0; column < initial_.size(); ++column)
    row.chunk->columns()[column].lanes[row.lane] = initial_[column];
  for (const uint32_t column : owners_) Heap::retain(initial_[column]);
  row.chunk->present |= laneBit(row.lane);
  row.chunk->existing |= laneBit(row.lane);

  if (size_ == 1) index_.firstSerial = instance.serial();
  if (index_.unbroken == size_ - 1 && instance.serial() == index_.firstSerial + index_.unbroken) {
    ++index_.unbroken;
  } else if (size_t{size_ - index_.unbroken} * 3 > index_.buckets.size() * 2) {
    rebuildIndex();
  } else {
    enter(size_ - 1);
  }
  return row;
}

void Crowd::remove(Row row) {
  for (const uint32_t column : owners_) heap_.release(std::exchange(row.chunk->columns()[column].lanes[row.lane], 0));
  row.chunk->present &= ~laneBit(row.lane);
  heap_.budget().refund(bytesPerInstance());
  ++gaps_;
}

Row Crowd::search(Instance instance) const {
  if (index_.buckets.empty()) return {};
  for (size_t bucket = bucketOf(instance); index_.buckets[bucket] != 0;
       bucket = (bucket + 1) & (index_.buckets.size() - 1)) {
    const Row row = rowAt(index_.buckets[bucket] - 1);
    if (row.instance() == instance) return row;
  }
  return {};
}

void Crowd::enter(uint32_t position) {
  size_t bucket = bucketOf(rowAt(position).instance());
  while (index_.buckets[bucket] != 0) bucket = (bucket + 1) & (index_.buckets.size() - 1);
  index_.buckets[bucket] = position + 1;
}

void Crowd::rebuildIndex() {
  index_.buckets.assign(std::bit_ceil(size_t{size_ - index_.unbroken} * 2 + 2), 0);
  index_.shift = 64 - std::countr_zero(index_.buckets.size());
  for (uint32_t position = index_.unbroken; position < size_; ++position) enter(position);
}

// Closing gaps only once a quarter of the rows are gaps keeps its cost constant for each instance that ends.
void Crowd::settle() {
  if (uint64_t{gaps_} * 4 > size_) closeGaps();

  disturbed_ = false;
}

void Crowd::closeGaps() {
  const size_t used = (size_ + kLanes - 1) / kLanes;
  uint32_t size = 0;
  for (size_t index = 0; index < used; ++index) {
    // Between two calls from the host, whoever is present also exists and has started.
    const Chunk old = std::exchange(*chunks_[index], Chunk());
    forEachLane(old.present, [&](int lane) {
      const Row to = rowAt(size++);
      const Column* from = chunks_[index]->columns();
      for (size_t column = 0; column < initial_.size(); ++column)
        to.chunk->columns()[column].lanes[to.lane] = from[column].lanes[lane];
      to.chunk->present = to.chunk->existing = to.chunk->started = to.chunk->present | laneBit(to.lane);
      ((old.suspended & laneBit(lane)) != 0 ? to.chunk->suspended : to.chunk->listening) |= laneBit(to.lane);
      if ((old.slowed & laneBit(lane)) != 0) to.chunk->slowed |= laneBit(to.lane);
    });
  }
  size_ = size;
  gaps_ = 0;
  chunks_.resize(
      std::min<size_t>(chunks_.size(), size_ / kLanes * 2 + 2));  // Some spare ones keep churn from allocating.

  index_.firstSerial = size_ > 0 ? rowAt(0).instance().serial() : 0;
  for (index_.unbroken = 0;
       index_.unbroken < size_ && rowAt(index_.unbroken).instance().serial() == index_.firstSerial + index_.unbroken;)
    ++index_.unbroken;
  rebuildIndex();
}

// The memory that so many rows take: whole chunks, and then of the last only the lanes in use.
void Crowd::forEachStretch(uint32_t size, auto visit) const {
  for (size_t index = 0; index < size / kLanes; ++index)
    visit(chunks_[index].get(), sizeof(Chunk) + initial_.size() * sizeof(Column));
  if (size % kLanes == 0) return;
  Chunk& last = *chunks_[size / kLanes];
  visit(&last, sizeof(Chunk));
  for (size_t column = 0; column < initial_.size(); ++column)
    visit(last.columns() + column, size % kLanes * sizeof(Slot));
}

void Crowd::copyTo(Copy& copy) const {
  copy.bytes.resize((size_ + kLanes - 1) / kLanes * sizeof(Chunk) + size_ * initial_.size() * sizeof(Slot));
  std::byte* to = copy.bytes.data();
  forEachStretch(size_,
                 [&](const void* from, size_t bytes) { std::memcpy(std::exchange(to, to + bytes), from, bytes); });
  std::tie(copy.size, copy.gaps, copy.index) = std::tie(size_, gaps_, index_);
}

void Crowd::copyFrom(const Copy& copy) {
  while (chunks_.size() * kLanes < copy.size) addChunk();
  index_ = copy.index;
  for (size_t index = copy.size / kLanes; index * kLanes < size_; ++index) *chunks_[index] = {};
  const std::byte* from = copy.bytes.data();
  forEachStretch(copy.size, [&](void* to, size_t bytes) { std::memcpy(to, std::exchange(from, from + bytes), bytes); });
  std::tie(size_, gaps_, disturbed_) = std::tuple(copy.size, copy.gaps, false);
}

}  // namespace etho
