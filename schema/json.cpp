#include "schema/json.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace etho {
namespace {

struct Escape {
  size_t written;
  size_t decoded;
};

Escape measureCharacter(const char* at) {
  if (at[0] != '\\') return {1, 1};
  if (at[1] != 'u') return {2, 1};
  unsigned point = 0;
  std::from_chars(at + 2, at + 6, point, 16);
  if (point >= 0xD800 && point < 0xDC00) return {12, 4};
  if (point >= 0x800) return {6, 3};
  return {6, point >= 0x80 ? 2U : 1U};
}

const char* skipDecoded(const char* at, size_t bytes) {
  for (size_t done = 0; done < bytes && *at != '"';) {
    const Escape character = measureCharacter(at);
    at += character.written;
    done += character.decoded;
  }
  return at;
}

}  // namespace

std::optional<int64_t> Json::wholeNumber() const {
  if (is(Kind::Int)) return integer_;
  // -2^63 is left out: the ints just below it round to it as floats.
  if (!is(Kind::Float) || std::trunc(number_) != number_ || std::abs(number_) >= 0x1p63) return std::nullopt;
  return static_cast<int64_t>(number_);
}

const Json* Json::find(std::string_view key) const {
  if (!is(Kind::Object)) return nullptr;
  const Json* end = items_ + size_;
  const Json* found = std::partition_point(items_, end, [key](const Json& member) { return member.key_ < key; });
  return found != end && found->key_ == key ? found : nullptr;
}

Location Json::locate(size_t offset, size_t length) const {
  if (!escaped_) return {at_ + 1 + offset, std::max<size_t>(length, 1)};
  const char* begin = skipDecoded(at_ + 1, offset);
  return {begin, std::max<size_t>(skipDecoded(begin, length) - begin, 1)};
}

std::string_view Json::describe(Kind kind) {
  constexpr std::array<std::string_view, 7> kNames = {"null",   "true or false", "a number", "a number",
                                                      "a text", "a list",        "an object"};
  return kNames[static_cast<size_t>(kind)];
}

size_t byteOrderMarkSize(std::string_view text) { return text.starts_with("\xEF\xBB\xBF") ? 3 : 0; }

size_t tokenLength(std::string_view text) {
  if (!text.starts_with('"')) return std::clamp<size_t>(text.find_first_of(" \t\r\n,:[]{}\""), 1, text.size() + 1);
  size_t end = 1;
  while (end < text.size() && text[end] != '"' && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

}  // namespace etho
