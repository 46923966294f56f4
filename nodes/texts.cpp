// The nodes of texts.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "nodes/sequences.hpp"
#include "nodes/text_search.hpp"
#include "runtime/value/portable_math.hpp"
#include "schema/text.hpp"

namespace etho {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr uint64_t kMostDecimals = 20;

// An input that the procedure will go through.
std::string_view scan(ProcedureCall& call, size_t input) {
  call.fuel.chargeItems(sizeOf(call.input(input)));
  return textOf(call.input(input));
}

// Makes room for all of the result, so that add() never moves it.
void reserveText(ProcedureCall& call, uint64_t bytes) {
  if (bytes > 0) reserve(call, call.output(0), kText, bytes);
}

void add(ProcedureCall& call, std::string_view piece) { call.heap->append(call.output(0), piece); }

void give(ProcedureCall& call, std::string_view text) {
  reserveText(call, text.size());
  add(call, text);
}

// The text's first code points, or all if it has fewer.
std::string_view front(std::string_view text, uint64_t count) {
  size_t end = 0;
  for (; count > 0 && end < text.size(); --count)
    end = std::find_if(text.begin() + end + 1, text.end(), startsCodePoint) - text.begin();
  return text.substr(0, end);
}

// Shows `visit` what lies around the separators or, if the separator is empty, each code point.
void forEachPiece(std::string_view text, std::string_view separator, auto visit) {
  if (separator.empty()) {
    for (; !text.empty(); text.remove_prefix(front(text, 1).size())) visit(front(text, 1));
    return;
  }
  for (size_t end = findPart(text, separator); end != kNowhere; end = findPart(text, separator)) {
    visit(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  visit(text);
}

uint64_t countPieces(std::string_view text, std::string_view separator) {
  uint64_t count = 0;
  forEachPiece(text, separator, [&](std::string_view /*piece*/) { ++count; });
  return count;
}

// A sum that stops at the largest number, as times() does.
uint64_t plus(uint64_t a, uint64_t b) { return a + std::min(b, UINT64_MAX - a); }

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\n\v\f\r";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

void startsWith(ProcedureCall& call) { call.output(0) = toSlot(textOf(call.input(0)).starts_with(scan(call, 1))); }
void endsWith(ProcedureCall& call) { call.output(0) = toSlot(textOf(call.input(0)).ends_with(scan(call, 1))); }
void trim(ProcedureCall& call) { give(call, trimmed(scan(call, 0))); }

template <char kFrom, char kTo>
void changeCase(ProcedureCall& call) {
  give(call, textOf(call.input(0)));
  if (call.output(0) == 0) return;
  for (char& letter : std::span(objectAt(call.output(0))->bytes(), sizeOf(call.output(0)))) {
    if (letter >= kFrom && letter <= kFrom + ('z' - 'a')) letter = static_cast<char>(letter - kFrom + kTo);
  }
}

void replace(ProcedureCall& call) {
  const std::string_view text = scan(call, 0);
  const std::string_view part = textOf(call.input(1));
  const std::string_view replacement = textOf(call.input(2));
  if (part.empty()) return give(call, text);
  const uint64_t found = countPieces(text, part) - 1;
  reserveText(call, plus(text.size() - found * part.size(), times(found, replacement.size())));
  std::string_view between;
  forEachPiece(text, part, [&](std::string_view piece) {
    add(call, std::exchange(between, replacement));
    add(call, piece);
  });
}

void split(ProcedureCall& call) {
  const std::string_view text = scan(call, 0);
  const std::string_view separator = textOf(call.input(1));
  if (text.empty()) return;
  Object& list = reserve(call, call.output(0), kText.list(), countPieces(text, separator));
  forEachPiece(text, separator, [&](std::string_view piece) {
    Slot item = 0;
    call.heap->append(item, piece);
    list.slots()[list.size++] = item;
  });
}

void joinTexts(ProcedureCall& call) {
  const std::span<const Slot> pieces = itemSlots(call.input(0), kText);
  const std::string_view separator = textOf(call.input(1));
  if (pieces.empty()) return;
  call.fuel.chargeItems(pieces.size());
  uint64_t bytes = times(pieces.size() - 1, separator.size());
  for (const Slot piece : pieces) bytes = plus(bytes, sizeOf(piece));
  reserveText(call, bytes);
  std::string_view between;
  for (const Slot piece : pieces) {
    add(call, std::exchange(between, separator));
    add(call, textOf(piece));
  }
}

void addCopies(ProcedureCall& call, std::string_view text, uint64_t count) {
  for (uint64_t i = 0; i < count && !text.empty(); ++i) add(call, text);
}

void repeatText(ProcedureCall& call) {
  const uint64_t count = asCount(call.input(1));
  reserveText(call, times(sizeOf(call.input(0)), count));
  addCopies(call, textOf(call.input(0)), count);
}

template <bool kOnLeft>
void pad(ProcedureCall& call) {
  const std::string_view text = scan(call, 0);
  const std::string_view fill = scan(call, 2);
  const uint64_t length = countCodePoints(text);
  const uint64_t width = asCount(call.input(1));
  const uint64_t fillLength = countCodePoints(fill);
  if (width <= length || fillLength == 0) return give(call, text);
  const uint64_t copies = (width - length) / fillLength;
  const std::string_view rest = front(fill, (width - length) % fillLength);
  reserveText(call, plus(text.size() + rest.size(), times(copies, fill.size())));
  if (!kOnLeft) add(call, text);
  addCopies(call, fill, copies);
  add(call, rest);
  if (kOnLeft) add(call, text);
}

void formatNumber(ProcedureCall& call) {
  const auto decimals = static_cast<int>(std::min(asCount(call.input(1)), kMostDecimals));
  const auto given = fromSlot<double>(call.input(0));
  const double value = decimals == 0 ? portable::round(given) : given;

  // to_chars takes an exact half to the even digit. Such a number ends in 25 or 75, so raising it carries nothing.
  const bool isHalf = std::fmod(std::abs(value) * static_cast<double>(uint64_t{2} << decimals), 2) == 1;
  std::array<char, 312 + kMostDecimals> digits{};  // The largest float has 309.
  char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::fixed,
                            decimals + (isHalf ? 1 : 0))
                  .ptr;
  if (isHalf) ++*(--end - 1);

  std::string_view text(digits.data(), end);
  if (text.starts_with('-') && text.find_first_not_of("-0.") == kNowhere) text.remove_prefix(1);
  give(call, std::isnan(value) ? "nan" : text);
}

std::optional<int64_t> readInt(std::string_view text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

template <auto kRead>
void parse(ProcedureCall& call) {
  std::string_view text = trimmed(scan(call, 0));
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto number = kRead(text);
  call.output(0) = number ? toSlot(*number) : call.input(1);
}

void declareConversions(Registry& nodes) {
  nodes.pure("To text", "A value as Log would print it.").in("value").joins({kAny});

  nodes.pure("Format number", "A number with so many decimals, from 0 to 20. Halves go away from 0.")
      .in("value", "decimals")
      .builds({kFloat, kInt}, kText, formatNumber);

  nodes.pure("Parse int", "The int that a text spells in decimal, with any blanks around it, or else the fallback.")
      .in("text", "fallback")
      .byDefault(0)
      .inspects({kText, kInt}, kInt, parse<readInt>);

  nodes.pure("Parse float", "The finite float that a text spells, with any blanks around it, or else the fallback.")
      .in("text", "fallback")
      .byDefault(0.0)
      .inspects({kText, kFloat}, kFloat, parse<readFloat>);
}

}  // namespace

void containsText(ProcedureCall& call) {
  call.output(0) = toSlot(findPart(scan(call, 0), textOf(call.input(1))) != kNowhere);
}

void indexInText(ProcedureCall& call) {
  const std::string_view text = scan(call, 0);
  const size_t at = findPart(text, textOf(call.input(1)));
  call.output(0) = at == kNowhere ? toSlot(-1) : countCodePoints(text.substr(0, at));
}

void sliceText(ProcedureCall& call) {
  const std::string_view head = front(textOf(call.input(0)), asCount(call.input(2)));
  call.fuel.chargeItems(head.size());
  give(call, head.substr(front(head, asCount(call.input(1))).size()));
}

void declareTextNodes(Registry& nodes) {
  nodes.family("Texts");
  declareConversions(nodes);

  nodes.pure("Starts with", "Whether a text begins with a part.")
      .in("text", "part")
      .inspects({kText, kText}, kBool, startsWith);
  nodes.pure("Ends with", "Whether a text ends with a part.")
      .in("text", "part")
      .inspects({kText, kText}, kBool, endsWith);

  nodes.pure("Upper", "A text with a to z in upper case. Letters outside ASCII stay as they are.")
      .in("text")
      .builds({kText}, kText, changeCase<'a', 'A'>);
  nodes.pure("Lower", "A text with A to Z in lower case. Letters outside ASCII stay as they are.")
      .in("text")
      .builds({kText}, kText, changeCase<'A', 'a'>);

  nodes.pure("Trim", "A text without the ASCII spaces, tabs and line breaks at its ends.")
      .in("text")
      .builds({kText}, kText, trim);

  nodes
      .pure("Replace",
            "A text with each 'old' in it, from the left, replaced by 'new'. An empty 'old' changes nothing.")
      .in("text", "old", "new")
      .builds({kText, kText, kText}, kText, replace);

  nodes.pure("Split", "The pieces around a separator, or the code points if it is empty. An empty text has no pieces.")
      .in("text", "separator")
      .builds({kText, kText}, kText.list(), split);

  nodes.pure("Join text", "A list's texts as one, with a separator between them.")
      .in("list", "separator")
      .byDefault("")
      .builds({kText.list(), kText}, kText, joinTexts);

  nodes.pure("Pad left", "A text with 'fill' repeated before it, to make it at least 'width' code points long.")
      .in("text", "width", "fill")
      .byDefault(" ")
      .builds({kText, kInt, kText}, kText, pad<true>);
  nodes.pure("Pad right", "A text with 'fill' repeated after it, to make it at least 'width' code points long.")
      .in("text", "width", "fill")
      .byDefault(" ")
      .builds({kText, kInt, kText}, kText, pad<false>);

  nodes.pure("Repeat text", "A text 'count' times in a row; empty if that is 0 or less.")
      .in("text", "count")
      .builds({kText, kInt}, kText, repeatText);
}

}  // namespace etho
