// Checks a behavior's exec wires (rule 3.2), and puts its nodes in the order of the flow.
#pragma once

#include "runtime/compile/term_checker.hpp"

namespace etho {

// The nodes' settings must have been looked up.
void checkWires(CheckContext& context);

}  // namespace etho
