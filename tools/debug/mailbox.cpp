// Carries requests to the world's thread, and their answers back.
#include "tools/debug/mailbox.hpp"

#include "tools/text/refusal.hpp"

namespace etho::tools {
namespace {

constexpr std::chrono::seconds kLongestUntaken{10};
constexpr std::chrono::seconds kLongestAtWork{120};

}  // namespace

void Mailbox::noteChange() {
  needsAttention_ = closed_ || !waiting_.empty();
  changed_.notify_all();
}

std::string Mailbox::ask(const std::shared_ptr<Request>& request) {
  std::unique_lock lock(mutex_);
  const auto isOver = [&] { return closed_ || request->answer; };
  if (!closed_) waiting_.push_back(request);
  lastHeard_ = WallClock::now();
  noteChange();
  if (!changed_.wait_for(lock, kLongestUntaken, isOver) && std::erase(waiting_, request) > 0) {
    noteChange();
    throw Refusal("the run is busy, or the game does not call update(); nothing was done");
  }
  changed_.wait_for(lock, kLongestAtWork, isOver);
  if (!request->answer) throw Refusal(closed_ ? "the run is closed" : "the run has begun this, and has not finished");
  if (request->isRefused) throw Refusal(*request->answer);
  return std::move(*request->answer);
}

void Mailbox::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  waiting_.clear();
  noteChange();
}

std::shared_ptr<Request> Mailbox::take() {
  if (!needsAttention()) return nullptr;
  const std::lock_guard lock(mutex_);
  if (waiting_.empty()) return nullptr;
  std::shared_ptr<Request> request = std::move(waiting_.front());
  waiting_.pop_front();
  noteChange();
  return request;
}

void Mailbox::answer(Request& request, std::string text, bool isRefused) {
  const std::lock_guard lock(mutex_);
  request.answer = std::move(text);
  request.isRefused = isRefused;
  lastHeard_ = WallClock::now();  // A page that waits for an answer is not silent.
  noteChange();
}

void Mailbox::waitUntil(WallClock::time_point latest) {
  std::unique_lock lock(mutex_);
  changed_.wait_until(lock, latest, [this] { return needsAttention(); });
}

WallClock::time_point Mailbox::lastHeard() {
  const std::lock_guard lock(mutex_);
  return lastHeard_;
}

}  // namespace etho::tools
