// Goes between the instances of a world and those that steps name.
#include "e2e/step.hpp"

#include <utility>

#include "schema/text.hpp"

namespace etho {

// Recurses as deep as a type is nested, which is bounded.
Value mapInstances(const Value& value, const std::function<Instance(Instance)>& replace) {
  const Type type = value.type();
  if (type.isInstance()) return replace(value.asInstance());
  if (value.items().empty()) return value;
  std::vector<Value> items;
  items.reserve(value.items().size());
  for (const Value& item : value.items()) items.push_back(mapInstances(item, replace));
  return Value::of(type, std::move(items));
}

std::string addressOf(const World& world, Instance instance) {
  if (world.exists(instance)) return world.toText(instance);
  return concat(world.library().behaviorName(instance.behavior()), "#", instance.serial());
}

Instance Script::resolve(const World& world, Instance standIn) const {
  if (!standIn) return standIn;
  const StandIn& named = standIns[standIn.serial() - 1];
  if (named.serial == 0) return world.find(named.text);
  const std::optional<BehaviorId> behavior = world.library().findBehavior(named.behavior);
  return behavior ? Instance(*behavior, named.serial) : Instance();
}

Value Script::resolve(const World& world, const Value& value) const {
  return mapInstances(value, [&](Instance standIn) { return resolve(world, standIn); });
}

std::vector<Argument> Script::resolve(const World& world, std::vector<Argument> arguments) const {
  for (Argument& argument : arguments) argument.value = resolve(world, argument.value);
  return arguments;
}

}  // namespace etho
