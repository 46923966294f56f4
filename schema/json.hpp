// JSON in which every value and key knows its place in the file.
// An object's members are sorted by key, so the order in which they were written never reaches a result (rule 1.1).
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "schema/source.hpp"

namespace etho {

class Reporter;

inline constexpr size_t kLargestFile = size_t{64} << 20U;
inline constexpr int kDeepestNesting = 128;

class Json {
 public:
  enum class Kind : uint8_t { Null, Bool, Int, Float, Text, Array, Object };

  Kind kind() const { return kind_; }
  bool is(Kind kind) const { return kind_ == kind; }
  bool isNumber() const { return is(Kind::Int) || is(Kind::Float); }

  bool boolean() const { return integer_ != 0; }
  double number() const { return is(Kind::Int) ? static_cast<double>(integer_) : number_; }
  std::optional<int64_t> wholeNumber() const;  // Also for a float such as 5.0 (rule 2.1).
  std::string_view text() const { return {text_, size_}; }
  Name name() const { return {text(), location()}; }

  // An array's items or an object's members; empty for anything else.
  std::span<const Json> items() const {
    return is(Kind::Array) || is(Kind::Object) ? std::span(items_, size_) : std::span<const Json>();
  }
  const Json* find(std::string_view key) const;
  Name key() const { return {key_, {keyAt_}}; }

  Location location() const { return {at_}; }

  // Where part of a text was written, escapes and all.
  Location locate(size_t offset, size_t length) const;

  // For messages: "a number", "a list", ...
  static std::string_view describe(Kind kind);

 private:
  friend class JsonBuilder;

  Kind kind_ = Kind::Null;
  bool escaped_ = false;
  uint32_t size_ = 0;
  // NOLINTBEGIN(readability-identifier-naming): these are private members too.
  union {
    int64_t integer_ = 0;
    double number_;
    const char* text_;
    const Json* items_;
  };
  // NOLINTEND(readability-identifier-naming)
  const char* at_ = nullptr;
  const char* keyAt_ = nullptr;
  std::string_view key_;
};

// Owns a file's text and all of the values in it.
class JsonFile {
 public:
  JsonFile(Source source, Reporter& reporter);
  JsonFile(const JsonFile&) = delete;
  JsonFile& operator=(const JsonFile&) = delete;
  ~JsonFile() = default;

  const Source& source() const { return source_; }

  // Null if the file is not JSON; the reporter has been told why.
  const Json* root() const { return root_; }

 private:
  friend class JsonBuilder;

  Source source_;
  std::vector<std::vector<Json>> blocks_;
  std::deque<std::string> unescaped_;
  const Json* root_ = nullptr;
};

size_t byteOrderMarkSize(std::string_view text);

// The length of the JSON token that `text` begins with.
size_t tokenLength(std::string_view text);

}  // namespace etho
