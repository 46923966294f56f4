// The threads behind --threads.
#include "tools/cli/thread_pool.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <latch>

namespace etho::cli {
namespace {

TEST(ThreadPool, RunsEachTaskOnceBeforeItReturns) {
  ThreadPool pool(3);
  for (int round = 0; round < 5000; ++round) {
    std::vector<int> runs(round % 9);
    pool.run(static_cast<int>(runs.size()), [&](int task) { ++runs[task]; });
    ASSERT_EQ(runs, std::vector<int>(runs.size(), 1));
  }
}

TEST(ThreadPool, SleepingWorkersWakeAndTheCallerWorksToo) {
  ThreadPool pool(3);
  for (int round = 0; round < 3; ++round) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    std::latch allAtOnce(3);
    std::thread::id first;
    pool.run(3, [&](int task) {
      if (task == 0) first = std::this_thread::get_id();
      allAtOnce.arrive_and_wait();
    });
    EXPECT_EQ(first, std::this_thread::get_id());
  }
}

}  // namespace
}  // namespace etho::cli
