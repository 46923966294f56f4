#include "schema/type.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <vector>

namespace etho {
namespace {

constexpr std::array<std::string_view, 11> kBaseNames = {"?",     "nothing", "machine", "T",    "bool",    "int",
                                                         "float", "text",    "vec2",    "vec3", "instance"};

class HostTypes {
 public:
  static HostTypes& all() {
    static HostTypes types;
    return types;
  }

  std::optional<Type::Base> find(std::string_view name, bool add) {
    const std::lock_guard lock(mutex_);
    const auto number = static_cast<size_t>(std::find(names_.begin(), names_.end(), name) - names_.begin());
    if (number == names_.size()) {
      if (!add || number + kFirst > UINT16_MAX) return std::nullopt;
      names_.emplace_back(name);
    }
    return static_cast<Type::Base>(kFirst + number);
  }

  std::string nameOf(Type::Base base) {
    const std::lock_guard lock(mutex_);
    return names_[static_cast<size_t>(base) - kFirst];
  }

 private:
  static constexpr auto kFirst = static_cast<size_t>(Type::Base::FirstHost);

  std::mutex mutex_;
  std::vector<std::string> names_;
};

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

}  // namespace

Type Type::host(std::string_view name) { return Type(HostTypes::all().find(name, true).value_or(Base::Invalid)); }

std::optional<Type> Type::parse(std::string_view name) {
  int depth = 0;
  for (name = trim(name); name.starts_with("list<") && name.ends_with('>') && depth < kDeepest; ++depth) {
    name = trim(name.substr(5, name.size() - 6));
  }
  for (const Type type : kNamedTypes) {
    if (name == type.name()) return Type(type.base(), depth);
  }
  const std::optional<Base> host = HostTypes::all().find(name, false);
  return host ? std::optional(Type(*host, depth)) : std::nullopt;
}

std::string Type::name() const {
  std::string out;
  for (int i = 0; i < depth_; ++i) out += "list<";
  out += innermost().isHost() ? HostTypes::all().nameOf(base_) : std::string(kBaseNames[static_cast<size_t>(base_)]);
  return out.append(depth_, '>');
}

std::string withArticle(Type type) {
  if (type == kEmptyList) return "an empty list";
  if (type == kAny.list()) return "a list";
  const std::string name = type.name();
  return (name[0] == 'i' ? "an " : "a ") + name;
}

}  // namespace etho
