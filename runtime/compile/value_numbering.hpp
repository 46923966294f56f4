// Within each stretch of code that has one way in: folds constants, forwards copies, reuses what is already computed
// and picks cheaper operations.
#pragma once

#include "runtime/code/assembler.hpp"

namespace etho {

void numberValues(Program& program, Assembler& assembler);

}  // namespace etho
