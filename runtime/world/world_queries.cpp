// The host's calls that run no flow, and so can be made at any time.
#include "runtime/value/text_form.hpp"
#include "runtime/world/lookups.hpp"
#include "runtime/world/simulation.hpp"
#include "schema/text.hpp"

namespace etho {
namespace {

// None if there is no such machine, or the instance has ended.
std::optional<Row> rowOf(const Store& store, Instance instance, MachineId id) {
  return isMachine(store.program, id) ? rowFor(store, ownerOf(store.program.machines[id]), instance) : std::nullopt;
}

}  // namespace

std::optional<Value> World::get(Instance instance, VariableId id) const {
  const Store& store = simulation_->store();
  if (!isVariable(store.program, id)) return std::nullopt;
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
  const std::optional<Row> row = rowOf(store, instance, id);
  std::vector<std::string_view> names;
  if (!row) return names;
  const Machine& machine = store.program.machines[id];
  for (const StateId state : store.activeStates(machine, *row)) names.emplace_back((*machine.tree)[state].name);
  return names;
}

bool World::isActive(Instance instance, StateHandle state) const {
  const Store& store = simulation_->store();
  const std::optional<Row> row = rowOf(store, instance, state.machine);
  return row && state && state.state < store.program.machines[state.machine].tree->size() &&
         store.isActive(store.program.machines[state.machine], *row, state.state);
}

std::string World::describeStates(Instance instance) const {
  const Store& store = simulation_->store();
  const Row row = store.find(instance);
  std::string label;
  if (!row) return label;
  for (const auto& [name, id] : store.program.behaviors[instance.behavior()].machines) {
    const StateTree& tree = *store.program.machines[id].tree;
    std::string path;
    StateId last = kNoState;
    for (const StateId state : store.activeStates(store.program.machines[id], row)) {
      if (last != kNoState) path += tree[state].parent == last ? " > " : " & ";
      path += tree[state].name;
      last = state;
    }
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

std::vector<Instance> World::instances() const {
  std::vector<Instance> all;
  for (const Crowd& crowd : simulation_->store().crowds) {
    crowd.forEachRow([&](Row row) {
      if (row.is(&Chunk::existing)) all.push_back(row.instance());
    });
  }
  return all;
}

std::vector<PendingCall> World::pendingCalls() const {
  const Store& store = simulation_->store();
  std::vector<PendingCall> all;
  for (const auto& [token, id] : store.tokens.entries()) {
    const Wait& wait = store.schedule[id];
    if (wait.kind == Wait::Kind::Host) all.push_back({token, wait.owner, store.program.kernels[wait.due].name});
  }
  return all;
}

Instance World::find(std::string_view name) const { return simulation_->store().names.find(name); }
bool World::exists(Instance instance) const { return simulation_->store().exists(instance); }
std::string World::toText(const Value& value) const { return etho::toText(value, simulation_->store().names); }
Library World::library() const { return Library(simulation_->executable()); }
const WorldOptions& World::options() const { return simulation_->options(); }
bool World::hasStarted() const { return !simulation_->isNew(); }

const Error* World::error() const { return simulation_->error(); }
Profile World::profile() const { return simulation_->phases().profile(); }

}  // namespace etho
