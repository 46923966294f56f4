#include "schema/expression.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <utility>

#include "schema/fields.hpp"

namespace etho {
namespace {

using ItemKind = ExpressionItem::Kind;

enum class Level : uint8_t { Or, And, Not, Comparison, Sum, Product, Unary };

struct Operator {
  std::string_view spelling;
  std::string_view node;
  Level level;
};

// Longer spellings come before their prefixes.
constexpr std::array<Operator, 13> kBinaryOperators = {{
    {"or", "or", Level::Or},
    {"and", "and", Level::And},
    {"==", "equal", Level::Comparison},
    {"!=", "not_equal", Level::Comparison},
    {"<=", "less_or_equal", Level::Comparison},
    {">=", "greater_or_equal", Level::Comparison},
    {"<", "less", Level::Comparison},
    {">", "greater", Level::Comparison},
    {"+", "add", Level::Sum},
    {"-", "subtract", Level::Sum},
    {"*", "multiply", Level::Product},
    {"/", "divide", Level::Product},
    {"%", "modulo", Level::Product},
}};

// Habits from other languages, and what to write here.
constexpr std::array<std::array<std::string_view, 2>, 9> kForeignSpellings = {{
    {"&&", "write 'and'"},
    {"||", "write 'or'"},
    {"~=", "write '!='"},
    {"!", "write 'not'"},
    {"=", "write '==' to compare; Set variable assigns"},
    {"^", "write pow(a, b)"},
    {"?", "write select(condition, a, b)"},
    {"\"", "a text in an expression takes single quotes: 'like this'"},
    {".", "a number needs a digit on each side of its point, as in 0.5"},
}};

// Recursive descent; nest() bounds the depth. After an error it skips to the end, so every loop stops by itself.
class Parser {
 public:
  Parser(const Json& json, Expression& out, Reporter& reporter)
      : json_(json), text_(json.text()), out_(out), first_(out.size()), reporter_(reporter) {}

  void expression() {
    binary(Level::Or);
    if (at_ < text_.size()) unexpected("an operator");
    finish();
  }

  void textWithBraces() {
    uint32_t parts = 0;
    for (; at_ < text_.size(); ++parts) {
      const size_t begin = at_;
      while (at_ < text_.size() && !atLoneBrace()) at_ += text_[at_] == '{' || text_[at_] == '}' ? 2 : 1;
      if (at_ > begin) {
        add(ItemKind::Plain, begin).name = text_.substr(begin, at_ - begin);
      } else if (text_[at_] == '}') {
        fail(at_, 1, "this '}' closes nothing", "write '}}' for a brace");
      } else {
        ++at_;
        binary(Level::Or);
        close('}', begin);
      }
    }
    add(ItemKind::Join, 0).operands = parts;
    finish();
  }

 private:
  bool atLoneBrace() const { return (peek() == '{' || peek() == '}') && peek(1) != peek(); }
  char peek(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }

  void skipSpace() {
    while (peek() == ' ' || peek() == '\t' || peek() == '\n' || peek() == '\r') ++at_;
  }

  bool lookingAt(std::string_view token) const {
    return peek() == token[0] && text_.substr(at_).starts_with(token) &&
           !(isIdentifierCharacter(token[0]) && isIdentifierCharacter(peek(token.size())));
  }

  bool accept(std::string_view token) {
    skipSpace();
    if (!lookingAt(token)) return false;
    at_ += token.size();
    return true;
  }

  std::string_view word() {
    const size_t begin = at_;
    while (isIdentifierCharacter(peek())) ++at_;
    return text_.substr(begin, at_ - begin);
  }

  ExpressionItem& add(ItemKind kind, size_t begin, size_t length = 0) {
    ExpressionItem& item = out_.emplace_back();
    item.kind = kind;
    item.json = &json_;
    item.offset = static_cast<uint32_t>(begin);
    item.length = static_cast<uint32_t>(length != 0 ? length : at_ - begin);
    return item;
  }

  void addOperator(std::string_view node, std::string_view spelling, size_t begin, uint32_t operands) {
    ExpressionItem& item = add(ItemKind::Operator, begin, spelling.size());
    item.name = node;
    item.port = spelling;
    item.operands = operands;
  }

  void fail(size_t begin, size_t length, std::string message, std::string_view hint = {}) {
    if (!failed_) reporter_.error(json_.locate(begin, length), std::move(message), std::string(hint));
    failed_ = true;
    at_ = text_.size();
  }

  void unexpected(std::string_view wanted) {
    if (at_ >= text_.size()) return fail(text_.size(), 0, concat("the expression ends where it needs ", wanted));
    const size_t begin = at_;
    for (const auto& [spelling, hint] : kForeignSpellings) {
      if (lookingAt(spelling)) return fail(begin, spelling.size(), concat("unexpected ", quote(spelling)), hint);
    }
    const std::string_view found = isIdentifierCharacter(peek()) ? word() : text_.substr(begin, 1);
    const bool afterNode = out_.size() > first_ && out_.back().kind == ItemKind::Output && out_.back().port.empty();
    fail(begin, found.size(), concat("expected ", wanted, ", not ", quote(found)),
         afterNode ? R"(a node whose id has a space or '-' can only be read with { "from": ... })" : "");
  }

  void close(char bracket, size_t openedAt) {
    if (accept({&bracket, 1})) return;
    if (at_ < text_.size()) return unexpected(concat("an operator or ", quote({&bracket, 1})));
    fail(openedAt, 1, concat("this ", quote(text_.substr(openedAt, 1)), " is never closed"),
         bracket == '}' ? "write '{{' for a brace" : "");
  }

  void finish() {
    if (!failed_) return;
    out_.resize(first_);
    out_.emplace_back().json = &json_;
  }

  void nest(Level level, size_t openedAt) {
    if (depth_ == kDeepestNesting) {
      return fail(openedAt, 1, concat("the expression is nested more than ", kDeepestNesting, " deep"));
    }
    ++depth_;
    binary(level);
    --depth_;
  }

  const Operator* nextOperator() {
    skipSpace();
    const auto found = std::find_if(kBinaryOperators.begin(), kBinaryOperators.end(),
                                    [&](const Operator& candidate) { return lookingAt(candidate.spelling); });
    return found != kBinaryOperators.end() ? &*found : nullptr;
  }

  // An operand, and all the operators after it that bind at `loosest` or tighter.
  void binary(Level loosest) {
    prefix(loosest);
    bool compared = false;
    for (const Operator* op = nextOperator(); op != nullptr && op->level >= loosest; op = nextOperator()) {
      const size_t begin = at_;
      if (op->level == Level::Comparison && std::exchange(compared, true)) {
        return fail(begin, op->spelling.size(), "comparisons cannot be chained", "write a < b and b < c");
      }
      at_ += op->spelling.size();
      binary(static_cast<Level>(static_cast<int>(op->level) + 1));
      addOperator(op->node, op->spelling, begin, 2);
    }
  }

  void prefix(Level loosest) {
    skipSpace();
    const size_t begin = at_;
    if (loosest <= Level::Not && accept("not")) {
      nest(Level::Not, begin);
      addOperator("not", "not", begin, 1);
    } else if (accept("-")) {
      nest(Level::Unary, begin);
      addOperator("negate", "-", begin, 1);
    } else {
      operand();
      while (suffix()) {
      }
    }
  }

  bool suffix() {
    skipSpace();
    const size_t begin = at_;
    if (accept("[")) {
      nest(Level::Or, begin);
      close(']', begin);
      addOperator("list_get", "[]", begin, 2);
      return true;
    }
    if (peek() != '.' || !isIdentifierCharacter(peek(1))) return false;
    ++at_;
    const std::string_view name = word();
    ExpressionItem& item = add(ItemKind::Component, begin);
    item.name = name;
    item.operands = 1;
    return true;
  }

  void operand() {
    const size_t begin = at_;
    if (isDigit(peek())) return number();
    if (isIdentifierCharacter(peek())) return named();
    if (peek() == '\'') return quoted();
    if (accept("@")) return output(begin);
    if (accept("(")) {
      nest(Level::Or, begin);
      return close(')', begin);
    }
    if (!accept("[")) return unexpected("a value");
    const uint32_t count = arguments(']', begin);
    add(ItemKind::List, begin).operands = count;
  }

  // Takes "name =", if that is what follows.
  std::string_view argumentName() {
    skipSpace();
    const size_t begin = at_;
    const std::string_view name = word();
    if (isIdentifier(name) && accept("=") && peek() != '=') return name;
    at_ = begin;
    return {};
  }

  uint32_t arguments(char bracket, size_t openedAt) {
    if (depth_ < kDeepestNesting && accept({&bracket, 1})) return 0;
    uint32_t count = 0;
    do {
      const std::string_view name = bracket == ')' ? argumentName() : "";
      nest(Level::Or, openedAt);
      if (!name.empty()) {
        ExpressionItem& item = add(ItemKind::Named, name.data() - text_.data(), name.size());
        item.name = name;
        item.operands = 1;
      }
      ++count;
    } while (accept(","));
    close(bracket, openedAt);
    return count;
  }

  void number() {
    const size_t begin = at_;
    const auto digits = [&](size_t skip) {
      if (!isDigit(peek(skip))) return;
      for (at_ += skip; isDigit(peek());) ++at_;
    };
    digits(0);
    if (peek() == '.') digits(1);
    if (toLower(peek()) == 'e') digits(peek(1) == '+' || peek(1) == '-' ? 2 : 1);
    const char* first = text_.data() + begin;
    const char* last = text_.data() + at_;
    int64_t integer = 0;
    if (const auto read = std::from_chars(first, last, integer); read.ec == std::errc() && read.ptr == last) {
      add(ItemKind::Int, begin).integer = integer;
    } else if (const std::optional<double> real = readFloat({first, last})) {
      add(ItemKind::Float, begin).number = *real;
    } else {
      fail(begin, at_ - begin, "this number is beyond the range of a float");
    }
  }

  void quoted() {
    const size_t begin = at_;
    do {
      at_ = text_.find('\'', at_ + 1);
      if (at_ == std::string_view::npos) return fail(begin, 1, "this text is never closed", "write '' for a quote");
      ++at_;
    } while (peek() == '\'');
    add(ItemKind::Quoted, begin).name = text_.substr(begin + 1, at_ - begin - 2);
  }

  void output(size_t begin) {
    const std::string_view node = word();
    if (node.empty()) return unexpected("a node's id");
    std::string_view port;
    if (peek() == '.') {
      ++at_;
      port = word();
      if (port.empty()) return unexpected("the name of a port");
    }
    ExpressionItem& item = add(ItemKind::Output, begin);
    item.name = node;
    item.port = port;
  }

  void named() {
    const size_t begin = at_;
    std::string_view name = word();
    if (peek() == ':' && isIdentifierCharacter(peek(1))) {  // A host's prefix.
      ++at_;
      word();
      name = text_.substr(begin, at_ - begin);
    }
    if (name == "true" || name == "false") {
      add(ItemKind::Bool, begin).integer = name == "true" ? 1 : 0;
    } else if (name == "none") {
      add(ItemKind::None, begin);
    } else if (accept("(")) {
      const uint32_t count = arguments(')', at_ - 1);
      ExpressionItem& item = add(ItemKind::Call, begin, name.size());
      item.name = name;
      item.operands = count;
    } else if (isKeyword(name)) {
      fail(begin, name.size(), concat("expected a value, not ", quote(name)),
           name == "not" ? "put it in parentheses: (not ...)" : "");
    } else {
      add(ItemKind::Variable, begin, name.size()).name = name;
    }
  }

  const Json& json_;
  std::string_view text_;
  Expression& out_;
  size_t first_;
  Reporter& reporter_;
  size_t at_ = 0;
  int depth_ = 0;
  bool failed_ = false;
};

void parseWire(const Json& wire, Expression& out) {
  const std::string_view text = wire.text();
  const size_t dot = text.find('.');
  ExpressionItem& item = out.emplace_back();
  item.kind = ItemKind::Output;
  item.json = &wire;
  item.name = dot + 1 < text.size() ? text.substr(0, dot) : text;
  if (item.name.size() < text.size()) item.port = text.substr(dot + 1);
}

}  // namespace

std::string ExpressionItem::text() const {
  const std::string_view doubled = kind == ItemKind::Quoted ? "'" : "{}";
  std::string out;
  for (size_t i = 0; i < name.size(); i += doubled.find(name[i]) != std::string_view::npos ? 2 : 1) out += name[i];
  return out;
}

void parseExpression(const Json& text, Expression& out, Reporter& reporter) {
  Parser(text, out, reporter).expression();
}

void parseInput(const Json& input, Expression& out, Reporter& reporter) {
  const auto addLiteral = [&](const Json& literal) {
    ExpressionItem& item = out.emplace_back();
    item.kind = ItemKind::Literal;
    item.json = &literal;
  };
  if (!input.is(Json::Kind::Object)) return addLiteral(input);

  const size_t errors = reporter.count();
  const Fields fields(input, "an input", {"from", "expr", "text", "value"}, reporter);
  const Json* wire = fields.optional("from", Json::Kind::Text);
  const Json* expression = fields.optional("expr", Json::Kind::Text);
  const Json* text = fields.optional("text", Json::Kind::Text);
  const Json* literal = fields.optional("value");
  const std::array forms = {wire, expression, text, literal};
  if (std::count(forms.begin(), forms.end(), nullptr) != 3) {
    if (reporter.count() == errors) {
      reporter.error(input.location(),
                     "an input that is an object needs exactly one of 'from', 'expr', 'text' and 'value'");
    }
    out.emplace_back().json = &input;
  } else if (literal != nullptr) {
    addLiteral(*literal);
  } else if (wire != nullptr) {
    parseWire(*wire, out);
  } else if (expression != nullptr) {
    parseExpression(*expression, out, reporter);
  } else if (text != nullptr) {
    Parser(*text, out, reporter).textWithBraces();
  }
}

}  // namespace etho
