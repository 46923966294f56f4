// Pictures of behaviors, as text for Graphviz or for Mermaid.
#pragma once

#include <string>
#include <vector>

#include "tools/draw/chart.hpp"

namespace etho::tools {

// Each behavior's own graph and its functions.
std::string graphsAsDot(const std::vector<BehaviorView>& behaviors);

std::string chartsAsDot(const std::vector<Chart>& charts);
std::string chartsAsMermaid(const std::vector<Chart>& charts);

}  // namespace etho::tools
