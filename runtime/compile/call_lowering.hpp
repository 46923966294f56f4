// The caller's side of Run behavior (rule 5.9).
//
// A callee has one frame. Only a call that may come back to its caller's code moves the caller's frame aside.
#pragma once

#include "runtime/compile/reader.hpp"

namespace etho {

// Finds the cycles among calls, which callees can wait, and which are small.
void planCalls(const Table<BehaviorId, Graph>& graphs, bool optimize, Workshop& shop);

void lowerCall(NodeId id, uint32_t callerFrame, Reader& reader);

// Writes the routine that resets a callee's variables, if its calls share one.
void writeReset(const Unit& unit);

}  // namespace etho
