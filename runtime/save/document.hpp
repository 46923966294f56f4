// A save as a tree of JSON values, between its bytes and a world. It is built from first to last, and read in any
// order.
#pragma once

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "runtime/save/report.hpp"
#include "runtime/value/fault.hpp"
#include "schema/limits.hpp"

namespace etho {

inline constexpr int kSaveVersion = 1;

// What is wrong with a part of a save.
struct BadPart : std::exception {
  BadPart(const nlohmann::json* where, std::string text) : at(where), message(std::move(text)) {}

  const nlohmann::json* at;
  std::string message;
};

// Each of these throws BadPart if the part is not what is asked for.
class Part {
 public:
  explicit Part(const nlohmann::json& json) : json_(&json) {}

  bool isNull() const;
  bool boolean() const;
  bool isAboveZero() const;  // Or true.
  int64_t integer(int64_t least = INT64_MIN, int64_t most = INT64_MAX) const;
  size_t index(size_t count) const { return static_cast<size_t>(integer(0, static_cast<int64_t>(count) - 1)); }
  double real() const;
  std::string_view text() const;
  std::string bytes() const;  // A text that need not be UTF-8.

  size_t size() const;
  void expectSize(size_t size) const;
  Part item(size_t index) const;
  std::vector<Part> items() const;

  Part operator[](std::string_view key) const;
  std::optional<Part> find(std::string_view key) const;  // Nothing, too, if this is no object.
  bool flag(std::string_view key) const { return find(key) && (*this)[key].boolean(); }

  bool isSameAs(Part other) const;
  [[noreturn]] void fail(std::string message) const { throw BadPart(json_, std::move(message)); }

 private:
  const nlohmann::json* json_;
};

// A document may take only so much memory, by the world's limits; more is a Fault.
class Document {
 public:
  explicit Document(const Limits& limits);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;
  ~Document();

  // Both check the version and the checksum, or add them. A wrong save is a Fault.
  void decode(std::string_view bytes);
  std::string encode(SaveFormat format);

  // In place of decode(): whether the bytes can be read as far as the key that marks a save. Too many are a Fault.
  bool isSave(std::string_view bytes);

  Part root() const;
  uint64_t weight() const;
  Fault faultOf(const BadPart& bad) const;

  void null();
  void boolean(bool value);
  void integer(int64_t value);
  void real(double value);
  void text(std::string_view value);
  void beginList(size_t size);
  void beginObject();
  void key(std::string_view name);
  void end();

  // The value between these two goes to the list "shared", unless it is there already. Gives its place in that.
  void beginShared();
  uint64_t endShared();

 private:
  class Tree;

  std::unique_ptr<Tree> tree_;
};

}  // namespace etho
