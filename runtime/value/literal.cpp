#include "runtime/value/literal.hpp"

#include <algorithm>
#include <array>

#include "schema/text.hpp"

namespace etho {
namespace {

using Kind = Json::Kind;

// Dearer than any ints read as floats, so that 5.0 + 1 stays a float.
constexpr int kWholeFloatAsInt = 16;
constexpr int kArrayAsVector = 4;

bool isVector(const Json& json, Type type) {
  const auto items = json.items();
  return json.is(Kind::Array) && static_cast<int>(items.size()) == type.width() &&
         std::all_of(items.begin(), items.end(), [](const Json& item) { return item.isNumber(); });
}

std::optional<int> singleCost(const Json& json, Type type) {
  const auto costIf = [](bool fits, int cost) { return fits ? std::optional(cost) : std::nullopt; };
  if (type.isVector()) return costIf(isVector(json, type), kArrayAsVector);
  if (type.isHost()) return costIf(json.is(Kind::Null) || json.is(Kind::Int), kArrayAsVector);
  if (type == kInt) return costIf(json.wholeNumber().has_value(), json.is(Kind::Int) ? 0 : kWholeFloatAsInt);
  if (type == kFloat) return costIf(json.isNumber(), json.is(Kind::Int) ? 1 : 0);
  return costIf(!json.is(Kind::Array) && type == naturalType(json), 0);
}

Value readSingle(const Json& json, Type type) {
  if (type == kBool) return json.boolean();
  if (type == kInt) return json.wholeNumber().value_or(0);
  if (type == kFloat) return json.number();
  if (type == kText) return std::string(json.text());
  std::array<Slot, Type::kWidest> slots{toSlot(json.wholeNumber().value_or(0))};
  std::transform(json.items().begin(), json.items().end(), slots.begin(),
                 [](const Json& item) { return toSlot(item.number()); });
  return Value::fromSlots(type, slots);
}

void reportMismatch(const Json& json, Type type, Reporter& reporter) {
  const Type natural = json.is(Kind::Array) || json.is(Kind::Null) ? Type() : naturalType(json);
  std::string found = natural.isValid() ? withArticle(natural) : std::string(Json::describe(json.kind()));
  if (json.is(Kind::Array)) found += concat(" of ", json.items().size());
  std::string hint;
  if (type.isVector()) {
    hint = type == kVec2 ? "write two numbers: [x, y]" : "write three numbers: [x, y, z]";
  } else if (type.isHost()) {
    hint = "write its number, or null";
  } else if (type == kInstance && json.is(Kind::Text)) {
    hint = "only scenes and scenarios can name an instance";
  } else if (json.is(Kind::Object)) {
    hint = "only a literal can stand here";
  }
  reporter.error(json.location(), concat("expected ", withArticle(type), ", not ", found), std::move(hint));
}

}  // namespace

std::optional<Value> readLiteral(const Json& json, Type type, Reporter& reporter, const InstanceFinder& findInstance) {
  if (!type.isValid()) return std::nullopt;
  if (type.isList() && json.is(Kind::Array)) {
    std::vector<Value> items;
    items.reserve(json.items().size());
    for (const Json& written : json.items()) {
      std::optional<Value> item = readLiteral(written, type.item(), reporter, findInstance);
      if (!item) return std::nullopt;
      items.push_back(std::move(*item));
    }
    return Value::list(type.item(), std::move(items));
  }
  if (type == kInstance && json.is(Kind::Text) && findInstance) return findInstance(json.name());
  if (singleCost(json, type)) return readSingle(json, type);
  reportMismatch(json, type, reporter);
  return std::nullopt;
}

Type naturalType(const Json& json) {
  switch (json.kind()) {
    case Kind::Null: return kInstance;
    case Kind::Bool: return kBool;
    case Kind::Int: return kInt;
    case Kind::Float: return kFloat;
    case Kind::Text: return kText;
    case Kind::Object: return {};
    case Kind::Array: break;
  }
  Type item = kEmptyList.item();
  for (const Json& written : json.items()) item = commonType(item, naturalType(written));
  return item.isValid() ? item.list() : Type();
}

std::optional<int> conversionCost(const Json& json, Type type) {
  if (!type.isList() || !json.is(Kind::Array)) return singleCost(json, type);
  int cost = 0;
  for (const Json& item : json.items()) {
    const std::optional<int> itemCost = conversionCost(item, type.item());
    if (!itemCost) return std::nullopt;
    cost = std::max(cost, *itemCost);
  }
  return cost;
}

Type commonType(Type a, Type b) {
  if (a.base() == Type::Base::Nothing && a.depth() <= b.depth()) return b;
  if (b.base() == Type::Base::Nothing && b.depth() <= a.depth()) return a;
  if (a == b) return a;
  const auto isNumeric = [](Type type) { return type.base() == Type::Base::Int || type.base() == Type::Base::Float; };
  return isNumeric(a) && isNumeric(b) && a.depth() == b.depth() ? Type(Type::Base::Float, a.depth()) : Type();
}

}  // namespace etho
