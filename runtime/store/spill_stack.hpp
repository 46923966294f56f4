// Where the frames of recursive calls lie while their registers are in use by the call that they made.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "runtime/value/fault.hpp"
#include "runtime/value/slot.hpp"

namespace etho {

class SpillStack {
 public:
  bool hasRoom(size_t size) const { return size <= static_cast<size_t>(end_ - top_); }

  void makeRoom(size_t size, MemoryBudget& budget) {
    if (hasRoom(size)) return;
    const size_t used = this->size();
    const size_t capacity = used + used / 2 + size;
    budget.charge((capacity - slots_.size()) * sizeof(Slot));
    slots_.resize(capacity);
    top_ = slots_.data() + used;
    end_ = slots_.data() + capacity;
  }

  // Each gives the first of the slots.
  Slot* push(size_t size) { return (top_ += size) - size; }
  Slot* pop(size_t size) { return top_ -= size; }

  size_t size() const { return static_cast<size_t>(top_ - slots_.data()); }
  std::span<const Slot> from(size_t position) const { return std::span(slots_).subspan(position); }
  void clear() { top_ = slots_.data(); }

 private:
  std::vector<Slot> slots_;
  Slot* top_ = nullptr;
  Slot* end_ = nullptr;
};

}  // namespace etho
