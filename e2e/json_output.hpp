// The JSON that manifests and the command are written in.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace etho {

using JsonOutput = nlohmann::ordered_json;

std::string oneLine(const JsonOutput& json);

// Indented, with each value that fits kept on one line. Ends in a newline.
std::string layOut(const JsonOutput& json);

}  // namespace etho
