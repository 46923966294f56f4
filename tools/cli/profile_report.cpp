// What `etho run --profile` prints: the time by behavior and by node, and how the turns ran.
#include "tools/cli/profile_report.hpp"

#include <algorithm>
#include <iomanip>
#include <map>
#include <sstream>

#include "schema/text.hpp"
#include "tools/cli/text_table.hpp"

namespace etho::cli {
namespace {

constexpr size_t kMostRows = 30;

std::string decimal(double value, int digits) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(digits) << value;
  return text.str();
}

// The dearest first. Those that never ran are left out.
std::string timeTable(std::vector<Profile::Node> entries, const std::string& nodeHeading) {
  std::erase_if(entries, [](const Profile::Node& entry) { return entry.runs == 0; });
  std::stable_sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) { return a.seconds > b.seconds; });
  double total = 0;
  for (const Profile::Node& entry : entries) total += entry.seconds;

  const size_t hidden = entries.size() - std::min(entries.size(), kMostRows);
  entries.resize(entries.size() - hidden);
  std::vector<TableRow> rows = {{"ms", "share", "runs", "behavior", nodeHeading}};
  for (const Profile::Node& entry : entries) {
    const double share = total > 0 ? entry.seconds / total : 0;
    rows.push_back({decimal(entry.seconds * 1000, 3), decimal(share * 100, 1) + "%", std::to_string(entry.runs),
                    entry.behavior, entry.node});
  }
  return textTable(rows, "rrrll") + (hidden > 0 ? concat("  and ", hidden, " more\n") : "");
}

std::vector<Profile::Node> byBehavior(const std::vector<Profile::Node>& nodes) {
  std::map<std::string, Profile::Node> sums;
  for (const Profile::Node& node : nodes) {
    Profile::Node& sum = sums[node.behavior];
    sum.behavior = node.behavior;
    sum.runs += node.runs;
    sum.seconds += node.seconds;
  }
  std::vector<Profile::Node> behaviors;
  behaviors.reserve(sums.size());
  for (const auto& entry : sums) behaviors.push_back(entry.second);
  return behaviors;
}

std::string turnTable(const std::vector<Profile::Turns>& all) {
  std::vector<TableRow> rows = {{"wide", "one by one", "behavior", "happening", "why one by one"}};
  for (const Profile::Turns& turns : all) {
    if (turns.wide + turns.scalar == 0) continue;
    const std::string node = turns.preventedBy.empty() ? "" : concat("node ", quote(turns.preventedBy), ": ");
    rows.push_back({std::to_string(turns.wide), std::to_string(turns.scalar), turns.behavior, turns.happening,
                    turns.scalar > 0 ? node + turns.reason : ""});
  }
  return rows.size() > 1 ? textTable(rows, "rrlll") : "  none\n";
}

}  // namespace

std::string profileReport(const Profile& profile) {
  return concat("\nTime by behavior\n", timeTable(byBehavior(profile.nodes), ""), "\nTime by node\n",
                timeTable(profile.nodes, "node"), "\nTurns, counted by instance\n", turnTable(profile.turns));
}

}  // namespace etho::cli
