// Writes a file so that it is always whole: the old one or the new one, whatever fails and whenever.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace etho::tools {

// Gives the reason if it fails. A symbolic link stays, and the file that it leads to keeps its permissions.
// `lastCheck` runs just before the file is replaced, and may give a reason to leave it.
std::optional<std::string> writeAtomically(const std::string& path, std::string_view bytes,
                                           const std::function<std::optional<std::string>()>& lastCheck = {});

// The reason that such a write is sure to fail, for telling the user before the work is done. Changes nothing.
std::optional<std::string> whyUnwritable(const std::string& path);

}  // namespace etho::tools
