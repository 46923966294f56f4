// Writes a behavior's transitions (section 6 of the language) as flows that end in SetState.
#pragma once

#include "runtime/compile/reader.hpp"

namespace etho {

void lowerRules(Reader& reader);

}  // namespace etho
