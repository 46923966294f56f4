// Parsing expressions and texts with braces (rules 3.1 and 3.6).
#include "schema/expression.hpp"

#include "runtime/value/text_form.hpp"
#include "tests/unit/marked_text.hpp"

namespace etho::test {
namespace {

using Kind = ExpressionItem::Kind;
using Case = std::pair<std::string, const char*>;

std::string inputOf(std::string_view form, std::string_view text) { return concat("{\"", form, "\": \"", text, "\"}"); }

std::string headOf(const ExpressionItem& item) {
  switch (item.kind) {
    case Kind::Invalid: return "invalid";
    case Kind::Bool: return item.integer != 0 ? "true" : "false";
    case Kind::Int: return std::to_string(item.integer);
    case Kind::Float: return floatText(item.number) + "f";
    case Kind::Quoted:
    case Kind::Plain: return concat("<", item.text(), ">");
    case Kind::None: return "none";
    case Kind::Output: return concat("@", item.name, ":", item.port);
    case Kind::Operator: return std::string(item.port);
    case Kind::Component: return concat(".", item.name);
    case Kind::List: return "list";
    case Kind::Join: return "join";
    default: return std::string(item.name);
  }
}

struct Parsed {
  explicit Parsed(std::string input) {
    Reporter reporter;
    const JsonFile file({"test.json", std::move(input)}, reporter);
    Expression items;
    parseInput(*file.root(), items, reporter);
    errors = reporter.diagnostics();
    for (const ExpressionItem& item : items) {
      std::string operands;
      for (uint32_t i = 0; i < item.operands; ++i, trees.pop_back()) operands.insert(0, " " + trees.back());
      const bool isLeaf = item.operands == 0 && item.kind != Kind::Call && item.kind != Kind::List;
      trees.push_back(isLeaf ? headOf(item) : concat("(", headOf(item), operands, ")"));
    }
  }

  std::vector<std::string> trees;  // In prefix form. There should be one.
  Diagnostics errors;
};

void expectTrees(std::string_view form, std::initializer_list<Case> cases) {
  for (const auto& [text, tree] : cases) EXPECT_THAT(Parsed(inputOf(form, text)).trees, testing::ElementsAre(tree));
}

void expectErrors(std::string_view form, std::initializer_list<Case> cases) {
  for (const auto& [text, words] : cases) {
    const MarkedText marked(inputOf(form, text));
    const Parsed parsed(marked.text);
    marked.expectOneError(parsed.errors, words);
    EXPECT_THAT(parsed.trees, testing::ElementsAre("invalid"));
  }
}

TEST(Expression, OperatorsBindAsRule36Says) {
  expectTrees("expr", {
                          {"a or b and c", "(or a (and b c))"},
                          {"not a and b", "(and (not a) b)"},
                          {"not a == b", "(not (== a b))"},
                          {"a + 1 <= b * 2", "(<= (+ a 1) (* b 2))"},
                          {"a - b - c", "(- (- a b) c)"},
                          {"a / b % c * d", "(* (% (/ a b) c) d)"},
                          {"-a % b", "(% (- a) b)"},
                          {"a - -b.x", "(- a (- (.x b)))"},
                          {"(a + b) * c", "(* (+ a b) c)"},
                          {"(a < b) == c", "(== (< a b) c)"},
                          {"a[i + 1][0].y", "(.y ([] ([] a (+ i 1)) 0))"},
                      });
}

TEST(Expression, Operands) {
  expectTrees("expr",
              {
                  {"[1, 1.0, 1e3, 2.5E-1]", "(list 1 1f 1000f 0.25f)"},
                  {"[9223372036854775807, 9223372036854775808]", "(list 9223372036854775807 9223372036854776000f)"},
                  {"['it''s', '', '{a}']", "(list <it's> <> <{a}>)"},
                  {"[true, false, none, []]", "(list true false none (list))"},
                  {"nothing or order and größe", "(or nothing (and order größe))"},
                  {"@loop.index + @pure", "(+ @loop:index @pure:)"},
                  {"@pure.x + @pure.value.x", "(+ @pure:x (.x @pure:value))"},
                  {R"(\tmax (time(),\n 2) )", "(max (time) 2)"},
              });
}

TEST(Expression, TextsWithBraces) {
  expectTrees("text", {
                          {"hp {hp + 1}!", "(join <hp > (+ hp 1) <!>)"},
                          {"{{{a}}}", "(join <{> a <}>)"},
                          {"it's {'}'}", "(join <it's > <}>)"},
                      });
  expectErrors("text", {{"a `{b", "never closed"}, {"a `} b", "closes nothing"}, {"{`}", "expected a value"}});
}

TEST(Expression, AnErrorPointsAtItsCause) {
  expectErrors("expr", {
                           {"a +`", "ends where it needs a value"},
                           {"a `b", "expected an operator"},
                           {"2 * `(a + b", "never closed"},
                           {"max(a, `)", "expected a value"},
                           {"é + `'open", "never closed"},
                           {"a < b `< c", "cannot be chained"},
                           {"a `&& b", "write 'and'"},
                           {"a `= b", "write '=='"},
                           {"`.5", "0.5"},
                           {"a == `not b", "parentheses"},
                           {"`1e999", "beyond the range"},
                           {R"(\u0061 + `\"b\")", "single quotes"},
                       });
}

TEST(Expression, NestingIsLimitedButLengthIsNot) {
  const auto nested = [](std::string_view middle) {
    return concat(std::string(kDeepestNesting, '('), middle, std::string(kDeepestNesting, ')'));
  };
  expectTrees("expr", {{nested("a"), "a"}});
  expectErrors("expr", {{nested("`(a)"), "nested more than 128"}, {nested("`-a"), "nested more than 128"}});

  std::string sum = "1";
  for (int i = 0; i < 1000; ++i) sum += "+1";
  EXPECT_THAT(Parsed(inputOf("expr", sum)).errors, testing::IsEmpty());
}

}  // namespace
}  // namespace etho::test
