#include "runtime/save/path_finder.hpp"
#include <deque>
#include <functional>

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
    if (!restoring_.isSameNodeType(step["type"].text(), route_.nodes[node->second].type))
      return Failure{concat("the node ", quote(id), " is of another type now")};
    const std::optional<Part> output = step.find("output");
    const std::optional<Part> repeat = step.find("repeat");
    found.push_back({node->second, output ? output->text() : "", {}});
    if (repeat) found.back().repeat = {repeat->item(0).index(UINT32_MAX), repeat->item(1).index(UINT32_MAX)};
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

// The same node if it can, then the same output, and then the same one of that output's wires.
const Route::Way* PathFinder::choose(const Step& from, std::vector<const Route::Way*> ways) {
  const auto prefer = [&](auto fits) {
    if (std::any_of(ways.begin(), ways.end(), fits)) std::erase_if(ways, std::not_fn(fits));
  };
  prefer([&](const Route::Way* way) { return way->from == from.node; });
  prefer([&](const Route::Way* way) { return way->output == from.output; });
  std::stable_sort(ways.begin(), ways.end(),
                   [](const Route::Way* a, const Route::Way* b) { return a->index < b->index; });
  return ways[std::min(from.repeat.index, ways.size() - 1)];
}

// Searches back from `to`, among the junctions between the two.
bool PathFinder::connect(const Step& from, uint32_t to, bool asBranch, FlowPath& path) {
  const auto junctionOf = [&](uint32_t node) { return route_.nodes[node].junction; };
  const uint32_t start = junctionOf(from.node);
  if (start == junctionOf(to)) return !asBranch;

  std::map<uint32_t, const Route::Way*> onward = {{junctionOf(to), nullptr}};
  std::vector<const Route::Way*> firsts;
  for (std::deque pending = {junctionOf(to)}; !pending.empty(); pending.pop_front()) {
    const std::vector<Route::Way>& ways = route_.junctions[pending.front()].ways;
    restoring_.spend(ways.size() + kWorkPerWay);
    for (const Route::Way& way : ways) {
      const uint32_t source = junctionOf(way.from);
      if (source > start && isPassable(way, false) && onward.try_emplace(source, &way).second)
        pending.push_back(source);
      if (source == start && isPassable(way, asBranch) && (!asBranch || way.from == from.node)) firsts.push_back(&way);
    }
    const auto isAsSaved = [&](const Route::Way* way) {
      return way->from == from.node && way->output == from.output && way->to == to;
    };
    if (static_cast<size_t>(std::count_if(firsts.begin(), firsts.end(), isAsSaved)) != from.repeat.count) continue;
    std::erase_if(firsts, std::not_fn(isAsSaved));
    break;
  }
  if (firsts.empty()) return false;
  for (const Route::Way* way = choose(from, firsts); way != nullptr; way = onward.at(junctionOf(way->to)))
    path.ways.push_back(way);
  return true;
}

}  // namespace etho
