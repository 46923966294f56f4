// Checks each of the host's calls, so that a wrong one changes nothing.
#include "runtime/world/world.hpp"

#include <cmath>

#include "runtime/value/text_form.hpp"
#include "runtime/world/lookups.hpp"
#include "runtime/world/simulation.hpp"
#include "schema/names.hpp"

namespace etho {
namespace {

[[gnu::noinline]] Status roundDeltaTime(Simulation& simulation, double dt) {
  if (!(dt >= 0) || std::isinf(dt))
    return simulation.refuse(concat("dt must be finite and not negative, but is ", floatText(dt)));
  simulation.tickLength = {dt, toDuration(dt)};
  simulation.store().fixed(kElapsed) = toSlot(toDuration(dt));
  simulation.store().fixed(kDeltaTime) = toSlot(toSeconds(toDuration(dt)));
  return Status();
}

Status prepareTick(Simulation& simulation, double dt) {
  if (const Status ready = simulation.ready(); !ready) return ready;
  return dt == simulation.tickLength.given ? Status() : roundDeltaTime(simulation, dt);
}

Status checkValue(Simulation& simulation, std::string_view name, const Value& value, Type type) {
  if (value.fits(type)) return Status();
  return simulation.refuse(concat(quote(name), " needs ", withArticle(type), ", not ", withArticle(value.type())));
}

Status checkValues(Simulation& simulation, const Event& event, std::span<const Value> values) {
  if (values.size() != event.signature.size()) {
    return simulation.refuse(
        concat(quote(event.name), " needs ", event.signature.size(), " values, not ", values.size()));
  }
  for (size_t i = 0; i < values.size(); ++i) {
    if (const Status fits = checkValue(simulation, event.name, values[i], event.signature[i]); !fits) return fits;
  }
  return Status();
}

void storeValues(Heap& heap, const Event& event, std::span<const Value> values, Slot* slots) {
  for (size_t i = 0; i < values.size(); slots += event.signature[i++].width())
    heap.store(values[i], event.signature[i], slots);
}

Status postByName(World& world, Simulation& simulation, EventId id, std::optional<Instance> to,
                  std::span<const Argument> with) {
  if (!simulation.program().events.has(id)) return world.post(id, to, {});
  const Event& event = simulation.program().events[id];
  std::vector<Value> values;
  values.reserve(event.signature.size());
  for (const Type type : event.signature) values.push_back(Value::defaultOf(type));
  for (const Argument& argument : with) {
    const std::optional<size_t> index = event.find(argument.name);
    if (!index)
      return simulation.refuse(concat("the event ", quote(event.name), " has no parameter ", quote(argument.name)));
    const Event::Parameter& parameter = event.parameters[*index];
    if (const Status fits = checkValue(simulation, argument.name, argument.value, parameter.type); !fits) return fits;
    values[parameter.position] = argument.value;
  }
  return world.post(id, to, values);
}

Status checkSpawn(Simulation& simulation, BehaviorId id, std::string_view name, std::span<const Argument> with) {
  if (const Status ready = simulation.readyToAct(); !ready) return ready;
  const Program& program = simulation.program();
  if (!program.behaviors.has(id)) return simulation.refuse("there is no such behavior");
  if (!name.empty() && !isName(name))
    return simulation.refuse(concat(quote(name), " cannot be the name of an instance"));
  if (simulation.store().exists(simulation.store().names.find(name)))
    return simulation.refuse(concat("there is already an instance named ", quote(name)));
  for (const Argument& argument : with) {
    const std::optional<VariableId> variable = lookUp(program.behaviors[id].variables, argument.name);
    if (!variable)
      return simulation.refuse(
          concat("the behavior ", quote(program.behaviors[id].name), " has no local variable ", quote(argument.name)));
    if (const Status fits = checkValue(simulation, argument.name, argument.value, program.variables[*variable].type);
        !fits)
      return fits;
  }
  return Status();
}

// Does nothing for an instance that is gone (rule 4.7).
template <class Change>
Status change(Simulation& simulation, std::optional<BehaviorId> owner, Instance instance, std::string_view name,
              Change change) {
  if (owner && !simulation.store().exists(instance)) return Status();
  const std::optional<Row> row = rowFor(simulation.store(), owner, instance);
  if (!row)
    return simulation.refuse(
        concat("the instance ", quote(simulation.store().names.textOf(instance)), " has no ", quote(name)));
  return simulation.act([&] { change(*row); });
}

}  // namespace

World::World(const Library& library, const WorldOptions& options)
    : simulation_(std::make_unique<Simulation>(library.executable_, options)) {
  simulation_->store().host.world = this;
}

World::World(World&& other) noexcept { *this = std::move(other); }

World& World::operator=(World&& other) noexcept {
  simulation_ = std::move(other.simulation_);
  observer_ = std::move(other.observer_);
  if (observer_) observer_->world = this;
  if (simulation_ != nullptr) simulation_->store().host.world = this;
  return *this;
}

World::~World() = default;

Status World::observe(std::shared_ptr<Observer> observer) {
  if (const Status free = simulation_->notBusy(); !free) return free;
  simulation_->observe(observer.get());
  observer_ = std::move(observer);
  if (observer_) observer_->world = this;
  return Status();
}

Status World::start() { return simulation_->ready(); }

Status World::tick(double dt) {
  Simulation& simulation = *simulation_;
  if (const Status ready = prepareTick(simulation, dt); !ready) return ready;
  const Time length = simulation.tickLength.rounded;
  if (length >= kNever - simulation.store().now(ClockId::Real))
    return simulation.refuse("this tick would go past the end of the clock");
  return simulation.tick([&] {
    if (observer_) observer_->tick(dt, false);
    simulation.phases().tick(length);
  });
}

Status World::fixedTick(double dt) {
  const Status ready = prepareTick(*simulation_, dt);
  if (!ready) return ready;
  return simulation_->tick([&] {
    if (observer_) observer_->tick(dt, true);
    simulation_->phases().fixedTick(simulation_->tickLength.rounded);
  });
}

Status World::collide(Instance a, Instance b) {
  return simulation_->phase([&] {
    if (observer_) observer_->collision(a, b, true);
    simulation_->phases().collision(Trigger::CollisionEnter, a, b);
  });
}

Status World::separate(Instance a, Instance b) {
  return simulation_->phase([&] {
    if (observer_) observer_->collision(a, b, false);
    simulation_->phases().collision(Trigger::CollisionExit, a, b);
  });
}

Status World::send(EventId event, Instance to, std::span<const Argument> with) {
  return postByName(*this, *simulation_, event, to, with);
}
Status World::broadcast(EventId event, std::span<const Argument> with) {
  return postByName(*this, *simulation_, event, std::nullopt, with);
}

Status World::post(std::optional<EventId> event, std::optional<Instance> to, std::span<const Value> arguments) {
  if (const Status ready = simulation_->readyToAct(); !ready) return ready;
  Store& store = simulation_->store();
  if (!event || !store.program.events.has(*event)) return simulation_->refuse("there is no such event");
  if (const Status valid = checkValues(*simulation_, store.program.events[*event], arguments); !valid) return valid;
  if (to && !store.exists(*to)) return Status();
  return simulation_->act([&] {
    if (observer_) observer_->post(*event, to, arguments);
    const Instance sender = store.hostMayAct ? store.flow.row.instance() : Instance();
    Slot* slots =
        store.post(to ? Message::Kind::Send : Message::Kind::Broadcast, *event, to.value_or(Instance()), sender);
    storeValues(store.heap, store.program.events[*event], arguments, slots);
  });
}

Status World::complete(Token token, std::span<const Value> outputs) {
  if (const Status ready = simulation_->readyToAct(); !ready) return ready;
  Store& store = simulation_->store();
  const WaitId wait = store.openWait(token);
  if (wait == 0) return Status();
  const Event& completion = store.completionOf(wait);
  if (const Status valid = checkValues(*simulation_, completion, outputs); !valid) return valid;
  return simulation_->act([&] {
    if (observer_)
      observer_->complete({token, store.schedule[wait].owner, store.program.kernels[store.schedule[wait].due].name},
                          outputs);
    storeValues(store.heap, completion, outputs, store.complete(wait));
  });
}

Status World::resume(Instance instance) {
  const Status ready = simulation_->readyToAct();
  if (!ready || !isSuspended(instance) || !exists(instance)) return ready;
  return simulation_->act([&] {
    if (observer_) observer_->resume(instance);
    simulation_->store().resume(simulation_->store().find(instance));
  });
}

Result<Instance, Error> World::spawn(std::string_view behavior, void* object, std::initializer_list<Argument> with) {
  const std::optional<BehaviorId> id = lookUp(simulation_->program().behaviorsByName, behavior);
  if (!id) return Failure{simulation_->refuse(concat("there is no behavior ", quote(behavior))).error()};
  return spawn(*id, {}, with, object);
}

Result<Instance, Error> World::spawn(BehaviorId behavior, std::string_view name, std::span<const Argument> with,
                                     void* object) {
  if (const Status valid = checkSpawn(*simulation_, behavior, name, with); !valid) return Failure{valid.error()};
  Store& store = simulation_->store();
  Instance instance;
  const Status status = simulation_->act([&] {
    if (observer_) observer_->spawn(behavior, name, with);
    const Row row = store.spawn(behavior);
    row.hostObject() = reinterpret_cast<uintptr_t>(object);
    instance = row.instance();
    if (!name.empty()) store.names.add(std::string(name), instance);
    for (const Argument& argument : with) {
      store.assign(store.program.variables[store.program.behaviors[behavior].variables.find(argument.name)->second],
                   row, argument.value);
    }
  });
  if (!status) return Failure{status.error()};
  return instance;
}

Status World::destroy(Instance instance) {
  const Status ready = simulation_->readyToAct();
  if (!ready) return ready;
  return simulation_->act([&] {
    if (observer_) observer_->destroy(instance);
    simulation_->store().destroy(instance);
  });
}

Status World::set(Instance instance, VariableId id, const Value& value) {
  if (const Status ready = simulation_->readyToAct(); !ready) return ready;
  if (!isVariable(simulation_->program(), id)) return simulation_->refuse("there is no such variable");
  const Variable& variable = simulation_->program().variables[id];
  if (const Status fits = checkValue(*simulation_, variable.name, value, variable.type); !fits) return fits;
  return change(*simulation_, variable.owner, instance, variable.name, [&](Row row) {
    if (observer_) observer_->set(instance, id, value);
    simulation_->store().assign(variable, row, value);
  });
}

Status World::setState(Instance instance, MachineId id, StateId state, bool restart) {
  if (const Status ready = simulation_->readyToAct(); !ready) return ready;
  if (!isMachine(simulation_->program(), id)) return simulation_->refuse("there is no such machine");
  const Machine& machine = simulation_->program().machines[id];
  if (state == kNoState || state >= machine.tree->size())
    return simulation_->refuse(concat("the machine ", quote(machine.name), " has no such state"));
  const Row found = ownerOf(machine) ? simulation_->store().find(instance) : Row();
  if (found && !found.is(&Chunk::started))
    return simulation_->refuse("the instance has not started yet, and will then take its start states");
  return change(*simulation_, ownerOf(machine), instance, machine.name, [&](Row row) {
    if (observer_) observer_->setState(instance, id, state, restart);
    simulation_->store().setState(machine, row, state, restart ? MoveMode::Restart : MoveMode::Plain);
  });
}

}  // namespace etho
