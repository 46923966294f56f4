// Finds out whether some flows keep to their own instance, and whether a run of them can be blocked.
#include "runtime/vm/reachable.hpp"
#include "runtime/vm/wide_code.hpp"

namespace etho {
namespace {

using Kind = WideStep::Kind;

bool mayBlockAt(const WideStep& step) {
  if (step.kind == Kind::EachLane) return !info(step.instruction->op).has(OpInfo::kPure);
  if (step.kind == Kind::ListGet) return true;
  if (step.kind == Kind::Kernel) return step.kernel->canFail || !step.kernel->referenceInputs.empty();
  return step.jumpsBack || step.kind == Kind::Return || step.kind == Kind::Check || step.kind == Kind::Mark;
}

}  // namespace

WideCode::Traits WideCode::traitsOf(const Store& store, std::span<const Listener> listeners) const {
  Traits traits;
  bool writesHost = false;
  int64_t mostSteps = 0;
  std::vector<uint32_t> roots;
  std::unordered_set<uint32_t> machines;
  const auto addRoots = [&](std::span<const Listener> some) {
    for (const Listener& listener : some) roots.push_back(stepAt(listener.entry));
  };
  addRoots(listeners);
  for (int round = 0; !roots.empty(); ++round) {
    size_t mostMoves = 0;
    reachable(std::exchange(roots, {}), [&](uint32_t at, auto reach) {
      const WideStep& step = steps[at];
      traits.staysOwn &=
          step.kind != Kind::Block && step.kind != Kind::Defer && step.kind != Kind::Wait && step.kind != Kind::Assign;
      if (!traits.staysOwn) return;
      mostSteps += step.steps;
      traits.mayBlock |= mayBlockAt(step);
      writesHost |= step.kind == Kind::HostWrite;
      if (step.target != WideStep::kNowhere) reach(step.target);
      if (!info(step.instruction->op).has(OpInfo::kStops)) reach(at + 1);
      if (step.kind != Kind::SetState) return;

      mostMoves += kLanes;
      traits.mayBlock |= round > 0 || store.limits.rounds == 0 || mostMoves > kMostMoves;
      const Machine& machine = store.program.machines[static_cast<MachineId>(step.instruction->extra)];
      traits.staysOwn &= !machine.tracksVisits() && !store.watch;
      if (!machines.insert(step.instruction->extra).second) return;
      for (const Audiences* audiences : {&machine.entered, &machine.exited}) {
        for (const Audience& audience : *audiences) {
          addRoots(audience.unfiltered);
          addRoots(audience.filtered);
        }
      }
    });
  }
  traits.mayBlock |= !traits.staysOwn || mostSteps > store.limits.steps;
  traits.staysOwn &= !(writesHost && traits.mayBlock);
  return traits;
}

}  // namespace etho
