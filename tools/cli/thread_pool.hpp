// The threads behind --threads. Ticks can follow each other faster than a thread wakes, so workers spin for a moment
// before they sleep, and the calling thread takes whatever they have not.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace etho::cli {

class ThreadPool {
 public:
  using Task = std::function<void(int)>;

  // The caller of run() is one of the threads.
  explicit ThreadPool(int threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  // Calls task(0) to task(count - 1) and waits for them. One thread at a time may call this.
  void run(int count, const Task& task);

 private:
  void work();
  void awaitTasks();
  void takeTasks();
  void wakeSleepers();

  // Only a thread that has claimed a task reads these two, and run() cannot return before that task has.
  const Task* task_ = nullptr;
  int count_ = 0;

  std::atomic<int> unclaimed_ = 0;
  std::atomic<int> unfinished_ = 0;
  std::atomic<int> sleepers_ = 0;
  std::atomic<bool> closing_ = false;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<std::thread> workers_;
};

}  // namespace etho::cli
