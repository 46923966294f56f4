// An error or a warning found while loading, as hosts and editors receive it.
#pragma once

#include <string>
#include <vector>

namespace etho {

struct Diagnostic {
  std::string file;
  int line = 0;    // From 1; 0 if the error is about the file as a whole.
  int column = 0;  // From 1, in code points.
  int length = 0;  // Of the marked text, in code points.
  std::string behavior;
  std::string node;
  std::string message;
  std::string hint;     // The likely fix, if there is one.
  std::string excerpt;  // The source line, clipped around the mark and safe to print.
  int excerptColumn = 0;
  std::string warning;  // Its code; empty for an error.
};

using Diagnostics = std::vector<Diagnostic>;

// The error as a compiler prints it, over several lines. `color` adds terminal escapes.
std::string render(const Diagnostic& diagnostic, bool color = false);
std::string render(const Diagnostics& diagnostics, bool color = false);

}  // namespace etho
