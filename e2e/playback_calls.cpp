// Runs the steps that are a host's calls on a running world.
#include "e2e/playback.hpp"

namespace etho {

void Playback::call(World& world, const TickStep& step) {
  for (int64_t i = 0; i < step.count; ++i) {
    if (const Status status = step.fixed ? world.fixedTick(step.dt) : world.tick(step.dt); !status) return note(status);
    if ((answers_ || roundTrip_) && i + 1 < step.count && !endCall()) return;
  }
}

void Playback::call(World& world, const KeyStep& step) {
  note(step.down ? world.keyDown(step.key) : world.keyUp(step.key));
}

void Playback::call(World& world, const ActionStep& step) {
  note(step.down ? world.actionDown(step.action) : world.actionUp(step.action));
}

void Playback::call(World& world, const AxisStep& step) { note(world.setAxis(step.axis, step.value)); }

void Playback::call(World& world, const ClockStep& step) {
  if (step.scale) note(world.setClockScale(step.clock, *step.scale));
  if (step.paused) note(world.setClockPaused(step.clock, *step.paused));
}

void Playback::call(World& world, const TimeScaleStep& step) {
  note(world.setTimeScale(script_.resolve(world, step.instance), step.scale, step.seconds));
}

void Playback::call(World& world, const CollisionStep& step) {
  const Instance a = script_.resolve(world, step.a);
  const Instance b = script_.resolve(world, step.b);
  note(step.begins ? world.collide(a, b) : world.separate(a, b));
}

void Playback::call(World& world, const SendStep& step) {
  const std::vector<Argument> with = script_.resolve(world, step.with);
  note(step.to ? world.send(step.event, script_.resolve(world, *step.to), with) : world.broadcast(step.event, with));
}

void Playback::call(World& world, const SpawnStep& step) {
  const Result<Instance, Error> spawned = world.spawn(step.behavior, step.name, script_.resolve(world, step.with));
  if (!spawned) note(Status(&spawned.error()));
}

void Playback::call(World& world, const DestroyStep& step) {
  note(world.destroy(script_.resolve(world, step.instance)));
}

void Playback::call(World& world, const SetStep& step) {
  note(world.set(script_.resolve(world, step.instance), step.variable, script_.resolve(world, step.value)));
}

void Playback::call(World& world, const SetStateStep& step) {
  note(world.setState(script_.resolve(world, step.instance), step.machine, step.state, step.restart));
}

void Playback::call(World& world, const ResumeStep& step) {
  const Instance instance = script_.resolve(world, step.instance);
  if (!world.isSuspended(instance) && !isLoose())
    return fail(concat(quote(script_.textOf(step.instance)), " cannot be resumed: it is not suspended"));
  note(world.resume(instance));
}

void Playback::call(World& /*world*/, const MockStep& step) { host_.add(step); }

void Playback::call(World& world, const ReplayStep& /*step*/) { note(world.start()); }

void Playback::call(World& world, const FinishStep& step) {
  const Result<Token, std::string> token = host_.take(world, step);
  if (!token && isLoose()) return;
  if (!token) return fail(token.error());
  std::vector<Value> outputs = step.outputs;
  for (Value& output : outputs) output = script_.resolve(world, output);
  note(world.complete(*token, outputs));
}

// A stop stays with the world, for a check to find. A refusal would be lost.
void Playback::note(const Status& status) {
  if (inNode_ != nullptr && inNode_->failure() != nullptr) return;  // The world will stop once the node returns.
  if (!status && status.error().code == ErrorCode::Refused) fail(concat("the world refused: ", status.error().message));
}

}  // namespace etho
