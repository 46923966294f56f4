#include "runtime/value/literal.hpp"

#include <algorithm>
#include <array>

#include <charconv>
#include <limits>
#include <set>
#include "runtime/value/text_form.hpp"
#include "schema/text.hpp"

namespace etho {
namespace {

using Kind = Json::Kind;

// Dearer than any ints read as floats, so that 5.0 + 1 stays a float.
constexpr int kWholeFloatAsInt = 16;
constexpr int kArrayAsVector = 4;

// "#rrggbb" or "#rrggbbaa".
std::optional<Color> readHexColor(std::string_view text) {
  if (!text.starts_with('#') || (text.size() != 7 && text.size() != 9)) return std::nullopt;
  uint32_t bits = 0;
  if (std::from_chars(text.data() + 1, text.data() + text.size(), bits, 16).ptr != text.data() + text.size())
    return std::nullopt;
  if (text.size() == 7) bits = bits << 8U | 0xFFU;
  const auto channel = [bits](unsigned shift) { return (bits >> shift & 0xFFU) / 255.0; };
  return Color{channel(24), channel(16), channel(8), channel(0)};
}

bool isVector(const Json& json, Type type) {
  if (json.is(Kind::Text)) return type == kColor && readHexColor(json.text());
  const auto items = json.items();
  return json.is(Kind::Array) &&
         (static_cast<int>(items.size()) == type.width() || (type == kColor && items.size() == 3)) &&
         std::all_of(items.begin(), items.end(), [](const Json& item) { return item.isNumber(); });
}

std::optional<int> singleCost(const Json& json, Type type) {
  const auto costIf = [](bool fits, int cost) { return fits ? std::optional(cost) : std::nullopt; };
  // Three numbers are a vec3 rather than a colour.
  if (type.isVector()) return costIf(isVector(json, type), kArrayAsVector + (type == kColor ? 1 : 0));
  if (type.isStruct() || type.isMap())
    return costIf(json.is(Kind::Object) || (type.isMap() && json.is(Kind::Array)), kArrayAsVector);
  if (type.isHost()) return costIf(json.is(Kind::Null) || json.is(Kind::Int), kArrayAsVector);
  if (type == kInt) return costIf(json.wholeNumber().has_value(), json.is(Kind::Int) ? 0 : kWholeFloatAsInt);
  if (type == kFloat) return costIf(json.isNumber(), json.is(Kind::Int) ? 1 : 0);
  return costIf(!json.is(Kind::Array) && type.untyped() == naturalType(json), 0);
}

Value readSingle(const Json& json, Type type) {
  if (type == kBool) return json.boolean();
  if (type == kInt) return json.wholeNumber().value_or(0);
  if (type == kFloat) return json.number();
  if (type == kText) return std::string(json.text());
  if (!type.isVector()) return Value::fromSlots(type, std::array{toSlot(json.wholeNumber().value_or(0))});
  if (json.is(Kind::Text)) return readHexColor(json.text()).value_or(Color());
  std::array<double, Type::kMostComponents> components{0, 0, 0, 1};
  std::transform(json.items().begin(), json.items().end(), components.begin(),
                 [](const Json& item) { return item.number(); });
  return Value::fromComponents(type, std::span(components).first(type.width()));
}

std::optional<double> readFloat(const Json& json) { return json.isNumber() ? json.number() : notFinite(json); }

// {"bytes": [104, 255]}
std::optional<Value> readBytes(const Json& json) {
  const Json* bytes = json.find("bytes");
  if (bytes == nullptr || !bytes->is(Kind::Array) || json.items().size() != 1) return std::nullopt;
  std::string text;
  for (const Json& item : bytes->items()) {
    const int64_t byte = item.wholeNumber().value_or(-1);
    if (byte < 0 || byte > UINT8_MAX) return std::nullopt;
    text += static_cast<char>(byte);
  }
  return text;
}

std::optional<Value> readBeyondJson(const Json& json, Type type) {
  if (type == kText) return readBytes(json);
  if (type == kFloat) return notFinite(json);
  if (!type.isVector() || !json.is(Kind::Array) || std::ssize(json.items()) != type.width()) return std::nullopt;
  std::vector<double> components;
  for (const Json& item : json.items()) {
    const std::optional<double> component = readFloat(item);
    if (!component) return std::nullopt;
    components.push_back(*component);
  }
  return Value::fromComponents(type, components);
}

void reportMismatch(const Json& json, Type type, Reporter& reporter) {
  const Type natural = json.is(Kind::Array) || json.is(Kind::Null) ? Type() : naturalType(json);
  std::string found = natural.isValid() ? withArticle(natural) : std::string(Json::describe(json.kind()));
  if (json.is(Kind::Array)) found += concat(" of ", json.items().size());
  std::string hint;
  if (type == kColor) {
    hint = R"(write [r, g, b], [r, g, b, a] or "#rrggbb")";
  } else if (type == kQuat) {
    hint = "write four numbers: [x, y, z, w]";
  } else if (type.isVector()) {
    hint = type == kVec2 ? "write two numbers: [x, y]" : "write three numbers: [x, y, z]";
  } else if (type.isStruct() || type.isMap()) {
    hint = type.isMap() ? "write an object, or a list of [key, value] pairs" : "write an object of its fields";
  } else if (type.isHost()) {
    hint = "write its number, or null";
  } else if (type.isInstance() && json.is(Kind::Text)) {
    hint = "only scenes and scenarios can name an instance";
  } else if (json.is(Kind::Object)) {
    hint = "only a literal can stand here";
  }
  reporter.error(json.location(), concat("expected ", withArticle(type), ", not ", found), std::move(hint));
}

// Recurses as deep as the JSON is nested, which is bounded.
struct LiteralReader {
  std::optional<Value> read(const Json& json, Type type) const {
    if (type.isList() && json.is(Kind::Array)) return readList(json, type);
    if (type.isInstance() && json.is(Kind::Text) && findInstance) return findInstance(json.name(), type);
    if (!singleCost(json, type)) {
      if (std::optional<Value> value = findInstance ? readBeyondJson(json, type) : std::nullopt) return value;
      reportMismatch(json, type, reporter);
      return std::nullopt;
    }
    if (type.isStruct()) return readStruct(json, type);
    return type.isMap() ? readMap(json, type) : readSingle(json, type);
  }

  std::optional<Value> readList(const Json& json, Type type) const {
    std::vector<Value> items;
    items.reserve(json.items().size());
    for (const Json& written : json.items()) {
      std::optional<Value> item = read(written, type.item());
      if (!item) return std::nullopt;
      items.push_back(std::move(*item));
    }
    return Value::of(type, std::move(items));
  }

  std::optional<Value> readStruct(const Json& json, Type type) const {
    for (const Json& member : json.items()) {
      if (findField(type, member.key().text)) continue;
      reportMissingField(type, member.key(), reporter);
      return std::nullopt;
    }
    std::vector<Value> fields;
    for (const Field& field : type.fields()) {
      const Json* written = json.find(field.name);
      std::optional<Value> value = written != nullptr ? read(*written, field.type) : Value::defaultOf(field.type);
      if (!value) return std::nullopt;
      reporter.spend(written != nullptr ? 1 : value->countParts());
      fields.push_back(std::move(*value));
    }
    return Value::of(type, std::move(fields));
  }

  std::optional<Value> readKey(const Name& key, Type type) const {
    if (type == kText) return std::string(key.text);
    if (type.isInstance() && findInstance) return findInstance(key, type);
    int64_t number = 0;
    std::from_chars(key.text.data(), key.text.data() + key.text.size(), number);
    if (!type.isInstance() && std::to_string(number) == key.text)
      return Value::fromSlots(type, std::array{toSlot(number)});
    reporter.error(key.location, concat("the key ", quote(key.text), " is not ", withArticle(type)));
    return std::nullopt;
  }

  std::optional<Value> readMap(const Json& json, Type type) const {
    std::vector<std::pair<Value, Value>> entries;
    std::set<std::pair<Slot, std::string>> seen;
    const bool inPairs = json.is(Kind::Array);
    for (const Json& written : json.items()) {
      if (inPairs && (!written.is(Kind::Array) || written.items().size() != 2)) {
        reporter.error(written.location(), "each entry of a map must be a pair: [key, value]");
        return std::nullopt;
      }
      auto key = inPairs ? read(written.items()[0], type.key()) : readKey(written.key(), type.key());
      auto value = key ? read(inPairs ? written.items()[1] : written, type.value()) : std::nullopt;
      if (!value) return std::nullopt;
      if (!seen.emplace(key->slots()[0], key->asText()).second) {
        reporter.error(written.location(), "the map has this key already");
        return std::nullopt;
      }
      entries.emplace_back(std::move(*key), std::move(*value));
    }
    if (!inPairs && type.key() == kInt)
      std::sort(entries.begin(), entries.end(),
                [](const auto& a, const auto& b) { return a.first.asInt() < b.first.asInt(); });

    std::vector<Value> items;
    for (auto& [key, value] : entries) {
      items.push_back(std::move(key));
      items.push_back(std::move(value));
    }
    return Value::of(type, std::move(items));
  }

  Reporter& reporter;
  const InstanceFinder& findInstance;
};

}  // namespace

std::optional<Value> readLiteral(const Json& json, Type type, Reporter& reporter, const InstanceFinder& findInstance) {
  return type.isValid() ? LiteralReader{reporter, findInstance}.read(json, type) : std::nullopt;
}

std::optional<double> notFinite(const Json& literal) {
  using Float = std::numeric_limits<double>;
  for (const double value : {Float::infinity(), -Float::infinity(), Float::quiet_NaN()}) {
    if (literal.is(Kind::Text) && literal.text() == floatText(value)) return value;
  }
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
  if (a.untyped() == b.untyped()) return a.untyped();
  const auto isNumeric = [](Type type) { return type.base() == Type::Base::Int || type.base() == Type::Base::Float; };
  return isNumeric(a) && isNumeric(b) && a.depth() == b.depth() ? kFloat.withDepth(a.depth()) : Type();
}

void reportMissingField(Type type, const Name& name, Reporter& reporter) {
  const std::string message =
      concat(withArticle(type), " has no ", type.isStruct() ? "field " : "component ", quote(name.text));
  if (type.isReference()) {
    const char* hint = type.isMap() ? "write map[key]" : "";
    return reporter.error(name.location, message, name.text == "length" ? "write length(...)" : hint);
  }
  reporter.unknown(name, message, [&](Suggestion& suggestion) {
    for (const char& component : type.components()) suggestion.consider({&component, 1});
    for (const Field& field : type.fields()) suggestion.consider(field.name);
  });
}

}  // namespace etho
