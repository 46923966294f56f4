// Turns what passes between a world and its host into the steps of a scenario.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "e2e/json_output.hpp"
#include "e2e/pending_queues.hpp"
#include "e2e/tape.hpp"
#include "runtime/api/registry.hpp"
#include "runtime/world/observer.hpp"

namespace etho {

// All that a scenario is written from, but for the world as it is at the end.
struct Recording {
  Tape tape;
  bool beginsWithLoad = false;
  std::vector<std::string> log;
  std::optional<Error> firstError;
  std::string flaw;  // Why the run cannot be replayed; empty if it can.
};

class Recorder final : public Observer {
 public:
  explicit Recorder(Registry nodes) : nodes_(std::move(nodes)) {}

  const Recording& recording() const { return recording_; }

  // Forgets what has been recorded, and begins with a world that is under way.
  void beginWith(std::string_view save);

  void tick(double dt, bool fixed) override;
  void key(std::string_view key, bool down) override;
  void action(std::string_view action, bool down) override;
  void axis(std::string_view axis, double value) override;
  void clockScale(std::string_view clock, double scale) override;
  void clockPaused(std::string_view clock, bool paused) override;
  void timeScale(Instance instance, double scale, double seconds) override;
  void collision(Instance a, Instance b, bool begins) override;
  void post(EventId event, std::optional<Instance> to, std::span<const Value> arguments) override;
  void spawn(BehaviorId behavior, std::string_view name, std::span<const Argument> with) override;
  void destroy(Instance instance) override;
  void set(Instance instance, VariableId variable, const Value& value) override;
  void setState(Instance instance, MachineId machine, StateId state, bool restart) override;
  void complete(const PendingCall& call, std::span<const Value> outputs) override;
  void resume(Instance instance) override;
  void load(std::string_view save, bool beginsAnew) override;
  void snapshot(const void* id) override;
  void rollBack(const void* id) override;
  void beforeNode(const HostCall& call) override;
  void afterNode(const HostCall& call) override;
  void log(std::string_view line) override { recording_.log.emplace_back(line); }
  void error(const Error& error) override;

 private:
  std::string membersOf(const JsonOutput& object);
  std::string furtherMembers(const JsonOutput& object);
  void add(const JsonOutput& step);
  void addLoad(std::string_view save);
  const NodeType* find(std::string_view node);
  std::string address(Instance instance) const;

  Registry nodes_;
  Recording recording_;
  PendingQueues pending_;
  std::map<const void*, size_t> slots_;  // Of the snapshots that the replay will have too.
  std::optional<TapedCall> inNode_;
  JsonOutput doneByNode_;
};

// As steps name a variable or a machine. A global's instance is none.
std::string pathOf(const World& world, Instance instance, const std::string& name);

}  // namespace etho
