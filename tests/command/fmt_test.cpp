// `etho fmt`: its layout, what it keeps, and what it leaves alone.
#include <sstream>

#include "tests/command/sandbox.hpp"
#include "tools/text/format.hpp"

namespace etho::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::string formatted(const std::string& text) { return *tools::format({"f.json", text}); }

class Fmt : public CommandTest {};

TEST_F(Fmt, KeepsOrderSpellingAndRepeatedKeys) {
  EXPECT_EQ(formatted(R"({"z":[1.0,-0,1E+2,123456789012345678901234567890],"\u0061":"\/\u00e9\"é","z":{ }})"),
            R"({
  "z": [1.0, -0, 1E+2, 123456789012345678901234567890],
  "\u0061": "\/\u00e9\"é",
  "z": {}
}
)");
  EXPECT_EQ(formatted(" 1.50"), "1.50\n");
}

TEST_F(Fmt, KeepsNodesAndPositionsALineApartAndOtherBlankLinesAsWritten) {
  EXPECT_EQ(formatted(R"({"variables":{"nodes":{"type":"int"}},"nodes":{"a":{},"b":{}},"allow":["x",


"y"],"editor":{"positions":{"g":{"a":[0,0],"b":[1,1]}}}})"),
            R"({
  "variables": {"nodes": {"type": "int"}},
  "nodes": {
    "a": {},

    "b": {}
  },
  "allow": [
    "x",

    "y"
  ],
  "editor": {
    "positions": {
      "g": {
        "a": [0, 0],

        "b": [1, 1]
      }
    }
  }
}
)");
}

TEST_F(Fmt, FillsLinesWithNumbersUpToTheWidth) {
  std::string numbers = "0";
  for (int i = 0; i < 100; ++i) numbers += ",1000";
  std::istringstream lines(formatted("{\"grid\":[" + numbers + "]}"));
  int count = 0;
  for (std::string line; std::getline(lines, line); ++count) EXPECT_LE(line.size(), 120);
  EXPECT_EQ(count, 10);
}

TEST_F(Fmt, KeepsAByteOrderMarkAndWindowsLineEnds) {
  EXPECT_EQ(formatted("\xEF\xBB\xBF{\r\n\"a\":1,\n\"b\":2}"), "\xEF\xBB\xBF{\r\n  \"a\": 1,\r\n  \"b\": 2\r\n}\r\n");
}

TEST_F(Fmt, ChangesOnlyBlanksInEveryScenarioAndThenNothing) {
  int files = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(sourceDir() / "e2e")) {
    if (entry.path().extension() != ".json") continue;
    const Source source{entry.path().string(), readFile(entry.path())};
    const auto once = tools::format(source);
    if (!once) continue;
    std::pair bare(source.text, *once);
    for (std::string* text : {&bare.first, &bare.second})
      std::erase_if(*text, [](char c) { return c >= 0 && c <= ' '; });
    EXPECT_EQ(bare.first, bare.second) << source.path;
    EXPECT_EQ(formatted(*once), *once) << source.path;
    ++files;
  }
  EXPECT_GT(files, 100);
}

TEST_F(Fmt, TheSamplesAreFormatted) {
  const Outcome outcome = etho({"fmt", "--check", (sourceDir() / "samples").string()});
  EXPECT_EQ(outcome.out + outcome.err, "");
  EXPECT_EQ(outcome.code, 0);
}

TEST_F(Fmt, ChecksAndRewritesOnlyEthosFilesInAFolder) {
  const std::string dense = R"({"etho":1,"wrong":true})";
  for (const char* path : {"game/a.etho.json", "game/package.json", "game/.old/b.etho.json"}) write(path, dense);
  const Outcome check = etho({"fmt", "--check", "game"});
  EXPECT_EQ(check.out, "game/a.etho.json is not formatted\n");
  EXPECT_EQ(check.code, 1);
  EXPECT_EQ(readFile(folder() / "game/a.etho.json"), dense);

  EXPECT_EQ(etho({"fmt", "game"}).code, 0);
  EXPECT_EQ(readFile(folder() / "game/a.etho.json"), formatted(dense));
  EXPECT_EQ(readFile(folder() / "game/package.json"), dense);
  EXPECT_EQ(etho({"fmt", "--check", "game"}).code, 0);
}

TEST_F(Fmt, LeavesWhatIsNotJsonAloneWithTheLoadersErrorAndGoesOn) {
  for (const std::string& text : {std::string("{\"a\": 1,}"), std::string(), std::string(100'000, '[')}) {
    write("bad.etho.json", text);
    write("good.etho.json", "{ }");
    const Outcome outcome = etho({"fmt", "bad.etho.json", "good.etho.json"});
    EXPECT_EQ(outcome.code, 1);
    EXPECT_EQ(outcome.err, etho({"check", "bad.etho.json"}).err);
    EXPECT_EQ(readFile(folder() / "bad.etho.json"), text);
    EXPECT_EQ(readFile(folder() / "good.etho.json"), "{}\n");
  }
  EXPECT_THAT(etho({"fmt", "missing.json"}).err, HasSubstr("cannot load this"));
}

}  // namespace
}  // namespace etho::test
