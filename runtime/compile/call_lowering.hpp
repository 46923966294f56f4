// The caller's side of Run behavior (rule 5.9) and of a function.
//
// A callee has one frame. Only a call that may come back to its caller's code moves the caller's frame aside.
#pragma once

#include "runtime/compile/reader.hpp"

namespace etho {

// Finds the graphs that are small enough to be written out at each call.
void planCalls(bool optimize, Workshop& shop);

void lowerCall(NodeId id, uint32_t callerFrame, Reader& reader);
Operands lowerCall(const Term& term, Reader& reader);

// Writes the routine that resets a callee's variables, if its calls share one.
void writeReset(const Unit& unit);

// Moves to the unit's frame the temporaries that its instructions, from `first` on, need across a recursive call.
void keepTemporaries(const Unit& unit, uint32_t first);

}  // namespace etho
