// Lays a file out in the one layout that `etho fmt` writes.
#pragma once

#include <string>

#include "schema/diagnostic.hpp"
#include "schema/result.hpp"
#include "schema/source.hpp"

namespace etho::tools {

// Fails, with the loader's own error, only for a text that is not JSON.
Result<std::string, Diagnostics> format(const Source& source);

}  // namespace etho::tools
