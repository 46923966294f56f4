// Decides how each of a graph's terms is evaluated, so that code stays in proportion to the file.
//
// Most are written out wherever they are read. One that is large and shared, or that tops a very deep expression,
// becomes a routine, which runs at most once in a reading (rule 3.4) and keeps its result.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/compile/graph.hpp"
#include "runtime/compile/wait_plan.hpp"

namespace etho {

class TermPlan {
 public:
  struct Entry {
    bool shared = false;
    bool callsHost = false;  // At any depth. The host could tell if it were evaluated twice.
    bool routine = false;
    bool usesRoutine = false;  // It is one, or an operand at any depth is.
    uint32_t output = 0;       // Of an Output term: its index in outputs().
  };

  // A data output of an event or exec node that something reads, or that a waiting flow keeps.
  struct ReadOutput {
    NodeId node;
    uint32_t port;
    Type type;
    bool setBeforeRead = true;  // Known to be, so that it need not be given its default.
    bool isRead = true;
  };

  TermPlan(const Graph& graph, const WaitPlan& waits);

  const Entry& operator[](TermId term) const { return entries_[term]; }

  // By node, then by port.
  const std::vector<ReadOutput>& outputs() const { return outputs_; }
  uint32_t firstOutputFrom(NodeId node, uint32_t port) const;

 private:
  void findOutputs(const Graph& graph, const std::vector<uint8_t>& uses, const WaitPlan& waits);

  std::vector<Entry> entries_;
  std::vector<ReadOutput> outputs_;
};

}  // namespace etho
