// Runs the compiler's checks, and finds the JSON that each behavior was read from.
#include "tools/view/opened_file.hpp"

#include <algorithm>
#include <unordered_set>

#include "runtime/compile/warnings.hpp"

namespace etho::tools {

OpenedFile::OpenedFile(const std::string& path, const Resolver& resolver, const Registry& registry)
    : registry_(registry), project_(readProject(path, resolver, reporter_)) {
  reporter_.withinBudget([&] { checked_.check(project_, registry, reporter_); });
  problems_ = reporter_.diagnostics();
  if (problems_.empty() && checked_.calls)
    problems_ = findWarnings(project_, checked_.program, checked_.graphs, *checked_.calls);
  findObjects();

  graphs_.resize(project_.behaviors.size());
  if (!checked_.isWhole) return;
  for (const Graph& graph : checked_.graphs) graphs_[static_cast<size_t>(graph.behavior)].push_back(&graph);
  for (std::vector<const Graph*>& graphs : graphs_) {
    std::sort(graphs.begin() + 1, graphs.end(), [](const Graph* a, const Graph* b) {
      return a->function->document->name.location.at < b->function->document->name.location.at;
    });
  }
}

// In world order a behavior follows those that are written inside it, so the last of a file is the first met here.
void OpenedFile::findObjects() {
  std::vector<std::vector<const Json*>> open(project_.files.size());
  const auto addUses = [&](size_t file, std::span<const Json> uses) {
    for (const Json& use : uses) {
      if (use.is(Json::Kind::Object)) open[file].push_back(&use);
    }
  };
  for (size_t file = project_.isScene ? 1 : 0; file < open.size(); ++file) open[file] = {project_.files[file].root()};
  if (project_.isScene) addUses(0, project_.scene.usesAsWritten);

  objects_.resize(project_.behaviors.size());
  for (size_t behavior = objects_.size(); behavior-- > 0;) {
    const BehaviorDocument& document = project_.behaviors[behavior];
    objects_[behavior] = open[document.file].back();
    open[document.file].pop_back();
    addUses(document.file, document.usesAsWritten);
  }
}

const Json* OpenedFile::root() const {
  const Json* root = project_.files.empty() ? nullptr : project_.files[0].root();
  return root != nullptr && root->is(Json::Kind::Object) ? root : nullptr;
}

std::vector<size_t> OpenedFile::ownBehaviors() const {
  std::vector<size_t> own;
  for (size_t behavior = 0; root() != nullptr && behavior < objects_.size(); ++behavior) {
    if (project_.behaviors[behavior].file == 0) own.push_back(behavior);
  }
  std::sort(own.begin(), own.end(),
            [&](size_t a, size_t b) { return objects_[a]->location().at < objects_[b]->location().at; });
  return own;
}

std::vector<size_t> OpenedFile::inSightOf(size_t behavior) const {
  std::vector<size_t> reached{behavior};
  std::unordered_set<size_t> seen{behavior};
  for (size_t next = 0; next < reached.size(); ++next) {
    for (const int used : project_.behaviors[reached[next]].uses) {
      if (seen.insert(used).second) reached.push_back(used);
    }
  }
  return reached;
}

const NodeType* OpenedFile::declaredNode(size_t behavior, std::string_view name) {
  if (!checked_.isWhole || !checked_.linker) return nullptr;
  checked_.linker->enter(static_cast<BehaviorId>(behavior));
  const NodeType* type = checked_.linker->declaredNode({name, {}});
  return type != nullptr && !type->overloads.empty() ? type : nullptr;
}

std::string graphId(std::string_view behavior, std::string_view function) {
  return concat(behavior, function.empty() ? "" : ".", function);
}

}  // namespace etho::tools
