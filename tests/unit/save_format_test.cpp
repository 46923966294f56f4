// The bytes of a save: each value comes back as it was, layout does not count, and what is no save is refused.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <set>

#include "e2e/testing.hpp"
#include "runtime/etho.hpp"
#include "schema/text.hpp"
#include "tests/unit/json_tree.hpp"
#include "tests/unit/loading.hpp"
#include "tests/unit/scene_edits.hpp"

namespace etho::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using Float = std::numeric_limits<double>;

constexpr std::array kFormats = {SaveFormat::Json, SaveFormat::Cbor};

// Each is the only variable of a world, and then all are the items of a list. Equal values may be shared, so those that
// only look equal must come one after another.
void expectLossless(const std::vector<Value>& values) {
  const Type type = values[0].type();
  std::vector<Value> lists = {Value::list(type, values)};
  for (const Value& value : values) lists.push_back(Value::list(type, {value}));
  const Value nested = Value::list(type.list(), lists);
  const Library library = load(crowdOf(1, concat(R"("variables": {"one": {"type": ")", type.name(),
                                                 R"("}, "all": {"type": ")", nested.type().name(), R"("}})")));
  const VariableId one = *library.findVariable(library.findBehavior("demo"), "one");
  const VariableId all = *library.findVariable(library.findBehavior("demo"), "all");
  World world(library);
  ASSERT_TRUE(world.start());
  const Instance instance = world.instances().at(0);
  ASSERT_TRUE(world.set(instance, all, nested));
  std::set<uint64_t> hashes;
  for (const Value& value : values) {
    SCOPED_TRACE(printable(world.toText(value)));
    ASSERT_TRUE(world.set(instance, one, value));
    EXPECT_TRUE(hashes.insert(*world.hash()).second);
    for (const SaveFormat format : kFormats) {
      World next(library);
      const auto report = next.load(*world.save(format));
      ASSERT_TRUE(report) << report.error().message;
      EXPECT_EQ(next.get(instance, one), value);
      EXPECT_EQ(next.get(instance, all), nested);
      EXPECT_EQ(*next.hash(), *world.hash());
      EXPECT_EQ(*next.save(format), *world.save(format));
    }
  }
}

TEST(SavedValues, Ints) {
  expectLossless({0, -1, INT64_MAX, INT64_MIN, INT64_MAX - 1, int64_t{1} << 53, (int64_t{1} << 53) + 1});
}

TEST(SavedValues, Floats) {
  expectLossless({0.0, -0.0, Float::quiet_NaN(), Float::infinity(), -Float::infinity(), Float::max(), Float::lowest(),
                  Float::min(), Float::denorm_min(), 0.1, std::nextafter(0.1, 1), 1.0, 0x1p53, 0x1p63, 0x1p64, 1e21,
                  double{0.1F}, 0x1p-149, 65504.0});
}

TEST(SavedValues, VectorsAndRotations) {
  expectLossless({Vec2{0, 0}, Vec2{0, -0.0}, Vec2{Float::quiet_NaN(), -Float::infinity()}});
  expectLossless({Vec3{0.1, 0.2, 0.3}, Vec3{Float::denorm_min(), Float::max(), -0.0}});
  expectLossless({Quat{0, 0, 0, 1}, Quat{0, 0, 0, 0}, Quat{0, 0, 0, -0.0}, Quat{0, 0, 0, -1},
                  Quat{0.1, -0.7, 3, 1e-300}, Quat{0, 0, 0, Float::quiet_NaN()}});
  expectLossless({Color{0, 0, 0, 1}, Color{0, 0, 0, 0}, Color{2, -1, 0.3, Float::infinity()}});
}

TEST(SavedValues, Texts) {
  expectLossless({"", "\0"s, "a\0b"s, "a\0c"s, "nan", "h\xC3\xA9llo \xF0\x9F\x99\x82", "\"\\/\r\n\t\x7F",
                  "\xEF\xBB\xBF", "caf\xE9", "\xFF\0\xFE"s, "\xC3", "\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80",
                  "\xEF\xBF\xBF", "_\x7F_", R"({"bytes": [1]})", std::string(70'000, 'x'), std::string(300, '\x80')});
}

TEST(SavedValues, AListDoubledSixtyTimesIsSavedOnceForEachDoubling) {
  constexpr int kDoublings = 60;
  std::string type = "list<int>";
  std::string variables = R"("v0": {"type": "list<int>", "value": [7]})";
  std::string nodes;
  std::string innermost = concat("v", kDoublings);
  for (int i = 1; i <= kDoublings; ++i) {
    type = concat("list<", type, ">");
    variables += concat(R"(, "v)", i, R"(": {"type": ")", type, R"("})");
    nodes += concat(R"("n)", i, R"(": {"type": "Set variable", "in": {"variable": "v)", i,
                    R"(", "value": {"expr": "repeat(v)", i - 1, R"x(, 2)"}})x",
                    i < kDoublings ? concat(R"(, "then": "n)", i + 1, "\"") : "", "}, ");
    innermost += concat("[", i % 2, "]");
  }
  const Library library = load(crowdOf(2, concat(R"("variables": {)", variables, R"(}, "nodes": {)", nodes, R"(
      "start": {"type": "On start", "then": "n1"}, "update": {"type": "On update", "then": "say"},
      "say": {"type": "Log", "in": {"message": {"text": "{)",
                                                 innermost, R"(}"}}}})")));
  World world(library);
  std::string log;
  WorldOptions options;
  options.onLog = [&](std::string_view line) { log += line; };
  for (const SaveFormat format : kFormats) {
    const std::string save = *world.save(format);
    EXPECT_LT(save.size(), 30'000U);
    World next(library, options);
    ASSERT_TRUE(next.load(save) && next.reload(library));
    EXPECT_EQ(*next.hash(), *world.hash());
    EXPECT_EQ(*next.save(format), save);
    ASSERT_TRUE(next.tick(1));
    EXPECT_EQ(std::exchange(log, {}), "[7][7]");
  }
}

class SaveBytes : public testing::Test {
 protected:
  SaveBytes() {
    EXPECT_TRUE(world.tick(0.5));
    json = *world.save();
    cbor = *world.save(SaveFormat::Cbor);
    saved = *world.hash();
    EXPECT_TRUE(world.tick(0.25));
  }

  // The code and the message.
  std::string refusalOf(std::string_view save) {
    const uint64_t before = *world.hash();
    const auto report = world.load(save);
    EXPECT_EQ(*world.hash(), before);
    return report ? "none" : concat(name(report.error().code), ": ", report.error().message);
  }

  bool loads(std::string_view save) { return world.tick(1) && world.load(save) && *world.hash() == saved; }

  std::string with(const std::string& key, const std::string& value) const {
    JsonTree tree = JsonTree::read(json);
    tree.set(key, value);
    return tree.write();
  }

  World world{
      load(crowdOf(2, R"("variables": {"speed": {"type": "float", "value": 2}, "word": {"type": "text", "value": "é"}},
    "nodes": {"start": {"type": "On start", "then": "rest"}, "rest": {"type": "Delay", "in": {"seconds": 9}}})"))};
  std::string json;
  std::string cbor;
  uint64_t saved = 0;
};

TEST_F(SaveBytes, LayoutDoesNotCount) {
  JsonTree tree = JsonTree::read(json);
  EXPECT_TRUE(loads("\xEF\xBB\xBF" + json));
  EXPECT_TRUE(loads(tree.write("\r\n")));
  EXPECT_TRUE(loads("\n\t " + tree.write("\n    ")));

  // As a script that reads it and writes it again may.
  tree.forEach([](JsonTree& part) {
    if (part.isObject()) std::reverse(part.items.begin(), part.items.end());
    if (part.token == "2.0") part.token = "2";
    if (part.token == R"("é")") part.token = R"("\u00e9")";
  });
  EXPECT_THAT(tree.write(), HasSubstr(R"(["\u00e9","\u00e9"])"));
  EXPECT_TRUE(loads(tree.write()));
}

TEST_F(SaveBytes, AChangeNeedsTheChecksumTakenOut) {
  EXPECT_EQ(refusalOf(with("seed", "5")), "bad-save: the save is damaged: it does not match its checksum");
  EXPECT_TRUE(loads(with("checksum", "null")));
  json = with("checksum", "null");
  EXPECT_EQ(refusalOf(with("seed", "true")), "bad-save: the save is damaged at seed: expected a whole number");
}

TEST_F(SaveBytes, OneThatIsTooNewIsRefusedWhateverElseItHolds) {
  EXPECT_THAT(refusalOf(with("etho_save", "2")), HasSubstr("save-too-new: the save is of format 2"));
  EXPECT_THAT(refusalOf(R"({"etho_save": 70})"), HasSubstr("save-too-new"));
  EXPECT_THAT(refusalOf(with("etho_save", "0")), HasSubstr("bad-save"));
}

TEST_F(SaveBytes, WhatIsNoSaveIsRefused) {
  EXPECT_EQ(refusalOf(""), "bad-save: the save is empty");
  EXPECT_EQ(refusalOf({}), "bad-save: the save is empty");
  for (const char* other : {"hello", "7", "[]", "{}", R"({"etho": 1})", "\x89PNG", "\xA0"})
    EXPECT_EQ(refusalOf(other), "bad-save: this is no save of Etho's") << other;
  std::string wide;
  for (const char byte : json) wide += {byte, '\0'};
  EXPECT_EQ(refusalOf("\xFF\xFE" + wide), "bad-save: the save is in UTF-16");
  EXPECT_EQ(refusalOf("\xFE\xFF\0"s + wide), "bad-save: the save is in UTF-16");
  for (const std::string& save : {wide, json + json, cbor + cbor, std::string(json.size(), '\0')})
    EXPECT_THAT(refusalOf(save), HasSubstr("bad-save"));
}

TEST_F(SaveBytes, OneThatIsCutAnywhereSaysSo) {
  json.pop_back();  // The line's end.
  for (const std::string_view save : {json, cbor}) {
    for (size_t size = 1; size < save.size(); ++size)
      ASSERT_EQ(refusalOf(save.substr(0, size)), "bad-save: the save is cut short") << size;
  }
}

TEST_F(SaveBytes, DeepNestingAndFalseSizesAreRefused) {
  const auto repeated = [](std::string_view piece) {
    std::string all;
    for (int i = 0; i < 200'000; ++i) all += piece;
    return all;
  };
  const std::string member = "\xA1\x61k";  // A CBOR map, up to its one value.
  const std::string bytesInPieces(1, 0x5F);
  const std::string textInPieces(1, 0x7F);
  const std::string huge = "\x7F\xFF\xFF\xFF\xFF\xFF\xFF\xFF";
  const std::string saves[] = {repeated("["),
                               repeated(R"({"k":)"),
                               R"({"k":)" + repeated("[") + repeated("]") + "}",
                               repeated(member),
                               member + repeated("\x81"),
                               member + repeated("\x9F"),
                               member + repeated("\xC6"),
                               member + repeated(textInPieces),
                               member + repeated(bytesInPieces),
                               "\xA1" + repeated(textInPieces),
                               "\xBF" + repeated(textInPieces),
                               member + "\x82\x01" + repeated(textInPieces),
                               member + "\x82\x80" + repeated(bytesInPieces),
                               member + "\x9B" + huge,
                               member + char{0x7B} + huge,
                               member + char{0x5B} + huge,
                               "\xBB" + huge};
  for (const std::string& save : saves) EXPECT_THAT(refusalOf(save), HasSubstr("bad-save")) << &save - saves;
}

TEST(GoldenSaves, OpenAndGoOnAsTheyDid) {
  for (const bool optimize : {false, true})
    EXPECT_EQ(failuresOf(ETHO_SOURCE_DIR "/tests/saves", nodesWithHostWait(), {}, {.optimize = optimize}), "");
}

}  // namespace
}  // namespace etho::test
