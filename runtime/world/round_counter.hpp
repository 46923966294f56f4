// Counts the rounds of one delivery against their limit (rule 7.3), and names the cycle that goes past it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace etho {

class RoundCounter {
 public:
  // `what` is "moves" or "messages".
  RoundCounter(int64_t limit, std::string_view what) : limit_(limit), what_(what) {}

  int64_t round() const { return round_; }
  void restart() { round_ = 0; }

  // `describe()` names the first thing in the round. It is asked only near the limit.
  template <class Describe>
  void beginRound(Describe describe) {
    if (++round_ + kRemembered > limit_) [[unlikely]]
      remember(describe());
  }

 private:
  static constexpr int64_t kRemembered = 24;

  void remember(std::string description);

  int64_t limit_;
  std::string_view what_;
  int64_t round_ = 0;
  std::vector<std::string> last_;
};

}  // namespace etho
