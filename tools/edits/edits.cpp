#include "tools/edits/edits.hpp"

#include <algorithm>

#include "schema/json.hpp"
#include "tools/edits/declaration_edits.hpp"
#include "tools/edits/graph_edits.hpp"
#include "tools/edits/renaming.hpp"
#include "tools/text/format.hpp"
#include "tools/view/behavior_view.hpp"
#include "tools/view/view.hpp"

namespace etho::tools {
namespace {

SourceValue treeOf(const JsonOutput& request) {
  Result<SourceTree, Diagnostics> tree = SourceTree::read({"", oneLine(request)});
  if (!tree) throw Refusal(tree.error().back().message);
  return std::move(tree->root);
}

class Editor {
 public:
  Editor(const std::string& path, const Resolver& resolver, const Registry& registry, const PathFinder& allPaths)
      : path_(path), files_(resolver), registry_(registry), allPaths_(allPaths) {
    const Result<std::string, std::string> text = resolver.read(path);
    if (!text || text->find_first_not_of(" \t\r\n", byteOrderMarkSize(*text)) != std::string::npos) {
      tree_ = files_.tree(path);
      return;
    }
    tree_.root = SourceValue::object();
    tree_.root.set("etho", SourceValue::plain("1"));
    tree_.root.set("name", SourceValue::ofText(behaviorNameFor(path)));
  }

  void apply(const SourceValue& edit) {
    static const std::map<std::string, void (*)(SourceValue&, const SourceValue&)> kPlainEdits = {
        {"removeNodes", removeNodes}, {"moveNodes", moveNodes},  {"setComment", setComment}, {"setUses", setUses},
        {"setVariable", setVariable}, {"setEvent", setEvent},    {"setMachine", setMachine}, {"setRule", setRule},
        {"moveRule", moveRule},       {"removeRule", removeRule}};
    SourceValue& file = tree_.root;
    const std::string& op = edit["op"].text();
    if (const auto plain = kPlainEdits.find(op); plain != kPlainEdits.end()) {
      plain->second(file, edit);
    } else if (op == "addNode") {
      created_.push_back(addNode(file, edit, registry_));
    } else if (op == "paste") {
      for (std::string& id : paste(file, edit, registry_)) created_.push_back(std::move(id));
    } else if (op == "connect") {
      connect(GraphSource::find(file, edit["graph"].text()), WireEnd::of(edit["from"]), WireEnd::of(edit["to"]),
              registry_);
    } else if (op == "disconnect") {
      disconnect(GraphSource::find(file, edit["graph"].text()), WireEnd::of(edit["from"]), WireEnd::of(edit["to"]));
    } else if (op == "setInput") {
      setInput(file, edit, [&] { return takesText(edit); });
    } else if (op == "setState") {
      setState(file, edit);
      reread();
    } else if (op == "remove") {
      removeDeclared(file, edit, registry_);
    } else if (op == "rename" || op == "renameNode") {
      files_.store(path_, tree_);
      std::vector<std::string> paths = allPaths_();
      paths.insert(paths.begin(), path_);
      FileSet set(files_, paths);
      op == "rename" ? renameDeclared(set, edit, files_, registry_) : renameNode(set, edit, registry_);
      set.storeChanges();
      tree_ = files_.tree(path_);
    } else {
      throw Refusal(concat("unknown edit ", quote(op)));
    }
  }

  JsonOutput finish() {
    reread();
    JsonOutput edited = {{"text", *files_.read(path_)}, {"created", created_}, {"others", JsonOutput::object()}};
    for (const auto& [identity, source] : files_.edited()) {
      if (identity != files_.identify(path_)) edited["others"][source.path] = source.text;
    }
    return edited;
  }

 private:
  // Refuses a file that has become too deep to load.
  void reread() {
    files_.store(path_, tree_);
    tree_ = files_.tree(path_);
  }

  // As the view shows the port, so that what the page displays comes back as the same value.
  bool takesText(const SourceValue& edit) {
    files_.store(path_, tree_);
    OpenedFile file(path_, files_, registry_);
    for (const size_t behavior : file.ownBehaviors()) {
      for (const GraphView& graph : viewBehavior(file, behavior).graphs) {
        const auto node = std::ranges::find(graph.nodes, edit["node"].text(), &NodeView::id);
        if (graph.id != edit["graph"].text() || node == graph.nodes.end()) continue;
        const auto port = std::ranges::find(node->inputs, edit["port"].text(), &PortView::id);
        return port != node->inputs.end() && (port->type == kText || port->type == kMachine);
      }
    }
    return false;
  }

  const std::string& path_;
  EditedFiles files_;
  const Registry& registry_;
  const PathFinder& allPaths_;
  SourceTree tree_;
  std::vector<std::string> created_;
};

}  // namespace

JsonOutput applyEdits(const std::string& path, const JsonOutput& edits, const Resolver& resolver,
                      const Registry& registry, const PathFinder& allPaths) {
  if (!edits.is_array()) throw Refusal("'edits' must be a list");
  Editor editor(path, resolver, registry, allPaths);
  for (const SourceValue& edit : treeOf(edits).items) editor.apply(edit);
  return editor.finish();
}

JsonOutput copyNodes(const std::string& path, const JsonOutput& request, const Resolver& resolver) {
  SourceTree clip;
  SourceTree file = EditedFiles(resolver).tree(path);
  clip.root = copy(file.root, treeOf(request));
  const Result<std::string, Diagnostics> text = format(clip, path);
  if (!text) throw Refusal(text.error().front().message);
  return {{"text", *text}};
}

}  // namespace etho::tools
