// Behaviors, loaded and compiled. A library never changes, is cheap to copy, and can serve worlds on any threads.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/value/native.hpp"
#include "runtime/world/typed_handles.hpp"
#include "schema/diagnostic.hpp"
#include "schema/resolver.hpp"
#include "schema/result.hpp"

namespace etho {

class Probe;
class Registry;
class Reporter;
struct Executable;
struct Program;
struct Project;

struct LoadOptions {
  const Resolver* resolver = &fileSystem();
  bool optimize = true;               // Results are the same either way.
  bool profile = false;               // Lets worlds count and time each node, which slows them.
  Diagnostics* warnings = nullptr;    // If it is set, a load without errors looks for warnings and puts them here.
  std::shared_ptr<Probe> probe = {};  // For a debugger. Its worlds run one instance at a time, with the same results.
};

class Library {
 public:
  // Loads a scene or a behavior, and all that it uses. A behavior alone brings no instance; the host spawns those.
  static Result<Library, Diagnostics> load(const std::string& path, const Registry& nodes,
                                           const LoadOptions& options = {});

  // The second half of load(), for tools that also read the project. Gives nothing if the reporter has any error.
  static std::optional<Library> compile(const Project& project, const Registry& nodes, const LoadOptions& options,
                                        Reporter& reporter);

  std::optional<BehaviorId> findBehavior(std::string_view name) const;
  std::optional<EventId> findEvent(std::string_view name) const;
  std::optional<StateId> findState(MachineId machine, std::string_view name) const;

  // A behavior's local one or, failing that or with no behavior, the global one.
  std::optional<VariableId> findVariable(std::optional<BehaviorId> behavior, std::string_view name) const;
  std::optional<MachineId> findMachine(std::optional<BehaviorId> behavior, std::string_view name) const;

  // Each is empty if there is no such thing, or it is not of that type. An empty `behavior` means a global.
  template <class T>
  VariableHandle<T> variable(std::string_view behavior, std::string_view name) const {
    return {typedVariable(behavior, name, Native<T>::type())};
  }
  template <class... Ts>
  EventHandle<Ts...> event(std::string_view name) const {
    return {typedEvent(name, std::vector<Type>{Native<Ts>::type()...})};
  }
  StateHandle state(std::string_view behavior, std::string_view machine, std::string_view state) const;

  // Empty for no state.
  std::string_view stateName(MachineId machine, StateId state) const;
  std::string_view behaviorName(BehaviorId behavior) const;

  // The scene's length of a tick, in seconds.
  double dt() const;

  // All the declarations and the bytecode, for tools.
  const Program& program() const;

 private:
  friend class World;
  explicit Library(std::shared_ptr<const Executable> executable) : executable_(std::move(executable)) {}

  std::optional<VariableId> typedVariable(std::string_view behavior, std::string_view name, Type type) const;
  std::optional<EventId> typedEvent(std::string_view name, const std::vector<Type>& signature) const;

  std::shared_ptr<const Executable> executable_;
};

}  // namespace etho
