// Tarjan's algorithm, on a stack of its own since files decide how deep a graph is.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "runtime/compile/graph.hpp"

namespace etho {

// `successor(node, i)` gives the node's i-th successor, for i below `count(node)`, or kAbsent to skip that edge.
template <class Count, class Successor>
FlowOrder strongComponents(uint32_t size, Count count, Successor successor) {
  struct Visit {
    uint32_t node;
    uint32_t edge;
    uint32_t number;
  };
  FlowOrder order{std::vector<NodeId>(size), {}, std::vector<uint32_t>(size, kAbsent)};
  std::vector<uint32_t> lowest(size, kAbsent);
  std::vector<uint32_t> open;
  std::vector<Visit> path;
  uint32_t numbered = 0;
  uint32_t free = size;  // Groups are found last first, so they are filled in from the end.

  const auto begin = [&](uint32_t node) {
    lowest[node] = numbered;
    open.push_back(node);
    path.push_back({node, 0, numbered++});
  };
  const auto closeGroup = [&](uint32_t root) {
    const uint32_t end = free;
    do {
      order.nodes[--free] = open.back();
      order.groupOf[open.back()] = static_cast<uint32_t>(order.groups.size());
      open.pop_back();
    } while (order.nodes[free] != root);
    order.groups.push_back({free, end - free});
  };

  for (uint32_t root = size; root-- > 0;) {
    if (lowest[root] == kAbsent) begin(root);
    while (!path.empty()) {
      Visit& visit = path.back();
      if (visit.edge == count(visit.node)) {
        if (lowest[visit.node] == visit.number) closeGroup(visit.node);
        path.pop_back();
        continue;
      }
      const uint32_t next = successor(visit.node, visit.edge);
      if (next != kAbsent && lowest[next] == kAbsent) {
        begin(next);  // The edge is looked at again afterwards.
        continue;
      }
      if (next != kAbsent && order.groupOf[next] == kAbsent)
        lowest[visit.node] = std::min(lowest[visit.node], lowest[next]);
      ++visit.edge;
    }
  }
  std::reverse(order.groups.begin(), order.groups.end());
  for (uint32_t& group : order.groupOf) group = static_cast<uint32_t>(order.groups.size()) - 1 - group;
  return order;
}

}  // namespace etho
