// A search through code, on a stack of its own.
#pragma once

#include <cstdint>
#include <unordered_set>
#include <vector>

namespace etho {

// Visits each index that `roots` lead to. `expand(index, reach)` calls `reach` with the index's successors.
template <class Expand>
std::unordered_set<uint32_t> reachable(std::vector<uint32_t> roots, Expand expand) {
  std::unordered_set<uint32_t> seen;
  while (!roots.empty()) {
    const uint32_t at = roots.back();
    roots.pop_back();
    if (seen.insert(at).second) expand(at, [&](uint32_t next) { roots.push_back(next); });
  }
  return seen;
}

}  // namespace etho
