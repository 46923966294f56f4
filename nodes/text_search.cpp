// Crochemore and Perrin's two-way search. The C library's memmem is not on every platform.
#include "nodes/text_search.hpp"

#include <algorithm>
#include <functional>

namespace etho {
namespace {

// Up to this length, trying a part at every place costs little.
constexpr size_t kShortPart = 16;

struct Suffix {
  size_t start = 0;
  size_t period = 1;
};

// The suffix that comes last in an order of bytes.
Suffix lastSuffix(std::string_view part, auto before) {
  Suffix last;
  for (size_t at = 1; at < part.size(); ++at) {
    const char expected = part[at - last.period];
    if (before(part[at], expected)) {
      last.period = at + 1 - last.start;
    } else if (part[at] != expected) {
      at -= (at - last.start) % last.period;
      last = {at, 1};
    }
  }
  return last;
}

}  // namespace

size_t findPart(std::string_view text, std::string_view part) {
  if (part.size() <= kShortPart || part.size() > text.size()) return text.find(part);
  const auto [cut, period] = std::max(lastSuffix(part, std::less()), lastSuffix(part, std::greater()),
                                      [](Suffix a, Suffix b) { return a.start < b.start; });
  const std::string_view left = part.substr(0, cut);
  const std::string_view right = part.substr(cut);
  const size_t leap = part.substr(period).starts_with(left) ? period : std::max(left.size(), right.size()) + 1;

  // A leap by the period leaves `left` matched. The next try then ends the search or passes all that it reads again.
  for (size_t at = 0; at <= text.size() - part.size();) {
    const size_t matched = std::mismatch(right.begin(), right.end(), text.begin() + at + cut).first - right.begin();
    if (matched == right.size() && text.substr(at).starts_with(left)) return at;
    at += matched == right.size() ? leap : matched + 1;
  }
  return std::string_view::npos;
}

}  // namespace etho
