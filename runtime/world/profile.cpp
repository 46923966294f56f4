#include "runtime/world/profile.hpp"

#include <algorithm>

#include "runtime/vm/wide_kinds.hpp"
#include "runtime/world/phases.hpp"
#include "schema/text.hpp"

namespace etho {
namespace {

std::string happeningOf(const Audience& audience, const Program& program) {
  switch (audience.trigger) {
    case Trigger::Turn: return "turn";
    case Trigger::FixedUpdate: return "fixed update";
    case Trigger::KeyDown: return "key down";
    case Trigger::KeyUp: return "key up";
    case Trigger::ActionDown: return "action pressed";
    case Trigger::ActionUp: return "action released";
    case Trigger::Event: return "event " + program.events[static_cast<EventId>(audience.subject)].name;
    default: break;
  }
  return (audience.trigger == Trigger::StateEntered ? "entry in " : "exit in ") +
         program.machines[static_cast<MachineId>(audience.subject)].name;
}

}  // namespace

Profile Phases::profile() const {
  Profile profile;
  if (!profiler_) return profile;
  const Program& program = store_.program;
  for (size_t site = 0; site < program.sites.size(); ++site) {
    const Profiler::Tally& tally = profiler_->tallies()[site];
    if (tally.runs == 0) continue;
    profile.nodes.push_back({program.behaviors[program.sites[site].behavior].name, program.sites[site].node, tally.runs,
                             std::chrono::duration<double>(tally.time).count()});
  }
  for (const Pacing& pacing : hearing_.pacings()) {
    if (pacing.wide + pacing.scalar == 0) continue;
    Profile::Turns& turns = profile.turns.emplace_back();
    turns.behavior = program.behaviors[pacing.audience->behavior].name;
    turns.happening = happeningOf(*pacing.audience, program);
    turns.wide = pacing.wide;
    turns.scalar = pacing.scalar;
    const auto worst = std::max_element(pacing.blockedAt.begin(), pacing.blockedAt.end(),
                                        [](const auto& a, const auto& b) { return a.second < b.second; });
    if (worst != pacing.blockedAt.end()) {
      turns.preventedBy = program.sites[worst->first->site].node;
      turns.reason = whyNotWide(program, *worst->first);
    } else if (pacing.scalar > 0) {
      turns.reason = hearing_.runsWide() ? concat("fewer than ", Hearing::kFewestWide, " instances together")
                                         : "wide runs are switched off, as they are for a trace";
      if (pacing.tooLarge) turns.reason = "the behavior is too large";
    }
  }
  return profile;
}

}  // namespace etho
