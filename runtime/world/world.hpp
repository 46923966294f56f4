// A running scene: instances, globals and a clock. One thread at a time may use a world.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <functional>
#include <limits>
#include "runtime/save/report.hpp"
#include "runtime/save/snapshot.hpp"
#include "runtime/value/clock.hpp"
#include "runtime/value/error.hpp"
#include "runtime/value/value.hpp"
#include "runtime/world/library.hpp"
#include "runtime/world/options.hpp"
#include "runtime/world/profile.hpp"

namespace etho {

class Observer;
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

// A call of a latent node that the host has still to complete.
struct PendingCall {
  Token token{};
  Instance instance;
  std::string_view node;  // Its type, as "game:Move to".
};

// Each call that returns a Status is a phase (rule 4.4): all that it causes has happened when it returns.
// Once an error has stopped the run, they do nothing and return that error.
//
// An exec or latent node that declares no touches can send, spawn, destroy, set, complete and resume. Those calls are
// part of the running flow, as a standard node's would be (rule 4.10).
class World {
 public:
  explicit World(const Library& library, const WorldOptions& options = {});
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  // Starts the scene (rule 4.6). The first other call does this if the host has not.
  Status start();

  Status tick(double dt);
  Status fixedTick(double dt);
  Status keyDown(std::string_view key);
  Status keyUp(std::string_view key);

  // For input that is not a key, or that the host maps itself. An axis is from -1 to 1, and its keys add to that.
  Status actionDown(std::string_view action);
  Status actionUp(std::string_view action);
  Status setAxis(std::string_view axis, double value);

  // A scale is from 0 to 1000. An instance's ends after so many seconds of its clock.
  Status setClockScale(std::string_view clock, double scale);
  Status setClockPaused(std::string_view clock, bool paused);
  Status setTimeScale(Instance instance, double scale, double seconds = std::numeric_limits<double>::infinity());

  Status collide(Instance a, Instance b);
  Status separate(Instance a, Instance b);
  Status send(EventId event, Instance to, std::span<const Argument> with = {});
  Status broadcast(EventId event, std::span<const Argument> with = {});
  Result<Instance, Error> spawn(BehaviorId behavior, std::string_view name = {}, std::span<const Argument> with = {},
                                void* object = nullptr);
  Result<Instance, Error> spawn(std::string_view behavior, void* object = nullptr,
                                std::initializer_list<Argument> with = {});
  Status destroy(Instance instance);

  // For a global variable or machine, the instance is ignored.
  Status set(Instance instance, VariableId id, const Value& value);
  Status setState(Instance instance, MachineId id, StateId state, bool restart = false);

  Status setState(Instance instance, StateHandle state) { return setState(instance, state.machine, state.state); }

  // Lets the flow at a latent node go on, with these outputs. Does nothing if that wait is over.
  Status complete(Token token, std::span<const Value> outputs);
  template <class... Ts>
  Status complete(Token token,
                  const Ts&... outputs) requires(!std::is_convertible_v<const Ts&, std::span<const Value>> && ...) {
    return complete(token, std::span<const Value>(std::array<Value, sizeof...(Ts)>{toValue(outputs)...}));
  }

  // Whether a flow still waits for this token.
  bool isPending(Token token) const;

  // With all the arguments, in the order of EventHandle. With no `to`, a broadcast.
  Status post(std::optional<EventId> event, std::optional<Instance> to, std::span<const Value> arguments);
  template <class... Ts>
  Status send(EventHandle<Ts...> event, Instance to, const std::type_identity_t<Ts>&... arguments) {
    return post(event.id, to, std::array<Value, sizeof...(Ts)>{toValue(arguments)...});
  }
  template <class... Ts>
  Status broadcast(EventHandle<Ts...> event, const std::type_identity_t<Ts>&... arguments) {
    return post(event.id, std::nullopt, std::array<Value, sizeof...(Ts)>{toValue(arguments)...});
  }

  template <class T>
  Status set(Instance instance, VariableHandle<T> variable, const std::type_identity_t<T>& value) {
    return set(instance, variable.id.value_or(kNoVariable), toValue(value));
  }
  template <class T>
  std::optional<T> get(Instance instance, VariableHandle<T> variable) const {
    const std::optional<Value> value = get(instance, variable.id.value_or(kNoVariable));
    return value && value->type().untyped() == Native<T>::type() ? std::optional(fromValue<T>(*value)) : std::nullopt;
  }

  // For the host's nodes, as Self::object(). False if the instance has ended.
  bool attach(Instance instance, void* object);
  void* object(Instance instance) const;

  // Lets an instance that an error has suspended go on. It then hears the moves and completions that it missed, and
  // its waits that fell due meanwhile end in the next tick.
  Status resume(Instance instance);
  bool isSuspended(Instance instance) const;

  // The whole world, as bytes that later releases and edited graphs can load. Like the five calls that follow, it
  // cannot be made from inside another call.
  Result<std::string, Error> save(SaveFormat format = SaveFormat::Json);

  // Puts a save, in either format, in place of all that the world holds, even if that has stopped. If something cannot
  // be kept, it goes ahead only if `accept` returns true. If it fails, the world is as it was, unless a flow that hears
  // a machine enter a new state stops it.
  Result<RestoreReport, Error> load(std::string_view save,
                                    const std::function<bool(const RestoreReport&)>& accept = {});

  // Goes on with other graphs, keeping what it can. Look up the handles of variables, events and states again.
  Result<RestoreReport, Error> reload(const Library& library);

  Status snapshot(Snapshot& into);

  // Also revives a world that has stopped.
  Status rollBack(const Snapshot& to);

  // The same on every platform for worlds that are in the same state. Tokens and attached objects do not count.
  Result<uint64_t, Error> hash();

  // True from rollBack() until the world has done as many ticks and fixed ticks as before, or as it is set here.
  bool isResimulating() const;
  void setResimulating(bool resimulating);

  // In world order, and in the order begun.
  std::vector<Instance> instances() const;
  std::vector<PendingCall> pendingCalls() const;

  // Stops the run, with the error `interrupted`, if a call is going on. Any thread may call this.
  void interrupt();

  // Nothing if the instance has ended or has no such variable.
  std::optional<Value> get(Instance instance, VariableId id) const;

  // Each before those inside it. Empty in no state, which is where an instance that has ended is.
  std::vector<std::string_view> activeStates(Instance instance, MachineId id) const;

  bool isActive(Instance instance, StateHandle state) const;

  // For a debug label: the active states of each local machine, as "body: air > jump, mood: calm".
  std::string describeStates(Instance instance) const;

  // None if no instance has ever had the name.
  Instance find(std::string_view name) const;
  bool exists(Instance instance) const;
  std::string toText(const Value& value) const;

  Library library() const;
  const WorldOptions& options() const;
  bool hasStarted() const;

  // For a recorder; see startRecording() in testing.hpp. Null ends it. It cannot be called from inside another call.
  Status observe(std::shared_ptr<Observer> observer);
  Observer* observer() const { return observer_.get(); }

  // In the clock's units; see toSeconds(). Without a name, the sum of all ticks.
  Time clock() const;
  std::optional<Time> clock(std::string_view name) const;

  // What stopped the run; null while it goes on.
  const Error* error() const;

  // Empty unless the library was loaded with `profile`.
  Profile profile() const;

 private:
  static constexpr auto kNoVariable = static_cast<VariableId>(~0U);

  struct Successor;
  Result<RestoreReport, Error> goOnWith(Successor& next, std::string_view save, bool beginsAnew);
  void exchange(std::unique_ptr<Simulation> simulation);

  std::unique_ptr<Simulation> simulation_;
  std::shared_ptr<Observer> observer_;
};

}  // namespace etho
