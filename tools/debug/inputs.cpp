// Turns the page's keys, events and values into calls on a world.
#include "tools/debug/inputs.hpp"

#include <algorithm>
#include <charconv>

#include "runtime/code/program.hpp"
#include "runtime/value/literal.hpp"
#include "tools/text/refusal.hpp"

namespace etho::tools {
namespace {

// 0 unless all of it is digits.
uint64_t numberIn(std::string_view text) {
  uint64_t number = 0;
  return std::from_chars(text.data(), text.data() + text.size(), number).ptr == text.data() + text.size() ? number : 0;
}

template <class T>
T need(std::optional<T> found, std::string_view what, std::string_view name) {
  if (!found) throw Refusal(concat("there is no ", what, " ", quote(name)));
  return *found;
}

// None if the command names none.
Instance instanceOf(const Command& command, const World& world) {
  if (!command.instance) return {};
  const Instance instance = findInstance(world, *command.instance);
  return need(instance ? std::optional(instance) : std::nullopt, "instance", *command.instance);
}

std::optional<BehaviorId> behaviorOf(Instance instance) {
  return instance ? std::optional(instance.behavior()) : std::nullopt;
}

Value valueOf(const std::string& name, const std::string& json, Type type, const World& world) {
  Reporter reporter;
  const auto find = [&](const Name& given, Type wanted) -> std::optional<Instance> {
    const Instance instance = findInstance(world, given.text);
    if (instance && (wanted == kInstance || world.library().behaviorName(instance.behavior()) == wanted.behavior()))
      return instance;
    reporter.error(given.location, concat("there is no ", wanted.name(), " named ", quote(given.text)));
    return std::nullopt;
  };
  const JsonFile file({name, json}, reporter);
  const std::optional<Value> value =
      file.root() != nullptr ? readLiteral(*file.root(), type, reporter, find) : std::nullopt;
  if (value && reporter.count() == 0) return *value;
  const Diagnostics errors = reporter.diagnostics();
  throw Refusal(concat(quote(name), " needs ", withArticle(type), ", as JSON", errors.empty() ? "" : ": ",
                       errors.empty() ? "" : errors.front().message));
}

Call key(const Command& command) {
  if (command.name.empty()) throw Refusal("a key needs a name");
  return
      [key = command.name, down = command.flag](World& world) { return down ? world.keyDown(key) : world.keyUp(key); };
}

Call send(const Command& command, const World& now) {
  const EventId id = need(now.library().findEvent(command.name), "event", command.name);
  const Event& event = now.library().program().events[id];
  std::vector<Argument> with;
  for (const auto& [name, json] : command.texts)
    with.push_back({name, valueOf(name, json, event.parameters[need(event.find(name), "parameter", name)].type, now)});
  return [id, with, to = instanceOf(command, now)](World& world) {
    return to ? world.send(id, to, with) : world.broadcast(id, with);
  };
}

Call set(const Command& command, const World& now) {
  const Instance instance = instanceOf(command, now);
  const VariableId id = need(now.library().findVariable(behaviorOf(instance), command.name), "variable", command.name);
  const Value value = valueOf(command.name, command.value, now.library().program().variables[id].type, now);
  return [instance, id, value](World& world) { return world.set(instance, id, value); };
}

Call setState(const Command& command, const World& now) {
  const Instance instance = instanceOf(command, now);
  const MachineId id = need(now.library().findMachine(behaviorOf(instance), command.name), "machine", command.name);
  const StateId state = need(now.library().findState(id, command.value), "state", command.value);
  return [instance, id, state](World& world) { return world.setState(instance, id, state); };
}

Call finish(const Command& command, const World& now) {
  const auto token = static_cast<Token>(numberIn(command.name));
  const std::vector<PendingCall> calls = now.pendingCalls();
  const auto call = std::ranges::find(calls, token, &PendingCall::token);
  if (call == calls.end()) throw Refusal(concat("no call is pending with the token ", quote(command.name)));
  std::vector<Value> outputs;
  for (const Type type : std::ranges::find(now.library().program().kernels, call->node, &Kernel::name)->outputs)
    outputs.push_back(Value::defaultOf(type));
  return [token, outputs](World& world) { return world.complete(token, std::span<const Value>(outputs)); };
}

}  // namespace

Instance findInstance(const World& world, std::string_view name) {
  Instance instance = world.find(name);
  if (const size_t mark = name.find('#'); mark != std::string_view::npos) {
    const std::optional<BehaviorId> behavior = world.library().findBehavior(name.substr(0, mark));
    const uint64_t serial = numberIn(name.substr(mark + 1));
    if (behavior && serial != 0 && serial >> Instance::kSerialBits == 0) instance = {*behavior, serial};
  }
  return world.exists(instance) ? instance : Instance();
}

Call callFor(const Command& command, const World& world) {
  switch (command.kind) {
    case Command::Kind::Key: return key(command);
    case Command::Kind::Send: return send(command, world);
    case Command::Kind::Set: return set(command, world);
    case Command::Kind::SetState: return setState(command, world);
    default: return finish(command, world);
  }
}

}  // namespace etho::tools
