// A JSON file as its author wrote it, to change and write again: the order of keys, and the spelling of every number
// and text. Its depth is within kDeepestNesting, so code may recurse over it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "schema/diagnostic.hpp"
#include "schema/result.hpp"
#include "schema/source.hpp"

namespace etho::tools {

// A key, or a value that holds no others.
struct Token {
  static Token ofText(std::string_view text);

  std::string written;
  std::string text;  // What a string stands for.
  size_t at = 0;     // In the file, if it was read from one.
};

struct SourceValue {
  // A plain value is a number, true, false or null. One that is dropped waits to be taken out of its container.
  enum class Kind : uint8_t { Plain, Text, Array, Object, Dropped };

  static SourceValue plain(std::string written);
  static SourceValue ofText(std::string_view text);
  static SourceValue array();
  static SourceValue object();

  bool isText() const { return kind == Kind::Text; }
  bool isArray() const { return kind == Kind::Array; }
  bool isObject() const { return kind == Kind::Object; }
  bool isDropped() const { return kind == Kind::Dropped; }
  const std::string& text() const { return token.text; }
  const std::string& name() const { return key.text; }

  // These take a value of any kind, and find nothing in one of the wrong kind.
  SourceValue* find(std::string_view name);
  const SourceValue* find(std::string_view name) const;
  const SourceValue& operator[](std::string_view name) const;  // Null if it is not there.
  std::span<SourceValue> membersOf(std::string_view name);
  std::span<SourceValue> itemsOf(std::string_view name);
  std::span<SourceValue> oneOrMany();
  bool isTrue() const { return token.written == "true"; }
  bool isNull() const { return token.written == "null"; }

  // Takes the other's value, and keeps its own key and place.
  void assign(SourceValue other);

  // A new member goes before the first that follows it in `order`, or else last.
  SourceValue& set(std::string_view name, SourceValue value, std::span<const std::string_view> order = {});
  SourceValue& insert(size_t index, std::string_view name, SourceValue value);

  // The member, which is set to `empty` if it is missing. Throws a Refusal if it is of another kind.
  SourceValue& ensure(std::string_view name, SourceValue empty, std::span<const std::string_view> order = {});

  void erase(std::string_view name);
  void eraseIfEmpty(std::string_view name);

  Kind kind = Kind::Plain;
  bool afterBlankLine = false;
  Token key;
  Token token;
  std::vector<SourceValue> items;  // Or members. A repeated key is there twice.
};

struct SourceTree {
  // Fails with the loader's errors if the text is not JSON.
  static Result<SourceTree, Diagnostics> read(const Source& source);

  SourceValue root;
  bool hasByteOrderMark = false;
  bool hasCarriageReturns = false;  // As its first line ends.
};

}  // namespace etho::tools
