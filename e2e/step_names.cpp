// What the names in a step mean, given the steps before it.
#include "e2e/step_names.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "runtime/compile/scene_linker.hpp"
#include "runtime/value/literal.hpp"

namespace etho {
namespace {

// Part of a key. It is marked by itself unless the key is written with escapes.
Name partOf(const Name& key, size_t offset, size_t length = std::string_view::npos) {
  const std::string_view text = key.text.substr(offset, length);
  const char* written = key.location.at + 1;
  const bool verbatim = !text.empty() && std::string_view(written, key.text.size()) == key.text;
  return {text, verbatim ? Location{written + offset, text.size()} : key.location};
}

InstanceFinder finderOf(const StepNames& names) {
  return [&names](const Name& name, Type type) { return names.instance(name, type); };
}

}  // namespace

StepNames::StepNames(const Program* program, Reporter& reporter) : program_(program), reporter_(reporter) {
  if (program == nullptr) return;
  instances_ = program->scene.names;
  for (const Scene::Group& group : program->scene.groups) nextSerial_ += group.count;
}

std::optional<Instance> StepNames::instance(const Name& name, Type type) const {
  return program_ != nullptr ? findInstance(*program_, instances_, name, type, reporter_) : std::nullopt;
}

std::optional<BehaviorId> StepNames::behavior(const Name& name) const {
  return program_ != nullptr ? findIn(program_->behaviorsByName, name, "behavior", reporter_) : std::nullopt;
}

std::optional<EventId> StepNames::event(const Name& name) const {
  return program_ != nullptr ? findIn(program_->eventsByName, name, "event", reporter_) : std::nullopt;
}

template <class Id>
std::optional<StepNames::Target<Id>> StepNames::follow(const Name& path, std::string_view what,
                                                       Directory<Id> Behavior::*locals,
                                                       const Directory<Id>& globals) const {
  const auto target = [](Instance instance, std::optional<Id> id) {
    return id ? std::optional(Target<Id>{instance, *id}) : std::nullopt;
  };
  const size_t dot = path.text.find('.');
  if (dot == std::string_view::npos) {
    const auto hasIt = [&](const Behavior& behavior) { return (behavior.*locals).contains(path.text); };
    if (globals.contains(path.text) || std::none_of(program_->behaviors.begin(), program_->behaviors.end(), hasIt)) {
      return target({}, findIn(globals, path, concat("global ", what), reporter_));
    }
    reporter_.error(path.location,
                    concat("the ", what, " ", quote(path.text), " is local, so its path needs an instance"),
                    concat("write ", quote(concat("INSTANCE.", path.text))));
    return std::nullopt;
  }

  const std::optional<Instance> owner = instance(partOf(path, 0, dot));
  if (!owner || ofUnknownBehavior_.contains(*owner)) return std::nullopt;
  const Name name = partOf(path, dot + 1);
  const Directory<Id>& own = program_->behaviors[owner->behavior()].*locals;
  if (!own.contains(name.text) && globals.contains(name.text)) return target({}, lookUp(globals, name.text));
  return target(*owner, findIn(own, name, what, reporter_));
}

std::optional<StepNames::Target<VariableId>> StepNames::variable(const Name& path) const {
  return program_ != nullptr ? follow(path, "variable", &Behavior::variables, program_->globalVariables) : std::nullopt;
}

std::optional<StepNames::Target<MachineId>> StepNames::machine(const Name& path) const {
  return program_ != nullptr ? follow(path, "machine", &Behavior::machines, program_->globalMachines) : std::nullopt;
}

std::optional<StateId> StepNames::state(MachineId machine, const Name& name) const {
  return findState(program_->machines[machine], name, reporter_);
}

std::optional<Value> StepNames::value(VariableId variable, const Json& literal) const {
  return value(program_->variables[variable].type, literal);
}

std::optional<Value> StepNames::value(Type type, const Json& literal) const {
  return readLiteral(literal, type, reporter_, finderOf(*this));
}

std::vector<Argument> StepNames::arguments(EventId event, std::span<const Json> with) const {
  const Event& declared = program_->events[event];
  std::vector<Argument> arguments;
  for (const Json& member : with) {
    const std::optional<size_t> index = findParameter(declared, member.key(), reporter_);
    if (!index) continue;
    const Event::Parameter& parameter = declared.parameters[*index];
    std::optional<Value> value = readLiteral(member, parameter.type, reporter_, finderOf(*this));
    if (value) arguments.push_back({parameter.name, std::move(*value)});
  }
  return arguments;
}

std::vector<Argument> StepNames::arguments(BehaviorId behavior, std::span<const Json> with) const {
  std::vector<Argument> arguments;
  for (Assignment& assignment : readAssignments(*program_, behavior, with, finderOf(*this), reporter_)) {
    arguments.push_back({program_->variables[assignment.variable].name, std::move(assignment.value)});
  }
  return arguments;
}

void StepNames::give(const Name& name, std::optional<BehaviorId> behavior) {
  if (const Instance holder = instances_.find(name.text); holder && !released_.contains(holder)) {
    reporter_.error(name.location, concat("there is already an instance named ", quote(name.text)),
                    "choose another name, or destroy that instance in an earlier step");
    return;
  }
  const Instance standIn(behavior.value_or(BehaviorId()), nextSerial_++);
  instances_.add(std::string(name.text), standIn);
  if (!behavior) ofUnknownBehavior_.insert(standIn);
}

Instance Script::resolve(const World& world, Instance standIn) const {
  return standIn ? world.find(names.textOf(standIn)) : standIn;
}

// Recurses as deep as a type is nested, which is bounded.
Value Script::resolve(const World& world, const Value& value) const {
  const Type type = value.type();
  if (type.isInstance()) return resolve(world, value.asInstance());
  if (value.items().empty()) return value;
  std::vector<Value> items;
  items.reserve(value.items().size());
  for (const Value& item : value.items()) items.push_back(resolve(world, item));
  return Value::of(type, std::move(items));
}

std::vector<Argument> Script::resolve(const World& world, std::vector<Argument> arguments) const {
  for (Argument& argument : arguments) argument.value = resolve(world, argument.value);
  return arguments;
}

}  // namespace etho
