#include "schema/type.hpp"
#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include "schema/text.hpp"

namespace etho {
namespace {

constexpr std::array<std::string_view, 16> kBaseNames = {"?",    "nothing", "machine", "T",       "map<K, V>", "K",
                                                         "V",    "bool",    "int",     "float",   "text",      "vec2",
                                                         "vec3", "quat",    "color",   "instance"};

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

// What stands in the brackets of "word<...>".
std::optional<std::string_view> inside(std::string_view word, std::string_view name) {
  if (!name.starts_with(word) || !name.ends_with('>')) return std::nullopt;
  name = trim(name.substr(word.size()));
  return name.starts_with('<') ? std::optional(trim(name.substr(1, name.size() - 2))) : std::nullopt;
}

}  // namespace

std::optional<Type> Type::intern(Base base, std::string_view name, std::vector<Field> fields, bool add) {
  static std::mutex mutex;
  static auto& shapes = *new std::map<std::string, Shape>();  // Never freed: a host's statics may hold types.

  std::string key = concat(static_cast<int>(base), " ", name);
  for (const auto& [field, type, offset] : fields) {
    key += concat(",", field, ",", static_cast<int>(type.base_), ",", type.depth(), ",",
                  reinterpret_cast<uintptr_t>(type.shape_));
  }

  const std::lock_guard lock(mutex);
  if (!add && !shapes.contains(key)) return std::nullopt;
  const auto [entry, isNew] = shapes.try_emplace(std::move(key));
  Shape& shape = entry->second;
  if (isNew) {
    shape.name = name;
    shape.fields = std::move(fields);
    for (Field& field : shape.fields) {
      field.offset = shape.width;
      for (const uint16_t slot : field.type.references()) shape.references.push_back(field.offset + slot);
      shape.width += field.type.width();
      shape.nesting = std::max(shape.nesting, field.type.nesting() + 1);
    }
  }
  Type type(base);
  type.shape_ = &shape;
  if (base == Base::Struct) type.width_ = shape.width;
  return type;
}

Type Type::host(std::string_view name) { return *intern(Base::Host, name, {}); }
Type Type::instanceOf(std::string_view behavior) { return *intern(Base::Instance, behavior, {}); }
Type Type::map(Type key, Type value) { return *intern(Base::Map, "", {{"key", key}, {"value", value}}); }

Type Type::structure(std::string_view name, std::vector<Field> fields) {
  return *intern(Base::Struct, name, std::move(fields));
}

std::optional<Type> Type::parse(std::string_view name, const Finder& find) {
  if (std::count(name.begin(), name.end(), '<') > kDeepest) return std::nullopt;  // Which bounds the recursion.
  name = trim(name);
  if (const auto items = inside("list", name)) {
    const std::optional<Type> item = parse(*items, find);
    return item ? std::optional(item->list()) : std::nullopt;
  }
  if (const auto both = inside("map", name); both && both->find(',') != std::string_view::npos) {
    const std::optional<Type> key = parse(both->substr(0, both->find(',')), find);
    const auto value = key && key->canBeKey() ? parse(both->substr(both->find(',') + 1), find) : std::nullopt;
    return value ? std::optional(map(*key, *value)) : std::nullopt;
  }
  if (const auto behavior = inside("instance", name)) return find ? find(*behavior, Base::Instance) : std::nullopt;
  for (const Type type : kNamedTypes) {
    if (name == type.name()) return type;
  }
  if (name.find_first_of("<>,") != std::string_view::npos) return std::nullopt;
  const Base base = name.find(':') != std::string_view::npos ? Base::Host : Base::Struct;
  return find ? find(name, base) : intern(Base::Host, name, {}, false);
}

std::string Type::name() const {
  if (isList()) return concat("list<", item().name(), ">");
  if (isMap()) return concat("map<", key().name(), ", ", value().name(), ">");
  if (shape_ == nullptr) return std::string(kBaseNames[static_cast<size_t>(base_)]);
  return isInstance() ? concat("instance<", shape_->name, ">") : shape_->name;
}

std::string_view Type::behavior() const {
  return isInstance() && shape_ != nullptr ? std::string_view(shape_->name) : "";
}

int Type::nesting() const { return depth_ + (shape_ != nullptr ? shape_->nesting : 0); }

std::optional<Field> findField(Type type, std::string_view name) {
  if (const size_t index = type.components().find(name); name.size() == 1 && index != std::string_view::npos)
    return Field{std::string(name), kFloat, static_cast<uint16_t>(index)};
  for (const Field& field : type.fields()) {
    if (type.isStruct() && field.name == name) return field;
  }
  return std::nullopt;
}

std::string withArticle(Type type) {
  if (type == kEmptyList) return "an empty list";
  if (type == kAny.list()) return "a list";
  if (type == kAnyMap) return "a map";
  const std::string name = printable(type.name());
  return (std::string_view("aeio").find(toLower(name[0])) != std::string_view::npos ? "an " : "a ") + name;
}

}  // namespace etho
