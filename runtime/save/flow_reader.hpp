// Turns the calls that a saved flow is in back into frames of today's code.
#pragma once

#include <map>
#include <memory>
#include "runtime/save/binding.hpp"
#include "runtime/save/path_finder.hpp"

namespace etho {

// A saved place, as it is in one route.
struct FoundPlace {
  const Route::Node& last() const { return path.route->nodes[path.last]; }

  FlowPath path;
  std::optional<Binding> binding;
  uint64_t* loss = nullptr;  // Set if a flow cannot go on from there.
};

// The innermost call of a flow or a fork.
struct Innermost {
  const FoundPlace* place = nullptr;
  Cells cells;
  Slot record = 0;
};

class FlowReader {
 public:
  FlowReader(Restoring& restoring, ValueReader& values)
      : restoring_(restoring), values_(values), places_(restoring.root["places"]) {}

  // The place of its innermost call, or of the first that is lost. `fork` is that of a branch's fork.
  const FoundPlace& find(Part levels, BehaviorId behavior, const FoundPlace* fork);

  // For the flow last found. Gives its frames to `frames`, and writes a branch's progress to its fork's.
  Innermost read(Part levels, Row row, const Innermost* fork, Slot& frames);

 private:
  FoundPlace& placeIn(size_t index, std::optional<uint32_t> route, const FoundPlace* fork);
  std::string fit(Part saved, uint32_t route, const FoundPlace* fork, FoundPlace& place);
  void readLevel(FoundPlace& place, Part level, Cells cells, Row row);

  Restoring& restoring_;
  ValueReader& values_;
  Part places_;
  std::map<uint32_t, PathFinder> finders_;
  std::map<std::tuple<size_t, std::optional<uint32_t>, const Route::Node*>, FoundPlace> found_;
  std::vector<FoundPlace*> levels_;
};

}  // namespace etho
