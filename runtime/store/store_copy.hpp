// A store as it was between two calls from the host, for rolling back. Texts and lists are shared, not copied.
#pragma once

#include <memory>
#include <vector>
#include "runtime/store/store.hpp"

namespace etho {

// For mail that an error has kept from being delivered.
void dropMail(Store& store, Mail& mail);

class StoreCopy {
 public:
  StoreCopy() = default;
  StoreCopy(const StoreCopy&) = delete;
  StoreCopy& operator=(const StoreCopy&) = delete;
  ~StoreCopy() { release(); }

  void take(Store& store);
  bool isOf(const Store& store) const { return of_.lock() == store.self_; }

  // The store may have stopped in the middle of anything. If memory runs out, this can be tried again.
  void putBack(Store& store) const;

  size_t bytes() const;

 private:
  static void forEachReference(Store& store, auto visit);
  static void empty(Store& store);
  void release();

  std::weak_ptr<Store*> of_;
  std::vector<Slot> references_;
  std::vector<Slot> globals_;
  std::vector<Crowd::Copy> crowds_;
  Schedule schedule_{0};
  std::vector<Slot> frames_;  // They change in place, so they are copied: the wait, their size, and their slots.
  std::vector<Ties> ties_;
  Table<EventId, Slot> firstAwaiting_;
  std::vector<Schedule::Due> tickWaits_;
  Tokens tokens_;
  std::map<Instance, Held> held_;
  Clocks::State clocks_;
  InputState input_;
  InstanceNames names_;
  uint64_t serial_ = 0;
  uint64_t moveNumber_ = 0;
  int64_t instances_ = 0;
  uint64_t ticks_ = 0;
  uint64_t bytesBesideHeap_ = 0;
};

}  // namespace etho
