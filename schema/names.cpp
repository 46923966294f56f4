#include "schema/names.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace etho {
namespace {

constexpr size_t kLongestCompared = 64;
constexpr size_t kMostListed = 8;

// Edits that turn `a` into `b`; swapping two neighbours is one edit, as it is one slip of the fingers.
size_t editDistance(std::string_view a, std::string_view b) {
  std::array<std::array<size_t, kLongestCompared + 1>, 3> rows{};
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i + 2) % 3];
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], rows[(i + 1) % 3][j - 2] + 1);
    }
  }
  return rows[a.size() % 3][b.size()];
}

}  // namespace

bool isKeyword(std::string_view word) {
  return word == "and" || word == "or" || word == "not" || word == "true" || word == "false" || word == "none";
}

bool isIdentifier(std::string_view name) {
  return !name.empty() && !isDigit(name[0]) && std::all_of(name.begin(), name.end(), isIdentifierCharacter) &&
         !isKeyword(name);
}

bool isName(std::string_view name) {
  const auto allowed = [](char c) { return isIdentifierCharacter(c) || c == ' ' || c == '-'; };
  return !name.empty() && std::all_of(name.begin(), name.end(), allowed);
}

std::string foldNodeType(std::string_view type) {
  std::string folded = toLower(type);
  std::erase_if(folded, [](char c) { return c == ' ' || c == '_'; });
  return folded;
}

std::string snakeCase(std::string_view type) {
  std::string name = toLower(type);
  std::replace(name.begin(), name.end(), ' ', '_');
  return name;
}

void Suggestion::consider(std::string_view candidate) {
  if (std::find(few_.begin(), few_.end(), candidate) != few_.end()) return;
  if (++count_ <= kMostListed) few_.emplace_back(candidate);

  const auto [shorter, longer] = std::minmax({candidate.size(), wrong_.size()});
  const size_t allowed = std::min<size_t>((longer + 1) / 3, 4);
  if (longer > kLongestCompared || longer - shorter > allowed) return;
  const size_t distance = editDistance(wrong_, toLower(candidate));
  if (distance > allowed || (!best_.empty() && distance >= bestDistance_)) return;
  best_ = candidate;
  bestDistance_ = distance;
}

std::string Suggestion::hint() const {
  if (!best_.empty()) return concat("did you mean ", quote(best_), "?");
  if (count_ == 0 || count_ > kMostListed) return "";
  std::string list;
  for (const std::string& name : few_) list += concat(list.empty() ? "" : ", ", quote(name));
  return concat(count_ == 1 ? "the only choice is " : "the choices are ", list);
}

}  // namespace etho
