// Checks what a behavior says under "renamed", and enters it in the program's SaveMap.
#pragma once

#include "runtime/code/program.hpp"
#include "schema/behavior_document.hpp"

namespace etho {

void linkRenames(const BehaviorDocument& document, BehaviorId behavior, Program& program, Reporter& reporter);

}  // namespace etho
