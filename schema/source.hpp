// The text of a loaded file, and places in it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace etho {

struct Source {
  std::string path;
  std::string text;
};

// Points into a Source's text. Lines and columns are worked out only for the places that get reported.
struct Location {
  const char* at = nullptr;
  size_t length = 0;  // 0 stands for the whole JSON token that begins here.
};

struct Name {
  std::string_view text;
  Location location;
};

}  // namespace etho
