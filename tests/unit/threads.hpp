// The simplest threads that a host could lend.
#pragma once

#include <functional>
#include <thread>
#include <vector>

namespace etho::test {

// Calls task(0) to task(count - 1), each on a thread of its own.
inline void runOnThreads(int count, const std::function<void(int)>& task) {
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int i = count - 1; i >= 0; --i) threads.emplace_back(task, i);
  for (std::thread& thread : threads) thread.join();
}

}  // namespace etho::test
