// The loops over 64 lanes that the wide interpreter is made of, in the build for one instruction set.
#pragma once

#include "runtime/code/instruction.hpp"
#include "runtime/code/lanes.hpp"

namespace etho {

// Computes `result` for `lanes`, or tests them. Returns the lanes that fail, or those that pass the test.
using ColumnFunction = Mask (*)(Slot* result, const Slot* a, const Slot* b, Mask lanes);

// With `keepIdle`, the other lanes of the result keep their values.
ColumnFunction columnOperation(Op op, bool keepIdle, InstructionSet set);
ColumnFunction columnTest(Op comparison, InstructionSet set);

struct ColumnTools {
  explicit ColumnTools(InstructionSet set);

  void (*fill)(Slot* column, Slot value, Mask lanes);
  void (*copy)(Slot* to, const Slot* from);
  void (*blend)(Slot* to, const Slot* from, Mask lanes);
  Mask (*lanesWith)(const Slot* column, Slot value);

  ColumnFunction sameLanes;

  // Counts up in the lanes that are not at their end, and returns those.
  Mask (*next)(Slot* index, const Slot* end, Mask lanes);
};

}  // namespace etho
