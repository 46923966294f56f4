// All that a host needs: declaring nodes, loading graphs, and running worlds.
#pragma once

#include "nodes/standard.hpp"
#include "runtime/world/world.hpp"
