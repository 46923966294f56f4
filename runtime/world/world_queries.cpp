// The host's calls that run no flow, and so can be made at any time.
#include "runtime/value/text_form.hpp"
#include "runtime/world/lookups.hpp"
#include "runtime/world/simulation.hpp"
#include "schema/text.hpp"

namespace etho {
namespace {

StateId leafOf(const Store& store, Instance instance, MachineId id) {
  const Machine& machine = store.program.machines[id];
  const std::optional<Row> row = rowFor(store, ownerOf(machine), instance);
  return row ? static_cast<StateId>(store.read(machine.leaf.read(), *row)) : kNoState;
}

}  // namespace

std::optional<Value> World::get(Instance instance, VariableId id) const {
  const Store& store = simulation_->store();
  if (!store.program.variables.has(id)) return std::nullopt;
  const Variable& variable = store.program.variables[id];
  const std::optional<Row> row = rowFor(store, variable.owner, instance);
  if (!row) return std::nullopt;
  if (!store.isInitialized()) return variable.initial;
  ValueSlots slots;
  std::transform(variable.places.begin(), variable.places.end(), slots.begin(),
                 [&](Place place) { return store.read(place, *row); });
  return Heap::load(variable.type, slots.data());
}

std::vector<std::string_view> World::activeStates(Instance instance, MachineId id) const {
  const Store& store = simulation_->store();
  if (!isMachine(store.program, id)) return {};
  const Machine& machine = store.program.machines[id];
  StateId state = leafOf(store, instance, id);
  std::vector<std::string_view> names((*machine.tree)[state].depth);
  for (auto name = names.rbegin(); name != names.rend(); ++name, state = (*machine.tree)[state].parent)
    *name = (*machine.tree)[state].name;
  return names;
}

bool World::isActive(Instance instance, StateHandle state) const {
  return state && isMachine(simulation_->program(), state.machine) &&
         state.state < simulation_->program().machines[state.machine].tree->size() &&
         simulation_->program().machines[state.machine].tree->contains(
             state.state, leafOf(simulation_->store(), instance, state.machine));
}

std::string World::describeStates(Instance instance) const {
  std::string label;
  if (!simulation_->store().find(instance)) return label;
  for (const auto& [name, machine] : simulation_->program().behaviors[instance.behavior()].machines) {
    std::string path;
    for (const std::string_view state : activeStates(instance, machine))
      path += concat(path.empty() ? "" : " > ", state);
    label += concat(label.empty() ? "" : ", ", name, ": ", path.empty() ? "none" : path);
  }
  return label;
}

bool World::attach(Instance instance, void* object) {
  const Row row = simulation_->store().find(instance);
  if (row) row.hostObject() = reinterpret_cast<uintptr_t>(object);
  return static_cast<bool>(row);
}

void* World::object(Instance instance) const {
  const Row row = simulation_->store().find(instance);
  return row ? Self(row.slots(), simulation_->store().host).object() : nullptr;
}

bool World::isPending(Token token) const { return simulation_->store().openWait(token) != 0; }

bool World::isSuspended(Instance instance) const {
  const Row row = simulation_->store().find(instance);
  return row && row.is(&Chunk::suspended);
}

void World::interrupt() { simulation_->store().interrupted = true; }

Instance World::find(std::string_view name) const { return simulation_->store().names.find(name); }
bool World::exists(Instance instance) const { return simulation_->store().exists(instance); }
std::string World::toText(const Value& value) const { return etho::toText(value, simulation_->store().names); }
Library World::library() const { return Library(simulation_->executable()); }
Time World::clock() const { return simulation_->store().now(); }
const Error* World::error() const { return simulation_->error(); }
Profile World::profile() const { return simulation_->phases().profile(); }

}  // namespace etho
