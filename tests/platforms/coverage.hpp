// Finds the maths that no scenario uses.
#pragma once

#include <set>
#include <string>

#include "runtime/api/registry.hpp"

namespace etho::test {

// The standard nodes, which note it when they are compiled.
class Coverage {
 public:
  Coverage();
  Coverage(const Coverage&) = delete;
  Coverage& operator=(const Coverage&) = delete;
  ~Coverage() = default;

  const Registry& nodes() const { return nodes_; }

  // Each overload and choice of a maths node that has not been compiled, as "Add(vec2, vec2)" or "Ease: in_quad".
  const std::set<std::string>& unused() const { return unused_; }

 private:
  template <class Lower>
  void watch(Lower& lower, const NodeType& type, const Overload* overload);

  Registry nodes_;
  std::set<std::string> unused_;
};

}  // namespace etho::test
