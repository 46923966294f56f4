// A faulty text, with a ` before the place that its one error must point at.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "schema/diagnostic.hpp"
#include "schema/text.hpp"

namespace etho::test {

struct MarkedText {
  explicit MarkedText(std::string_view marked) : text(marked) {
    const std::string_view before = marked.substr(0, marked.find('`'));
    text.erase(before.size(), 1);
    place =
        concat(std::ranges::count(before, '\n') + 1, ":", countCodePoints(before.substr(before.rfind('\n') + 1)) + 1);
  }

  // `words` are in the message or in the hint.
  void expectOneError(const Diagnostics& errors, std::string_view words) const {
    SCOPED_TRACE(concat("expected '", words, "' at ", place, ", and got:\n", render(errors)));
    ASSERT_EQ(errors.size(), 1U);
    EXPECT_EQ(concat(errors[0].line, ":", errors[0].column), place);
    EXPECT_THAT(errors[0].message + "\n" + errors[0].hint, testing::HasSubstr(std::string(words)));
  }

  std::string text;
  std::string place;  // "line:column"
};

}  // namespace etho::test
