// A machine as a state chart: its states, and an arrow for each way to move between them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/view/model.hpp"

namespace etho::tools {

struct Chart {
  // The first stands for the machine.
  struct Box {
    std::string name;
    size_t parent = 0;
    size_t start = 0;  // 0 for none.
    std::vector<size_t> children;
    History history = History::None;
    bool hasRegions = false;
  };

  struct Arrow {
    std::vector<size_t> from;
    std::string anyState;  // With no `from`: "any state", or "any but chase".
    size_t to = 0;         // 0 if nothing moves, or if the state's name is computed.
    std::string label;
    std::string then;       // What a rule runs.
    size_t ruleNumber = 0;  // From 1, where its place among the rules can matter.
    bool isRule = true;     // If not, a Set state node makes the move.
  };

  bool holds(size_t outer, size_t inner) const {
    while (inner != outer && inner != 0) inner = boxes[inner].parent;
    return inner == outer;
  }

  std::string owner;  // A behavior's name, or "global".
  std::vector<Box> boxes;
  std::vector<Arrow> arrows;
};

// The behaviors must have no errors. A global machine gets one chart, with the arrows of them all.
std::vector<Chart> chartsOf(const std::vector<BehaviorView>& behaviors);

// "H", "H*", or "" for a state without history.
std::string historyMark(const Chart::Box& box);

}  // namespace etho::tools
