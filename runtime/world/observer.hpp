// Hears all that passes between a world and its host, which is all that it takes to run the world again.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "runtime/world/world.hpp"

namespace etho {

// It hears of a call once that is known to go ahead, and before any flow runs. A refused one it does not hear of.
// It may read the world.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  virtual void tick(double dt, bool fixed) = 0;
  virtual void key(std::string_view key, bool down) = 0;
  virtual void action(std::string_view action, bool down) = 0;
  virtual void axis(std::string_view axis, double value) = 0;
  virtual void clockScale(std::string_view clock, double scale) = 0;
  virtual void clockPaused(std::string_view clock, bool paused) = 0;
  virtual void timeScale(Instance instance, double scale, double seconds) = 0;
  virtual void collision(Instance a, Instance b, bool begins) = 0;
  virtual void post(EventId event, std::optional<Instance> to, std::span<const Value> arguments) = 0;
  virtual void spawn(BehaviorId behavior, std::string_view name, std::span<const Argument> with) = 0;
  virtual void destroy(Instance instance) = 0;
  virtual void set(Instance instance, VariableId variable, const Value& value) = 0;
  virtual void setState(Instance instance, MachineId machine, StateId state, bool restart) = 0;
  virtual void complete(const PendingCall& call, std::span<const Value> outputs) = 0;
  virtual void resume(Instance instance) = 0;

  // Also for a reload, with a save of the world as it was. It `beginsAnew` then, and if the world had not started.
  virtual void load(std::string_view save, bool beginsAnew) = 0;

  // These two come afterwards. `id` is the same for one Snapshot, wherever that is moved.
  virtual void snapshot(const void* id) = 0;
  virtual void rollBack(const void* id) = 0;

  // Around each call of a host's node. What it hears between them is that node's doing.
  virtual void beforeNode(const HostCall& call) = 0;
  virtual void afterNode(const HostCall& call) = 0;

  virtual void log(std::string_view line) = 0;

  // One that stops the run or suspends an instance.
  virtual void error(const Error& error) = 0;

  World* world = nullptr;  // The world keeps this up to date.
};

}  // namespace etho
