// Puts the pieces of code in order, and drops those that nothing reaches.
//
// The order is reverse postorder, so code that several paths lead to comes after them all. That lets most jumps fall
// through, and lets the lanes of a wide run that have parted meet again.
#pragma once

#include "runtime/code/assembler.hpp"

namespace etho {

void layOut(Program& program, const Assembler& assembler);

// Removes the labels that nothing leads to.
void dropUnusedLabels(Program& program, uint32_t labelCount);

}  // namespace etho
