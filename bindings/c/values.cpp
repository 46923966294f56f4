#include "bindings/c/values.hpp"

#include <array>
#include <atomic>
#include <cstring>

#include "bindings/c/boundary.hpp"
#include "schema/names.hpp"
#include "schema/text.hpp"

namespace etho::c {
namespace {

// C counts the bases from the first that a host can meet.
constexpr etho_type kHiddenBases = static_cast<etho_type>(Type::Base::Bool) - ETHO_BOOL;
static_assert(static_cast<etho_type>(Type::Base::Instance) - kHiddenBases == ETHO_INSTANCE);

// Host types are numbered as they come, so all up to the highest are real.
std::atomic<etho_type> highestBase = ETHO_INSTANCE;

Type typeFromC(etho_type type) {
  const etho_type base = type % ETHO_LIST;
  if (base == 0 || base > highestBase || type / ETHO_LIST > Type::kDeepest)
    reject(ETHO_REFUSED, concat("a value has the type ", type, ", which is none"));
  return Type(static_cast<Type::Base>(base + kHiddenBases), static_cast<int>(type / ETHO_LIST));
}

Value listFromC(const etho_value& list, Type itemType) {
  std::vector<Value> items;
  for (const etho_value& item : needArray(list.as.list.items, list.as.list.count, "list.items")) {
    // Checked first, so that the type bounds the depth even of a list that holds itself.
    if (const Type type = typeFromC(item.type); type != itemType)
      reject(ETHO_REFUSED, concat(withArticle(itemType.list()), " cannot hold ", withArticle(type)));
    items.push_back(fromC(item));
  }
  return Value::list(itemType, std::move(items));
}

}  // namespace

etho_type toC(Type type) { return static_cast<etho_type>(type.base()) - kHiddenBases + type.depth() * ETHO_LIST; }

Type declareHostType(std::string_view name) {
  const size_t colon = name.find(':');
  if (colon == std::string_view::npos || !isIdentifier(name.substr(0, colon)) || !isIdentifier(name.substr(colon + 1)))
    reject(ETHO_REFUSED, concat("name the type like 'game:entity', not ", quote(name)));
  const Type type = Type::host(name);
  if (!type.isValid()) reject(ETHO_REFUSED, "there are too many types");
  for (etho_type seen = highestBase; seen < toC(type);) highestBase.compare_exchange_weak(seen, toC(type));
  return type;
}

Type parseType(std::string_view name) {
  const std::optional<Type> type = Type::parse(name);
  if (!type) reject(ETHO_NOT_FOUND, concat("there is no type ", quote(name)));
  return *type;
}

std::string_view fromC(etho_text text) { return {needArray(text.data, text.size, "text.data").data(), text.size}; }

Value fromC(const etho_value& value) {
  const Type type = typeFromC(value.type);
  if (type.isList()) return listFromC(value, type.item());
  if (type == kText) return std::string(fromC(value.as.text));
  if (type == kBool) return value.as.boolean != 0;
  std::array<Slot, Type::kWidest> slots{};
  std::memcpy(slots.data(), &value.as, type.width() * sizeof(Slot));
  return Value::fromSlots(type, slots);
}

etho_value plainToC(const Value& value) {
  etho_value plain{toC(value.type()), {.vector = {}}};
  std::memcpy(&plain.as, value.slots().data(), value.slots().size_bytes());
  return plain;
}

etho_value ValueViews::add(Value value) { return view(values_.emplace_back(std::move(value))); }

etho_value ValueViews::view(const Value& value) {
  etho_value viewed = plainToC(value);
  if (value.type().isList()) {
    std::vector<etho_value>& items = lists_.emplace_back();
    for (const Value& item : value.items()) items.push_back(view(item));
    viewed.as.list = {items.data(), items.size()};
  } else if (value.type() == kText) {
    viewed.as.text = {value.asText().data(), value.asText().size()};
  }
  return viewed;
}

}  // namespace etho::c
