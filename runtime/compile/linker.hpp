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

struct Function {
  const FunctionDocument* document = nullptr;
  BehaviorId owner{};
  Directory<VariableId> variables;  // With its inputs and outputs.
  std::vector<VariableId> inputs;
  std::vector<VariableId> outputs;
  const NodeType* type = nullptr;
};

class Linker {
 public:
  Linker(const Project& project, const Registry& registry, Program& program, Reporter& reporter);

  // The lookups that follow are made from this behavior.
  void enter(BehaviorId behavior, const Function* function = nullptr);

  // Their graphs follow those of the behaviors.
  const std::deque<Function>& functions() const { return functions_; }

  // Each reports a name that it does not find, unless an earlier error may be the cause.
  std::optional<VariableId> variable(const Name& name);
  std::optional<MachineId> machine(const Name& name);
  std::optional<EventId> event(const Name& name);
  std::optional<BehaviorId> behavior(const Name& name);

  std::optional<ClockId> clock(const Name& name);

  // Without a scene's `input`, these two are declared by being named.
  std::optional<ActionId> action(const Name& name);
  std::optional<AxisId> axis(const Name& name);

  // The node for a function or a struct that the behavior can name; null if there is none.
  const NodeType* declaredNode(const Name& name);
  const NodeType* ruleNode() const { return ruleNode_; }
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
  Value defaultOf(Type type);
  void reportUnknownType(const Json& written, std::string_view name);
  Type structType(StructId id, Location usedAt);
  Type layOutStruct(const RecordDocument& document);
  void declareStruct(const RecordDocument& document);
  const NodeType* structMaker(std::string_view name);

  // In linker_functions.cpp.
  void declareFunction(const FunctionDocument& document);
  VariableId declareIn(Function& function, const VariableDocument& document);

  // In linker_controls.cpp.
  void nameClock(const Name& name);
  ClockId clockOr(const Json* name, ClockId fallback);
  void linkClocks(const BehaviorDocument& document);
  void linkInput(const InputDocument& input);
  template <class Id>
  std::optional<Id> control(const Name& name, std::string_view what, Table<Id, Control>& table,
                            Directory<Id>& directory);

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
  const NodeType* ruleNode_ = nullptr;
  Sight<ClockId> clocks_;
  std::deque<Function> functions_;
  Directory<std::vector<const Function*>> functionsByName_;
  const Function* function_ = nullptr;
  bool controlsAreFixed_ = false;
  bool hasTooManyClocks_ = false;
  std::set<MachineId> machinesWithClock_;
  std::vector<bool> brokenMachines_;

  // A search through `uses` that goes only as far as the lookups need.
  uint32_t search_ = 0;
  std::vector<BehaviorId> reached_;
  size_t searched_ = 0;
  bool complete_ = true;
};

}  // namespace etho
