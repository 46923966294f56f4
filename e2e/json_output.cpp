// The JSON that manifests, recordings and the command are written in.
#include "e2e/json_output.hpp"

#include <utf8.h>

#include <cmath>

#include "e2e/step.hpp"
#include "runtime/value/text_form.hpp"
#include "schema/text.hpp"

namespace etho {
namespace {

constexpr size_t kWidth = 120;

std::string layOut(const JsonOutput& json, const std::string& indent, size_t column) {
  std::string flat = oneLine(json);
  if (!json.is_structured() || json.empty() || column + flat.size() < kWidth) return flat;
  const std::string inner = indent + "  ";
  std::string lines;
  for (const auto& item : json.items()) {
    const std::string start = json.is_object() ? concat(inner, oneLine(item.key()), ": ") : inner;
    lines += concat(lines.empty() ? "" : ",\n", start, layOut(item.value(), inner, start.size()));
  }
  return concat(flat.substr(0, 1), "\n", lines, "\n", indent, flat.substr(flat.size() - 1));
}

// JSON has no number for what is not finite.
JsonOutput numberOf(double value) { return std::isfinite(value) ? JsonOutput(value) : JsonOutput(floatText(value)); }

JsonOutput literalOfText(const std::string& text) {
  if (utf8::is_valid(text)) return text;
  return {{"bytes", std::vector<uint8_t>(text.begin(), text.end())}};
}

// A key or a string that is not UTF-8, if there is one.
const std::string* findBrokenText(const JsonOutput& json) {
  for (std::vector pending = {&json}; !pending.empty();) {
    const JsonOutput& part = *pending.back();
    pending.pop_back();
    if (const auto* text = part.get_ptr<const std::string*>(); text != nullptr && !utf8::is_valid(*text)) return text;
    for (auto item = part.begin(); part.is_structured() && item != part.end(); ++item) {
      if (part.is_object() && !utf8::is_valid(item.key())) return &item.key();
      pending.push_back(&*item);
    }
  }
  return nullptr;
}

}  // namespace

// Recurses as deep as a type is nested, which is bounded.
JsonOutput literalOf(const Value& value, const World* world) {
  const Type type = value.type();
  if (type == kBool) return value.asBool();
  if (type == kFloat) return numberOf(value.asFloat());
  if (type == kText) return literalOfText(value.asText());
  if (type == kInt || (type.isHost() && value.asInt() != 0)) return value.asInt();
  if (type.isInstance() && value.asInstance() && world != nullptr) return addressOf(*world, value.asInstance());
  if (type.isInstance() || type.isHost() || !type.isValid()) return nullptr;

  JsonOutput items = type.isStruct() ? JsonOutput::object() : JsonOutput::array();
  const std::vector<Value>& parts = value.items();
  for (size_t i = 0; i < parts.size(); ++i) {
    JsonOutput part = literalOf(parts[i], world);
    if (type.isStruct()) {
      items[type.fields()[i].name] = std::move(part);
    } else if (type.isMap()) {  // As pairs, which keep their order and take keys of any type.
      items.push_back(JsonOutput::array({std::move(part), literalOf(parts[++i], world)}));
    } else {
      items.push_back(std::move(part));
    }
  }
  for (int i = 0; type.isVector() && i < type.width(); ++i) items.push_back(numberOf(value.component(i)));
  return items;
}

// A path need not be valid UTF-8.
std::string oneLine(const JsonOutput& json) { return json.dump(-1, ' ', false, JsonOutput::error_handler_t::replace); }

std::string oneLine(const JsonOutput& json, std::string& flaw) {
  std::string line = oneLine(json);
  const bool isInDoubt = flaw.empty() && line.find("\xEF\xBF\xBD") != std::string::npos;
  if (const std::string* broken = isInDoubt ? findBrokenText(json) : nullptr)
    flaw = concat(quote(*broken), " is not UTF-8, so a scenario cannot hold it");
  return line;
}

std::string layOut(const JsonOutput& json) { return layOut(json, "", 0) + "\n"; }

}  // namespace etho
