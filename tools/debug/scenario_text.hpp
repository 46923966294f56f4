// Makes a recording into a scenario that a person can keep.
#pragma once

#include <string>

#include "schema/source.hpp"

namespace etho::tools {

// Leaves out the defaults, the hash and checks that are too long to read, and formats the rest.
std::string shortScenario(const Source& recorded);

}  // namespace etho::tools
