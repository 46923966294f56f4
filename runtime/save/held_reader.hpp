// Puts back what suspended instances have missed: their moves, and the completions of their latent nodes.
#pragma once

#include "runtime/save/wait_reader.hpp"

namespace etho {

void readHeld(Restoring& restoring, ValueReader& values, const WaitReader& waits);

}  // namespace etho
