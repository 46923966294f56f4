// Puts back what was held down. What graphs read of that is for the world to work out again.
#pragma once

#include "runtime/save/restoring.hpp"

namespace etho {

void readInput(Restoring& restoring, Part input);

}  // namespace etho
