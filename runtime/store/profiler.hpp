// Counts and times the nodes of a program that was compiled for profiling.
#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

namespace etho {

class Profiler {
 public:
  using Clock = std::chrono::steady_clock;

  struct Tally {
    uint64_t runs = 0;
    Clock::duration time{};
  };

  explicit Profiler(size_t sites) : tallies_(sites) {}

  // The time from now until the next mark() or pause() is this site's.
  void mark(uint32_t site, uint64_t runs) {
    pause();
    running_ = &tallies_[site];
    running_->runs += runs;
  }

  void pause() {
    const Clock::time_point now = Clock::now();
    if (running_ != nullptr) running_->time += now - since_;
    running_ = nullptr;
    since_ = now;
  }

  void count(uint32_t site, uint64_t runs) { tallies_[site].runs += runs; }
  const std::vector<Tally>& tallies() const { return tallies_; }

 private:
  std::vector<Tally> tallies_;
  Tally* running_ = nullptr;
  Clock::time_point since_;
};

}  // namespace etho
