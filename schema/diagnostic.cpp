#include "schema/diagnostic.hpp"

#include <algorithm>
#include <string_view>

#include "schema/text.hpp"

namespace etho {

std::string render(const Diagnostic& diagnostic, bool color) {
  const auto paint = [color](std::string_view code, const std::string& text) {
    return color ? concat("\x1b[", code, "m", text, "\x1b[0m") : text;
  };
  std::string place = printable(diagnostic.file);
  if (diagnostic.line > 0) place += concat(":", diagnostic.line, ":", diagnostic.column);
  const bool isError = diagnostic.warning.empty();
  std::string out =
      concat(paint("1", place + ":"), " ", isError ? paint("1;31", "error:") : paint("1;35", "warning:"), " ");
  if (!diagnostic.node.empty()) out += concat("in node ", quote(diagnostic.node), ": ");
  out += concat(paint("1", diagnostic.message), isError ? "" : concat(" [", diagnostic.warning, "]"), "\n");

  const std::string number = std::to_string(diagnostic.line);
  const std::string gutter(number.size() + 2, ' ');
  if (!diagnostic.excerpt.empty()) {
    const int room = static_cast<int>(countCodePoints(diagnostic.excerpt)) - diagnostic.excerptColumn;
    const std::string mark = concat("^", std::string(std::max(0, std::min(diagnostic.length - 1, room)), '~'));
    out += concat(" ", number, " | ", diagnostic.excerpt, "\n");
    out += concat(gutter, "| ", std::string(diagnostic.excerptColumn - 1, ' '), paint("1;32", mark), "\n");
  }
  if (!diagnostic.hint.empty()) out += concat(gutter, paint("1;36", "help:"), " ", diagnostic.hint, "\n");
  return out;
}

std::string render(const Diagnostics& diagnostics, bool color) {
  std::string out;
  for (const Diagnostic& diagnostic : diagnostics) out += render(diagnostic, color);
  return out;
}

}  // namespace etho
