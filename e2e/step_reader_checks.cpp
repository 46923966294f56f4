// Reads the checks of an `expect` step.
#include <algorithm>
#include <charconv>
#include <utility>

#include "e2e/comparison.hpp"
#include "e2e/step_reader.hpp"

namespace etho {

std::vector<std::string_view> expectableErrors() {
  std::vector<std::string_view> codes = {kInvalid};
  for (uint8_t code = 0; ErrorCode{code} != ErrorCode::Refused; ++code) codes.push_back(name(ErrorCode{code}));
  return codes;
}

void StepReader::readExpect(const Fields& /*fields*/, const Json& value, std::string_view /*key*/) {
  const Fields fields(value, "'expect'",
                      {"log", "states", "variables", "calls", "cancelled", "suspended", "error", "error_node", "report",
                       "hash", "same_as", "differs_from"},
                      reporter_);
  const size_t first = steps_.size();
  readErrorCheck(fields);
  readLogCheck(fields);
  const auto states = fields.items("states", Kind::Object);
  const auto variables = fields.items("variables", Kind::Object);

  // A step that is itself malformed must not pass by expecting the scene to be invalid.
  if (reporter_.count() != errorsBeforeStep_) steps_.resize(first);

  for (const Json& member : states) add(member, Expectation(readStateCheck(member)));
  for (const Json& member : variables) add(member, Expectation(readVariable(member)));
  if (const Json* calls = fields.optional("calls", Kind::Array)) add(*calls, Expectation(host_.calls(*calls, false)));
  if (const Json* calls = fields.optional("cancelled", Kind::Array))
    add(*calls, Expectation(host_.calls(*calls, true)));
  if (const Json* codes = fields.optional("suspended", Kind::Object)) add(*codes, Expectation(readSuspended(*codes)));
  if (const Json* list = fields.optional("report", Kind::Array)) add(*list, Expectation(readReport(*list)));
  readHashChecks(fields);
}

SuspendedCheck StepReader::readSuspended(const Json& codes) {
  SuspendedCheck check;
  for (const Json& code : codes.items()) {
    const bool hasName = code.key().text.find('#') == std::string_view::npos;
    if (hasName) names_.instance(code.key());
    if (!expectKind(code, Kind::Text, "an error code", reporter_)) continue;
    expectErrorCode(code);
    check.codes.emplace(code.key().text, code.text());
  }
  return check;
}

void StepReader::readErrorCheck(const Fields& fields) {
  const Json* code = fields.optional("error", Kind::Text);
  const Json* node = fields.optional("error_node", Kind::Text);
  if (node != nullptr && fields.optional("error") == nullptr) {
    reporter_.error(node->key().location, "'error_node' needs an 'error' beside it");
  }
  if (code == nullptr) return;
  if (code->text() != kNoError) expectErrorCode(*code);
  add(*code, Expectation(ErrorCheck{std::string(code->text()), textOf(node)}));
}

void StepReader::readLogCheck(const Fields& fields) {
  const Json* log = fields.optional("log", Kind::Array);
  if (log == nullptr) return;
  LogCheck check;
  for (const Json& line : log->items()) {
    if (line.find("bytes") != nullptr) {
      check.lines.push_back(names_.value(kText, line).value_or("").asText());
    } else if (expectKind(line, Kind::Text, "a line of 'log'", reporter_)) {
      check.lines.emplace_back(line.text());
    }
  }
  add(*log, Expectation(std::move(check)));
}

StateCheck StepReader::readStateCheck(const Json& member) {
  const auto target = names_.machine(member.key());
  const bool named = !member.is(Kind::Null) && expectKind(member, Kind::Text, "a state", reporter_);
  if (target && named) names_.state(target->id, member.name());
  const auto [instance, machine] = target.value_or(StepNames::Target<MachineId>());
  return {std::string(member.key().text), instance, machine, textOf(named ? &member : nullptr)};
}

// A path and its value.
VariableCheck StepReader::readVariable(const Json& member) {
  const auto target = names_.variable(member.key());
  std::optional<Value> value = target ? names_.value(target->id, member) : std::nullopt;
  const auto [instance, variable] = target.value_or(StepNames::Target<VariableId>());
  return {std::string(member.key().text), instance, variable, std::move(value).value_or(Value())};
}

void StepReader::readHashChecks(const Fields& fields) {
  for (const std::string_view key : {"same_as", "differs_from"}) {
    const Json* name = fields.optional(key, Kind::Text);
    if (const Kept* kept = name != nullptr ? findKept(*name, "save or snapshot") : nullptr)
      add(*name, Expectation(HashCheck{kept->slot, 0, key == "same_as"}));
  }
  const Json* digits = fields.optional("hash", Kind::Text);
  if (digits == nullptr) return;
  HashCheck check;
  std::from_chars(digits->text().data(), digits->text().data() + digits->text().size(), check.hash, 16);
  if (hashText(check.hash) != digits->text())
    reporter_.error(digits->location(), "a hash is 16 hexadecimal digits, in lower case");
  add(*digits, Expectation(check));
}

ReportCheck StepReader::readReport(const Json& list) {
  ReportCheck check;
  for (const Json& entry : list.items()) {
    const Fields fields(entry, "an entry of 'report'", {"subject", "loss", "count", "says"}, reporter_);
    check.entries.push_back({textOf(fields.optional("subject", Kind::Text)),
                             fields.optional("loss") != nullptr ? std::optional(fields.flag("loss")) : std::nullopt,
                             fields.wholeNumber("count", 0), textOf(fields.optional("says", Kind::Text))});
  }
  return check;
}

void StepReader::expectErrorCode(const Json& code) { expectOneOf(code, "error code", expectableErrors()); }

bool StepReader::expectOneOf(const Json& word, std::string_view what, const std::vector<std::string_view>& words) {
  if (std::find(words.begin(), words.end(), word.text()) != words.end()) return true;
  reporter_.unknown(word.name(), concat("unknown ", what, " ", quote(word.text())), [&](Suggestion& suggestion) {
    for (const std::string_view known : words) suggestion.consider(known);
  });
  return false;
}

}  // namespace etho
