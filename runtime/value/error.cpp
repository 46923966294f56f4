#include "runtime/value/error.hpp"

#include <array>

#include "schema/text.hpp"

namespace etho {

std::string_view name(ErrorCode code) {
  constexpr std::array<std::string_view, 13> kNames = {
      "endless-loop",  "too-deep",     "out-of-memory",  "division-by-zero", "out-of-range",
      "unknown-state", "no-instance",  "host-error",     "interrupted",      "refused",
      "bad-save",      "save-too-new", "would-lose-data"};
  return kNames[static_cast<size_t>(code)];
}

std::string render(const Error& error, bool color) {
  Diagnostic shown = static_cast<const Diagnostic&>(error);
  if (!error.instance.empty()) shown.message += concat(", in instance ", quote(error.instance));
  shown.message += concat(" [", name(error.code), "]");
  return render(shown, color);
}

}  // namespace etho
