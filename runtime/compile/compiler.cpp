#include "runtime/compile/compiler.hpp"

#include "runtime/compile/call_checker.hpp"
#include "runtime/compile/checked_project.hpp"
#include "runtime/compile/emitter.hpp"
#include "runtime/compile/layout.hpp"
#include "runtime/compile/node_checker.hpp"
#include "runtime/compile/optimizer.hpp"
#include "runtime/compile/program_lowering.hpp"
#include "runtime/compile/reach_checker.hpp"
#include "runtime/compile/scene_linker.hpp"
#include "runtime/compile/state_name_checker.hpp"
#include "runtime/compile/warnings.hpp"
#include "runtime/compile/wire_checker.hpp"

namespace etho {
namespace {

void findNodeTypes(CheckContext& context) {
  Graph& graph = context.graph;
  std::unordered_map<std::string_view, const NodeType*> known;  // A graph uses few types, many times each.
  const auto& documents = graph.function != nullptr ? graph.function->document->nodes : graph.document->nodes;
  graph.nodes.reserve(documents.size());
  context.nodesById.reserve(documents.size());
  for (const NodeDocument& document : documents) {
    context.nodesById.emplace(document.id.text, static_cast<NodeId>(graph.nodes.size()));
    Node& node = graph.nodes.emplace_back();
    node.document = &document;
    if (document.isRule) node.type = context.linker.ruleNode();
    if (const auto event =
            document.on != nullptr ? lookUp(context.program.eventsByName, document.on->text()) : std::nullopt)
      node.subject = subjectOf(*event);
    if (document.type == nullptr) continue;

    const Reporter::Within within(context.reporter, graph.document->name.text, document.id.text);
    const Name name = document.type->name();
    const auto [entry, isNew] = known.try_emplace(name.text);
    if (isNew) entry->second = context.findType(name);
    node.type = entry->second;
    if (node.type == nullptr) {
      context.reportUnknownType(name, "node type", false);
    } else if (node.type->overloads.empty()) {
      node.type = nullptr;  // A function whose declaration is wrong.
    } else if (node.type->isHost() && node.is(NodeKind::Event)) {
      node.subject.id = static_cast<uint32_t>(context.program.eventsByName.at(node.type->name));
    }
  }
}

bool checkRegistry(const Registry& registry, const Project& project, Reporter& reporter) {
  const size_t errors = reporter.count();
  for (const NodeType& type : registry.types()) {
    if (const std::string problem = problemOf(type); !problem.empty()) {
      reporter.fileError(project.files.empty() ? "" : project.files[0].source().path,
                         concat("the host's node ", quote(type.name), " is declared wrongly: ", problem));
    }
  }
  return reporter.count() == errors;
}

std::optional<Program> build(const Project& project, const Registry& registry, const CompileOptions& options,
                             Reporter& reporter) {
  CheckedProject checked;
  checked.check(project, registry, reporter);
  if (reporter.count() > 0 || !checked.calls) return std::nullopt;
  Program& program = checked.program;
  if (options.warnings != nullptr) *options.warnings = findWarnings(project, program, checked.graphs, *checked.calls);

  for (const JsonFile& file : project.files) program.sources.push_back(file.source());
  program.probe = options.probe;
  Assembler assembler(program, reporter);
  lowerProgram(project, checked.graphs, *checked.calls, options, program, assembler);
  layOut(program, assembler);
  if (options.optimize) optimize(program, assembler);
  emit(program, assembler);
  return std::move(program);
}

}  // namespace

void CheckedProject::check(const Project& project, const Registry& registry, Reporter& reporter) {
  if (!checkRegistry(registry, project, reporter)) return;
  linker.emplace(project, registry, program, reporter);
  graphs.reserve(project.behaviors.size() + linker->functions().size());
  const auto checkGraph = [&](BehaviorId behavior, const Function* function) {
    Graph& graph = graphs.emplace_back();
    graph.number = static_cast<uint32_t>(graphs.size()) - 1;
    graph.behavior = behavior;
    graph.document = &project.behaviors[static_cast<size_t>(behavior)];
    graph.function = function;
    const Reporter::Within within(reporter, graph.document->name.text);
    const Reporter::InFunction inFunction(reporter, graph.functionName());

    linker->enter(behavior, function);
    CheckContext context{registry, program, *linker, reporter, graph, {}};
    findNodeTypes(context);
    checkNodesAndRules(context);
    checkWires(context);
    checkReach(graph, reporter);
    checkPlaceOfNodes(graph, program, reporter);
    checkStateNames(graph, program, reporter);
  };
  for (size_t behavior = 0; behavior < project.behaviors.size(); ++behavior)
    checkGraph(static_cast<BehaviorId>(behavior), nullptr);
  for (const Function& function : linker->functions()) checkGraph(function.owner, &function);
  isWhole = true;
  linkScene(project, program, reporter);
  if (reporter.count() > 0) return;

  checkCalls(graphs, calls.emplace(graphs), program, reporter);
}

std::optional<Program> compile(const Project& project, const Registry& registry, const CompileOptions& options,
                               Reporter& reporter) {
  std::optional<Program> program;
  reporter.withinBudget([&] { program = build(project, registry, options, reporter); });
  return program;
}

}  // namespace etho
