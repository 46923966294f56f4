// Decides how a wide run treats each instruction: at once, deferred, or not at all.
#pragma once

#include <string>

#include "runtime/vm/wide_code.hpp"

namespace etho {

WideStep::Kind kindOf(const Program& program, const Instruction& instruction);

// Null if the instruction calls none.
const Kernel* kernelOf(const Program& program, const Instruction& instruction);

// Why lanes are blocked at an instruction, in words for a profile.
std::string whyNotWide(const Program& program, const Instruction& instruction);

}  // namespace etho
