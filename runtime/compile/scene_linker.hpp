// Looks up the names in a scene. The scenario runner reads its steps with the same functions.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/code/program.hpp"
#include "runtime/value/literal.hpp"
#include "schema/project.hpp"

namespace etho {

void linkScene(const Project& project, Program& program, Reporter& reporter);

// Each of these reports what is wrong, with the likely fix.

// `what` is the kind of thing in messages, as in "event" or "global variable".
template <class Id>
std::optional<Id> findIn(const Directory<Id>& directory, const Name& name, std::string_view what, Reporter& reporter) {
  if (const std::optional<Id> found = lookUp(directory, name.text)) return found;
  reporter.unknown(name, concat("unknown ", what, " ", quote(name.text)), [&](Suggestion& suggestion) {
    for (const auto& entry : directory) suggestion.consider(entry.first);
  });
  return std::nullopt;
}

std::optional<StateId> findState(const Machine& machine, const Name& name, Reporter& reporter);
std::optional<Instance> findInstance(const Program& program, const InstanceNames& names, const Name& name, Type type,
                                     Reporter& reporter);

// For `with`, which sets local variables only.
std::optional<VariableId> findLocalVariable(const Program& program, BehaviorId behavior, const Name& name,
                                            Reporter& reporter);
std::optional<size_t> findParameter(const Event& event, const Name& name, Reporter& reporter);

std::vector<Assignment> readAssignments(const Program& program, BehaviorId behavior, std::span<const Json> with,
                                        const InstanceFinder& findInstance, Reporter& reporter);

}  // namespace etho
