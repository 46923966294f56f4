// Writes the code of a unit's event and exec nodes, each by its own declaration.
#pragma once

#include "runtime/compile/reader.hpp"

namespace etho {

void lowerNodes(Reader& reader);

}  // namespace etho
