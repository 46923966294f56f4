#include "runtime/save/wait_writer.hpp"
#include "runtime/store/kept_frames.hpp"

namespace etho {

void WaitWriter::write() {
  // Those for a tick come last, since the order in which they were begun is not the one in which they go on.
  const Schedule& schedule = store_.schedule;
  std::vector<std::pair<uint64_t, WaitId>> waits;
  schedule.forEach([&](WaitId id) {
    if (schedule[id].kind != Wait::Kind::Tick) waits.emplace_back(schedule[id].order, id);
  });
  std::sort(waits.begin(), waits.end());
  for (const Schedule::Due& entry : store_.tickWaits) {
    if (schedule.lasts(entry)) waits.emplace_back(0, entry.wait);
  }
  out_.key("waits").objectsOf(waits, [&](const auto& wait) { writeWait(wait.second, &wait - waits.data()); });
  out_.key("places").objectsOf(places_, [&](const SharedPlace& place) { writePlace(place); });
}

void WaitWriter::writeWait(WaitId id, size_t index) {
  const Program& program = store_.program;
  const Wait& wait = store_.schedule[id];
  const Behavior& behavior = program.behaviors[wait.owner.behavior()];
  const Time now = store_.now(behavior.clock);
  out_.key("of");
  kept_.instance(wait.owner);
  if (store_.schedule.isSetAside(id)) out_.key("held").boolean(true);
  if (wait.hasTime() && wait.due != kNever) out_.key("in").integer(minus(wait.due, now));
  if (wait.kind == Wait::Kind::Timer)
    return out_.key("timer").text(program.sites[behavior.timers[wait.resume].listener.site].node);

  const bool isFork = wait.kind == Wait::Kind::Fork;
  if (wait.hasToken() && !out_.onlyHashes()) out_.key("token").count(toSlot(store_.ties(id).token));
  if (isFork && store_.ties(id).lostBranch) out_.key("lost_branch").boolean(true);
  if (!isFork && wait.visit.goesOn()) writeVisit(wait);
  if (store_.forkOf(id) != 0) out_.key("fork").count(placeOf(store_.forkOf(id)));

  findLevels(id);
  if (isFork || wait.hasToken()) written_[id] = {index, levels_.back().cells};
  out_.key("at").listOf(levels_, [&](const Level& level) {
    const std::vector<const Kept*>& kept = places_[level.place].kept;
    out_.list(1 + kept.size(), [&] {
      out_.count(level.place);
      for (const Kept* one : kept) kept_.write(*one, level.cells, now);
    });
  });
}

void WaitWriter::writeVisit(const Wait& wait) {
  const Machine& machine = store_.program.machines[wait.visit.machine];
  const StateTree& tree = *machine.tree;
  const auto region =
      std::partition_point(tree.regions().begin(), tree.regions().end(),
                           [&](const StateTree::Region& one) { return one.endLevel <= wait.visit.level(); });
  auto state = static_cast<StateId>(
      store_.read(machine.leaves[region - tree.regions().begin()].read(), store_.find(wait.owner)));
  while (state != kNoState && tree[state].level != wait.visit.level()) state = tree[state].parent;
  out_.key("visit").list(2, [&] {
    out_.symbol(static_cast<uint64_t>(machine.id), [&] { return machine.name; });
    kept_.state(machine, state);
  });
}

// One for each call that the flow is in, outermost first. A branch begins with the one that its fork is in.
void WaitWriter::findLevels(WaitId id) {
  const Program& program = store_.program;
  const Wait& wait = store_.schedule[id];
  frames_.assign(1, store_.forkOf(id) != 0 ? written_.at(store_.forkOf(id)).innermost : Cells());
  forEachFrame(program, wait.frames,
               [&](const Frame& frame, Slot* slots) { frames_.push_back(Cells::of(frame, slots)); });
  levels_.clear();
  for (LandmarkId stop = program.code.instructions[wait.resume - 1].landmark; stop != 0; frames_.pop_back()) {
    const Landmark& landmark = program.saveMap.landmarks[stop];
    const Route& route = program.saveMap.routes[landmark.route];
    path_.follow(route, landmark.node, frames_.back());
    levels_.push_back({sharePath(), frames_.back()});
    stop = route.caller && !path_.beginsAtFork() ? static_cast<LandmarkId>(frames_.back()[*route.caller]) : 0;
  }
  std::reverse(levels_.begin(), levels_.end());
}

size_t WaitWriter::sharePath() {
  const Route::Node& last = path_.route->nodes[path_.last];
  std::pair key(&last, std::move(path_.ways));
  const auto [entry, isNew] = placesByPath_.try_emplace(key, places_.size());
  path_.ways = std::move(key.second);
  if (!isNew) return entry->second;

  SharedPlace& place = places_.emplace_back(SharedPlace{path_, {}});
  if (!path_.beginsAtFork()) {
    for (const Kept& kept : store_.program.saveMap.frames.at(last.frame)) place.kept.push_back(&kept);
  }
  path_.addProgress(place.kept);
  return entry->second;
}

void WaitWriter::writePlace(const SharedPlace& place) {
  const FlowPath& path = place.path;
  const auto writeStep = [&](uint32_t node, const Route::Way* way) {
    out_.object([&] {
      out_.key("node").text(path.route->nodes[node].id);
      out_.key("type").text(path.route->nodes[node].type);
      if (way != nullptr) out_.key("output").text(way->output);
      const FlowPath::Repeat repeat = way != nullptr ? path.repeatOf(*way) : FlowPath::Repeat();
      if (repeat.count > 1)
        out_.key("repeat").listOf(std::array{repeat.index, repeat.count}, [&](size_t number) { out_.count(number); });
    });
  };
  out_.key("behavior").text(store_.program.behaviors[path.route->behavior].name);
  out_.key("path").list(path.ways.size() + 1, [&] {
    // A flow may enter a cycle at one node, and leave it at another.
    uint32_t reached = path.first();
    for (const Route::Way* way : path.ways) {
      if (reached != way->from) writeStep(reached, nullptr);
      writeStep(way->from, way);
      reached = way->to;
    }
    if (reached != path.last) writeStep(reached, nullptr);
    writeStep(path.last, nullptr);
  });
  out_.key("keeps").objectsOf(place.kept, [&](const Kept* kept) { kept_.declare(*kept); });
}

}  // namespace etho
