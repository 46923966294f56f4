// Runs the manual's examples. Each page gets a scratch folder with the samples in it. A block opened with
// "```json file=NAME" is written there, and in a "```console" block each "$ etho ..." must print the lines below it.
#include <sstream>

#include "tests/command/sandbox.hpp"

namespace etho::test {
namespace {

namespace fs = std::filesystem;

struct Block {
  std::string opening;
  std::vector<std::string> lines;
};

std::vector<Block> fencedBlocks(const std::string& page) {
  std::vector<Block> blocks;
  std::istringstream lines(page);
  bool inside = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      inside = !inside;
      if (inside) blocks.push_back({line, {}});
    } else if (inside) {
      blocks.back().lines.push_back(line);
    }
  }
  return blocks;
}

// Returns how many commands it ran.
int runConsole(const Block& block, const Sandbox& sandbox) {
  int commands = 0;
  for (auto line = block.lines.begin(); line != block.lines.end();) {
    const std::string& command = *line++;
    std::string expected;
    for (; line != block.lines.end() && !line->starts_with("$ "); ++line) expected += *line + "\n";
    if (!command.starts_with("$ etho ")) continue;
    const Outcome outcome = sandbox.shell(command.substr(2));
    EXPECT_EQ(outcome.out, expected) << command;
    EXPECT_LE(outcome.code, 2) << command;
    ++commands;
  }
  return commands;
}

int runPage(const fs::path& page) {
  SCOPED_TRACE(page.string());
  const Sandbox sandbox;
  fs::copy(sourceDir() / "samples", sandbox.folder() / "samples", fs::copy_options::recursive);
  constexpr std::string_view kFile = "```json file=";
  int commands = 0;
  for (const Block& block : fencedBlocks(readFile(page))) {
    if (block.opening.starts_with(kFile)) {
      std::string text;
      for (const std::string& line : block.lines) text += line + "\n";
      sandbox.write(block.opening.substr(kFile.size()), text);
    } else if (block.opening == "```console") {
      commands += runConsole(block, sandbox);
    }
  }
  return commands;
}

TEST(Docs, TheReadmesExamplesPrintWhatItSays) { EXPECT_GT(runPage(sourceDir() / "README.md"), 0); }

TEST(Docs, TheManualsExamplesPrintWhatItSays) {
  int commands = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(sourceDir() / "docs")) {
    if (entry.path().extension() == ".md") commands += runPage(entry.path());
  }
  EXPECT_GT(commands, 0);
}

}  // namespace
}  // namespace etho::test
