// The `etho` command: reads the command line and hands over to a subcommand.
#include <CLI/CLI.hpp>
#include <charconv>
#include <exception>
#include <new>

#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/json_schema.hpp"

namespace etho::cli {
namespace {

constexpr int kMostThreads = 256;

// CLI11 by itself would read 010 as octal, and clip a number that is too large.
template <class Number>
void addCount(CLI::App& command, const std::string& flag, Number& target, int64_t least, int64_t most,
              const std::string& help) {
  const auto read = [&target, flag, least, most](const std::string& text) {
    int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || value < least || value > most) {
      const std::string range =
          most == INT64_MAX ? concat(", ", least, " or more") : concat(" from ", least, " to ", most);
      throw CLI::ValidationError(concat(flag, " must be a whole number", range, ", not ", quote(text)));
    }
    target = static_cast<Number>(value);
  };
  command.add_option_function<std::string>(flag, read, help)->type_name("N");
}

CLI::Option* addFile(CLI::App& command, const std::string& flag, std::optional<std::string>& target,
                     const std::string& help) {
  const auto choose = [&target](const std::string& file) { target = file; };
  return command.add_option_function<std::string>(flag, choose, help)->type_name("FILE");
}

void addEngineOptions(CLI::App& command, EngineChoice& engine) {
  command.add_flag("--plain", engine.plain, "Do not optimise, and run one instance at a time");
  std::vector<std::string> sets;
  sets.reserve(kInstructionSets);
  for (uint8_t set = 0; set < kInstructionSets; ++set) sets.emplace_back(name(InstructionSet{set}));
  const auto choose = [&engine, sets](const std::string& chosen) {
    engine.instructionSet = static_cast<InstructionSet>(std::find(sets.begin(), sets.end(), chosen) - sets.begin());
  };
  command.add_option_function<std::string>("--instruction-set", choose, "The widest to use: baseline, avx2 or avx512")
      ->type_name("NAME")
      ->check(CLI::IsMember(sets).description(""));
  addCount(command, "--threads", engine.threads, 1, kMostThreads, "Share crowds' turns among N threads (default 1)");
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", concat("etho ", ETHO_VERSION, "\ninstruction set: ", name(bestInstructionSet())),
                          "Print the version and the instruction set in use");
    app_.require_subcommand(0, 1);
    app_.footer("Exit code: 0 if all is well, 1 for a faulty file, a failed check or a stop, 2 for a wrong call.");
    addRun();
    addTest();
    addCheck();
    addFmt();
    addDraw();
    addEdit();
    addNodes();
    addSchema();
  }

  int run(int count, char** arguments) {
    try {
      app_.parse(count, arguments);
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      explain(error);
      return kWrongCall;
    }
    if (!chosen_) {
      err().write(app_.help());
      return kWrongCall;
    }
    Manifests manifests(manifest_);
    return chosen_(manifests);
  }

 private:
  using Action = std::function<int(Manifests&)>;

  // For a subcommand that loads no graph, and so has no folder to look for a manifest in.
  static Action withNodes(std::function<int(const Registry&)> action) {
    return [action = std::move(action)](Manifests& manifests) {
      const Manifests::Nodes& nodes = manifests.nodes();
      if (nodes) return action(*nodes);
      err().write(render(nodes.error(), err().color()));
      return kFailure;
    };
  }

  CLI::App& add(const std::string& name, const std::string& help, Action action) {
    CLI::App& command = *app_.add_subcommand(name, help);
    addFile(command, "--manifest", manifest_, "A host's types and nodes");
    return *command.callback([this, action = std::move(action)] { chosen_ = action; });
  }

  void addRun() {
    CLI::App& command = add("run", "Start a scene, run its steps and print its log",
                            [this](Manifests& manifests) { return runCommand(run_, manifests); });
    command.add_option("FILE", run_.file, "A behavior, a scene or a scenario")->required()->type_name("");
    addCount(command, "--ticks", run_.ticks, 0, INT64_MAX, "Tick N times after the steps (default 0)");
    CLI::Option* realtime =
        command.add_flag("--realtime", run_.realtime, "After the steps, tick in real time and take keys");
    command.add_flag("--watch", run_.watch, "Reload the graphs whenever one of their files is saved")->needs(realtime);
    addFile(command, "--save", run_.save, "Save the world at the end; as CBOR if the name ends in .cbor");
    CLI::Option* load = addFile(command, "--load", run_.load, "Go on from a save, in place of the start and the steps");
    command.add_flag("--accept-losses", run_.acceptLosses, "Load even if the graphs cannot keep all of the save")
        ->needs(load);
    command.add_flag("--trace", run_.trace, "Show each move and who hears it, on standard error");
    command.add_flag("--profile", run_.profile, "Show where the time went, on standard error");
    addEngineOptions(command, run_.engine);
  }

  void addTest() {
    CLI::App& command = add("test", "Run scenarios and report those that fail",
                            [this](Manifests& manifests) { return testCommand(test_, manifests); });
    command.add_option("PATH", test_.paths, "A scenario, or a folder for every *.scenario.json below it")
        ->required()
        ->type_name("");
    command.add_flag("--round-trip", test_.roundTrip, "After each step and tick, save and go on in a new world");
    addEngineOptions(command, test_.engine);
  }

  void addCheck() {
    CLI::App& command = add("check", "Load files and report their errors and warnings", [this](Manifests& manifests) {
      if (!check_.json || !check_.listing) return checkCommand(check_, manifests);
      complain("--listing cannot go with --format json");
      return kWrongCall;
    });
    command.add_option("FILE", check_.files, "Behaviors, scenes or scenarios")->required()->type_name("");
    const auto choose = [this](const std::string& format) { check_.json = format == "json"; };
    command.add_option_function<std::string>("--format", choose, "text (the default), or json for editors")
        ->type_name("NAME")
        ->check(CLI::IsMember({"text", "json"}).description(""));
    command.add_flag("--strict", check_.strict, "Exit with 1 for a warning too");
    command.add_flag("--listing", check_.listing, "Print the bytecode");
    command.add_flag("--plain", check_.plain, "Do not optimise");
  }

  void addFmt() {
    CLI::App& command = add("fmt", "Rewrite files in one layout", [this](Manifests&) { return fmtCommand(fmt_); });
    command.add_option("PATH", fmt_.paths, "A file, or a folder for Etho's files below it")->required()->type_name("");
    command.add_flag("--check", fmt_.check, "Change nothing, and list the files that would change");
  }

  void addDraw() {
    CLI::App& command = add("draw", "Draw a file's node graphs or state charts",
                            [this](Manifests& manifests) { return drawCommand(draw_, manifests); });
    command.add_option("FILE", draw_.file, "A behavior, or a scene for each of its behaviors")
        ->required()
        ->type_name("");
    command.add_flag("--machines", draw_.machines, "Draw the state charts");
    command.add_option("--format", draw_.format, "dot (the default), svg, or mermaid for state charts")
        ->type_name("NAME")
        ->check(CLI::IsMember({"dot", "svg", "mermaid"}).description(""));
    addFile(command, "--out", draw_.out, "Write there, and not to standard output");
  }

  void addEdit() {
    CLI::App& command = add("edit", "Edit and debug graphs in the browser",
                            [this](Manifests&) { return editCommand(edit_, manifest_); });
    command.add_option("PATH", edit_.path, "A folder, or a file, which may be new")->required()->type_name("");
    addCount(command, "--port", edit_.port, 0, UINT16_MAX, "Listen on port N (default 0, which picks a free one)");
    command.add_flag("--no-open", edit_.noOpen, "Print the address, but open no browser");
  }

  void addNodes() {
    CLI::App& command = add("nodes", "List the node types, or describe one",
                            withNodes([this](const Registry& nodes) { return nodesCommand(nodes_, nodes); }));
    const auto join = [this](const std::vector<std::string>& words) {
      for (const std::string& word : words) nodes_.type = nodes_.type ? concat(*nodes_.type, " ", word) : word;
    };
    command.add_option_function<std::vector<std::string>>("TYPE", join, "A node type, such as Set state")
        ->type_name("");
    CLI::Option* json = command.add_flag("--json", nodes_.json, "Print everything about them as JSON");
    command.add_flag("--markdown", nodes_.markdown, "Print the reference as Markdown")->excludes(json);
  }

  void addSchema() {
    const auto print = [this](const Registry& nodes) {
      out().write(schema_ == "behavior" ? behaviorSchema(nodes) : scenarioSchema(nodes));
      return kSuccess;
    };
    CLI::App& command = add("schema", "Print a JSON Schema, for editors", withNodes(print));
    command.add_option("KIND", schema_, "behavior, or scenario for scenes and scenarios")
        ->required()
        ->type_name("")
        ->check(CLI::IsMember({"behavior", "scenario"}).description(""));
  }

  // Offers the subcommand or the option that was probably meant.
  void explain(const CLI::ParseError& error) const {
    const std::vector<CLI::App*> entered = app_.get_subcommands();
    const CLI::App& command = entered.empty() ? app_ : *entered.front();
    std::string hint = concat("see 'etho ", entered.empty() ? "" : command.get_name() + " ", "--help'");
    if (const std::vector<std::string> extras = command.remaining(); !extras.empty()) {
      Suggestion suggestion(extras.front());
      for (const CLI::App* known : command.get_subcommands({})) suggestion.consider(known->get_name());
      for (const CLI::Option* known : command.get_options()) suggestion.consider(known->get_name());
      if (!suggestion.best().empty()) hint = suggestion.hint();
      complain(concat("unexpected argument ", quote(extras.front())), hint);
    } else {
      complain(error.what(), hint);
    }
  }

  CLI::App app_{"Runs, tests and checks Etho behavior graphs.", "etho"};
  Action chosen_;
  std::optional<std::string> manifest_;
  RunRequest run_;
  TestRequest test_;
  CheckRequest check_;
  FmtRequest fmt_;
  DrawRequest draw_;
  EditRequest edit_;
  NodesRequest nodes_;
  std::string schema_;
};

}  // namespace
}  // namespace etho::cli

int main(int count, char** arguments) {
  namespace cli = etho::cli;
  try {
    const int code = cli::CommandLine().run(count, arguments);
    if (cli::out().flush()) return code;
    cli::complain("cannot write to standard output");
  } catch (const std::bad_alloc&) {
    cli::complain("the machine is out of memory");
  } catch (const std::exception& error) {
    cli::complain(error.what());
  }
  return cli::kFailure;
}
