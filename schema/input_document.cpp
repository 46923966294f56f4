#include "schema/input_document.hpp"
#include "schema/fields.hpp"
#include "schema/format.hpp"

namespace etho {
namespace {

std::vector<std::string> readKeys(const Json* json, Reporter& reporter) {
  std::vector<std::string> keys;
  if (json == nullptr) return keys;
  for (const Json& key : oneOrMany(*json)) {
    if (expectKind(key, Json::Kind::Text, "a key", reporter)) keys.push_back(toLower(key.text()));
  }
  return keys;
}

}  // namespace

InputDocument readInput(const Json& json, bool topOfFile, Reporter& reporter) {
  static constexpr std::string_view kKeys[] = {"actions", "axes", "etho", "$schema"};
  const Fields fields(json, "'input'", std::span(kKeys).first(topOfFile ? 4 : 2), reporter);
  if (topOfFile) checkFileHeader(fields, reporter);

  InputDocument input;
  for (const Json& action : fields.items("actions", Json::Kind::Object)) {
    expectName(action.key(), "an action", reporter);
    input.actions.push_back({action.key(), readKeys(&action, reporter), {}});
  }
  for (const Json& axis : fields.items("axes", Json::Kind::Object)) {
    expectName(axis.key(), "an axis", reporter);
    if (!expectKind(axis, Json::Kind::Object, "an axis", reporter, R"(write { "negative": "A", "positive": "D" })"))
      continue;
    const Fields ends(axis, "an axis", {"negative", "positive"}, reporter);
    input.axes.push_back(
        {axis.key(), readKeys(ends.optional("positive"), reporter), readKeys(ends.optional("negative"), reporter)});
  }
  return input;
}

}  // namespace etho
