// What a name may look like (rule 1.2), and which name a mistyped one probably meant.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "schema/text.hpp"

namespace etho {

constexpr bool isIdentifierCharacter(char c) {
  return isDigit(c) || (toLower(c) >= 'a' && toLower(c) <= 'z') || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

// For a node type or a value type with a prefix, when no such one is known.
inline constexpr std::string_view kHostHint =
    "the host declares this; outside the host, give etho its manifest with --manifest";

bool isKeyword(std::string_view word);

// For variables, parameters and events.
bool isIdentifier(std::string_view name);

// For nodes, machines, states, behaviors and instances.
bool isName(std::string_view name);

// The spelling by which node types are compared: lower case, without spaces and underscores.
std::string foldNodeType(std::string_view type);

// A node type as an expression calls it: "Move toward" is move_toward.
std::string snakeCase(std::string_view type);

// Is shown the names that would have been right, and words the likely fix for one that is not.
class Suggestion {
 public:
  explicit Suggestion(std::string_view wrong) : wrong_(toLower(wrong)) {}

  void consider(std::string_view candidate);

  // The closest candidate, or "" if none is close.
  const std::string& best() const { return best_; }

  // "did you mean ...?", or else the candidates if they are few, or else "".
  std::string hint() const;

 private:
  std::string wrong_;
  std::string best_;
  size_t bestDistance_ = 0;
  std::vector<std::string> few_;
  size_t count_ = 0;
};

// How errors and profiles know a node: by its id or, in a function, as "function.id".
inline std::string nodeName(std::string_view function, std::string_view id) {
  return concat(function, function.empty() || id.empty() ? "" : ".", id);
}

}  // namespace etho
