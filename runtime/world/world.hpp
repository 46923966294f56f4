// A running scene: instances, globals and a clock. One thread at a time may use a world.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/value/clock.hpp"
#include "runtime/value/error.hpp"
#include "runtime/value/value.hpp"
#include "runtime/world/library.hpp"
#include "runtime/world/options.hpp"
#include "runtime/world/profile.hpp"

namespace etho {

class Simulation;

// How a call went. The error stays valid until the next call on the world.
class [[nodiscard]] Status {
 public:
  explicit Status(const Error* error = nullptr) : error_(error) {}
  explicit operator bool() const { return error_ == nullptr; }
  const Error& error() const { return *error_; }

 private:
  const Error* error_;
};

// A value for an event's parameter or a new instance's variable.
struct Argument {
  std::string name;
  Value value;
};

// Each call that returns a Status is a phase (rule 4.4): all that it causes has happened when it returns.
// Once an error has stopped the run, they do nothing and return that error.
class World {
 public:
  explicit World(const Library& library, WorldOptions options = {});
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  // Starts the scene (rule 4.6). The first other call does this if the host has not.
  Status start();

  Status tick(double dt);
  Status fixedTick(double dt);
  Status keyDown(std::string_view key);
  Status keyUp(std::string_view key);
  Status collide(Instance a, Instance b);
  Status separate(Instance a, Instance b);
  Status send(EventId event, Instance to, std::span<const Argument> with = {});
  Status broadcast(EventId event, std::span<const Argument> with = {});
  Result<Instance, Error> spawn(BehaviorId behavior, std::string_view name = {}, std::span<const Argument> with = {});
  Status destroy(Instance instance);

  // For a global variable or machine, the instance is ignored.
  Status set(Instance instance, VariableId variable, const Value& value);
  Status setState(Instance instance, MachineId machine, StateId state, bool restart = false);

  // Nothing if the instance has ended or has no such variable.
  std::optional<Value> get(Instance instance, VariableId variable) const;

  // Outermost first. Empty in no state, which is where an instance that has ended is.
  std::vector<std::string_view> activeStates(Instance instance, MachineId machine) const;

  // None if no instance has ever had the name.
  Instance find(std::string_view name) const;
  bool exists(Instance instance) const;
  std::string toText(const Value& value) const;

  // In the clock's units; see toSeconds().
  Time clock() const;

  // What stopped the run; null while it goes on.
  const Error* error() const;

  // Empty unless the library was loaded with `profile`.
  Profile profile() const;

 private:
  std::unique_ptr<Simulation> simulation_;
};

}  // namespace etho
