#include "runtime/save/flow_reader.hpp"

namespace etho {

const FoundPlace& FlowReader::find(Part levels, BehaviorId behavior, const FoundPlace* fork) {
  const SaveMap& map = restoring_.program.saveMap;
  std::optional<uint32_t> route = map.behaviors[static_cast<size_t>(behavior)].route;
  if (fork != nullptr) route = fork->path.route - map.routes.data();
  levels_.clear();
  do {
    const Part level = levels.item(levels_.size());
    FoundPlace& place =
        *levels_.emplace_back(&placeIn(level.item(0).index(places_.size()), route, std::exchange(fork, nullptr)));
    if (place.loss != nullptr) return place;
    route = place.last().callee;
  } while (route);
  levels.expectSize(levels_.size());
  return *levels_.back();
}

FoundPlace& FlowReader::placeIn(size_t index, std::optional<uint32_t> route, const FoundPlace* fork) {
  const auto [entry, isNew] = found_.try_emplace({index, route, fork != nullptr ? &fork->last() : nullptr});
  FoundPlace& place = entry->second;
  if (!isNew) return place;
  const Part saved = places_.item(index);
  const std::string why = route ? fit(saved, *route, fork, place) : "the graph has no wait now";
  if (why.empty()) return place;
  const Part stop = saved["path"].item(saved["path"].size() - 1)["node"];
  place.loss = &restoring_.findings.loss(concat(saved["behavior"].text(), ".", stop.text()),
                                         concat("a flow that waited here has ended: ", why));
  return place;
}

// Gives why it does not fit, or "".
std::string FlowReader::fit(Part saved, uint32_t routeId, const FoundPlace* fork, FoundPlace& place) {
  const Program& program = restoring_.program;
  const Route& route = program.saveMap.routes[routeId];
  PathFinder& finder = finders_.try_emplace(routeId, restoring_, route).first->second;
  Result<FlowPath, std::string> path =
      finder.find(saved["path"], fork != nullptr ? std::optional(fork->path.last) : std::nullopt);
  if (!path) return path.error();
  place.path = std::move(*path);

  // A function is the same wherever it is declared.
  const std::string_view id = place.last().id;
  const bool isFunction = id.find('.') != std::string::npos;
  if (!isFunction && behaviorCalled(program, saved["behavior"].text()) != route.behavior)
    return "another behavior is run now";

  std::vector<const Kept*> kept;
  if (fork == nullptr) kept = pointersTo(program.saveMap.frames.at(place.last().frame));
  place.path.addProgress(kept);
  Binding& binding = place.binding.emplace(restoring_, values_, route.behavior, saved["keeps"], std::move(kept),
                                           isFunction ? id.substr(0, id.find('.')) : "");
  std::set<std::string_view> passed;
  for (const Route::Way* way : place.path.ways) passed.insert(route.nodes[way->from].id);
  binding.noteMissingOutputs(passed);
  const Kept* lacking = binding.lacking();
  return lacking != nullptr
             ? concat("the node ", quote(lacking->node), " is new around it, or works on another type now")
             : "";
}

void FlowReader::readLevel(FoundPlace& place, Part level, Cells cells, Row row) {
  const Route& route = *place.path.route;
  const std::vector<Landmark>& landmarks = restoring_.program.saveMap.landmarks;
  restoring_.spend(place.path.ways.size() / 8);
  for (const Route::Way* way : place.path.ways) {
    const Route::Junction& junction = route.junctions[route.nodes[way->to].junction];
    if (junction.taken) cells[*junction.taken] = way - junction.ways.data();
    if (junction.next) cells[*junction.next] = landmarks[way->next].address;
    if (junction.breakTo) cells[*junction.breakTo] = landmarks[way->breakTo].address;
  }

  Store& store = restoring_.store;
  std::vector<Reentry>& reentries = restoring_.reentries;
  const size_t before = reentries.size();
  level.expectSize(1 + place.binding->savedCount());
  place.binding->read([&](size_t index) { return level.item(1 + index); }, cells, row, store.now());
  // The machines of a call are in its registers only now, and nobody hears them.
  for (const auto& [machine, owner, state, mode] : std::span(reentries).subspan(before))
    store.setState(*machine, owner, state, mode);
  reentries.resize(before);
}

Innermost FlowReader::read(Part levels, Row row, const Innermost* fork, Slot& frames) {
  Store& store = restoring_.store;
  const Program& program = restoring_.program;
  if (store.clocks.differ()) store.clocks.enter(row);
  const size_t firstOwn = fork != nullptr ? 1 : 0;
  size_t end = 0;
  for (const FoundPlace* place : std::span(levels_).subspan(firstOwn)) {
    if (const size_t size = program.frames[place->last().frame].size(); size > 0) end += size + 1;
  }
  if (end > 0) store.heap.edit(frames, kInt.list(), end).size = end;

  Innermost call = fork != nullptr ? *fork : Innermost();
  if (fork != nullptr) readLevel(*levels_[0], levels.item(0), call.cells, row);
  for (size_t level = firstOwn; level < levels_.size(); ++level) {
    FoundPlace& place = *levels_[level];
    const Frame& frame = program.frames[place.last().frame];
    const Cells registers = Cells::of(frame, store.slots() + program.slotOf(frame[0]));
    std::fill_n(registers.slots, frame.size(), 0);
    if (level > 0) {
      const Route::Node& caller = levels_[level - 1]->last();
      registers[frame[0]] = call.record = deeper(call.record, caller.callerTag);
      registers[*place.path.route->caller] = caller.stop;
      registers[*place.path.route->link] = program.saveMap.landmarks[caller.stop].address;
    }
    readLevel(place, levels.item(level), registers, row);
    if (frame.size() == 0) continue;
    Slot* kept = objectAt(frames)->slots() + (end -= frame.size() + 1);
    store.takeFrame(frame, kept);
    kept[frame.size()] = place.last().frame;
    call.cells = Cells::of(frame, kept);
  }
  call.place = levels_.back();
  return call;
}

}  // namespace etho
