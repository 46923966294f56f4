// The JSON that manifests, recordings and the command are written in.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "runtime/world/world.hpp"

namespace etho {

using JsonOutput = nlohmann::ordered_json;

// As a step would write it. Without a world, every instance is null.
JsonOutput literalOf(const Value& value, const World* world = nullptr);

// Replaces the bytes that are not UTF-8.
std::string oneLine(const JsonOutput& json);

// The same for what must be read back exactly: if a byte had to be replaced, an empty `flaw` is set to say where.
std::string oneLine(const JsonOutput& json, std::string& flaw);

// Indented, with each value that fits kept on one line. Ends in a newline.
std::string layOut(const JsonOutput& json);

}  // namespace etho
