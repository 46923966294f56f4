// The easing curves, for the nodes that offer a choice of them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/api/lowering.hpp"

namespace etho {

std::vector<std::string> easingNames();

// Writes the code for one of easingNames(), at a t from 0 to 1. The result is exactly 0 and 1 at the ends.
Operand ease(Lowering& node, std::string_view name, Operand t);

}  // namespace etho
