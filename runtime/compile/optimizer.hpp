// Makes laid-out code faster. It never adds, removes or reorders an error or anything else that a graph can see.
#pragma once

#include "runtime/code/assembler.hpp"

namespace etho {

void optimize(Program& program, Assembler& assembler);

}  // namespace etho
