#include "schema/json_syntax.hpp"

#include <utf8.h>

#include <algorithm>
#include <string>

#include "schema/json.hpp"
#include "schema/reporter.hpp"

namespace etho {
namespace {

std::string_view skipSpace(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

// The parser's message without its code, its position and its echo of the input.
std::string plainCause(std::string_view cause) {
  const size_t dash = cause.find(" - ");
  cause = cause.substr(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
  return printable(cause.substr(0, std::min<size_t>(cause.find("; last read"), 160)));
}

bool reportEncoding(std::string_view text, Reporter& reporter) {
  const char* save = "save the file as UTF-8";
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || text.substr(0, 2).find('\0') < 2) {
    reporter.error({text.data(), 1}, "the file is not UTF-8; it looks like UTF-16", save);
    return true;
  }
  const auto* broken = utf8::find_invalid(text.data(), text.data() + text.size());
  if (broken == text.data() + text.size()) return false;
  reporter.error({broken, 1}, "invalid UTF-8", save);
  return true;
}

void reportEarlyEnd(const SyntaxFault& fault, Reporter& reporter) {
  if (fault.openedAt == nullptr) {
    reporter.error({fault.lastGood, 1}, "the file is empty", R"(a file begins with { "etho": 1, ...)");
  } else {
    reporter.error({fault.openedAt, 1}, concat("the file ends before this ", quote({fault.openedAt, 1}), " is closed"));
  }
}

}  // namespace

void reportSyntaxFault(const SyntaxFault& fault, Reporter& reporter) {
  if (reportEncoding(fault.text, reporter)) return;
  const std::string_view gap = skipSpace(fault.text.substr(fault.lastGood - fault.text.data()));
  const bool separated = fault.openedAt != nullptr && (gap.starts_with(',') || gap.starts_with(':'));
  const std::string_view next = separated ? skipSpace(gap.substr(1)) : gap;
  const Location place{next.data()};
  const auto says = [&](std::string_view words) { return fault.cause.find(words) != std::string_view::npos; };
  const auto beginsWithAny = [&](auto... starts) { return (next.starts_with(starts) || ...); };

  if (next.empty()) {
    reportEarlyEnd(fault, reporter);
  } else if (beginsWithAny("//", "/*", "#")) {
    reporter.error(place, "JSON has no comments", R"(remove it, or write "comment": "..." in an object)");
  } else if (gap.starts_with(',') && beginsWithAny("]", "}")) {
    reporter.error({gap.data(), 1}, "JSON allows no trailing comma", "remove this comma");
  } else if (beginsWithAny("'", "\u201C", "\u201D", "\u201E", "\u2018", "\u2019")) {
    reporter.error(place, "JSON texts and keys take straight double quotes", R"(write "like this")");
  } else if (beginsWithAny("\u00A0", "\u200B", "\uFEFF")) {
    reporter.error({next.data(), 1}, "an invisible character that is no plain space", "retype the spacing here");
  } else if (fault.openedAt == nullptr && fault.lastGood > fault.text.data() + byteOrderMarkSize(fault.text)) {
    reporter.error(place, "text goes on after the end of the JSON", "check the brackets before this place");
  } else if (says("U+000A") || says("U+000D") || says("missing closing quote")) {
    reporter.error(place, "this text is not closed on its line", R"(add the closing ", or write \n for a line break)");
  } else if (says("invalid string")) {
    reporter.error({fault.stoppedAt, 1}, plainCause(fault.cause));
  } else if (says("number overflow")) {
    reporter.error(place, "this number is too large for a float");
  } else if (!separated && !beginsWithAny("]", "}", ",", ":") && (says("expected '}'") || says("expected ']'"))) {
    reporter.error(place, "a comma is missing before this");
  } else if (says("invalid literal")) {
    reporter.error(place, concat("unexpected ", quote(next.substr(0, tokenLength(next)))),
                   "texts and keys go in double quotes; true, false and null are lower case");
  } else {
    reporter.error(place, concat("broken JSON: ", plainCause(fault.cause)));
  }
}

}  // namespace etho
