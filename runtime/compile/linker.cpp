#include "runtime/compile/linker.hpp"

#include <algorithm>

#include "runtime/api/lowering.hpp"
#include "runtime/compile/renames.hpp"
#include "runtime/value/literal.hpp"

namespace etho {

void layOutMachine(Machine& machine, SlotAllocator& slots) {
  machine.leaves = slots.cells(static_cast<uint32_t>(machine.tree->regions().size()));
  machine.since = slots.cells(machine.tree->levels());
  machine.history = slots.cells(machine.tree->histories());
}

Linker::Linker(const Project& project, const Registry& registry, Program& program, Reporter& reporter)
    : project_(project), program_(program), reporter_(reporter), hostTypes_(registry.hostTypes()) {
  declareHostEvents(registry);
  events_.seenIn.resize(program.events.size());
  events_.declarer.resize(program.events.size());
  declaredNodes_.event("transition", "")
      .on(Trigger::Rule)
      .output("sender", kInstance)
      .outputs(PortSource::EventParameters)
      .lower([](FlowLowering& node) {
        node.listen({});
        if (node.hasSubject()) node.provideEvent(true);
      });
  ruleNode_ = &declaredNodes_.types().back();
  for (const char* name : {"game", "real"}) nameClock({name, {}});
  for (const BehaviorDocument& behavior : project.behaviors) nameBehavior(behavior);

  const auto forEachBehavior = [&](auto declare) {
    for (size_t index = 0; index < project.behaviors.size(); ++index) {
      const Reporter::Within within(reporter, project.behaviors[index].name.text);
      enter(static_cast<BehaviorId>(index));
      declare(project.behaviors[index]);
    }
  };
  forEachBehavior([&](const BehaviorDocument& behavior) {
    for (const RecordDocument& structure : behavior.structs) declareStruct(structure);
    for (const RecordDocument& event : behavior.events) declareEvent(event);
  });

  uint32_t widestEvent = 0;
  for (const Event& event : program.events) widestEvent = std::max(widestEvent, event.width);
  program.globals.reserve(kFirstParameter + widestEvent);

  forEachBehavior([&](const BehaviorDocument& behavior) {
    program.behaviors[current_].clock = clockOr(behavior.clock, ClockId::Game);
    for (const VariableDocument& variable : behavior.variables) declareVariable(variable);
    for (const MachineDocument& machine : behavior.machines) declareMachine(machine);
    for (const FunctionDocument& function : behavior.functions) declareFunction(function);
  });

  for (Clock& clock : program.clocks) clock.now = program.globals.place();
  forEachBehavior([&](const BehaviorDocument& behavior) {
    linkClocks(behavior);
    linkRenames(behavior, current_, program, reporter);
  });

  if (project.scene.input) linkInput(*project.scene.input);
}

// What a latent node is completed with is an event too, though none that can be sent.
void Linker::declareHostEvents(const Registry& registry) {
  for (const NodeType& type : registry.types()) {
    if (!type.isHost() || (type.kind != NodeKind::Event && !type.isLatent)) continue;
    Event event;
    event.name = type.name;
    for (const Output& output : type.outputs) event.add(output.name, output.type);
    const EventId id = program_.events.add(std::move(event));
    if (!type.isLatent) program_.eventsByName[type.name] = id;
  }
}

void Linker::nameBehavior(const BehaviorDocument& document) {
  const Reporter::Within within(reporter_, document.name.text);
  current_ = program_.behaviors.add({});
  Behavior& behavior = program_.behaviors[current_];
  behavior.name = document.name.text;
  behavior.columns.reserve(kRandomState.index());
  program_.randomState = behavior.columns.place();
  if (!behavior.name.empty() && !program_.behaviorsByName.try_emplace(behavior.name, current_).second) {
    reporter_.error(document.name.location, concat("there is already a behavior named ", quote(behavior.name)),
                    "to use one behavior in several places, put it in a file and name that file");
  }
  behaviors_.seenIn.push_back(0);
  behaviors_.declarer.push_back(current_);
  variables_.declared.emplace_back();
  machines_.declared.emplace_back();
  events_.declared.emplace_back();
  clocks_.declared.emplace_back();
  for (const ClockDocument& clock : document.clocks) nameClock(clock.name);
  structSight_.declared.emplace_back();
  for (const RecordDocument& structure : document.structs) {
    const auto [entry, isNew] =
        structsByName_.try_emplace(std::string(structure.name.text), static_cast<StructId>(structs_.size()));
    if (isNew) {
      structs_.add({&structure, false, {}, nullptr});
      structSight_.seenIn.push_back(0);
      structSight_.declarer.push_back(current_);
    }
    structSight_.declared[current_].push_back(entry->second);
  }
}

template <class Id, class T, class Equal>
void Linker::share(const Name& name, std::string_view what, T declaration, Table<Id, T>& table,
                   Directory<Id>& directory, Sight<Id>& sight, Equal equal) {
  const auto [entry, isNew] = directory.try_emplace(std::string(name.text), static_cast<Id>(table.size()));
  const Id id = entry->second;
  if (isNew) {
    table.add(std::move(declaration));
    sight.seenIn.resize(table.size());
    sight.declarer.resize(table.size(), current_);
  } else if (!equal(table[id], declaration)) {
    reporter_.error(name.location,
                    concat("the ", what, " ", quote(name.text), " is declared differently in the behavior ",
                           quote(program_.behaviors[sight.declarer[id]].name)),
                    "make the two equal, or declare it once and add that behavior to 'uses'");
    sight.disputed.insert(id);
  }
  sight.declared[current_].push_back(id);
}

void Linker::declareVariable(const VariableDocument& document) {
  const Type type = this->type(document.type);
  Variable variable{std::string(document.name.text), type, defaultOf(type), {}, {}, document.isPublic};
  if (document.value != nullptr) variable.initial = readLiteral(*document.value, type, reporter_).value_or(Value());
  if (!document.global) {
    Behavior& behavior = program_.behaviors[current_];
    variable.owner = current_;
    variable.places = behavior.columns.places(variable.type);
    behavior.variables[variable.name] = program_.variables.add(variable);
    return;
  }
  if (!program_.globalVariables.contains(variable.name)) variable.places = program_.globals.places(variable.type);
  share(document.name, "global variable", std::move(variable), program_.variables, program_.globalVariables, variables_,
        [](const Variable& a, const Variable& b) {
          return a.initial == b.initial || !a.initial.type().isValid() || !b.initial.type().isValid();
        });
}

void Linker::declareMachine(const MachineDocument& document) {
  Machine machine;
  machine.id = static_cast<MachineId>(program_.machines.size());
  machine.name = document.name.text;
  machine.owner = current_;
  machine.clock = program_.behaviors[current_].clock;
  machine.tree = std::make_shared<const StateTree>(document);
  if (!document.global) {
    Behavior& behavior = program_.behaviors[current_];
    layOutMachine(machine, behavior.columns);
    for (uint32_t cell = 0; cell < machine.since.size(); ++cell)
      behavior.timestamps.push_back(machine.since[cell].read());
    behavior.machines[machine.name] = program_.machines.add(machine);
  } else {
    machine.scope = Machine::Scope::Global;
    if (!program_.globalMachines.contains(machine.name)) {
      layOutMachine(machine, program_.globals);
    }
    share(document.name, "global machine", std::move(machine), program_.machines, program_.globalMachines, machines_,
          [&](const Machine& a, const Machine& b) {
            return *a.tree == *b.tree || !document.valid || brokenMachines_[static_cast<size_t>(a.id)];
          });
  }
  brokenMachines_.resize(program_.machines.size(), !document.valid);
}

void Linker::declareEvent(const RecordDocument& document) {
  Event event;
  event.name = document.name.text;
  for (const Json& parameter : document.members) event.add(std::string(parameter.key().text), type(&parameter));
  share(document.name, "event", std::move(event), program_.events, program_.eventsByName, events_,
        [](const Event& a, const Event& b) {
          const auto isBroken = [](const Event::Parameter& parameter) { return !parameter.type.isValid(); };
          return a.parameters == b.parameters || std::any_of(a.parameters.begin(), a.parameters.end(), isBroken) ||
                 std::any_of(b.parameters.begin(), b.parameters.end(), isBroken);
        });
}

void Linker::enter(BehaviorId behavior, const Function* function) {
  function_ = function;
  current_ = behavior;
  behaviors_.seenIn[behavior] = ++search_;
  reached_ = {behavior};
  searched_ = 0;
  complete_ = true;
}

bool Linker::searchFurther() {
  if (searched_ == reached_.size()) return false;
  const BehaviorId behavior = reached_[searched_++];
  const auto see = [&](auto& sight) {
    for (const auto id : sight.declared[behavior]) sight.seenIn[id] = search_;
  };
  see(variables_);
  see(machines_);
  see(events_);
  see(structSight_);
  see(clocks_);
  const BehaviorDocument& document = project_.behaviors[static_cast<size_t>(behavior)];
  complete_ = complete_ && document.complete;
  for (const int index : document.uses) {
    const auto used = static_cast<BehaviorId>(index);
    if (std::exchange(behaviors_.seenIn[used], search_) != search_) reached_.push_back(used);
  }
  return true;
}

template <class Id>
std::optional<Id> Linker::find(const Name& name, std::string_view what, const Directory<Id>& own,
                               const Directory<Id>& shared, const Sight<Id>& sight) {
  if (const std::optional<Id> found = lookUp(own, name.text)) return found;
  const std::optional<Id> found = lookUp(shared, name.text);
  if (found && sees(sight, *found)) return sight.disputed.contains(*found) ? std::nullopt : found;
  while (searchFurther()) {
  }
  if (found) reportUnseen(name, what, sight, *found);
  if (found || !complete_) return std::nullopt;
  reporter_.unknown(name, concat("unknown ", what, " ", quote(name.text)), [&](Suggestion& suggestion) {
    for (const auto& entry : own) suggestion.consider(entry.first);
    if (std::is_same_v<Id, VariableId> && function_ != nullptr) {
      for (const auto& entry : function_->variables) suggestion.consider(entry.first);
    }
    for (const auto& [known, id] : shared) {
      if (sight.seenIn[id] == search_) suggestion.consider(known);
    }
  });
  return std::nullopt;
}

std::optional<VariableId> Linker::variable(const Name& name) {
  if (function_ != nullptr && function_->variables.contains(name.text)) return lookUp(function_->variables, name.text);
  if (function_ != nullptr && !function_->document->valid) return std::nullopt;
  return find(name, "variable", program_.behaviors[current_].variables, program_.globalVariables, variables_);
}

std::optional<MachineId> Linker::machine(const Name& name) {
  const auto found = find(name, "machine", program_.behaviors[current_].machines, program_.globalMachines, machines_);
  return found && brokenMachines_[static_cast<size_t>(*found)] ? std::nullopt : found;
}

std::optional<EventId> Linker::event(const Name& name) {
  const std::optional<EventId> found = lookUp(program_.eventsByName, name.text);
  if (found && name.text.find(':') != std::string_view::npos) return found;  // Every behavior sees the host's.

  return find(name, "event", {}, program_.eventsByName, events_);
}

std::optional<BehaviorId> Linker::behavior(const Name& name) {
  const auto found = find(name, "behavior", {}, program_.behaviorsByName, behaviors_);
  return found && !project_.behaviors[static_cast<size_t>(*found)].complete ? std::nullopt : found;
}

std::optional<ClockId> Linker::clock(const Name& name) {
  static const Directory<ClockId> kBuiltIn = {{"game", ClockId::Game}, {"real", ClockId::Real}};
  return find(name, "clock", kBuiltIn, program_.clocksByName, clocks_);
}

}  // namespace etho
