// The files of the editor's page, which the build puts into the program.
#pragma once

#include <span>
#include <string_view>

namespace etho::tools {

struct PageFile {
  std::string_view path;  // As in a URL: "/index.html".
  std::string_view bytes;
};

std::span<const PageFile> pageFiles();

}  // namespace etho::tools
