// Matches what a save has kept for some owner with what the program keeps for it now, by name, and reads the values.
#pragma once

#include <memory>
#include <vector>
#include "runtime/save/machine_reader.hpp"
#include "runtime/save/value_reader.hpp"

namespace etho {

class Binding {
 public:
  // `owner` is the behavior whose graph has the names; none for the globals.
  Binding(Restoring& restoring, ValueReader& values, std::optional<BehaviorId> owner, Part declarations,
          std::vector<const Kept*> kept, std::string_view function = {});

  size_t savedCount() const { return savedCount_; }

  // Progress that the save lacks, without which the flow cannot go on; null if there is none.
  const Kept* lacking() const;

  // For the nodes that a flow has passed.
  void noteMissingOutputs(const std::set<std::string_view>& nodes);

  // For one owner. `valueAt(n)` gives the value of the nth declaration. Variables that are not in registers must have
  // their initial values, and all else must be 0.
  void read(auto valueAt, Cells cells, Row row, Time now) {
    for (uint64_t* count : findings_) ++*count;
    for (const auto& [source, count] : lostMemories_) *count += valueAt(source).isAboveZero() ? 1 : 0;
    for (Target& target : targets_) {
      if (target.source) {
        readOne(target, valueAt(*target.source), cells, row, now);
      } else {
        fillIn(*target.kept, cells, row);
      }
    }
  }

  // Where each declaration holds its one value.
  void readAll(Cells cells) {
    read([&](size_t index) { return declarations_.item(index)["value"]; }, cells, {}, 0);
  }

 private:
  struct Target {
    const Kept* kept;
    std::optional<size_t> source = {};
    const Conversion* conversion = nullptr;
    std::unique_ptr<MachineReader> machine = {};
    bool isRetyped = false;
  };

  Kept identify(Part declaration) const;
  std::string subjectOf(const Kept& kept) const;
  void match(Part declaration, size_t index);
  std::string whyGone(const Kept& saved) const;
  void readOne(Target& target, Part value, Cells cells, Row row, Time now);
  void fillIn(const Kept& kept, Cells cells, Row row);

  Restoring& restoring_;
  ValueReader& values_;
  std::optional<BehaviorId> owner_;
  std::string function_;
  Part declarations_;
  size_t savedCount_;
  std::vector<Target> targets_;
  std::vector<uint64_t*> findings_;
  std::vector<std::pair<size_t, uint64_t*>> lostMemories_;  // One that is false, or has run out, is no loss.
};

std::vector<const Kept*> pointersTo(const std::vector<Kept>& kept);

}  // namespace etho
