// The threads behind --threads.
#include "tools/cli/thread_pool.hpp"

#include <chrono>

namespace etho::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::microseconds kSpinTime{500};
constexpr int kLooksBetweenYields = 1000;

// Yields now and then, in case the thread being waited for needs this core.
template <class Condition>
bool spinUntil(Condition holds, Clock::time_point deadline) {
  do {
    for (int look = 0; look < kLooksBetweenYields; ++look) {
      if (holds()) return true;
    }
    std::this_thread::yield();
  } while (Clock::now() < deadline);
  return false;
}

}  // namespace

ThreadPool::ThreadPool(int threads) {
  for (int i = 1; i < threads; ++i) workers_.emplace_back([this] { work(); });
}

ThreadPool::~ThreadPool() {
  closing_ = true;
  wakeSleepers();
  for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::run(int count, const Task& task) {
  if (count <= 0) return;
  task_ = &task;
  count_ = count;
  unfinished_ = count - 1;
  unclaimed_ = count - 1;
  wakeSleepers();
  task(0);  // Always on this thread, whose cache has its data from the last tick.
  takeTasks();
  spinUntil([this] { return unfinished_ == 0; }, Clock::time_point::max());
}

void ThreadPool::work() {
  while (!closing_) {
    takeTasks();
    awaitTasks();
  }
}

void ThreadPool::awaitTasks() {
  const auto needed = [this] { return unclaimed_ > 0 || closing_; };
  if (spinUntil(needed, Clock::now() + kSpinTime)) return;
  std::unique_lock lock(mutex_);
  ++sleepers_;
  if (!needed()) wake_.wait(lock);  // Back to spinning once woken, even if the caller has done it all by then.
  --sleepers_;
}

void ThreadPool::takeTasks() {
  for (int left = unclaimed_; left > 0;) {
    if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
    (*task_)(count_ - left);
    --unfinished_;
    left = unclaimed_;
  }
}

void ThreadPool::wakeSleepers() {
  if (sleepers_ == 0) return;
  const std::lock_guard lock(mutex_);
  wake_.notify_all();
}

}  // namespace etho::cli
