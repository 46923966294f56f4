// Checks the data side of a behavior's nodes, and its rules.
#pragma once

#include "runtime/compile/term_checker.hpp"

namespace etho {

void checkNodesAndRules(CheckContext& context);

}  // namespace etho
