// Keeps what a run has done lately, within bounds.
#include "tools/debug/trace.hpp"

#include <algorithm>
#include <set>

namespace etho::tools {
namespace {

constexpr size_t kMostLines = 2'000;
constexpr size_t kLongestLine = 2'000;
constexpr size_t kMostMoves = 100'000;

}  // namespace

void Trace::adopt(const Program& program, int64_t tick) {
  ++generation_;
  earliestTick_ = tick;
  moves_.clear();
  wireCount_ = program.wirePorts.size();
  ran_.assign(wireCount_ + program.sites.size(), {});
  pending_ = {};
}

void Trace::addLine(int64_t tick, std::string_view text) {
  log_.push_back({++count_, tick, concat(text.substr(0, kLongestLine), text.size() > kLongestLine ? "..." : "")});
  if (log_.size() > kMostLines) log_.pop_front();
}

void Trace::addMove(Moved moved) {
  moved.number = ++count_;
  moves_.push_back(moved);
  if (moves_.size() <= kMostMoves) return;
  earliestTick_ = moves_.front().tick;
  moves_.pop_front();
}

void Trace::addNode(uint32_t site, Instance instance) {
  const Ran way = std::exchange(pending_, {});
  if (watched && instance != watched) return;
  ran_[way.wire ? *way.wire : wireCount_ + site] = {++count_, instance, site, way.wire, way.from};
}

void Trace::dropAfter(int64_t tick, uint64_t number) {
  const auto isLater = [&](const auto& entry) { return entry.tick > tick || entry.number > number; };
  if (std::erase_if(log_, isLater) + std::erase_if(moves_, isLater) > 0) ++generation_;
  std::ranges::fill(ran_, Ran());
  pending_ = {};
}

std::vector<StateId> Trace::statesAt(int64_t tick, const World& world, Instance instance, MachineId machine) const {
  const StateTree& tree = *world.library().program().machines[machine].tree;
  std::set<StateId> active;
  for (const std::string_view name : world.activeStates(instance, machine)) active.insert(*tree.find(name));
  for (auto moved = moves_.rbegin(); moved != moves_.rend() && moved->tick > tick; ++moved) {
    const StateChange& change = moved->change;
    if (change.instance != instance || change.machine != machine) continue;
    for (StateId state = change.to; tree[state].depth > moved->kept; state = tree[state].parent) active.erase(state);
    for (StateId state = change.from; tree[state].depth > moved->kept; state = tree[state].parent) active.insert(state);
  }
  return {active.begin(), active.end()};
}

std::vector<Trace::Ran> Trace::ranSince(uint64_t number) const {
  std::vector<Ran> since;
  std::ranges::copy_if(ran_, std::back_inserter(since),
                       [&](const Ran& ran) { return ran.number > number && (!watched || ran.instance == watched); });
  std::ranges::sort(since, {}, &Ran::number);
  return since;
}

}  // namespace etho::tools
