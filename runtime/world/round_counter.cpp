#include "runtime/world/round_counter.hpp"

#include <algorithm>

#include "runtime/value/fault.hpp"
#include "schema/text.hpp"

namespace etho {

void RoundCounter::remember(std::string description) {
  if (round_ == 1 || round_ + kRemembered == limit_ + 1) last_.clear();
  last_.push_back(std::move(description));
  if (round_ <= limit_) return;

  const auto repeatsEvery = [&](ptrdiff_t period) {
    return std::equal(last_.begin() + period, last_.end(), last_.begin());
  };
  const auto size = static_cast<ptrdiff_t>(last_.size());
  ptrdiff_t period = 1;
  while (period < size && !repeatsEvery(period)) ++period;
  std::string cycle;
  for (auto step = last_.end() - period; step != last_.end(); ++step)
    cycle += concat(cycle.empty() ? "" : ", then ", *step);
  throw Fault(
      ErrorCode::EndlessLoop,
      concat(what_, " kept causing more for over ", limit_, " rounds: ", cycle, period < size ? ", and so on" : ""),
      "break the cycle with a condition or a Delay, or raise the limit 'rounds'");
}

}  // namespace etho
