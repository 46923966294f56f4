// Runs the steps that keep a world, or put another in its place.
#include <utility>

#include "e2e/playback.hpp"

namespace etho {

void Playback::remember(World& world, Kept& kept) {
  const Result<uint64_t, Error> hash = kept.isCompared ? world.hash() : 0;
  kept.hash = hash ? std::optional(*hash) : std::nullopt;
  kept.waits = host_.waits(world);
  kept.lastSuspension = lastSuspension_;
  kept.suspendedInSave = suspendedInSave_;
}

void Playback::recall(const World& world, const Kept& kept) {
  errorExpected_ = false;  // That error is behind it now.
  host_.goOnWith(world, kept.waits);
  lastSuspension_ = kept.lastSuspension;
  suspendedInSave_ = kept.suspendedInSave;
}

void Playback::call(World& world, const SaveStep& step) {
  Result<std::string, Error> save = world.save(step.format);
  if (!save) return abandon(concat("the world cannot be saved: ", save.error().message));
  slots_[step.slot].save = std::move(*save);
  remember(world, slots_[step.slot]);
}

void Playback::call(World& world, const LoadStep& step) {
  report_.reset();
  const size_t suspensionsBefore = suspensions_.size();
  const uint64_t waitsBefore = host_.waitsBegun();
  const Kept* kept = step.slot ? &slots_[*step.slot] : nullptr;
  const auto loaded = world.load(kept != nullptr ? kept->save : *step.save, [&](const RestoreReport& report) {
    report_ = report;
    return step.acceptsLosses;
  });
  const bool stoppedByFlow = !loaded && world.error() != nullptr && world.error()->message == loaded.error().message;
  if (!loaded && !stoppedByFlow) {
    const Error& error = loaded.error();
    if (step.refusal == name(error.code)) return;
    return abandon(concat("the load was refused with ", quote(name(error.code)), ": ", error.message));
  }
  if (step.refusal) return abandon(concat("the load was not refused with ", quote(*step.refusal)));
  if (loaded) report_ = *loaded;

  // To what was known of that world comes what flows have done during the load.
  Kept known;
  if (kept != nullptr) {
    known.waits = kept->waits;
    known.lastSuspension = kept->lastSuspension;
  }
  for (const auto& [token, wait] : host_.waits(world)) {
    if (wait.order >= waitsBefore) known.waits[token] = wait;
  }
  for (size_t i = suspensionsBefore; i < suspensions_.size(); ++i)
    known.lastSuspension[suspensions_[i].error.handle] = i;
  for (const Instance instance : world.instances()) {
    if (world.isSuspended(instance)) known.suspendedInSave.push_back(instance);
  }
  recall(world, known);
}

// A behavior's number changes with its place among the graphs.
void Playback::replaceInstances(const Library& before, const Library& after) {
  const auto replace = [&](Instance instance) {
    const std::optional<BehaviorId> behavior = after.findBehavior(before.behaviorName(instance.behavior()));
    return instance && behavior ? Instance(*behavior, instance.serial()) : Instance();
  };
  const auto replaceKeys = [&](std::map<Instance, size_t>& suspensions) {
    for (const auto& [instance, index] : std::exchange(suspensions, {})) suspensions[replace(instance)] = index;
  };
  host_.replaceInstances(replace);
  replaceKeys(lastSuspension_);
  for (Instance& instance : suspendedInSave_) instance = replace(instance);
  for (Kept& kept : slots_) {
    MockHost::replaceInstances(kept.waits, replace);
    replaceKeys(kept.lastSuspension);
  }
}

void Playback::call(World& world, const ReloadStep& step) {
  report_.reset();
  if (!step.library) return;
  if (step.expectsErrors) return abandon("the reload was not refused: its graphs have no error");
  replaceInstances(world.library(), *step.library);
  const Result<RestoreReport, Error> reloaded = world.reload(*step.library);
  if (!reloaded && world.error() == nullptr) return abandon(concat("the reload failed: ", reloaded.error().message));
  if (reloaded) report_ = *reloaded;
  host_.goOnWith(world, host_.waits(world));
  if (roundTrip_) roundTrip_->goOnWith(step);
}

void Playback::call(World& world, const SnapshotStep& step) {
  note(world.snapshot(slots_[step.slot].snapshot));
  remember(world, slots_[step.slot]);
  hasSnapshot_ = true;
}

void Playback::call(World& world, const RollbackStep& step) {
  --rollbacksToCome_;
  const Status status = world.rollBack(slots_[step.slot].snapshot);
  if (!status) return abandon(concat("the rollback failed: ", status.error().message));
  recall(world, slots_[step.slot]);
}

}  // namespace etho
