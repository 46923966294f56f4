// Compares what a check expects with what there is, and shows the difference.
#include "e2e/comparison.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <dtl/dtl.hpp>
#include <vector>

#include <map>
#include "schema/text.hpp"

namespace etho {
namespace {

using Side = DiffLine::Side;

constexpr size_t kLongestShown = 2000;
constexpr size_t kContextLines = 2;
constexpr size_t kMostDiffLines = 40;

bool isClose(double a, double b) {
  const double allowed = std::max(1e-9 * std::max(std::abs(a), std::abs(b)), 1e-12);
  return a == b || (std::isnan(a) && std::isnan(b)) || (std::isfinite(a - b) && std::abs(a - b) <= allowed);
}

// The order does not count, since a JSON object has none.
bool matchesMap(const std::vector<Value>& expected, const std::vector<Value>& actual) {
  const auto keyOf = [](const Value& key) { return std::pair(key.slots()[0], std::string_view(key.asText())); };
  std::map<std::pair<Slot, std::string_view>, const Value*> values;
  for (size_t i = 0; i < actual.size(); i += 2) values[keyOf(actual[i])] = &actual[i + 1];
  for (size_t i = 0; i < expected.size(); i += 2) {
    const auto found = values.find(keyOf(expected[i]));
    if (found == values.end() || !matches(expected[i + 1], *found->second)) return false;
  }
  return expected.size() == actual.size();
}

// A diff of everything could take time in the square of the logs' length.
std::vector<std::string_view> window(std::span<const std::string> lines, size_t first) {
  const auto part = lines.subspan(first, std::min(lines.size() - first, kDiffReach));
  return {part.begin(), part.end()};
}

Side sideOf(dtl::edit_t edit) {
  if (edit == dtl::SES_COMMON) return Side::Both;
  return edit == dtl::SES_DELETE ? Side::Expected : Side::Actual;
}

// Puts "..." in place of each run of lines that are far from any difference.
Diff withoutFarLines(const Diff& all, bool startsLate) {
  const auto differs = [](const DiffLine& line) { return line.side != Side::Both; };
  Diff near;
  bool skipping = false;
  const auto skip = [&] {
    if (!skipping) near.push_back({Side::Both, "..."});
    skipping = true;
  };
  if (startsLate) skip();
  for (size_t i = 0; i < all.size(); ++i) {
    const size_t first = i - std::min(i, kContextLines);
    const auto around = std::span(all).subspan(first, std::min(all.size(), i + kContextLines + 1) - first);
    if (near.size() < kMostDiffLines && std::any_of(around.begin(), around.end(), differs)) {
      near.push_back(all[i]);
      skipping = false;
    } else {
      skip();
    }
  }
  return near;
}

}  // namespace

bool matches(const Value& expected, const Value& actual) {
  const Type type = expected.type();
  if (type.isMap()) return matchesMap(expected.items(), actual.items());
  if (type.isList() || type.isStruct()) {
    return std::equal(expected.items().begin(), expected.items().end(), actual.items().begin(), actual.items().end(),
                      matches);
  }
  if (type.isInstance()) return expected.asInstance() == actual.asInstance();
  if (type != kFloat && !type.isVector()) return expected == actual;
  for (int i = 0; i < type.width(); ++i) {
    if (!isClose(expected.component(i), actual.component(i))) return false;
  }
  return true;
}

std::string shown(std::string_view text) {
  return printable(text.substr(0, kLongestShown)) + (text.size() > kLongestShown ? "..." : "");
}

std::string shownInQuotes(std::string_view text) { return concat("\"", shown(text), "\""); }

std::string shown(const World& world, const Value& value) {
  return value.type() == kText ? shownInQuotes(value.asText()) : shown(world.toText(value));
}

std::string hashText(uint64_t hash) {
  std::string digits(16, '0');
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), hash, 16).ptr;
  std::rotate(digits.begin(), digits.begin() + (end - digits.data()), digits.end());
  return digits;
}

Diff diffLines(std::span<const std::string> expected, std::span<const std::string> actual, size_t actualCount,
               std::string (*show)(std::string_view), std::string_view seen) {
  const size_t alike =
      std::mismatch(expected.begin(), expected.end(), actual.begin(), actual.end()).first - expected.begin();
  const size_t first = alike - std::min(alike, kContextLines);
  dtl::Diff<std::string_view> differ(window(expected, first), window(actual, first), /*deleteFirst=*/true);
  differ.compose();

  Diff all;
  for (const auto& [line, edit] : differ.getSes().getSequence()) all.push_back({sideOf(edit.type), show(line)});
  Diff diff = withoutFarLines(all, first > 0);
  if (diff.size() > kMostDiffLines || std::max(expected.size(), actualCount) > first + kDiffReach) {
    diff.push_back(
        {Side::Both, concat("(lines in all: ", expected.size(), " expected, ", actualCount, " ", seen, ")")});
  }
  return diff;
}

}  // namespace etho
