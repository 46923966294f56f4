// Follows a rename into a scene's instances and a scenario's steps.
#include <algorithm>
#include <unordered_map>

#include "schema/behavior_document.hpp"
#include "tools/edits/renaming.hpp"

namespace etho::tools {
namespace {

using Kind = NameUse::Kind;

class SceneRenamer {
 public:
  SceneRenamer(const Renaming& renaming, Splices& splices) : renaming_(renaming), splices_(splices) {}

  void rename(const FileSet& set, FileSet::File& file) {
    enter(set.worldOf(file));
    for (SourceValue& instance : file.tree.root.itemsOf("instances")) create(instance, instance["behavior"].text());
    for (SourceValue& step : file.tree.root.itemsOf("steps")) {
      if (step.find("reload") != nullptr && step.find("refused") == nullptr)
        enter(set.worldOf(file, step.itemsOf("reload")));
      if (step["spawn"].isText()) create(step, step["spawn"].text());
      if (is(Kind::Event, step["send"].text()) && !owners_.empty())
        splices_.replace(step.find("send")->token, renaming_.to);
      renameVariables(step.membersOf("set"));
      renameStates(step.membersOf("set_state"));
      if (SourceValue* expect = step.find("expect")) renameChecks(*expect);
    }
  }

 private:
  bool is(Kind kind, std::string_view name) const { return renaming_.kind == kind && renaming_.from == name; }

  void enter(FileSet::Behaviors world) {
    world_ = std::move(world);
    owners_.clear();
    for (const FileSet::Behavior* behavior : world_) {
      if (renaming_.isOwner(behavior)) owners_.insert(behavior->name());
    }
  }

  void create(SourceValue& instance, const std::string& behavior) {
    const std::string& name = instance["name"].isText() ? instance["name"].text() : behavior;
    (instance.find("count") != nullptr ? crowds_ : instances_)[name] = behavior;
    for (SourceValue& value : instance.membersOf("with")) {
      if (is(Kind::Variable, value.name()) && !renaming_.isShared && owners_.contains(behavior))
        splices_.replace(value.key, renaming_.to);
    }
  }

  // Of "king", "slime 2" or "slime#7".
  std::string behaviorOf(const std::string& instance) const {
    if (const auto named = instances_.find(instance); named != instances_.end()) return named->second;
    if (const size_t mark = instance.find('#'); mark != std::string::npos) return instance.substr(0, mark);
    const auto crowd = crowds_.find(instance.substr(0, instance.rfind(' ')));
    return crowd != crowds_.end() ? crowd->second : "";
  }

  // Where in a path the declaration's name is, if the path means it.
  std::optional<size_t> findIn(const std::string& path) const {
    const size_t dot = path.find('.');
    const size_t offset = dot == std::string::npos ? 0 : dot + 1;
    if (path.substr(offset) != renaming_.declared() || renaming_.isShared != (offset == 0)) return std::nullopt;
    const bool isOurs = renaming_.isShared ? !owners_.empty() : owners_.contains(behaviorOf(path.substr(0, dot)));
    return isOurs ? std::optional(offset) : std::nullopt;
  }

  void renamePath(Token& path) {
    if (const std::optional<size_t> offset = findIn(path.text))
      splices_.replace(path, *offset, renaming_.from.size(), renaming_.to);
  }

  void renameVariables(std::span<SourceValue> paths) {
    if (renaming_.kind != Kind::Variable) return;
    for (SourceValue& path : paths) renamePath(path.key);
  }

  void renameStates(std::span<SourceValue> paths) {
    for (SourceValue& path : paths) {
      if (renaming_.kind == Kind::Machine) renamePath(path.key);
      if (is(Kind::State, path.text()) && findIn(path.name())) splices_.replace(path.token, renaming_.to);
    }
  }

  void renameChecks(SourceValue& expect) {
    renameVariables(expect.membersOf("variables"));
    renameStates(expect.membersOf("states"));
    if (owners_.empty() || !expect["error_node"].isText()) return;
    Token& node = expect.find("error_node")->token;
    if (const std::optional<RuleId> rule = RuleId::of(node.text); rule && is(Kind::Machine, rule->machine))
      splices_.replace(node, ruleName(renaming_.to, rule->index));
    if (is(Kind::Node, node.text) && !anotherHas(node.text)) splices_.replace(node, renaming_.to);
  }

  // `error_node` names no behavior, so it may mean another's node.
  bool anotherHas(const std::string& node) const {
    const size_t dot = node.find('.');
    return std::ranges::any_of(world_, [&](const FileSet::Behavior* behavior) {
      const SourceValue& source = *behavior->source;
      const SourceValue& holder = dot == std::string::npos ? source : source["functions"][node.substr(0, dot)];
      return !renaming_.isOwner(behavior) && holder["nodes"].find(node.substr(dot + 1)) != nullptr;
    });
  }

  const Renaming& renaming_;
  Splices& splices_;
  FileSet::Behaviors world_;
  std::set<std::string> owners_;
  std::unordered_map<std::string, std::string> instances_;  // Their behaviors.
  std::unordered_map<std::string, std::string> crowds_;
};

}  // namespace

void renameInScene(const FileSet& set, FileSet::File& file, const Renaming& renaming, Splices& splices) {
  SceneRenamer(renaming, splices).rename(set, file);
}

}  // namespace etho::tools
