// Turns all the checked graphs into one run of instructions, and fills in who listens to what.
#pragma once

#include "runtime/code/assembler.hpp"
#include "runtime/compile/compiler.hpp"
#include "runtime/compile/graph.hpp"
#include "schema/project.hpp"

namespace etho {

void lowerProgram(const Project& project, const Table<BehaviorId, Graph>& graphs, const CompileOptions& options,
                  Program& program, Assembler& code);

}  // namespace etho
