// The tokens of the waits that the host is to complete. They count up, so that a save can keep them.
#pragma once

#include <algorithm>
#include <vector>
#include "runtime/store/schedule.hpp"

namespace etho {

class Tokens {
 public:
  struct Entry {
    Token token;
    WaitId wait;  // 0 once it is over.
  };

  Token next() { return static_cast<Token>(issued_ = std::max(issued_, floor_) + 1); }

  // Each must be higher than the last.
  void add(Token token, WaitId wait) { entries_.push_back({token, wait}); }

  WaitId find(Token token) const {
    const size_t at = placeOf(token);
    return at < entries_.size() && entries_[at].token == token ? entries_[at].wait : 0;
  }

  void remove(Token token) {
    entries_[placeOf(token)].wait = 0;
    if (++over_ * 2 <= entries_.size()) return;
    std::erase_if(entries_, [](const Entry& entry) { return entry.wait == 0; });
    over_ = 0;
  }

  const std::vector<Entry>& entries() const { return entries_; }
  uint64_t issued() const { return issued_; }
  void setIssued(uint64_t count) { issued_ = count; }

  // So that a token which the host still has from before a load never comes to mean a wait begun after it.
  void skipThoseOf(const Tokens& other) { floor_ = std::max(other.issued_, other.floor_); }

 private:
  size_t placeOf(Token token) const {
    return std::partition_point(entries_.begin(), entries_.end(),
                                [token](const Entry& entry) { return entry.token < token; }) -
           entries_.begin();
  }

  std::vector<Entry> entries_;
  size_t over_ = 0;
  uint64_t issued_ = 0;
  uint64_t floor_ = 0;
};

}  // namespace etho
