// Removes the stores and copies that nothing needs.
#pragma once

#include <cstdint>

#include "runtime/code/assembler.hpp"

namespace etho {

void removeDeadCode(Code& code, Assembler& assembler);

}  // namespace etho
