// What the names in a step mean, given the steps before it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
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

  // The names that steps have given, or taken back.
  struct Given {
    std::string behavior;  // Empty if it is unknown, which has been reported: paths into it raise no second error.
    bool released = false;
  };
  using Roster = std::shared_ptr<Directory<Given>>;

  StepNames(const Program* program, Reporter& reporter) : program_(program), scene_(program), reporter_(reporter) {}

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
  void release(Instance standIn);

  // For the steps that go back to an earlier world, to one from a file, or on with other graphs.
  Roster roster() const { return roster_; }
  void goBackTo(Roster roster) { roster_ = std::move(roster); }
  void learnFrom(const World& world);
  void goOnWith(const Program& program);
  void giveUp() { program_ = nullptr; }

  // Leaves it to the world whether a name is free, and of which behavior an instance in a value is.
  void trust() { trusts_ = true; }

  std::vector<Script::StandIn> takeStandIns() { return std::move(standIns_); }

 private:
  template <class Id>
  std::optional<Target<Id>> follow(const Name& path, std::string_view what, Directory<Id> Behavior::*locals,
                                   const Directory<Id>& globals) const;

  std::optional<Given> find(std::string_view name) const;
  std::optional<Script::StandIn> describe(const Name& name) const;
  Directory<Given>& ownRoster();

  const Program* program_;
  Directory<std::string> renamed_;  // What reloads have come to call behaviors.
  const Program* scene_;            // The first, whose scene has named instances.
  Reporter& reporter_;
  Roster roster_ = std::make_shared<Directory<Given>>();
  bool trusts_ = false;
  mutable std::vector<Script::StandIn> standIns_;
  mutable std::map<std::pair<std::string, std::string>, uint64_t> numbers_;  // By text and behavior.
};

}  // namespace etho
