// Small helpers for UTF-8 text and for wording messages.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace etho {

// Joins texts and integers.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string out;
  const auto append = [&out]<class Part>(const Part& part) {
    if constexpr (std::is_integral_v<Part>) {
      out += std::to_string(part);
    } else {
      out += part;
    }
  };
  (append(parts), ...);
  return out;
}

constexpr bool startsCodePoint(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }
constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr char toLower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

size_t countCodePoints(std::string_view text);
std::string toLower(std::string_view text);

// The float nearest to a decimal number that is the whole text, with no blanks and no '+' before it. Nothing if it is
// too large for a float, or too small to differ from 0.
std::optional<double> readFloat(std::string_view text);

// The text with control characters and broken bytes replaced, one code point for one, so that it cannot steer a
// terminal.
std::string printable(std::string_view text);

// A user's word as messages show it: in quotes, printable, and clipped if it is very long.
std::string quote(std::string_view text);

}  // namespace etho
