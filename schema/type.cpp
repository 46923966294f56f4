#include "schema/type.hpp"

#include <algorithm>
#include <array>

namespace etho {
namespace {

constexpr std::array<std::string_view, 11> kBaseNames = {"?",     "nothing", "machine", "T",    "bool",    "int",
                                                         "float", "text",    "vec2",    "vec3", "instance"};

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

}  // namespace

std::optional<Type> Type::parse(std::string_view name) {
  int depth = 0;
  for (name = trim(name); name.starts_with("list<") && name.ends_with('>') && depth < kDeepest; ++depth) {
    name = trim(name.substr(5, name.size() - 6));
  }
  for (const Type type : kNamedTypes) {
    if (name == type.name()) return Type(type.base(), depth);
  }
  return std::nullopt;
}

std::string Type::name() const {
  std::string out;
  for (int i = 0; i < depth_; ++i) out += "list<";
  out += kBaseNames[static_cast<size_t>(base_)];
  return out.append(depth_, '>');
}

std::string withArticle(Type type) {
  if (type == kEmptyList) return "an empty list";
  if (type == kAny.list()) return "a list";
  const std::string name = type.name();
  return (name[0] == 'i' ? "an " : "a ") + name;
}

}  // namespace etho
