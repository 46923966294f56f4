// JSON that a test can change and write out again.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace etho::test {

struct JsonTree {
  // Throws if the text is not JSON.
  static JsonTree read(std::string text);
  std::string write(std::string_view betweenTokens = "") const;

  bool isObject() const { return token == "{"; }
  bool isList() const { return token == "["; }
  bool isText() const { return token.starts_with('"'); }
  std::string text() const { return token.substr(1, token.size() - 2); }

  JsonTree* find(std::string_view name);

  // Of an object. set() adds the member, or replaces it.
  JsonTree& set(const std::string& name, std::string json);
  void erase(std::string_view name);

  // Itself and all inside it, the outer first.
  void forEach(const std::function<void(JsonTree&)>& visit);

  std::string key;    // If it is a member.
  std::string token;  // As it is written, or the opening bracket.
  std::vector<JsonTree> items;
};

}  // namespace etho::test
