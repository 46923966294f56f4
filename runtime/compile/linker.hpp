// Enters every behavior's declarations in the program, and answers what a behavior can name (rule 1.3).
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "runtime/api/registry.hpp"
#include "runtime/code/program.hpp"
#include "schema/project.hpp"

namespace etho {

// Gives a machine its cells, apart from those for visits.
void layOutMachine(Machine& machine, SlotAllocator& slots);

class Linker {
 public:
  Linker(const Project& project, const Registry& registry, Program& program, Reporter& reporter);

  // The lookups that follow are made from this behavior.
  void enter(BehaviorId behavior);

  // Each reports a name that it does not find, unless an earlier error may be the cause.
  std::optional<VariableId> variable(const Name& name);
  std::optional<MachineId> machine(const Name& name);
  std::optional<EventId> event(const Name& name);
  std::optional<BehaviorId> behavior(const Name& name);

  // A struct that the behavior can name, as the node that makes one; null if there is none. It reports nothing.
  const NodeType* declaredNode(std::string_view name);
  void suggestDeclaredNodes(Suggestion& suggestion);

 private:
  // Which of one kind of declaration the present behavior is known to see.
  template <class Id>
  struct Sight {
    Table<BehaviorId, std::vector<Id>> declared;  // What each behavior shares with its users.
    Table<Id, uint32_t> seenIn;                   // The search that last came upon it.
    Table<Id, BehaviorId> declarer;
    std::set<Id> disputed;  // Declared in two ways, so that no use of it can be judged.
  };

  enum class StructId : uint32_t {};

  struct Struct {
    const RecordDocument* document = nullptr;
    bool begun = false;
    std::optional<Type> type;
    const NodeType* maker = nullptr;
  };

  void declareHostEvents(const Registry& registry);
  void nameBehavior(const BehaviorDocument& document);
  void declareVariable(const VariableDocument& document);
  void declareMachine(const MachineDocument& document);
  void declareEvent(const RecordDocument& document);

  // In linker_types.cpp. Each reports what is wrong, and then gives the invalid type.
  Type type(const Json* written);
  void reportUnknownType(const Json& written, std::string_view name);
  Type structType(StructId id, Location usedAt);
  Type layOutStruct(const RecordDocument& document);
  void declareStruct(const RecordDocument& document);

  template <class Id>
  bool sees(const Sight<Id>& sight, Id id) {
    while (sight.seenIn[id] != search_ && searchFurther()) {
    }
    return sight.seenIn[id] == search_;
  }
  template <class Id>
  void reportUnseen(const Name& name, std::string_view what, const Sight<Id>& sight, Id id) {
    if (!complete_) return;
    reporter_.error(name.location, concat("this behavior cannot see the ", what, " ", quote(name.text)),
                    concat("add the behavior ", quote(program_.behaviors[sight.declarer[id]].name), " to its 'uses'"));
  }

  template <class Id, class T, class Equal>
  void share(const Name& name, std::string_view what, T declaration, Table<Id, T>& table, Directory<Id>& directory,
             Sight<Id>& sight, Equal equal);

  template <class Id>
  std::optional<Id> find(const Name& name, std::string_view what, const Directory<Id>& own, const Directory<Id>& shared,
                         const Sight<Id>& sight);

  bool searchFurther();

  const Project& project_;
  Program& program_;
  Reporter& reporter_;
  std::vector<Type> hostTypes_;
  BehaviorId current_{};

  Sight<BehaviorId> behaviors_;
  Sight<VariableId> variables_;
  Sight<MachineId> machines_;
  Sight<EventId> events_;
  Sight<StructId> structSight_;
  Table<StructId, Struct> structs_;
  Directory<StructId> structsByName_;
  int structsBegun_ = 0;
  Registry declaredNodes_;
  std::vector<bool> brokenMachines_;

  // A search through `uses` that goes only as far as the lookups need.
  uint32_t search_ = 0;
  std::vector<BehaviorId> reached_;
  size_t searched_ = 0;
  bool complete_ = true;
};

}  // namespace etho
