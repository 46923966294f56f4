#include "runtime/world/library.hpp"

#include <new>

#include <algorithm>
#include "runtime/compile/compiler.hpp"
#include "runtime/world/executable.hpp"

namespace etho {
namespace {

template <class Id>
std::optional<Id> findScoped(const Program& program, std::optional<BehaviorId> behavior,
                             Directory<Id> Behavior::*locals, const Directory<Id>& globals, std::string_view name) {
  if (behavior && !program.behaviors.has(*behavior)) return std::nullopt;
  const std::optional<Id> local = behavior ? lookUp(program.behaviors[*behavior].*locals, name) : std::nullopt;
  return local ? local : lookUp(globals, name);
}

}  // namespace

Result<Library, Diagnostics> Library::load(const std::string& path, const Registry& nodes, const LoadOptions& options) {
  try {
    Reporter reporter;
    Project project = readProject(path, *options.resolver, reporter);
    if (!project.isScene) project.scene.instances.clear();
    if (std::optional<Library> library = compile(project, nodes, options, reporter)) return std::move(*library);
    return Failure{reporter.diagnostics()};
  } catch (const std::bad_alloc&) {
    Reporter reporter;
    reporter.fileError(path, "there is not enough memory to load this");
    return Failure{reporter.diagnostics()};
  }
}

std::optional<Library> Library::compile(const Project& project, const Registry& nodes, const LoadOptions& options,
                                        Reporter& reporter) {
  std::optional<Program> program =
      etho::compile(project, nodes, {options.optimize, options.profile, options.warnings, options.probe}, reporter);
  if (!program) return std::nullopt;
  return Library(std::make_shared<const Executable>(std::move(*program)));
}

std::optional<BehaviorId> Library::findBehavior(std::string_view name) const {
  return lookUp(program().behaviorsByName, name);
}
std::optional<EventId> Library::findEvent(std::string_view name) const { return lookUp(program().eventsByName, name); }

std::optional<StateId> Library::findState(MachineId machine, std::string_view name) const {
  return program().machines.has(machine) ? program().machines[machine].tree->find(name) : std::nullopt;
}

std::optional<VariableId> Library::findVariable(std::optional<BehaviorId> behavior, std::string_view name) const {
  return findScoped(program(), behavior, &Behavior::variables, program().globalVariables, name);
}

std::optional<MachineId> Library::findMachine(std::optional<BehaviorId> behavior, std::string_view name) const {
  return findScoped(program(), behavior, &Behavior::machines, program().globalMachines, name);
}

std::optional<VariableId> Library::typedVariable(std::string_view behavior, std::string_view name, Type type) const {
  const std::optional<VariableId> id =
      behavior.empty() || findBehavior(behavior) ? findVariable(findBehavior(behavior), name) : std::nullopt;
  return id && program().variables[*id].type.untyped() == type ? id : std::nullopt;
}

std::optional<EventId> Library::typedEvent(std::string_view name, const std::vector<Type>& signature) const {
  const std::optional<EventId> id = findEvent(name);
  return id && std::ranges::equal(program().events[*id].signature, signature, {}, &Type::untyped) ? id : std::nullopt;
}

StateHandle Library::state(std::string_view behavior, std::string_view machine, std::string_view state) const {
  const std::optional<MachineId> id =
      behavior.empty() || findBehavior(behavior) ? findMachine(findBehavior(behavior), machine) : std::nullopt;
  return id ? StateHandle{*id, findState(*id, state).value_or(kNoState)} : StateHandle();
}

std::string_view Library::stateName(MachineId machine, StateId state) const {
  if (!program().machines.has(machine) || state >= program().machines[machine].tree->size()) return {};
  return (*program().machines[machine].tree)[state].name;
}

std::string_view Library::behaviorName(BehaviorId behavior) const {
  return program().behaviors.has(behavior) ? std::string_view(program().behaviors[behavior].name) : std::string_view();
}

double Library::dt() const { return program().scene.dt; }
const Program& Library::program() const { return executable_->program; }

}  // namespace etho
