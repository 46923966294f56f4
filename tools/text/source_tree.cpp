#include "tools/text/source_tree.hpp"

#include <algorithm>
#include <utility>

#include "schema/json.hpp"
#include "schema/reporter.hpp"
#include "tools/text/refusal.hpp"

namespace etho::tools {
namespace {

using Kind = SourceValue::Kind;

std::string decode(const std::string& written) {
  if (written.find('\\') == std::string::npos) return written.substr(1, written.size() - 2);
  Reporter reporter;
  return std::string(JsonFile({"", written}, reporter).root()->text());
}

// For a text that the loader has accepted. The loader's own tree would not do: it drops repeated keys.
class TreeReader {
 public:
  explicit TreeReader(std::string_view text) : text_(text), at_(byteOrderMarkSize(text)) {}

  void read(SourceValue& value) {
    skipSeparators();
    const char first = text_[at_];
    if (first != '[' && first != '{') {
      value.kind = first == '"' ? Kind::Text : Kind::Plain;
      value.token = token();
      return;
    }
    value.kind = first == '[' ? Kind::Array : Kind::Object;
    ++at_;
    for (size_t lines = skipSeparators(); text_[at_] != ']' && text_[at_] != '}'; lines = skipSeparators()) {
      SourceValue& item = value.items.emplace_back();
      item.afterBlankLine = lines > 1 && value.items.size() > 1;
      if (value.isObject()) item.key = token();
      read(item);
    }
    ++at_;
  }

 private:
  // Gives the most line ends that come in a row.
  size_t skipSeparators() {
    size_t most = 0;
    for (size_t lines = 0; std::string_view(" \t\r\n,:").find(text_[at_]) != std::string_view::npos; ++at_) {
      if (text_[at_] == ',') lines = 0;
      if (text_[at_] == '\n') most = std::max(most, ++lines);
    }
    return most;
  }

  Token token() {
    Token token{std::string(text_.substr(at_, tokenLength(text_.substr(at_)))), {}, at_};
    if (token.written[0] == '"') token.text = decode(token.written);
    at_ += token.written.size();
    return token;
  }

  std::string_view text_;
  size_t at_;
};

SourceValue ofKind(Kind kind, Token token = {}) {
  SourceValue value;
  value.kind = kind;
  value.token = std::move(token);
  return value;
}

}  // namespace

Token Token::ofText(std::string_view text) {
  constexpr std::string_view kEscaped = "\"\\\n\r\t";
  constexpr std::string_view kLetters = "\"\\nrt";
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string written = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (const size_t escape = kEscaped.find(c); escape != std::string_view::npos) {
      written += {'\\', kLetters[escape]};
    } else if (byte < ' ') {
      written += {'\\', 'u', '0', '0', kDigits[byte >> 4U], kDigits[byte & 15U]};
    } else {
      written += c;
    }
  }
  return {written + '"', std::string(text)};
}

SourceValue SourceValue::plain(std::string written) { return ofKind(Kind::Plain, {std::move(written), {}}); }
SourceValue SourceValue::ofText(std::string_view text) { return ofKind(Kind::Text, Token::ofText(text)); }
SourceValue SourceValue::array() { return ofKind(Kind::Array); }
SourceValue SourceValue::object() { return ofKind(Kind::Object); }

const SourceValue* SourceValue::find(std::string_view name) const {
  if (!isObject()) return nullptr;
  const auto found = std::ranges::find(items, name, &SourceValue::name);
  return found != items.end() ? &*found : nullptr;
}

SourceValue* SourceValue::find(std::string_view name) {
  const SourceValue* found = std::as_const(*this).find(name);
  return found != nullptr ? &items[found - items.data()] : nullptr;
}

const SourceValue& SourceValue::operator[](std::string_view name) const {
  static const SourceValue kNull = plain("null");
  const SourceValue* found = find(name);
  return found != nullptr ? *found : kNull;
}

std::span<SourceValue> SourceValue::membersOf(std::string_view name) {
  SourceValue* found = find(name);
  return found != nullptr && found->isObject() ? found->items : std::span<SourceValue>();
}

std::span<SourceValue> SourceValue::itemsOf(std::string_view name) {
  SourceValue* found = find(name);
  return found != nullptr ? found->oneOrMany() : std::span<SourceValue>();
}

std::span<SourceValue> SourceValue::oneOrMany() { return isArray() ? items : std::span(this, 1); }

void SourceValue::assign(SourceValue other) {
  kind = other.kind;
  token = std::move(other.token);
  items = std::move(other.items);
}

SourceValue& SourceValue::set(std::string_view name, SourceValue value, std::span<const std::string_view> order) {
  if (SourceValue* member = find(name)) {
    const bool isSameText = member->isText() && value.isText() && member->text() == value.text();
    if (!isSameText) member->assign(std::move(value));
    return *member;
  }
  const std::span later(std::ranges::find(order, name), order.end());
  const auto isLater = [&](const SourceValue& member) { return std::ranges::count(later, member.name()) != 0; };
  return insert(std::ranges::find_if(items, isLater) - items.begin(), name, std::move(value));
}

SourceValue& SourceValue::insert(size_t index, std::string_view name, SourceValue value) {
  value.key = isObject() ? Token::ofText(name) : Token();
  value.afterBlankLine = false;
  return *items.insert(items.begin() + static_cast<std::ptrdiff_t>(index), std::move(value));
}

SourceValue& SourceValue::ensure(std::string_view name, SourceValue empty, std::span<const std::string_view> order) {
  SourceValue* member = find(name);
  if (member == nullptr) return set(name, std::move(empty), order);
  if (member->kind == empty.kind) return *member;
  throw Refusal(concat(quote(name), " must be ", empty.isArray() ? "a list" : "an object", "; mend that in the text"));
}

void SourceValue::erase(std::string_view name) {
  if (const SourceValue* member = find(name)) items.erase(items.begin() + (member - items.data()));
}

void SourceValue::eraseIfEmpty(std::string_view name) {
  const SourceValue& member = (*this)[name];
  if ((member.isObject() || member.isArray()) && member.items.empty()) erase(name);
}

Result<SourceTree, Diagnostics> SourceTree::read(const Source& source) {
  Reporter reporter;
  if (const JsonFile file(source, reporter); file.root() == nullptr) return Failure{reporter.diagnostics()};
  SourceTree tree;
  TreeReader(source.text).read(tree.root);
  const size_t lineEnd = source.text.find('\n');
  tree.hasByteOrderMark = byteOrderMarkSize(source.text) != 0;
  tree.hasCarriageReturns = lineEnd != std::string::npos && lineEnd > 0 && source.text[lineEnd - 1] == '\r';
  return tree;
}

}  // namespace etho::tools
