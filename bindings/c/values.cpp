#include "bindings/c/values.hpp"

#include <array>
#include <cstring>
#include <mutex>
#include <unordered_map>

#include "bindings/c/boundary.hpp"
#include "schema/names.hpp"
#include "schema/text.hpp"

namespace etho::c {
namespace {

// C counts the bases from the first that a host can meet.
constexpr etho_type kHiddenBases = static_cast<etho_type>(Type::Base::Bool) - ETHO_BOOL;
static_assert(static_cast<etho_type>(Type::Base::Instance) - kHiddenBases == ETHO_INSTANCE);

// Host types, maps and structs are numbered as they come, after the types that the header names.
class NumberedTypes {
 public:
  struct Entry {
    Type type;
    std::vector<etho_field> fields;
  };

  static NumberedTypes& all() {
    static NumberedTypes& types = *new NumberedTypes();  // Never freed: a host's statics may call the API.
    return types;
  }

  // Recurses as deep as the type is nested, which is bounded.
  etho_type numberOf(Type type) {
    const std::lock_guard lock(mutex_);
    const std::string name = type.name();
    for (auto [same, end] = byName_.equal_range(name); same != end; ++same) {
      if (entries_[same->second].type == type) return kFirst + same->second;
    }
    Entry entry{type, {}};
    for (const Field& field : type.fields()) entry.fields.push_back({field.name.c_str(), toC(field.type)});
    const auto index = static_cast<etho_type>(entries_.size());
    if (kFirst + index == ETHO_LIST) reject(ETHO_REFUSED, "there are too many types");
    entries_.push_back(std::move(entry));
    byName_.emplace(name, index);
    return kFirst + index;
  }

  // Null for any other number, such as a list's.
  const Entry* find(etho_type number) {
    if (number < kFirst || number >= ETHO_LIST) return nullptr;
    const std::lock_guard lock(mutex_);
    return number - kFirst < entries_.size() ? &entries_[number - kFirst] : nullptr;
  }

 private:
  static constexpr etho_type kFirst = ETHO_INSTANCE + 1;

  std::recursive_mutex mutex_;
  std::deque<Entry> entries_;
  std::unordered_multimap<std::string, etho_type> byName_;  // Two libraries' structs can share a name.
};

Type typeFromC(etho_type type) {
  const etho_type base = type % ETHO_LIST;
  const auto depth = static_cast<int>(type / ETHO_LIST);
  const NumberedTypes::Entry* numbered = NumberedTypes::all().find(base);
  if (base == 0 || (base > ETHO_INSTANCE && numbered == nullptr) || depth > Type::kDeepest)
    reject(ETHO_REFUSED, concat("a value has the type ", type, ", which is none"));
  return (numbered != nullptr ? numbered->type : Type(static_cast<Type::Base>(base + kHiddenBases))).withDepth(depth);
}

std::span<const etho_value> partsOf(const etho_value& value, Type type) {
  if (type.isMap()) {
    if (value.as.map.count > SIZE_MAX / 2) reject(ETHO_REFUSED, "'map.count' is too large");
    return needArray(value.as.map.entries, 2 * value.as.map.count, "map.entries");
  }
  const size_t count = value.as.list.count;
  if (type.isStruct() && count != type.fields().size())
    reject(ETHO_REFUSED, concat(withArticle(type), " has ", type.fields().size(), " fields, not ", count));
  return needArray(value.as.list.items, count, "list.items");
}

Value collectionFromC(const etho_value& value, Type type) {
  std::vector<Value> items;
  for (const etho_value& item : partsOf(value, type)) {
    // Checked first, so that the type bounds the depth even of a list that holds itself.
    const Type needed = Value::typeOfItem(type, items.size()).untyped();
    if (const Type given = typeFromC(item.type); given != needed) {
      reject(ETHO_REFUSED,
             concat(withArticle(type), " cannot hold ", withArticle(given), " in place of ", withArticle(needed)));
    }
    items.push_back(fromC(item));
  }
  return Value::of(type, std::move(items));
}

}  // namespace

etho_type toC(Type type) {
  const etho_type base = type.base() <= Type::Base::Instance ? static_cast<etho_type>(type.base()) - kHiddenBases
                                                             : NumberedTypes::all().numberOf(type.innermost());
  return base + type.depth() * ETHO_LIST;
}

etho_type_info describe(etho_type type) {
  const Type described = typeFromC(type);
  const NumberedTypes::Entry* numbered = NumberedTypes::all().find(type);
  return {keep(described.name()), described.isMap(), numbered != nullptr ? numbered->fields.data() : nullptr,
          described.fields().size()};
}

Type declareHostType(std::string_view name) {
  const size_t colon = name.find(':');
  if (colon == std::string_view::npos || !isIdentifier(name.substr(0, colon)) || !isIdentifier(name.substr(colon + 1)))
    reject(ETHO_REFUSED, concat("name the type like 'game:entity', not ", quote(name)));
  return Type::host(name);
}

Type parseType(std::string_view name) {
  const std::optional<Type> type = Type::parse(name);
  if (!type) reject(ETHO_NOT_FOUND, concat("there is no type ", quote(name)));
  return *type;
}

std::string_view fromC(etho_text text) { return {needArray(text.data, text.size, "text.data").data(), text.size}; }

Value fromC(const etho_value& value) {
  const Type type = typeFromC(value.type);
  if (type == kText) return std::string(fromC(value.as.text));
  if (!isPlain(type)) return collectionFromC(value, type);
  if (type == kBool) return value.as.boolean != 0;
  std::array<Slot, Type::kMostComponents> slots{};
  std::memcpy(slots.data(), &value.as, type.width() * sizeof(Slot));
  slots.back() ^= componentMask(type, slots.size() - 1);
  return Value::fromSlots(type, slots);
}

etho_value plainToC(const Value& value, etho_type type) {
  etho_value plain{type, {.quat = {}}};
  std::memcpy(&plain.as, value.slots().data(), value.slots().size_bytes());
  if (type == ETHO_QUAT) plain.as.quat.w = value.asQuat().w;
  return plain;
}

etho_value ValueViews::add(Value value) {
  const etho_type type = toC(value.type());
  return view(values_.emplace_back(std::move(value)), type);
}

etho_value ValueViews::view(const Value& value, etho_type type) {
  etho_value viewed = plainToC(value, type);
  if (value.type() == kText) {
    viewed.as.text = {value.asText().data(), value.asText().size()};
  } else if (!isPlain(value.type())) {
    const NumberedTypes::Entry* shape = NumberedTypes::all().find(type);
    std::vector<etho_value>& items = lists_.emplace_back();
    for (const Value& item : value.items()) {
      items.push_back(
          view(item, shape != nullptr ? shape->fields[items.size() % shape->fields.size()].type : type - ETHO_LIST));
    }
    if (value.type().isMap()) {
      viewed.as.map = {items.data(), items.size() / 2};
    } else {
      viewed.as.list = {items.data(), items.size()};
    }
  }
  return viewed;
}

}  // namespace etho::c
