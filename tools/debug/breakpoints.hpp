// Finds breakpoints, which the page gives by name, in a program.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/code/program.hpp"
#include "tools/debug/command.hpp"

namespace etho::tools {

// A site as the page names it.
std::string graphOf(const Program& program, const Site& site);
std::string nodeOf(const Site& site);

// One that the program lacks does nothing: an edit may bring it back.
class Breakpoints {
 public:
  Breakpoints() = default;
  Breakpoints(const std::vector<Breakpoint>& all, const Program& program);

  bool isAt(uint32_t site) const { return sites_[site]; }

  // The outermost state with a breakpoint that the move enters.
  std::optional<StateId> enteredBy(const Move& move) const;

 private:
  std::vector<bool> sites_;
  std::vector<std::pair<MachineId, StateId>> states_;  // Sorted.
};

}  // namespace etho::tools
