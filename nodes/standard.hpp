// The nodes of the core language.
#pragma once

#include "runtime/api/registry.hpp"

namespace etho {

// A host adds its own nodes to the registry that this returns.
Registry standardNodes();

}  // namespace etho
