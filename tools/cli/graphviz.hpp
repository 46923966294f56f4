// Runs Graphviz's `dot`, as found on the PATH.
#pragma once

#include <string>

#include "schema/result.hpp"

namespace etho::cli {

// The picture, or why it cannot be had. What `dot` has to say goes to standard error.
Result<std::string, std::string> svgOf(const std::string& dot);

}  // namespace etho::cli
