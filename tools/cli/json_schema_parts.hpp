// The parts of the JSON Schemas that no registry changes, as JSON text.
#pragma once

#include <string_view>

namespace etho::cli {

// Objects of definitions. One that says `"additionalProperties": false` is given its `comment` key later.
extern const std::string_view kBehaviorDefinitions;
extern const std::string_view kSceneDefinitions;

}  // namespace etho::cli
