// Reads an object whose keys the format fixes. Each mistake is reported once, and then reads as "not there".
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "schema/json.hpp"
#include "schema/reporter.hpp"

namespace etho {

// Report and return false unless the value is what is asked for. `what` names the value in the message.
bool expectKind(const Json& json, Json::Kind kind, std::string_view what, Reporter& reporter,
                std::string_view hint = {});
bool expectIdentifier(const Name& name, std::string_view what, Reporter& reporter);
bool expectName(const Name& name, std::string_view what, Reporter& reporter);

// A value that may be written alone or as a list.
inline std::span<const Json> oneOrMany(const Json& json) {
  return json.is(Json::Kind::Array) ? json.items() : std::span(&json, 1);
}

class Fields {
 public:
  // Reports all keys but `keys` and "comment". `what` names the object in messages, as in "a node".
  Fields(const Json& json, std::string_view what, std::span<const std::string_view> keys, Reporter& reporter);
  Fields(const Json& json, std::string_view what, std::initializer_list<std::string_view> keys, Reporter& reporter)
      : Fields(json, what, std::span(keys.begin(), keys.size()), reporter) {}

  const Json* optional(std::string_view key) const;
  const Json* optional(std::string_view key, Json::Kind kind) const { return ofKind(optional(key), kind); }
  const Json* required(std::string_view key) const;
  const Json* required(std::string_view key, Json::Kind kind) const { return ofKind(required(key), kind); }

  bool flag(std::string_view key) const;
  std::optional<double> number(std::string_view key) const;
  std::optional<int64_t> wholeNumber(std::string_view key, int64_t least, int64_t most = INT64_MAX) const;

  // The members or items of a key that may be left out.
  std::span<const Json> items(std::string_view key, Json::Kind kind) const;

 private:
  const Json* ofKind(const Json* json, Json::Kind kind) const;

  struct Mistyped {
    std::string meant;
    const Json* value;
  };

  const Json& json_;
  std::string_view what_;
  Reporter& reporter_;
  std::vector<Mistyped> mistyped_;  // Read as the key that was meant, so that one slip gives one error.
  bool hasStrayKey_ = false;
};

}  // namespace etho
