// The JSON that manifests and the command are written in.
#include "e2e/json_output.hpp"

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

}  // namespace

// A path need not be valid UTF-8.
std::string oneLine(const JsonOutput& json) { return json.dump(-1, ' ', false, JsonOutput::error_handler_t::replace); }

std::string layOut(const JsonOutput& json) { return layOut(json, "", 0) + "\n"; }

}  // namespace etho
