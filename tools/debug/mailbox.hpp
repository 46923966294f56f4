// Carries requests to the world's thread, and their answers back. It is all that the threads of a run share.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>

#include "tools/debug/command.hpp"

namespace etho::tools {

using WallClock = std::chrono::steady_clock;

// Only its answer changes once it is posted.
struct Request {
  Command command;
  uint64_t since = 0;
  std::optional<std::string> watch;

  std::optional<std::string> answer;
  bool isRefused = false;
};

// One mutex guards all of it, and the answers of its requests. Nothing else is called while that is held.
class Mailbox {
 public:
  // Waits for the answer. Throws a Refusal if that is one, or none comes.
  std::string ask(const std::shared_ptr<Request>& request);
  void close();

  // The rest is for the world's thread.
  bool needsAttention() const { return needsAttention_.load(std::memory_order_relaxed); }
  bool isClosed() const { return closed_; }
  std::shared_ptr<Request> take();
  void answer(Request& request, std::string text, bool isRefused = false);
  void waitUntil(WallClock::time_point latest);
  WallClock::time_point lastHeard();

 private:
  void noteChange();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::shared_ptr<Request>> waiting_;
  WallClock::time_point lastHeard_;
  std::atomic<bool> closed_ = false;          // These two are also read without the mutex.
  std::atomic<bool> needsAttention_ = false;  // A request waits, or it is closed.
};

}  // namespace etho::tools
