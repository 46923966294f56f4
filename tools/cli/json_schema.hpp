// The JSON Schemas (draft 7) that let an editor complete and check a file as it is typed. They know shapes, node
// types and ports. Whether a name exists or a wire fits is for the loader to say.
#pragma once

#include <string>

#include "runtime/api/registry.hpp"

namespace etho::cli {

// Each is whole by itself.
std::string behaviorSchema(const Registry& nodes);
std::string scenarioSchema(const Registry& nodes);

}  // namespace etho::cli
