#include "runtime/compile/renames.hpp"
#include "runtime/compile/scene_linker.hpp"
#include "schema/fields.hpp"

namespace etho {
namespace {

// The names that there are now, each with its Rename::owner.
using Owners = Directory<std::string>;

class RenameLinker {
 public:
  RenameLinker(const BehaviorDocument& document, BehaviorId behavior, Program& program, Reporter& reporter)
      : document_(document), behavior_(program.behaviors[behavior]), program_(program), reporter_(reporter) {}

  void link() {
    const Fields fields(*document_.renamed, "'renamed'",
                        {"behavior", "variables", "machines", "states", "fields", "functions", "nodes"}, reporter_);
    if (const Json* names = fields.optional("behavior")) {
      for (const Json& name : oneOrMany(*names)) linkBehavior(name);
    }
    const Owners machines = ownersOf(document_.machines);
    link(fields.items("variables", Json::Kind::Object), Rename::Kind::Variable, "variable",
         ownersOf(document_.variables));
    link(fields.items("machines", Json::Kind::Object), Rename::Kind::Machine, "machine", machines);
    link(fields.items("nodes", Json::Kind::Object), Rename::Kind::Node, "node", nodes());
    linkFunctions(fields.items("functions", Json::Kind::Object));
    for (const Json& machine : fields.items("states", Json::Kind::Object)) linkStates(machine, machines);

    Directory<const RecordDocument*> structs;
    for (const RecordDocument& record : document_.structs) structs.emplace(record.name.text, &record);
    for (const Json& structure : fields.items("fields", Json::Kind::Object)) linkFields(structure, structs);
  }

 private:
  Owners ownersOf(const auto& declarations) const {
    Owners owners;
    for (const auto& declared : declarations) owners.emplace(declared.name.text, declared.global ? "" : behavior_.name);
    return owners;
  }

  Owners nodes() const {
    Owners owners;
    for (const NodeDocument& node : document_.nodes) {
      if (!node.isRule) owners.emplace(node.id.text, behavior_.name);
    }
    for (const FunctionDocument& function : document_.functions) {
      for (const NodeDocument& node : function.nodes)
        owners.emplace(nodeName(function.name.text, node.id.text), behavior_.name);
    }
    return owners;
  }

  void linkBehavior(const Json& name) {
    if (!expectKind(name, Json::Kind::Text, "a behavior's old name", reporter_)) return;
    if (program_.behaviorsByName.contains(name.text())) return reportInUse(name.name(), "behavior");
    add({Rename::Kind::Behavior, "", std::string(name.text())}, name.location(), behavior_.name);
  }

  void linkFunctions(std::span<const Json> renames) {
    Owners functions;
    for (const FunctionDocument& function : document_.functions) functions.emplace(function.name.text, behavior_.name);
    link(renames, Rename::Kind::Function, "function", functions);
    for (const Json& rename : renames) {
      if (rename.is(Json::Kind::Text))
        add({Rename::Kind::Call, std::string(rename.text()), std::string(rename.key().text)}, rename.location(),
            rename.text());
    }
  }

  void linkStates(const Json& renames, const Owners& machines) {
    const std::optional<std::string> owner = findIn(machines, renames.key(), "machine", reporter_);
    if (!owner || !expectObject(renames)) return;
    const std::string_view name = renames.key().text;
    const Machine& machine =
        program_.machines[*lookUp(owner->empty() ? program_.globalMachines : behavior_.machines, name)];
    Owners states;
    for (StateId state = 1; state < machine.tree->size(); ++state)
      states.emplace((*machine.tree)[state].name, concat(*owner, ".", name));
    link(renames.items(), Rename::Kind::State, "state", states);
  }

  void linkFields(const Json& renames, const Directory<const RecordDocument*>& structs) {
    const std::optional<const RecordDocument*> structure = findIn(structs, renames.key(), "struct", reporter_);
    if (!structure || !expectObject(renames)) return;
    Owners fields;
    for (const Json& field : (*structure)->members) fields.emplace(field.key().text, renames.key().text);
    link(renames.items(), Rename::Kind::Field, "field", fields);
  }

  bool expectObject(const Json& renames) {
    return expectKind(renames, Json::Kind::Object, quote(renames.key().text), reporter_,
                      R"(write { "old name": "new name" })");
  }

  void link(std::span<const Json> renames, Rename::Kind kind, std::string_view what, const Owners& owners) {
    for (const Json& rename : renames) {
      if (!expectKind(rename, Json::Kind::Text, "a new name", reporter_)) continue;
      if (owners.contains(rename.key().text)) {
        reportInUse(rename.key(), what);
      } else if (const std::optional<std::string> owner = findIn(owners, rename.name(), what, reporter_)) {
        add({kind, *owner, std::string(rename.key().text)}, rename.location(), rename.text());
      }
    }
  }

  void reportInUse(const Name& name, std::string_view what) {
    reporter_.error(name.location,
                    concat("there is still a ", what, " ", quote(name.text), ", so a save could mean either"),
                    R"(write "old name": "new name", and leave the old name unused)");
  }

  void add(Rename rename, Location location, std::string_view to) {
    const auto [entry, isNew] = program_.saveMap.renames.try_emplace(std::move(rename), to);
    if (entry->second != to)
      reporter_.error(
          location, concat("another behavior says that ", quote(entry->first.from), " is now ", quote(entry->second)));
  }

  const BehaviorDocument& document_;
  const Behavior& behavior_;
  Program& program_;
  Reporter& reporter_;
};

}  // namespace

void linkRenames(const BehaviorDocument& document, BehaviorId behavior, Program& program, Reporter& reporter) {
  if (document.renamed != nullptr && document.complete) RenameLinker(document, behavior, program, reporter).link();
}

}  // namespace etho
