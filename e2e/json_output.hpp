// The JSON that manifests, recordings and the command are written in.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "runtime/world/world.hpp"

namespace etho {

using JsonOutput = nlohmann::ordered_json;

// As a step would write it. Without a world, every instance is null.
JsonOutput literalOf(const Value& value, const World* world = nullptr);

std::string oneLine(const JsonOutput& json);

// Indented, with each value that fits kept on one line. Ends in a newline.
std::string layOut(const JsonOutput& json);

}  // namespace etho
