#include "runtime/save/path.hpp"
#include <algorithm>

namespace etho {

void FlowPath::follow(const Route& of, uint32_t stop, Cells cells) {
  route = &of;
  last = stop;
  ways.clear();
  for (uint32_t node = stop; ways.empty() || !ways.back()->isBranch; node = ways.back()->from) {
    const Route::Junction& junction = of.junctions[of.nodes[node].junction];
    if (junction.ways.empty()) break;
    ways.push_back(&junction.ways[junction.taken ? cells[*junction.taken] : 0]);
  }
  std::reverse(ways.begin(), ways.end());
}

size_t FlowPath::repeatOf(const Route::Way& way) const {
  const Route::Way* const first = route->junctions[route->nodes[way.to].junction].ways.data();
  size_t repeats = 0;
  for (const Route::Way* other = &way; other != first && other[-1].from == way.from; --other)
    repeats += other[-1].to == way.to && other[-1].output == way.output ? 1 : 0;
  return repeats;
}

void FlowPath::addProgress(std::vector<const Kept*>& kept) const {
  const auto add = [&](uint32_t node) {
    for (const Kept& progress : route->nodes[node].progress) kept.push_back(&progress);
  };
  for (const Route::Way* way : ways) {
    if (way->output != "then") add(way->from);
  }
  add(last);
}

}  // namespace etho
