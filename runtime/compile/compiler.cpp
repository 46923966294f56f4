#include "runtime/compile/compiler.hpp"

#include "runtime/compile/emitter.hpp"
#include "runtime/compile/layout.hpp"
#include "runtime/compile/node_checker.hpp"
#include "runtime/compile/optimizer.hpp"
#include "runtime/compile/program_lowering.hpp"
#include "runtime/compile/reach_checker.hpp"
#include "runtime/compile/scene_linker.hpp"
#include "runtime/compile/wire_checker.hpp"

namespace etho {
namespace {

void findNodeTypes(CheckContext& context) {
  Graph& graph = context.graph;
  std::unordered_map<std::string_view, const NodeType*> known;  // A graph uses few types, many times each.
  graph.nodes.reserve(graph.document->nodes.size());
  context.nodesById.reserve(graph.document->nodes.size());
  for (const NodeDocument& document : graph.document->nodes) {
    context.nodesById.emplace(document.id.text, static_cast<NodeId>(graph.nodes.size()));
    Node& node = graph.nodes.emplace_back();
    node.document = &document;
    if (document.type == nullptr) continue;
    const Name name = document.type->name();
    const auto [entry, isNew] = known.try_emplace(name.text);
    if (isNew) entry->second = context.findType(name.text);
    node.type = entry->second;
    if (node.type == nullptr) {
      const Reporter::Within within(context.reporter, graph.document->name.text, document.id.text);
      context.reportUnknownType(name, "node type", false);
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

}  // namespace

std::optional<Program> compile(const Project& project, const Registry& registry, const CompileOptions& options,
                               Reporter& reporter) {
  if (!checkRegistry(registry, project, reporter)) return std::nullopt;
  Program program;
  Linker linker(project, registry, program, reporter);
  Table<BehaviorId, Graph> graphs;
  graphs.reserve(project.behaviors.size());
  for (const BehaviorDocument& document : project.behaviors) {
    const Reporter::Within within(reporter, document.name.text);
    const BehaviorId behavior = graphs.add({});
    Graph& graph = graphs[behavior];
    graph.behavior = behavior;
    graph.document = &document;
    linker.enter(behavior);
    CheckContext context{registry, program, linker, reporter, graph, {}};
    findNodeTypes(context);
    checkNodesAndRules(context);
    checkWires(context);
    checkReach(graph, reporter);
  }
  linkScene(project, program, reporter);
  if (reporter.count() > 0) return std::nullopt;

  for (const JsonFile& file : project.files) program.sources.push_back(file.source());
  Assembler assembler(program);
  lowerProgram(project, graphs, options, program, assembler);
  layOut(program, assembler);
  if (options.optimize) optimize(program, assembler);
  emit(program, assembler);
  return program;
}

}  // namespace etho
