#include "runtime/compile/scene_linker.hpp"

#include <algorithm>

namespace etho {
namespace {

void readDeltaTime(const Json& json, Scene& scene, Reporter& reporter) {
  scene.dt = json.number();
  if (toDuration(scene.dt) == 0)
    reporter.error(json.location(), "'dt' must be above 0, and not so small that it rounds to 0");
}

}  // namespace

std::optional<StateId> findState(const Machine& machine, const Name& name, Reporter& reporter) {
  if (const std::optional<StateId> found = machine.tree->find(name.text)) return found;
  const std::string message = concat("the machine ", quote(machine.name), " has no state ", quote(name.text));
  reporter.unknown(name, message, [&](Suggestion& suggestion) {
    for (StateId state = 1; state < machine.tree->size(); ++state) suggestion.consider((*machine.tree)[state].name);
  });
  return std::nullopt;
}

std::optional<Instance> findInstance(const Program& program, const InstanceNames& names, const Name& name, Type type,
                                     Reporter& reporter) {
  if (const Instance found = names.find(name.text)) {
    if (type == kInstance || !program.behaviors.has(found.behavior()) ||
        program.behaviors[found.behavior()].name == type.behavior())
      return found;
    reporter.error(name.location, concat(quote(name.text), " is no instance of ", quote(type.behavior())));
    return std::nullopt;
  }
  reporter.unknown(name, concat("unknown instance ", quote(name.text)), [&](Suggestion& suggestion) {
    names.forEachName([&](std::string_view known) { suggestion.consider(known); });
  });
  return std::nullopt;
}

std::optional<VariableId> findLocalVariable(const Program& program, BehaviorId behavior, const Name& name,
                                            Reporter& reporter) {
  const Directory<VariableId>& variables = program.behaviors[behavior].variables;
  if (variables.contains(name.text) || !program.globalVariables.contains(name.text)) {
    return findIn(variables, name, "variable", reporter);
  }
  reporter.error(name.location, concat(quote(name.text), " is global, and 'with' sets local variables only"));
  return std::nullopt;
}

std::optional<size_t> findParameter(const Event& event, const Name& name, Reporter& reporter) {
  if (const std::optional<size_t> found = event.find(name.text)) return found;
  const std::string message = concat("the event ", quote(event.name), " has no parameter ", quote(name.text));
  reporter.unknown(name, message, [&](Suggestion& suggestion) {
    for (const Event::Parameter& parameter : event.parameters) suggestion.consider(parameter.name);
  });
  return std::nullopt;
}

std::vector<Assignment> readAssignments(const Program& program, BehaviorId behavior, std::span<const Json> with,
                                        const InstanceFinder& findInstance, Reporter& reporter) {
  std::vector<Assignment> assignments;
  for (const Json& member : with) {
    const std::optional<VariableId> variable = findLocalVariable(program, behavior, member.key(), reporter);
    if (!variable) continue;
    std::optional<Value> value = readLiteral(member, program.variables[*variable].type, reporter, findInstance);
    if (value) assignments.push_back({*variable, std::move(*value)});
  }
  return assignments;
}

void linkScene(const Project& project, Program& program, Reporter& reporter) {
  const SceneDocument& document = project.scene;
  Scene& scene = program.scene;
  scene.seed = document.seed;
  scene.limits = document.limits;
  scene.onError = document.onError;
  if (document.dt != nullptr) readDeltaTime(*document.dt, scene, reporter);
  for (const Behavior& behavior : program.behaviors) scene.names.addBehavior(behavior.name);

  // All the names come first, since `with` may name an instance that is listed later.
  std::vector<std::optional<BehaviorId>> behaviors;
  uint64_t serial = 1;
  for (const InstanceDocument& instance : document.instances) {
    behaviors.push_back(project.complete ? findIn(program.behaviorsByName, instance.behavior, "behavior", reporter)
                                         : lookUp(program.behaviorsByName, instance.behavior.text));
    const std::string name(instance.name.text);
    if (const std::optional<std::string> taken = scene.names.clash(name, instance.count)) {
      reporter.error(instance.name.location, concat("there is already an instance named ", quote(*taken)),
                     R"(give it a "name" of its own, or use "count")");
    }
    scene.names.add(name, Instance(behaviors.back().value_or(BehaviorId()), serial), instance.count);
    serial += instance.count.value_or(1);
  }

  const InstanceFinder finder = [&](const Name& name, Type type) {
    return findInstance(program, scene.names, name, type, reporter);
  };
  for (size_t i = 0; i < behaviors.size(); ++i) {
    const std::optional<BehaviorId> behavior = behaviors[i];
    if (!behavior || !project.behaviors[static_cast<size_t>(*behavior)].complete) continue;
    const InstanceDocument& instance = document.instances[i];
    scene.groups.push_back({*behavior, static_cast<uint64_t>(instance.count.value_or(1)),
                            readAssignments(program, *behavior, instance.with, finder, reporter)});
  }
}

}  // namespace etho
