// What the parts of a restore share: what the names in the save mean now, and what there is to report.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include "runtime/save/cells.hpp"
#include "runtime/save/document.hpp"

namespace etho {

// Each gives the count of an entry, which is left out of the report while that is 0.
class Findings {
 public:
  uint64_t& loss(std::string_view subject, std::string message) {
    return counts_[{false, printable(subject), std::move(message)}];
  }
  uint64_t& note(std::string_view subject, std::string message) {
    return counts_[{true, printable(subject), std::move(message)}];
  }

  std::vector<RestoreReport::Entry> entries() const;

 private:
  std::map<std::tuple<bool, std::string, std::string>, uint64_t> counts_;
};

// A move that a machine must make, since its state is gone or it is new.
struct Reentry {
  const Machine* machine;
  Row row;
  StateId state;
  MoveMode mode;
};

// The name itself, unless a graph says that it has another now.
std::string_view renamed(const Program& program, Rename::Kind kind, std::string_view owner, std::string_view name);
std::optional<BehaviorId> behaviorCalled(const Program& program, std::string_view name);

struct Restoring {
  Restoring(Store& into, const Document& document);

  // None if its behavior is gone.
  Instance instance(Part text) const;

  // Like that, for one that must be in the save.
  Row row(Part text) const;

  // As a flow of the behavior would name it; null if it is gone.
  const Machine* machine(BehaviorId behavior, std::string_view name) const;
  std::optional<StateId> state(const Machine& machine, std::string_view name) const;
  std::string node(BehaviorId behavior, std::string_view id) const;
  bool isSameNodeType(std::string_view saved, std::string_view now) const;

  // "guard.brain", or "mode" for a global one.
  std::string subjectOf(const Machine& machine) const;

  // For work that the size of the save does not bound.
  void spend(size_t work);

  Store& store;
  const Program& program;
  const Part root;
  Findings findings;
  std::vector<Reentry> reentries;
  std::set<std::tuple<MachineId, Instance, StateId>> restarts;  // Among those; no instance for a global machine.

 private:
  std::string_view ownerOf(const Machine& machine) const;

  int64_t workLeft_;
};

}  // namespace etho
