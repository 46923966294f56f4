#include "schema/text.hpp"

#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <iterator>

namespace etho {

// Eight bytes at a time, since graphs measure texts in every tick.
size_t countCodePoints(std::string_view text) {
  constexpr uint64_t kEachByte = 0x0101010101010101U;
  size_t count = text.size();
  for (uint64_t bytes = 0; text.size() >= sizeof(bytes); text.remove_prefix(sizeof(bytes))) {
    std::memcpy(&bytes, text.data(), sizeof(bytes));
    count -= (bytes >> 7U & ~bytes >> 6U & kEachByte) * kEachByte >> 56U;
  }
  for (const char byte : text) count -= startsCodePoint(byte) ? 0 : 1;
  return count;
}

std::string toLower(std::string_view text) {
  std::string out(text);
  for (char& c : out) c = toLower(c);
  return out;
}

std::string printable(std::string_view text) {
  constexpr char32_t kReplacement = 0xFFFD;
  std::string valid;
  utf8::unchecked::replace_invalid(text.begin(), text.end(), std::back_inserter(valid), kReplacement);
  std::string out;
  for (auto at = valid.cbegin(); at != valid.cend();) {
    const char32_t point = utf8::unchecked::next(at);
    const bool control = point < 0x20 || (point >= 0x7F && point < 0xA0);
    const char32_t shown = point == '\t' ? U' ' : kReplacement;
    utf8::unchecked::append(control ? shown : point, std::back_inserter(out));
  }
  return out;
}

std::optional<double> readFloat(std::string_view text) {
#ifdef __cpp_lib_to_chars
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool isRead = error == std::errc() && end == text.data() + text.size();
#else
  // libc++ before 20 has no from_chars for floats. strtod takes more spellings, and the decimal point of the locale.
  if (text.empty() || text[0] == '+' || text.find_first_not_of("0123456789+-.eE") != text.npos) return std::nullopt;
  const bool isZero = text.find_first_of("123456789") >= text.find_first_of("eE");
  std::string local(text);
  if (const size_t point = text.find('.'); point != text.npos)
    local.replace(point, 1, std::localeconv()->decimal_point);
  char* end = nullptr;
  const double number = std::strtod(local.c_str(), &end);
  const bool isRead = *end == '\0' && (number != 0 || isZero);
#endif
  return isRead && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::string quote(std::string_view text) {
  size_t end = std::min<size_t>(text.size(), 80);
  while (end > 0 && end < text.size() && !startsCodePoint(text[end])) --end;
  return concat("'", printable(text.substr(0, end)), end < text.size() ? "...'" : "'");
}

}  // namespace etho
