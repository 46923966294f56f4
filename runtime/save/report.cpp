#include "runtime/save/report.hpp"
#include <algorithm>
#include "schema/text.hpp"

namespace etho {

bool RestoreReport::hasLosses() const {
  return std::any_of(entries.begin(), entries.end(), [](const Entry& entry) { return entry.isLoss; });
}

std::string render(const RestoreReport& report) {
  std::string lines;
  for (const auto& [isLoss, subject, message, count] : report.entries)
    lines += concat(isLoss ? "lost: " : "note: ", subject, ": ", message,
                    count > 1 ? concat(" (", count, " times)") : "", "\n");
  return lines;
}

}  // namespace etho
