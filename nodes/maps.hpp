// What the loop over a map shares with the nodes of maps.
#pragma once

#include "runtime/code/procedure.hpp"

namespace etho {

void listKeys(ProcedureCall& call);
void listValues(ProcedureCall& call);

}  // namespace etho
