// A C function as a node's Kernel.
#pragma once

#include <vector>

#include "bindings/c/etho.h"
#include "runtime/code/kernel.hpp"

namespace etho::c {

// `outputs` are those that the function itself gives.
Kernel makeKernel(const etho_node& node, std::vector<Type> inputs, std::vector<Type> outputs, bool declaresTouches);

std::function<void(Self, Token)> makeCancel(const etho_node& node);

}  // namespace etho::c
