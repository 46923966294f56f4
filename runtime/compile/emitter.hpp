// Finishes the code: labels become addresses, steps are charged to the jumps, and temporaries share slots.
#pragma once

#include "runtime/code/assembler.hpp"

namespace etho {

void emit(Program& program, Assembler& assembler);

}  // namespace etho
