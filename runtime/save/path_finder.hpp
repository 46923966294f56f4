// Finds a saved path in today's graph. Its nodes must be there, of the same types and in the same order; others may
// have come between them.
#pragma once

#include <map>
#include <string>
#include "runtime/save/path.hpp"
#include "runtime/save/restoring.hpp"
#include "schema/result.hpp"

namespace etho {

class PathFinder {
 public:
  PathFinder(Restoring& restoring, const Route& route);

  // The path, or why there is none. That of a branch must begin at `fork`.
  Result<FlowPath, std::string> find(Part steps, std::optional<uint32_t> fork);

 private:
  struct Step {
    uint32_t node;
    std::string_view output;
    FlowPath::Repeat repeat;
  };

  bool isPassable(const Route::Way& way, bool asBranch) const;
  static const Route::Way* choose(const Step& from, std::vector<const Route::Way*> ways);
  bool connect(const Step& from, uint32_t to, bool asBranch, FlowPath& path);

  Restoring& restoring_;
  const Route& route_;
  std::map<std::string_view, uint32_t> nodes_;
};

}  // namespace etho
