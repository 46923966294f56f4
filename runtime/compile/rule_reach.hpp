// Finds whose event a node means by @event: that of the one rule whose `then` leads to it.
#pragma once

#include "runtime/compile/term_checker.hpp"

namespace etho {

inline constexpr NodeId kSeveralRules = kAbsent - 1;

// For each node, the node that stands for that rule; kAbsent if no rule with `on` leads to it. It goes by the wires as
// written, since the types of the terms are needed to check those.
std::vector<NodeId> findRulesBefore(const CheckContext& context);

}  // namespace etho
