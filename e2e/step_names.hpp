// What the names in a step mean, given the steps before it.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "e2e/step.hpp"
#include "runtime/code/program.hpp"
#include "runtime/compile/scene_linker.hpp"
#include "schema/json.hpp"
#include "schema/reporter.hpp"

namespace etho {

// Each lookup reports what is wrong. Without a program, as when the scene did not load, each quietly finds nothing.
class StepNames {
 public:
  // What a path names.
  template <class Id>
  struct Target {
    Instance instance;
    Id id{};
  };

  StepNames(const Program* program, Reporter& reporter);

  bool loaded() const { return program_ != nullptr; }

  std::optional<Instance> instance(const Name& name, Type type = kInstance) const;
  std::optional<BehaviorId> behavior(const Name& name) const;
  std::optional<EventId> event(const Name& name) const;
  template <class Id>
  bool has(Directory<Id> Program::*directory, const Name& name, std::string_view what) const {
    return program_ != nullptr && findIn(program_->*directory, name, what, reporter_);
  }
  std::optional<Target<VariableId>> variable(const Name& path) const;
  std::optional<Target<MachineId>> machine(const Name& path) const;
  std::optional<StateId> state(MachineId machine, const Name& name) const;

  std::optional<Value> value(VariableId variable, const Json& literal) const;
  std::optional<Value> value(Type type, const Json& literal) const;
  std::vector<Argument> arguments(EventId event, std::span<const Json> with) const;
  std::vector<Argument> arguments(BehaviorId behavior, std::span<const Json> with) const;

  // A `spawn` step gives a name, and a `destroy` step lets it be given again.
  void give(const Name& name, std::optional<BehaviorId> behavior);
  void release(Instance instance) { released_.insert(instance); }

  const InstanceNames& instances() const { return instances_; }

 private:
  template <class Id>
  std::optional<Target<Id>> follow(const Name& path, std::string_view what, Directory<Id> Behavior::*locals,
                                   const Directory<Id>& globals) const;

  const Program* program_;
  Reporter& reporter_;
  InstanceNames instances_;
  uint64_t nextSerial_ = 1;
  std::set<Instance> released_;
  std::set<Instance> ofUnknownBehavior_;  // Already reported, so paths into them raise no second error.
};

}  // namespace etho
