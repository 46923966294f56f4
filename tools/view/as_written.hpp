// Parts of a file in its author's order and spelling, which documents do not keep.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "schema/json.hpp"

namespace etho::tools {

// Each of these takes null, or a value of the wrong kind, for one that has nothing in it.
const Json* memberOf(const Json* object, std::string_view key);
std::vector<const Json*> membersInOrder(const Json* object);
std::optional<std::string> textOf(const Json* json);
std::string commentOf(const Json* object);

// On one line.
std::string jsonText(const Json& json, const Source& source);

// For documents that have a `name`.
template <class Document>
std::vector<const Document*> inWrittenOrder(const std::vector<Document>& documents) {
  std::vector<const Document*> all;
  all.reserve(documents.size());
  for (const Document& document : documents) all.push_back(&document);
  std::sort(all.begin(), all.end(), [](const Document* a, const Document* b) {
    return std::less<>()(a->name.location.at, b->name.location.at);
  });
  return all;
}

}  // namespace etho::tools
