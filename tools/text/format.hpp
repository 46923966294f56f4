// Lays a file out in the one layout that `etho fmt` writes.
#pragma once

#include <string>

#include "tools/text/source_tree.hpp"

namespace etho::tools {

// Fails for a text that is not JSON, with the loader's own error, and for one that would grow too large to load.
Result<std::string, Diagnostics> format(const Source& source);
Result<std::string, Diagnostics> format(const SourceTree& tree, const std::string& path);

std::string onOneLine(const SourceValue& value);

}  // namespace etho::tools
