// Writes a file so that it is always whole: the old one or the new one, whatever fails and whenever.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace etho::cli {

// Gives the reason if it fails. A symbolic link stays, and the file that it leads to keeps its permissions.
std::optional<std::string> writeAtomically(const std::string& path, std::string_view bytes);

// The reason that such a write is sure to fail, for telling the user before the work is done. Changes nothing.
std::optional<std::string> whyUnwritable(const std::string& path);

}  // namespace etho::cli
