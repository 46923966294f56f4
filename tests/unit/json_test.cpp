// Reading JSON: its values, their places, and what is said when it is broken.
#include "schema/json.hpp"

#include "schema/reporter.hpp"
#include "tests/unit/marked_text.hpp"

namespace etho::test {
namespace {

struct ParsedJson {
  explicit ParsedJson(std::string text) : file({"test.json", std::move(text)}, reporter) {}

  const Json& operator[](std::string_view key) const { return *file.root()->find(key); }

  // As "line:column+length".
  std::string placeOf(Location location) const {
    Reporter asked = reporter;
    asked.error(location, "here");
    const Diagnostic found = asked.diagnostics().at(0);
    return concat(found.line, ":", found.column, "+", found.length);
  }

  Reporter reporter;
  JsonFile file;
};

TEST(Json, EveryKeyAndValueKnowsItsPlace) {
  const ParsedJson json("{\"a\": 12,\n  \"list\":[ -1.5e3,true ,\"x\\\"y\"],\n\"z\"\n:\nnull}");
  EXPECT_EQ(json.placeOf(json["a"].key().location), "1:2+3");
  EXPECT_EQ(json.placeOf(json["a"].location()), "1:7+2");
  EXPECT_EQ(json.placeOf(json["list"].items()[0].location()), "2:12+6");
  EXPECT_EQ(json.placeOf(json["list"].items()[1].location()), "2:19+4");
  EXPECT_EQ(json.placeOf(json["list"].items()[2].location()), "2:25+6");
  EXPECT_EQ(json.placeOf(json["z"].location()), "5:1+4");
}

TEST(Json, ColumnsCountCodePointsAndSkipAByteOrderMark) {
  const ParsedJson json("\uFEFF{\"é日😀\": 1,\r\n\t\"b\": 2,\r\"c\": 3}");
  EXPECT_EQ(json.placeOf(json["é日😀"].location()), "1:9+1");
  EXPECT_EQ(json.placeOf(json["b"].location()), "2:7+1");
  EXPECT_EQ(json.placeOf(json["c"].location()), "3:6+1");
}

TEST(Json, APartOfATextIsFoundAmongEscapes) {
  const ParsedJson json(R"({"t": "\n\u00e9\ud83d\ude00 word"})");
  ASSERT_EQ(json["t"].text(), "\né😀 word");
  EXPECT_EQ(json.placeOf(json["t"].locate(1, 2)), "1:10+6");
  EXPECT_EQ(json.placeOf(json["t"].locate(8, 4)), "1:29+4");
}

TEST(Json, MembersComeInTheOrderOfTheirBytes) {
  const ParsedJson json(R"({"b": 1, "é": 1, "a10": 1, "B": 1, "a2": 1})");
  std::vector<std::string_view> keys;
  for (const Json& member : json.file.root()->items()) keys.push_back(member.key().text);
  EXPECT_THAT(keys, testing::ElementsAre("B", "a10", "a2", "b", "é"));
}

TEST(Json, NumbersAreIntsOrFloatsAsRule21Says) {
  const ParsedJson json(R"({"most": 9223372036854775807, "more": 9223372036854775808, "whole": 5.0, "half": 0.5})");
  EXPECT_TRUE(json["most"].is(Json::Kind::Int));
  EXPECT_TRUE(json["more"].is(Json::Kind::Float));
  EXPECT_EQ(json["more"].wholeNumber(), std::nullopt);
  EXPECT_TRUE(json["whole"].is(Json::Kind::Float));
  EXPECT_EQ(json["whole"].wholeNumber(), 5);
  EXPECT_EQ(json["half"].wholeNumber(), std::nullopt);
}

TEST(Json, ASyntaxErrorNamesItsPlaceAndItsCause) {
  const std::pair<std::string, const char*> cases[] = {
      {"`", "empty"},
      {"{\"a\": `[1, 2", "ends before this '['"},
      {"{\n  `// why\n}", "no comments"},
      {R"({"a": 1, `/* why */ "b": 2})", "no comments"},
      {"[1, 2`,\n]", "trailing comma"},
      {"{\"a\": 1`, }", "trailing comma"},
      {"{\"a\": 1\n `\"b\": 2}", "comma is missing"},
      {"{`'a': 1}", "double quotes"},
      {"{\"a\": `“b”}", "straight double quotes"},
      {"{`a: 1}", "keys go in double quotes"},
      {"[`True]", "lower case"},
      {"[1,`\u00A02]", "invisible"},
      {"[`\"open\n]", "not closed on its line"},
      {R"(["a\`q"])", "backslash"},
      {"[`1e999]", "too large"},
      {"{} `}", "goes on after the end"},
      {"[\"caf`\xE9\"]", "invalid UTF-8"},
      {"`\xFF\xFE{", "UTF-16"},
      {R"({"a": 1, `"a": 2})", "'a' is repeated"},
      {std::string(kDeepestNesting, '[') + "`[", "nested more than 128"},
  };
  for (const auto& [text, words] : cases) {
    const MarkedText marked(text);
    marked.expectOneError(ParsedJson(marked.text).reporter.diagnostics(), words);
  }
}

TEST(Json, TheDeepestNestingIsAllowed) {
  EXPECT_NE(ParsedJson(std::string(kDeepestNesting, '[') + std::string(kDeepestNesting, ']')).file.root(), nullptr);
}

TEST(Json, AFileThatIsCutShortAnywhereGivesOneError) {
  const std::string whole = R"({"a": [1, -2.5e3, true, null], "é\n": {"b": "\u00e9"}})";
  for (size_t size = 0; size < whole.size(); ++size) {
    const ParsedJson json(whole.substr(0, size));
    EXPECT_EQ(json.file.root(), nullptr) << size;
    EXPECT_EQ(json.reporter.diagnostics().size(), 1U) << size;
  }
}

}  // namespace
}  // namespace etho::test
