// Finds what a host's handles name, whatever those hold.
#pragma once

#include <optional>

#include "runtime/store/store.hpp"

namespace etho {

// Where to find something that `owner`'s instances have, or that is global if there is no owner.
inline std::optional<Row> rowFor(const Store& store, std::optional<BehaviorId> owner, Instance instance) {
  if (!owner) return Row();
  const Row row = *owner == instance.behavior() ? store.find(instance) : Row();
  return row ? std::optional(row) : std::nullopt;
}

inline std::optional<BehaviorId> ownerOf(const Machine& machine) {
  return machine.scope == Machine::Scope::Local ? std::optional(machine.owner) : std::nullopt;
}

inline bool isMachine(const Program& program, MachineId id) {
  return program.machines.has(id) && program.machines[id].scope != Machine::Scope::Call;
}

inline bool isVariable(const Program& program, VariableId id) {
  return program.variables.has(id) && !program.variables[id].places.empty();
}

}  // namespace etho
