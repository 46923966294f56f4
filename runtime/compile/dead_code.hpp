// Removes the stores and copies that nothing needs.
#pragma once

#include <cstdint>

#include "runtime/code/instruction.hpp"

namespace etho {

void removeDeadCode(Code& code, uint32_t labelCount);

}  // namespace etho
