// Where a world's time went.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace etho {

struct Profile {
  struct Node {
    std::string behavior;
    std::string node;  // Its id, or the place of a rule: "transitions.brain[0]".
    uint64_t runs = 0;
    double seconds = 0;  // With the pure nodes that it reads.
  };

  // How one behavior's instances took their turns, or heard one other kind of happening.
  struct Turns {
    std::string behavior;
    std::string happening;  // "turn", "fixed update", "event hit", ...
    uint64_t wide = 0;      // Counted by instance.
    uint64_t scalar = 0;
    std::string preventedBy;  // The node that most often made instances run one by one; empty if none did.
    std::string reason;       // Why they ran one by one, if any did.
  };

  std::vector<Node> nodes;
  std::vector<Turns> turns;
};

}  // namespace etho
