// Turns what passes between a world and its host into the steps of a scenario.
#include "e2e/recorder.hpp"

#include <algorithm>
#include <cmath>

#include "e2e/manifest.hpp"
#include "e2e/step.hpp"
#include "runtime/code/program.hpp"

namespace etho {

std::string pathOf(const World& world, Instance instance, const std::string& name) {
  return instance ? concat(addressOf(world, instance), ".", name) : name;
}

std::string Recorder::membersOf(const JsonOutput& object) {
  const std::string text = oneLine(object, recording_.flaw);
  return text.substr(1, text.size() - 2);
}

std::string Recorder::furtherMembers(const JsonOutput& object) { return object.empty() ? "" : "," + membersOf(object); }

std::string Recorder::address(Instance instance) const { return addressOf(*world, instance); }

void Recorder::add(const JsonOutput& step) {
  if (inNode_) {
    doneByNode_.push_back(step);
  } else {
    recording_.tape.add(membersOf(step));
  }
}

void Recorder::tick(double dt, bool fixed) {
  recording_.tape.addTick(fixed, dt == world->library().dt() ? "" : furtherMembers({{"dt", dt}}));
}

void Recorder::key(std::string_view key, bool down) { add({{down ? "key_down" : "key_up", key}}); }
void Recorder::action(std::string_view action, bool down) { add({{down ? "action_down" : "action_up", action}}); }
void Recorder::clockScale(std::string_view clock, double scale) { add({{"clock", clock}, {"scale", scale}}); }
void Recorder::clockPaused(std::string_view clock, bool paused) { add({{"clock", clock}, {"paused", paused}}); }
void Recorder::resume(Instance instance) { add({{"resume", address(instance)}}); }

void Recorder::axis(std::string_view axis, double value) {
  add({{"axis", JsonOutput::object({{axis, literalOf(value)}})}});
}

void Recorder::timeScale(Instance instance, double scale, double seconds) {
  if (!world->exists(instance)) return;
  JsonOutput step = {{"time_scale", JsonOutput::object({{address(instance), scale}})}};
  if (toDuration(seconds) != kNever) step["seconds"] = std::max(seconds, 0.0);
  add(step);
}

void Recorder::collision(Instance a, Instance b, bool begins) {
  if (world->exists(a) && world->exists(b))
    add({{begins ? "collide" : "separate", JsonOutput::array({address(a), address(b)})}});
}

void Recorder::post(EventId event, std::optional<Instance> to, std::span<const Value> arguments) {
  const Event& declared = world->library().program().events[event];
  JsonOutput step = {{"send", declared.name}};
  if (to) step["to"] = address(*to);
  for (const Event::Parameter& parameter : declared.parameters)
    step["with"][parameter.name] = literalOf(arguments[parameter.position], world);
  add(step);
}

void Recorder::spawn(BehaviorId behavior, std::string_view name, std::span<const Argument> with) {
  JsonOutput step = {{"spawn", world->library().behaviorName(behavior)}};
  if (!name.empty()) step["name"] = name;
  for (const Argument& argument : with) step["with"][argument.name] = literalOf(argument.value, world);
  add(step);
}

void Recorder::destroy(Instance instance) {
  if (world->exists(instance)) add({{"destroy", address(instance)}});
}

void Recorder::set(Instance instance, VariableId variable, const Value& value) {
  const Variable& declared = world->library().program().variables[variable];
  const std::string path = pathOf(*world, declared.owner ? instance : Instance(), declared.name);
  add({{"set", JsonOutput::object({{path, literalOf(value, world)}})}});
}

void Recorder::setState(Instance instance, MachineId machine, StateId state, bool restart) {
  const Machine& declared = world->library().program().machines[machine];
  const std::string path =
      pathOf(*world, declared.scope == Machine::Scope::Local ? instance : Instance(), declared.name);
  JsonOutput step = {{"set_state", JsonOutput::object({{path, (*declared.tree)[state].name}})}};
  if (restart) step["restart"] = true;
  add(step);
}

void Recorder::complete(const PendingCall& call, std::span<const Value> outputs) {
  const NodeType* type = find(call.node);
  if (type == nullptr) return;
  JsonOutput step = {{"finish", call.node}, {"for", address(call.instance)}};
  if (const int64_t older = pending_.countOlder(*world, call); older > 0) step["skip"] = older;
  for (size_t i = 0; i < std::min(outputs.size(), type->outputs.size()); ++i)
    step["result"][type->outputs[i].name] = literalOf(outputs[i], world);
  add(step);
}

void Recorder::addLoad(std::string_view save) {
  slots_.clear();
  pending_.reset(world->pendingCalls());
  JsonOutput document = JsonOutput::parse(save, nullptr, false);
  if (document.is_discarded()) document = JsonOutput::from_cbor(save);
  add({{"load", std::move(document)}, {"accept_losses", true}});
}

void Recorder::beginWith(std::string_view save) {
  recording_ = {};
  recording_.beginsWithLoad = true;
  addLoad(save);
}

// A scenario names its graphs by their files, which no longer hold those from before a reload.
void Recorder::load(std::string_view save, bool beginsAnew) { beginsAnew ? beginWith(save) : addLoad(save); }

void Recorder::snapshot(const void* id) {
  recording_.tape.addSnapshot(slots_.try_emplace(id, slots_.size()).first->second);
}

void Recorder::rollBack(const void* id) {
  if (const auto slot = slots_.find(id); slot != slots_.end()) {
    pending_.reset(world->pendingCalls());
    recording_.tape.addRollback(slot->second);
  } else if (const Result<std::string, Error> save = world->save()) {
    addLoad(*save);
  } else {
    recording_.flaw = save.error().message;
  }
}

const NodeType* Recorder::find(std::string_view node) {
  const NodeType* type = nodes_.find(node);
  if (type == nullptr)
    recording_.flaw = concat("the node ", quote(node), " is not among those that it was started with");
  return type;
}

void Recorder::beforeNode(const HostCall& call) {
  const Kernel& kernel = call.node();
  inNode_.emplace();
  const NodeType* type = find(kernel.name);
  if (type == nullptr) return;
  const auto overload = std::ranges::find(type->overloads, kernel.inputs, &Overload::inputs);
  if (overload == type->overloads.end()) {
    recording_.flaw = concat("the node ", quote(kernel.name), " has other inputs than it was started with");
    return;
  }
  JsonOutput node = {{"node", kernel.name}};
  if (overload != type->overloads.begin()) node["overload"] = overload - type->overloads.begin();
  JsonOutput inputs;
  for (size_t i = 0; i < kernel.inputs.size(); ++i)
    inputs["with"][type->inputs[i].name] = literalOf(call.input(i), world);
  inNode_ = {membersOf(node), furtherMembers({{"by", address(call.self().instance())}}), furtherMembers(inputs), ""};
  if (kernel.isLatent) pending_.add({call.token(), call.self().instance(), kernel.name});
}

void Recorder::afterNode(const HostCall& call) {
  TapedCall taped = std::exchange(inNode_, std::nullopt).value_or(TapedCall());
  JsonOutput outcome;
  if (!doneByNode_.empty()) outcome["do"] = std::exchange(doneByNode_, {});
  const NodeType* type = find(call.node().name);
  if (const Fault* fault = call.failure()) {
    outcome["fail"] = JsonOutput::parse(oneLine(fault->message));  // Only people read it, so bytes may be replaced.
  } else if (type != nullptr && !type->isLatent) {
    const std::vector<Output> ports = outputsOf(*type, type->overloads.front());
    for (size_t i = 0; i < std::min(ports.size(), call.node().outputs.size()); ++i)
      outcome["result"][ports[i].name] = literalOf(call.output(i), world);
  }
  taped.outcome = furtherMembers(outcome);
  recording_.tape.add(std::move(taped));
}

void Recorder::error(const Error& error) {
  if (!recording_.firstError) recording_.firstError = error;
}

}  // namespace etho
