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

FlowPath::Repeat FlowPath::repeatOf(const Route::Way& way) const {
  Repeat repeat{0, 0};
  for (const Route::Way& other : route->junctions[route->nodes[way.to].junction].ways) {
    if (&other == &way) repeat.index = repeat.count;
    if (other.from == way.from && other.to == way.to && other.output == way.output) ++repeat.count;
  }
  return repeat;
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
