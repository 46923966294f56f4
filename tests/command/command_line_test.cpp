// The command line itself, and `etho nodes`.
#include <nlohmann/json.hpp>

#include "nodes/standard.hpp"
#include "schema/text.hpp"
#include "tests/command/sandbox.hpp"

namespace etho::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using CommandLine = CommandTest;
using Nodes = CommandTest;

TEST_F(CommandLine, HelpNamesEachSubcommand) {
  const Outcome help = etho({"--help"});
  EXPECT_EQ(help.code, 0);
  for (const char* name : {"run", "test", "check", "nodes", "schema"}) {
    EXPECT_THAT(help.out, HasSubstr(concat("\n  ", name, " ")));
    const Outcome own = etho({name, "--help"});
    EXPECT_EQ(own.code, 0);
    EXPECT_THAT(own.out, HasSubstr(concat("Usage: etho ", name)));
  }
}

TEST_F(CommandLine, VersionNamesTheInstructionSet) {
  const Outcome version = etho({"--version"});
  EXPECT_EQ(version.code, 0);
  EXPECT_THAT(version.out, ContainsRegex("^etho [0-9.]+\ninstruction set: (baseline|avx2|avx512)\n$"));
}

TEST_F(CommandLine, AWrongCallExitsWithTwoAndRunsNothing) {
  write("a.json", greeter("a"));
  const std::vector<Arguments> calls = {{},
                                        {"frobnicate"},
                                        {"run"},
                                        {"test"},
                                        {"check"},
                                        {"schema"},
                                        {"schema", "door"},
                                        {"run", "a.json", "a.json"},
                                        {"run", "a.json", "--fast"},
                                        {"run", "a.json", "--ticks"},
                                        {"run", "a.json", "--ticks", "-1"},
                                        {"run", "a.json", "--ticks", "1.5"},
                                        {"run", "a.json", "--ticks", "many"},
                                        {"run", "a.json", "--ticks", "99999999999999999999"},
                                        {"run", "a.json", "--threads", "0"},
                                        {"run", "a.json", "--instruction-set", "mmx"},
                                        {"check", "a.json", "--format", "xml"},
                                        {"check", "a.json", "--format", "json", "--listing"},
                                        {"nodes", "--json", "--markdown"}};
  for (const Arguments& call : calls) {
    SCOPED_TRACE(testing::PrintToString(call));
    const Outcome outcome = etho(call);
    EXPECT_EQ(outcome.code, 2);
    EXPECT_EQ(outcome.out, "");
    EXPECT_NE(outcome.err, "");
  }
}

TEST_F(CommandLine, OffersWhatWasProbablyMeant) {
  EXPECT_THAT(etho({"tset", "a.json"}).err, HasSubstr("did you mean 'test'?"));
  EXPECT_THAT(etho({"run", "a.json", "--tick", "3"}).err, HasSubstr("did you mean '--ticks'?"));
}

TEST_F(CommandLine, AFileMayBeNamedLikeASubcommand) {
  write("test", greeter("a"));
  EXPECT_EQ(etho({"run", "test"}).out, "a\n");
}

TEST_F(CommandLine, LostOutputIsAFailure) {
  write("a.json", greeter("a"));
  const Outcome outcome = shell("etho run a.json >&-");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.out, HasSubstr("cannot write to standard output"));
}

TEST_F(Nodes, ListsEveryTypeAsTextAndAsJson) {
  const std::string text = etho({"nodes"}).out;
  const nlohmann::json listed = nlohmann::json::parse(etho({"nodes", "--json"}).out).at("nodes");
  const Registry registry = standardNodes();
  ASSERT_EQ(listed.size(), registry.types().size());
  for (size_t i = 0; i < listed.size(); ++i) {
    const NodeType& type = registry.types()[i];
    EXPECT_THAT(text, HasSubstr("\n  " + type.name + " "));
    EXPECT_EQ(listed[i].at("type"), type.name);
    EXPECT_EQ(listed[i].at("inputs").size(), type.inputs.size());
  }
}

TEST_F(Nodes, DescribesOneTypeByAnySpelling) {
  const Outcome outcome = etho({"nodes", "Set state"});
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.out, ContainsRegex("input +restart +bool.*default: false"));
  EXPECT_EQ(etho({"nodes", "set_STATE"}).out, outcome.out);
  EXPECT_EQ(etho({"nodes", "Set", "state"}).out, outcome.out);
}

TEST_F(Nodes, OffersTheTypeThatWasProbablyMeant) {
  const Outcome outcome = etho({"nodes", "Brnach"});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("did you mean 'Branch'?"));
}

}  // namespace
}  // namespace etho::test
