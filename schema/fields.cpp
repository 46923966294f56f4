#include "schema/fields.hpp"

#include <algorithm>

namespace etho {

bool expectKind(const Json& json, Json::Kind kind, std::string_view what, Reporter& reporter, std::string_view hint) {
  if (json.is(kind) || (kind == Json::Kind::Float && json.isNumber())) return true;
  reporter.error(json.location(),
                 concat(what, " must be ", Json::describe(kind), ", not ", Json::describe(json.kind())),
                 std::string(hint));
  return false;
}

bool expectIdentifier(const Name& name, std::string_view what, Reporter& reporter) {
  if (isIdentifier(name.text)) return true;
  reporter.error(name.location, concat(quote(name.text), " cannot be the name of ", what),
                 isKeyword(name.text) ? "it is a word of the expression language"
                                      : "use letters, digits and '_', with no digit first");
  return false;
}

bool expectName(const Name& name, std::string_view what, Reporter& reporter) {
  if (isName(name.text)) return true;
  reporter.error(name.location, concat(quote(name.text), " cannot be the name of ", what),
                 "use letters, digits, spaces, '_' and '-'");
  return false;
}

Fields::Fields(const Json& json, std::string_view what, std::span<const std::string_view> keys, Reporter& reporter)
    : json_(json), what_(what), reporter_(reporter) {
  if (!expectKind(json, Json::Kind::Object, what, reporter)) return;
  for (const Json& member : json.items()) {
    const Name key = member.key();
    if (std::find(keys.begin(), keys.end(), key.text) != keys.end()) continue;
    if (key.text == "comment") {
      expectKind(member, Json::Kind::Text, "'comment'", reporter);
      continue;
    }
    const auto offer = [&](Suggestion& suggestion) {
      for (const std::string_view known : keys) {
        if (json.find(known) == nullptr) suggestion.consider(known);
      }
    };
    std::string meant = reporter.unknown(key, concat("unknown key ", quote(key.text), " in ", what), offer);
    if (meant.empty()) {
      hasStrayKey_ = true;
    } else {
      mistyped_.push_back({std::move(meant), &member});
    }
  }
}

const Json* Fields::optional(std::string_view key) const {
  if (const Json* found = json_.find(key)) return found;
  for (const Mistyped& slip : mistyped_) {
    if (slip.meant == key) return slip.value;
  }
  return nullptr;
}

const Json* Fields::required(std::string_view key) const {
  const Json* found = optional(key);
  if (found == nullptr && json_.is(Json::Kind::Object) && !hasStrayKey_) {
    const Location place = json_.key().location.at != nullptr ? json_.key().location : json_.location();
    reporter_.error(place, concat(what_, " needs the key ", quote(key)));
  }
  return found;
}

const Json* Fields::ofKind(const Json* json, Json::Kind kind) const {
  if (json == nullptr || json->is(kind)) return json;
  return expectKind(*json, kind, quote(json->key().text), reporter_) ? json : nullptr;
}

bool Fields::flag(std::string_view key) const {
  const Json* json = optional(key, Json::Kind::Bool);
  return json != nullptr && json->boolean();
}

std::optional<double> Fields::number(std::string_view key) const {
  const Json* json = optional(key, Json::Kind::Float);
  return json != nullptr ? std::optional(json->number()) : std::nullopt;
}

std::optional<int64_t> Fields::wholeNumber(std::string_view key, int64_t least, int64_t most) const {
  const Json* json = optional(key, Json::Kind::Float);
  if (json == nullptr) return std::nullopt;
  const std::optional<int64_t> value = json->wholeNumber();
  if (value && *value >= least && *value <= most) return value;
  std::string range;
  if (least != INT64_MIN)
    range = most == INT64_MAX ? concat(", ", least, " or more") : concat(" from ", least, " to ", most);
  reporter_.error(json->location(), concat(quote(key), " must be a whole number", range));
  return std::nullopt;
}

std::span<const Json> Fields::items(std::string_view key, Json::Kind kind) const {
  const Json* json = optional(key, kind);
  return json != nullptr ? json->items() : std::span<const Json>();
}

}  // namespace etho
