// The JSON that the command writes.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace etho::cli {

using JsonOutput = nlohmann::ordered_json;

// Indented, with each value that fits kept on one line. Ends in a newline.
std::string layOut(const JsonOutput& json);

}  // namespace etho::cli
