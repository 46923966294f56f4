// The names that the nodes of one behavior can pick from.
#pragma once

#include <map>

#include "tools/view/opened_file.hpp"

namespace etho::tools {

// Each node repeats its choices and its ports. Past this many, a setting offers none and a node shows only the ports
// that the file uses, so that a view stays in proportion to its file.
inline constexpr size_t kMostOffered = 256;

class Sight {
 public:
  struct Typed {
    std::string name;
    Type type;
  };

  // The declarations must outlive it.
  Sight(const OpenedFile& file, size_t behavior, const BehaviorView& declarations)
      : file_(file), behavior_(behavior), declarations_(declarations) {}

  const OpenedFile& file() const { return file_; }
  const BehaviorView& declarations() const { return declarations_; }
  size_t behavior() const { return behavior_; }

  // Those of the graph's function come first. `setting` says whether they must be lists or maps.
  std::vector<Typed> variables(const Graph& graph, Setting setting) const;

  // What a setting may name; null if there are too many, or if it is no name. `machine` is for a state or a region.
  std::shared_ptr<const Names> choices(const Graph& graph, Setting setting, uint32_t machine = kAbsent);

 private:
  Names list(const Graph& graph, Setting setting, uint32_t machine) const;
  Names states(MachineId id, bool onlyRegions) const;

  const OpenedFile& file_;
  size_t behavior_;
  const BehaviorView& declarations_;
  std::map<std::pair<Setting, uint32_t>, std::shared_ptr<const Names>> known_;
};

}  // namespace etho::tools
