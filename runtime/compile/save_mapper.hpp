// Completes a program's SaveMap, of which lowering has filled in the routes and the outputs.
#pragma once

#include "runtime/compile/unit.hpp"

namespace etho {

// Once all is lowered: what the globals, the instances and the calls keep.
void mapStorage(const Workshop& shop);

// Once the code is emitted. `renumbered` gives the new index of each register.
void mapAddresses(Program& program, std::span<const uint32_t> renumbered);

}  // namespace etho
