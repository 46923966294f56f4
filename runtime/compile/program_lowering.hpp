// Turns all the checked graphs into one run of instructions, and fills in who listens to what.
#pragma once

#include "runtime/code/assembler.hpp"
#include "runtime/compile/call_graph.hpp"
#include "runtime/compile/compiler.hpp"
#include "schema/project.hpp"

namespace etho {

void lowerProgram(const Project& project, const std::vector<Graph>& graphs, const CallGraph& calls,
                  const CompileOptions& options, Program& program, Assembler& code);

}  // namespace etho
