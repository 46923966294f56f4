// Tells a reporter which node or rule a message is about.
#pragma once

#include "runtime/compile/graph.hpp"
#include "schema/reporter.hpp"

namespace etho {

// While it lives, messages are reported at the site. Past a function's nodes, the site is the function itself.
class AtSite {
 public:
  AtSite(Reporter& reporter, const Graph& graph, uint32_t site);

  Location location() const { return place_.location; }

 private:
  struct Place {
    std::string name;
    Location location;
  };

  static Place placeOf(const Graph& graph, uint32_t site);

  Place place_;
  Reporter::Within within_;
};

}  // namespace etho
