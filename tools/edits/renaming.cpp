#include "tools/edits/renaming.hpp"

#include <algorithm>

#include "tools/edits/declaration_edits.hpp"
#include "tools/edits/side_notes.hpp"
#include "tools/view/opened_file.hpp"

namespace etho::tools {
namespace {

using Kind = NameUse::Kind;
using Behavior = FileSet::Behavior;
using Behaviors = FileSet::Behaviors;

// The functions and structs, which hide standard nodes.
std::set<std::string> nodeTypesOf(const Behaviors& sight) {
  std::set<std::string> names;
  for (const Behavior* behavior : sight) {
    for (const char* group : {"functions", "structs"}) {
      for (const SourceValue& declared : behavior->source->membersOf(group)) names.insert(declared.name());
    }
  }
  return names;
}

// What the compiler makes of each `handle.name` in a file.
struct Peeks {
  Peeks(const std::string& path, const Resolver& resolver, const Registry& registry) {
    const OpenedFile file(path, resolver, registry);
    areAll = !file.hasErrors();
    for (const size_t behavior : file.ownBehaviors()) {
      for (const Graph* graph : file.graphsOf(behavior)) {
        for (const Term& term : graph->terms) {
          if (term.kind != Term::Kind::Peek) continue;
          const Type handle = graph->terms[graph->operands[term.operands.first]].type;
          behaviors[term.location.at - file.sourceOf(behavior).text.data()] = handle.behavior();
        }
      }
    }
  }

  std::map<size_t, std::string> behaviors;  // By the place of the dot.
  bool areAll = false;
};

class DeclarationRenamer {
 public:
  DeclarationRenamer(FileSet& set, const SourceValue& edit, const Resolver& resolver, const Registry& registry)
      : set_(set), resolver_(resolver), registry_(registry), what_(edit["what"].text()), group_(groupOf(what_)) {
    static const std::map<std::string, Kind> kKinds = {
        {"variable", Kind::Variable}, {"event", Kind::Event}, {"machine", Kind::Machine}, {"state", Kind::State}};
    renaming_ = {kKinds.at(what_), edit["name"].text(), edit["to"].text(), edit["machine"].text()};
    (group_ == "machines" ? requireName : requireIdentifier)(renaming_.to, concat("the ", what_));
    findDeclaration(set.behaviorAt(behaviorNamed(set.files()[0].tree.root, edit["behavior"].text())));
  }

  void rename() {
    if (renaming_.from == renaming_.to) return;
    for (size_t known = 0; known != renaming_.owners.size();) {
      known = renaming_.owners.size();
      renaming_.isShared ? addLikeDeclarations() : addSharersOfFunctions();
    }
    if (renaming_.isShared) refuseLikeGlobals();
    std::vector<std::pair<FileSet::File*, std::string>> ruleGraphs;
    for (Behavior& behavior : set_.behaviors()) {
      if (renameIn(behavior) && renaming_.kind == Kind::Machine)
        ruleGraphs.emplace_back(behavior.file, behavior.name());
    }
    for (FileSet::File& file : set_.files()) renameInScene(set_, file, renaming_, splices_);
    splices_.apply();

    // These add and remove keys, which moves what the splices point to.
    for (Behavior& behavior : set_.behaviors()) {
      if (!renaming_.isOwner(&behavior) || renaming_.kind == Kind::Event) continue;
      const bool isState = renaming_.kind == Kind::State;
      recordRename(*behavior.source, what_ + "s", renaming_.from, renaming_.to, isState ? renaming_.machine : "");
    }
    for (const auto& [file, graph] : ruleGraphs) {
      renamePositions(file->tree.root, graph, [&](const std::string& id) {
        const std::optional<RuleId> rule = RuleId::of(id);
        return rule && rule->machine == renaming_.from ? ruleName(renaming_.to, rule->index) : id;
      });
    }
  }

 private:
  SourceValue* declarationIn(const Behavior& behavior, std::string_view name) const {
    SourceValue* group = behavior.source->find(group_);
    return group != nullptr ? group->find(name) : nullptr;
  }

  bool shares(const Behavior& behavior, std::string_view name) const {
    const SourceValue* declaration = declarationIn(behavior, name);
    return declaration != nullptr && (renaming_.kind == Kind::Event || isGlobal(*declaration));
  }

  // Rule 1.3. The first in sight is the behavior itself.
  const Behavior* declarerOf(const Behaviors& sight, std::string_view name) const {
    if (declarationIn(*sight[0], name) != nullptr) return sight[0];
    const auto found = std::ranges::find_if(sight, [&](const Behavior* used) { return shares(*used, name); });
    return found != sight.end() ? *found : nullptr;
  }

  void findDeclaration(Behavior& user) {
    const std::string& name = renaming_.declared();
    const Behavior* owner = declarerOf(FileSet::inSightOf({&user}), name);
    if (owner == nullptr || (renaming_.kind == Kind::State && !findState(*declarationIn(*owner, name), renaming_.from)))
      throw Refusal(concat(quote(user.name()), " has no ", what_, " ", quote(renaming_.from)));
    renaming_.owners = {owner};
    renaming_.isShared = shares(*owner, name);
  }

  bool hasOwner(const Behaviors& behaviors) const {
    return std::ranges::any_of(behaviors, [&](const Behavior* one) { return renaming_.isOwner(one); });
  }

  Behaviors behaviorsLoadedWithIt() const {
    Behaviors found;
    const auto add = [&](const Behaviors& world) {
      if (hasOwner(world)) found.insert(found.end(), world.begin(), world.end());
    };
    for (FileSet::File& file : set_.files()) {
      add(set_.worldOf(file));
      for (SourceValue& step : file.tree.root.itemsOf("steps")) add(set_.worldOf(file, step.itemsOf("reload")));
    }
    return found;
  }

  // Two declarations of a global or an event are one thing if any world holds both.
  void addLikeDeclarations() {
    for (const Behavior* behavior : behaviorsLoadedWithIt()) {
      if (shares(*behavior, renaming_.declared())) renaming_.owners.insert(behavior);
    }
  }

  // A shared function that names a local works on its caller's, which must have the same name.
  void addSharersOfFunctions() {
    const auto hasLocal = [&](const Behavior& behavior) {
      return declarationIn(behavior, renaming_.declared()) != nullptr && !shares(behavior, renaming_.declared());
    };
    for (Behavior& caller : set_.behaviors()) {
      if (!hasLocal(caller)) continue;
      for (const Behavior* lender : lendersOf(caller)) {
        if (hasLocal(*lender) && (renaming_.isOwner(lender) || renaming_.isOwner(&caller)))
          renaming_.owners.insert({lender, &caller});
      }
    }
  }

  // The behaviors with a function that names the declaration, and that this one calls at any remove.
  std::set<const Behavior*> lendersOf(Behavior& caller) const {
    const Kind kind = renaming_.kind == Kind::State ? Kind::Machine : renaming_.kind;
    std::set<const Behavior*> lenders;
    std::set<const SourceValue*> seen;
    for (std::vector<GraphSource> open = graphsOf(*caller.source); !open.empty();) {
      const GraphSource graph = open.back();
      open.pop_back();
      if (!seen.insert(&graph.holder()).second) continue;
      const Behaviors sight = FileSet::inSightOf({&set_.behaviorAt(*graph.behavior)});
      for (const NameUse& use : findUses(graph, &registry_, nodeTypesOf(sight))) {
        if (use.kind == kind && use.name == renaming_.declared()) lenders.insert(sight[0]);
        if (use.kind != Kind::Call) continue;
        const auto hasIt = [&](const Behavior* one) { return (*one->source)["functions"].find(use.name) != nullptr; };
        if (const auto owner = std::ranges::find_if(sight, hasIt); owner != sight.end())
          open.push_back({(*owner)->source, (*owner)->source->find("functions")->find(use.name)});
      }
    }
    return lenders;
  }

  [[noreturn]] void refuseTaken(std::string_view owner) const {
    throw Refusal(concat(quote(owner), " already has the ", what_, " ", quote(renaming_.to)));
  }

  void refuseLikeGlobals() const {
    if (renaming_.kind == Kind::State) return;
    for (const Behavior* behavior : behaviorsLoadedWithIt()) {
      if (shares(*behavior, renaming_.to)) refuseTaken(behavior->name());
    }
  }

  void renameDeclaration(SourceValue& declaration) {
    if (renaming_.kind != Kind::State) return splices_.replace(declaration.key, renaming_.to);
    if (findState(declaration, renaming_.to)) refuseTaken(declaration.name());
    for (const StateSource& state : statesIn(declaration)) {
      if (state.name().text != renaming_.from) continue;
      splices_.replace(state.name(), renaming_.to);
      if ((*state.parent)["start"].text() == renaming_.from)
        splices_.replace(state.parent->find("start")->token, renaming_.to);
    }
  }

  // Says whether the name means the declaration there.
  bool renameIn(Behavior& behavior) {
    const Behaviors sight = FileSet::inSightOf({&behavior});
    if (!hasOwner(sight)) return false;
    const bool means = renaming_.isOwner(declarerOf(sight, renaming_.declared()));
    if (const Behavior* other = declarerOf(sight, renaming_.to);
        means && other != nullptr && renaming_.kind != Kind::State)
      refuseTaken(other->name());
    if (renaming_.isOwner(&behavior)) renameDeclaration(*declarationIn(behavior, renaming_.declared()));

    const std::set<std::string> nodeTypes = nodeTypesOf(sight);
    for (const GraphSource& graph : graphsOf(*behavior.source)) {
      for (const NameUse& use : findUses(graph, &registry_, nodeTypes)) {
        if (use.name != renaming_.from) continue;
        const bool isDirect =
            means && use.kind == renaming_.kind && (use.kind != Kind::State || use.owner == renaming_.machine);
        if (isDirect && use.kind == Kind::Variable && graph.function != nullptr &&
            hasVariable(*graph.function, renaming_.to))
          refuseTaken(graph.id());
        if (isDirect || isThroughAnother(use, sight)) splices_.replace(use, renaming_.to);
      }
    }
    return means;
  }

  bool isThroughAnother(const NameUse& use, const Behaviors& sight) {
    if (renaming_.kind != Kind::Variable || renaming_.isShared) return false;
    const auto isOwnerNamed = [&](const std::string& name) {
      return std::ranges::any_of(sight,
                                 [&](const Behavior* one) { return renaming_.isOwner(one) && one->name() == name; });
    };
    if (use.kind != Kind::Member) return use.kind == Kind::VariableOf && isOwnerNamed(use.owner);
    const std::string& path = sight[0]->file->path;
    const Peeks& peeks = peeks_.try_emplace(path, path, resolver_, registry_).first->second;
    if (const auto peek = peeks.behaviors.find(use.dotAt); peek != peeks.behaviors.end())
      return isOwnerNamed(peek->second);
    const bool isInReload = (sight[0]->file->tree.root).find("steps") != nullptr;  // A file's load leaves those out.
    return (!peeks.areAll || isInReload) && canMeanNothingElse(sight);
  }

  // For a member whose type an error hides.
  bool canMeanNothingElse(const Behaviors& sight) const {
    const std::string& name = renaming_.from;
    bool isPublic = false;
    for (const Behavior* behavior : sight) {
      const bool offersIt = (*behavior->source)["variables"][name]["public"].isTrue();
      if (offersIt && !renaming_.isOwner(behavior)) return false;
      isPublic = isPublic || offersIt;
      for (const SourceValue& structure : behavior->source->membersOf("structs")) {
        if (structure.find(name) != nullptr) return false;
      }
    }
    const auto isComponentOf = [&](Type type) { return findField(type, name).has_value(); };
    return isPublic && !isComponentOf(kQuat) && !isComponentOf(kColor);
  }

  FileSet& set_;
  const Resolver& resolver_;
  const Registry& registry_;
  std::string what_;
  std::string group_;
  Renaming renaming_;
  Splices splices_;
  std::map<std::string, Peeks> peeks_;
};

}  // namespace

void renameDeclared(FileSet& set, const SourceValue& edit, const Resolver& resolver, const Registry& registry) {
  DeclarationRenamer(set, edit, resolver, registry).rename();
}

void renameNode(FileSet& set, const SourceValue& edit, const Registry& registry) {
  SourceValue& file = set.files()[0].tree.root;
  const GraphSource graph = GraphSource::find(file, edit["graph"].text());
  const std::string& from = edit["node"].text();
  const std::string& to = edit["to"].text();
  if (RuleId::of(from)) throw Refusal("a rule has no name of its own");
  SourceValue& node = graph.node(from);
  if (from == to) return;
  requireName(to, "a node");
  if (to == "event") throw Refusal("no node may be named 'event'");
  if (graph.holder()["nodes"].find(to) != nullptr) throw Refusal(concat("there is already a node ", quote(to)));

  Behavior& behavior = set.behaviorAt(*graph.behavior);
  Splices splices;
  splices.replace(node.key, to);
  for (const NameUse& use : findUses(graph, &registry, nodeTypesOf(FileSet::inSightOf({&behavior})))) {
    if (use.kind != Kind::Node || use.name != from) continue;
    if (use.inExpression && !std::ranges::all_of(to, isIdentifierCharacter))
      throw Refusal(concat("an expression reads ", quote(from), ", so its name can have no space or '-'"));
    splices.replace(use, to);
  }
  Renaming renaming{Kind::Node, nodeName(graph.functionName(), from), nodeName(graph.functionName(), to)};
  renaming.owners = {&behavior};
  for (FileSet::File& other : set.files()) renameInScene(set, other, renaming, splices);
  splices.apply();
  recordRename(*graph.behavior, "nodes", renaming.from, renaming.to);
  renamePositions(file, edit["graph"].text(), [&](const std::string& id) { return id == from ? to : id; });
}

}  // namespace etho::tools
