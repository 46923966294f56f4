// Goes back from JSON values to the text that they were read from.
#include "tools/view/as_written.hpp"

#include <utility>

namespace etho::tools {
namespace {

std::string_view tokenAt(Location location, const Source& source) {
  const std::string_view rest = std::string_view(source.text).substr(location.at - source.text.data());
  return rest.substr(0, tokenLength(rest));
}

// Recurses as deep as the JSON is nested, which is bounded.
void append(const Json& json, const Source& source, std::string& out) {
  const char* separator = "";
  if (json.is(Json::Kind::Array)) {
    out += '[';
    for (const Json& item : json.items()) {
      out += std::exchange(separator, ", ");
      append(item, source, out);
    }
    out += ']';
  } else if (json.is(Json::Kind::Object)) {
    out += '{';
    for (const Json* member : membersInOrder(&json)) {
      out.append(std::exchange(separator, ", ")).append(tokenAt(member->key().location, source)).append(": ");
      append(*member, source, out);
    }
    out += '}';
  } else {
    out += tokenAt(json.location(), source);
  }
}

}  // namespace

const Json* memberOf(const Json* object, std::string_view key) {
  return object != nullptr ? object->find(key) : nullptr;
}

std::vector<const Json*> membersInOrder(const Json* object) {
  std::vector<const Json*> members;
  if (object == nullptr || !object->is(Json::Kind::Object)) return members;
  members.reserve(object->items().size());
  for (const Json& member : object->items()) members.push_back(&member);
  std::sort(members.begin(), members.end(),
            [](const Json* a, const Json* b) { return a->location().at < b->location().at; });
  return members;
}

std::optional<std::string> textOf(const Json* json) {
  return json != nullptr && json->is(Json::Kind::Text) ? std::optional(std::string(json->text())) : std::nullopt;
}

std::string commentOf(const Json* object) { return textOf(memberOf(object, "comment")).value_or(""); }

std::string jsonText(const Json& json, const Source& source) {
  std::string out;
  append(json, source, out);
  return out;
}

}  // namespace etho::tools
