#include "runtime/save/path_finder.hpp"
#include <deque>

namespace etho {
namespace {

constexpr size_t kWorkPerWay = 8;

}  // namespace

PathFinder::PathFinder(Restoring& restoring, const Route& route) : restoring_(restoring), route_(route) {
  for (uint32_t node = 0; node < route.nodes.size(); ++node) {
    if (!route.nodes[node].id.empty()) nodes_.emplace(route.nodes[node].id, node);
  }
}

Result<FlowPath, std::string> PathFinder::find(Part steps, std::optional<uint32_t> fork) {
  std::vector<Step> found;
  restoring_.spend(steps.size() * kWorkPerWay);
  for (const Part step : steps.items()) {
    const std::string_view id = step["node"].text();
    const auto node = nodes_.find(restoring_.node(route_.behavior, id));
    if (node == nodes_.end()) return Failure{concat("the node ", quote(id), " is gone, or leads to no wait")};
    if (route_.nodes[node->second].type != step["type"].text())
      return Failure{concat("the node ", quote(id), " is of another type now")};
    const std::optional<Part> output = step.find("output");
    const std::optional<Part> repeat = step.find("repeat");
    found.push_back({node->second, output ? output->text() : "", repeat ? repeat->index(UINT32_MAX) : 0});
  }
  if (found.empty() || (fork ? found[0].node != *fork : !route_.nodes[found[0].node].isEvent))
    steps.fail("the path begins at the wrong node");

  FlowPath path{&route_, {}, found.back().node};
  for (size_t i = 1; i < found.size(); ++i) {
    if (!connect(found[i - 1], found[i].node, fork && i == 1, path))
      return Failure{concat(quote(route_.nodes[found[i - 1].node].id), " no longer leads to ",
                            quote(route_.nodes[found[i].node].id), " as it did")};
  }
  if (fork && path.ways.empty()) steps.fail("the path is no branch");
  if (restoring_.program.saveMap.landmarks[route_.nodes[path.last].stop].address == 0)
    return Failure{concat("no flow can wait at ", quote(route_.nodes[path.last].id), " now")};
  return path;
}

bool PathFinder::isPassable(const Route::Way& way, bool asBranch) const {
  const auto isReached = [&](LandmarkId link) {
    return link == 0 || restoring_.program.saveMap.landmarks[link].address != 0;
  };
  return way.isBranch == asBranch && isReached(way.next) && isReached(way.breakTo);
}

// Searches back from `to`, among the junctions between the two.
bool PathFinder::connect(const Step& from, uint32_t to, bool asBranch, FlowPath& path) {
  const auto junctionOf = [&](uint32_t node) { return route_.nodes[node].junction; };
  const uint32_t start = junctionOf(from.node);
  if (start == junctionOf(to)) return !asBranch;

  std::map<uint32_t, const Route::Way*> onward = {{junctionOf(to), nullptr}};
  const Route::Way* best = nullptr;
  int bestFit = -1;
  constexpr int kPerfectFit = 7;
  for (std::deque pending = {junctionOf(to)}; !pending.empty() && bestFit < kPerfectFit; pending.pop_front()) {
    const std::vector<Route::Way>& ways = route_.junctions[pending.front()].ways;
    restoring_.spend(ways.size() + kWorkPerWay);
    for (const Route::Way& way : ways) {
      const uint32_t source = junctionOf(way.from);
      if (source > start && isPassable(way, false) && onward.try_emplace(source, &way).second)
        pending.push_back(source);
      if (source != start || !isPassable(way, asBranch) || (asBranch && way.from != from.node)) continue;
      int fit = way.from == from.node ? 4 : 0;
      if (fit == 4 && way.output == from.output) fit += way.to == to && path.repeatOf(way) == from.repeat ? 3 : 2;
      if (fit > bestFit) std::tie(best, bestFit) = std::pair(&way, fit);
    }
  }
  for (const Route::Way* way = best; way != nullptr; way = onward.at(junctionOf(way->to))) path.ways.push_back(way);
  return best != nullptr;
}

}  // namespace etho
