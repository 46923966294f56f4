// What a run has done lately: its log, its moves, and the nodes and wires that ran.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "runtime/code/program.hpp"
#include "runtime/world/world.hpp"

namespace etho::tools {

// Each entry has a number from one count, which never goes back. So a page can ask for those after the last it had.
class Trace {
 public:
  struct Line {
    uint64_t number = 0;
    int64_t tick = 0;
    std::string text;
  };

  struct Moved {
    uint64_t number = 0;
    int64_t tick = 0;
    Time time = 0;
    StateChange change;
    uint32_t kept = 0;  // The depth of the innermost state that stayed active.
  };

  // The last time that a node ran, or that a wire led to one.
  struct Ran {
    uint64_t number = 0;
    Instance instance;
    uint32_t site = 0;
    std::optional<uint32_t> wire;
    uint32_t from = 0;  // The wire's own site.
  };

  // Forgets all that names parts of the program before, which is all but the log.
  void adopt(const Program& program, int64_t tick);
  void dropLog() { log_.clear(); }

  void addLine(int64_t tick, std::string_view text);
  void addMove(Moved moved);
  void addWire(uint32_t site, uint32_t wire) { pending_ = {0, {}, 0, wire, site}; }
  void addNode(uint32_t site, Instance instance);

  // Drops the entries of later ticks, and those with later numbers.
  void dropAfter(int64_t tick, uint64_t number = UINT64_MAX);

  // A machine's active states at the end of a tick, worked out from those of now.
  std::vector<StateId> statesAt(int64_t tick, const World& world, Instance instance, MachineId machine) const;
  int64_t earliestTickOfStates() const { return earliestTick_; }

  uint64_t cursor() const { return count_; }
  uint64_t generation() const { return generation_; }  // Changes when entries become void.
  const std::deque<Line>& log() const { return log_; }
  const std::deque<Moved>& moves() const { return moves_; }
  std::vector<Ran> ranSince(uint64_t number) const;

  Instance watched;  // If there is one, only its nodes and wires count.

 private:
  uint64_t count_ = 0;
  uint64_t generation_ = 0;
  int64_t earliestTick_ = 0;
  std::deque<Line> log_;
  std::deque<Moved> moves_;
  std::vector<Ran> ran_;  // By wire, and then by site for the nodes that no wire led to.
  size_t wireCount_ = 0;
  Ran pending_;
};

}  // namespace etho::tools
