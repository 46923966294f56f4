// What the optimiser does, seen in listings. That it changes no result is same_results_test.cpp's business.
#include "runtime/code/listing.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "schema/text.hpp"
#include "tests/unit/loading.hpp"

namespace etho::test {
namespace {

using testing::HasSubstr;
using testing::Not;

struct Listings {
  // The flow begins at the node "first".
  explicit Listings(std::string_view nodes) {
    const std::string text =
        behavior(concat(R"("variables": {"a": {"type": "int"}, "b": {"type": "int"}, "result": {"type": "float"}},)",
                        R"("nodes": {"update": {"type": "On update", "then": "first"}, )", nodes, "}"));
    LoadOptions options;
    optimized = listing(load(text, options).program());
    options.optimize = false;
    plain = listing(load(text, options).program());
  }

  std::string plain;
  std::string optimized;
};

Listings setting(std::string_view variable, std::string_view expression) {
  return Listings(concat(R"("first": {"type": "Set variable", "in": {"variable": ")", variable,
                         R"(", "value": {"expr": ")", expression, R"("}}})"));
}

int countOf(std::string_view word, std::string_view code) {
  int count = 0;
  for (size_t at = code.find(word); at != std::string_view::npos; at = code.find(word, at + 1)) ++count;
  return count;
}

TEST(Optimizer, FoldsConstantsButNotOnesThatFail) {
  const Listings code = setting("a", "6 * 7");
  EXPECT_THAT(code.plain, HasSubstr("Multiply"));
  EXPECT_THAT(code.optimized, testing::AllOf(HasSubstr("42"), Not(HasSubstr("Multiply"))));
  EXPECT_THAT(setting("result", "vec2(1, div(1, 0)).x").optimized, HasSubstr("DivideInt"));
}

TEST(Optimizer, ComputesARepeatedValueOnceAndAnUnreadOneNever) {
  const Listings code = setting("result", "vec2(abs(a) + abs(a), sqrt(b)).x");
  EXPECT_EQ(countOf("Abs", code.plain), 2) << code.plain;
  EXPECT_EQ(countOf("Abs", code.optimized), 1) << code.optimized;
  EXPECT_THAT(code.plain, HasSubstr("Sqrt"));
  EXPECT_THAT(code.optimized, Not(HasSubstr("Sqrt")));
}

TEST(Optimizer, DoesNotDivideByAPowerOfTwo) {
  const Listings code = setting("result", "(a % 8 + div(b, 4)) / 2");
  EXPECT_EQ(countOf("Divide", code.plain) + countOf("Modulo", code.plain), 3) << code.plain;
  EXPECT_EQ(countOf("Divide", code.optimized) + countOf("Modulo", code.optimized), 0) << code.optimized;
  EXPECT_THAT(setting("result", "result / 10").optimized, HasSubstr("Divide"));  // 0.1 is not exact.
}

TEST(Optimizer, ComputesStraightIntoAVariable) {
  const Listings code = setting("a", "a + b");
  EXPECT_THAT(code.plain, HasSubstr("Copy"));
  EXPECT_THAT(code.optimized, testing::AllOf(HasSubstr("a = AddInt"), Not(HasSubstr("Copy"))));
}

TEST(Optimizer, ALoopTakesOneJumpForEachPass) {
  const Listings code(R"("first": {"type": "While", "in": {"condition": {"expr": "a < b"}}, "out": {"body": "step"}},
                         "step": {"type": "Set variable", "in": {"variable": "a", "value": {"expr": "a + 1"}}})");
  EXPECT_THAT(code.plain, HasSubstr("Jump ->"));
  EXPECT_THAT(code.optimized, Not(HasSubstr("Jump ->")));
}

}  // namespace
}  // namespace etho::test
