// The wires by which a flow has come to where it waits, within one graph. A branch's path begins at its Fork.
#pragma once

#include <optional>
#include <string>
#include <vector>
#include "runtime/code/save_map.hpp"
#include "runtime/save/cells.hpp"

namespace etho {

struct FlowPath {
  // Reads the way from the registers of a frame.
  void follow(const Route& of, uint32_t stop, Cells cells);

  bool beginsAtFork() const { return !ways.empty() && ways.front()->isBranch; }
  uint32_t first() const { return ways.empty() ? last : ways.front()->from; }

  // Which of the wires between the same output and the same node it is, and how many there are.
  struct Repeat {
    size_t index = 0;
    size_t count = 1;
  };
  Repeat repeatOf(const Route::Way& way) const;

  // That of the nodes which the flow is inside of.
  void addProgress(std::vector<const Kept*>& kept) const;

  const Route* route = nullptr;
  std::vector<const Route::Way*> ways;
  uint32_t last = 0;
};

}  // namespace etho
