// What a wide run leaves to be done: noted for many lanes at once, and then done lane by lane, in the instances' order.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/store/profiler.hpp"
#include "runtime/vm/wide_code.hpp"

namespace etho {

class DeferredEffects {
 public:
  struct Effect {
    enum class Kind : uint8_t { Action, Wait, Reown, CancelVisits, Move, Watch, Count };

    Kind kind = Kind::Action;
    Mask lanes = 0;
    const WideStep* step = nullptr;
    uint32_t firstColumn = 0;  // Of the step's inputs; for a Wait, its frame and its visit follow.
    Time waitsFrom = RunningFlow::kFromNow;
    Move move;
    Levels left = {};  // Of CancelVisits.
  };

  void clear() {
    effects_.clear();
    columnsUsed_ = 0;
    lanes_ = 0;
  }

  // The lanes that have any.
  Mask lanes() const { return lanes_; }

  // So that a flow which logs in a long loop cannot fill the memory.
  bool isFull() const { return columnsUsed_ + effects_.size() > kMostKept; }

  // Returns room for `columns` columns, which is good until the next call.
  Column* add(Effect effect, uint32_t columns = 0);

  void apply(Store& store, Row row, Profiler* profiler);

 private:
  static constexpr size_t kMostKept = 4096;

  void perform(const Effect& effect, Store& store, Row row);

  std::vector<Effect> effects_;
  std::vector<Column> columns_ = std::vector<Column>(1);
  std::vector<Address> addresses_{0};  // Of one column after another.
  std::vector<Slot> replaced_;  // Texts and lists that a lane has let go of, but that its later effects may borrow.
  uint32_t columnsUsed_ = 0;
  Mask lanes_ = 0;
};

}  // namespace etho
