// A node with the ports that its type and its settings give it.
#pragma once

#include "tools/view/sight.hpp"

namespace etho::tools {

// Nothing is wired or written in it yet. The node need not be one of the graph's.
NodeView viewNode(const Node& node, const Graph& graph, Sight& sight);

// The port with this id, of an unknown type unless the id is an exec port's.
PortView portNamed(std::string id);

// Puts exec ports first, and `then` last among them.
void sortPorts(std::vector<PortView>& ports);

// "reach(goal: vec2) -> bool"
std::string signatureOf(const Function& function, const Program& program);

}  // namespace etho::tools
