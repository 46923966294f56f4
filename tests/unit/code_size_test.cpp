// Code stays in proportion to the graph (rule 7.1), for the shapes that tempt a compiler to copy.
#include <gtest/gtest.h>

#include "runtime/code/program.hpp"
#include "schema/text.hpp"
#include "tests/unit/loading.hpp"

namespace etho::test {
namespace {

// In `repeated`, # is the number of the copy, ^ is the next number, and ~ the one after that.
// In `once`, # is the number of copies.
struct Shape {
  const char* name;
  std::string_view repeated;
  std::string_view once;
};

constexpr Shape kShapes[] = {
    {"a long chain",
     R"("n#": {"type": "Set variable", "in": {"variable": "a", "value": {"expr": "a * 3 + #"}}, "then": "n^"})",
     R"("go": {"type": "On update", "then": "n0"}, "n#": {"type": "Break"})"},
    {"forks that meet again, each with work left",
     R"("n#": {"type": "Branch", "in": {"condition": {"expr": "a > #"}},
               "out": {"true": ["n^", "n^"], "false": "n^"}})",
     R"("go": {"type": "On update", "then": "n0"}, "n#": {"type": "Log", "in": {"message": 1}})"},
    {"loops within loops, with a Break in the last",
     R"("n#": {"type": "For", "in": {"to": {"expr": "a"}}, "out": {"body": "n^"}, "then": "n^"})",
     R"("go": {"type": "On update", "then": "n0"}, "n#": {"type": "Break"})"},
    {"many events into one chain that waits and keeps their outputs",
     R"("e#": {"type": "On update", "then": "n0"},
        "n#": {"type": "Delay", "in": {"seconds": {"from": "e#.dt"}}, "then": "n^"})",
     R"("n#": {"type": "Break"})"},
    {"many events into one chain that keeps their texts",
     R"("e#": {"type": "On key down", "then": "n0"},
        "n#": {"type": "Log", "in": {"message": {"from": "e#.key"}}, "then": "n^"})",
     R"("n#": {"type": "Break"})"},
    {"pure nodes that each read the next two on either side of a Select",
     R"x("p#": {"type": "Select", "in": {"condition": {"expr": "a > #"},
                "a": {"expr": "@p^ + @p~"}, "b": {"expr": "@p~ - @p^"}}})x",
     R"("go": {"type": "On update", "then": "say"}, "say": {"type": "Log", "in": {"message": {"from": "p0"}}},
        "p#": {"type": "Abs", "in": {"value": {"expr": "a"}}},
        "p^": {"type": "Negate", "in": {"value": {"expr": "a"}}})"},
    {"a text that doubles with each pure node",
     R"("p#": {"type": "Add", "in": {"a": {"from": "p^"}, "b": {"from": "p^"}}})",
     R"("go": {"type": "On update", "then": "say"}, "say": {"type": "Log", "in": {"message": {"from": "p0"}}},
        "p#": {"type": "To text", "in": {"value": {"expr": "a"}}})"},
    {"many readers of one deep pure node",
     R"("n#": {"type": "Log", "in": {"message": {"from": "p0"}}, "then": "n^"},
        "p#": {"type": "Multiply", "in": {"a": {"from": "p^"}, "b": {"expr": "a + #"}}})",
     R"("go": {"type": "On update", "then": "n0"}, "n#": {"type": "Break"}, "p#": {"type": "Time"})"},
    {"many recursive calls whose results are kept",
     R"("n#": {"type": "Run behavior", "in": {"behavior": "demo"}, "with": {"a": {"from": "n^.a"}}, "then": "n^"})",
     R"("go": {"type": "On start", "then": "n0"}, "n#": {"type": "Run behavior", "in": {"behavior": "demo"}})"},
};

std::string numbered(std::string_view pattern, int number) {
  std::string out;
  for (const char c : pattern) {
    const size_t ahead = std::string_view("#^~").find(c);
    out += ahead == std::string_view::npos ? std::string(1, c) : std::to_string(number + ahead);
  }
  return out;
}

size_t codeSize(const Shape& shape, int copies, bool optimize) {
  std::string nodes = numbered(shape.once, copies);
  for (int copy = 0; copy < copies; ++copy) nodes += ",\n" + numbered(shape.repeated, copy);
  LoadOptions options;
  options.optimize = optimize;
  const Library library =
      load(behavior(concat(R"("variables": {"a": {"type": "int"}}, "nodes": {)", nodes, "}")), options);
  const Program& program = library.program();
  return program.code.instructions.size() + program.code.operands.size() + program.slotCount();
}

TEST(CodeSize, GrowsInProportionToTheGraph) {
  for (const Shape& shape : kShapes) {
    for (const bool optimize : {false, true}) {
      const size_t small = codeSize(shape, 250, optimize);
      const size_t large = codeSize(shape, 2000, optimize);
      EXPECT_GE(large, 2000U) << shape.name;
      EXPECT_LE(large, 2000U * 150) << shape.name;
      EXPECT_LE(large, small * 9) << shape.name;
    }
  }
}

}  // namespace
}  // namespace etho::test
