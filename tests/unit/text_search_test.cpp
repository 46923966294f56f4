// Searching a text.
#include "nodes/text_search.hpp"

#include <gtest/gtest.h>

#include <string>

#include "schema/text.hpp"
#include "tests/unit/random.hpp"

namespace etho::test {
namespace {

// A short word again and again, with a few letters changed: such texts almost match in many places.
std::string nearlyPeriodic(Random& random, const std::string& word, int size) {
  std::string text;
  for (int at = 0; at < size; ++at)
    text += random.percent(4) ? random.oneOf({'a', 'b', '\xff'}) : word[at % word.size()];
  return text;
}

TEST(TextSearch, FindsWhatTheStandardLibraryFinds) {
  Random random(1);
  int found = 0;
  for (int round = 0; round < 20000; ++round) {
    std::string word;
    for (int size = random.between(1, 12); size > 0; --size) word += random.oneOf({'a', 'b'});
    const std::string text = nearlyPeriodic(random, word, random.below(200));
    const std::string part = nearlyPeriodic(random, word, random.below(48));
    ASSERT_EQ(findPart(text, part), text.find(part)) << part << " in " << text;
    found += text.find(part) != std::string::npos ? 1 : 0;
  }
  EXPECT_GT(found, 5000);
  EXPECT_LT(found, 15000);
}

// A quadratic search would not end within the test's time.
TEST(TextSearch, TakesLinearTime) {
  const std::string run(4'000'000, 'a');
  const std::string text = run + run + run;
  for (const std::string& part : {concat(run, "b"), concat("b", run), concat(run, "b", run)}) {
    EXPECT_EQ(findPart(text, part), std::string::npos);
    EXPECT_EQ(findPart(text + part, part), text.size());
  }
}

}  // namespace
}  // namespace etho::test
