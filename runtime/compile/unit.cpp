#include "runtime/compile/unit.hpp"
#include <algorithm>
#include "runtime/compile/call_checker.hpp"

namespace etho {

void Workshop::markForProbe(MarkKind kind, uint32_t site, uint32_t extra) {
  if (!program.probe) return;
  Instruction& mark = code.emit(Op::Mark, {}, {}, extra);
  mark.mode = static_cast<uint8_t>(kind);
  mark.site = site;
}

Operands Workshop::constant(const Value& value) {
  if (value.type().references().empty()) return code.constant(value);
  const auto [entry, isNew] = constants.try_emplace(&value);
  if (isNew) entry->second = code.constant(value);
  return entry->second;
}

Place Workshop::addMemory(Context& context, bool isTimestamp) {
  if (context.run != nullptr) return context.cleared.emplace_back(code.addToFrame(context.run->frame, kInt)[0]);
  Behavior& behavior = program.behaviors[context.behavior];
  const Place column = behavior.columns.place();
  if (isTimestamp) behavior.timestamps.push_back(column);
  return column;
}

Press Workshop::press(Context& context, ActionId action) {
  const auto [entry, isNew] = context.presses.try_emplace(action);
  if (isNew) entry->second = {addMemory(context, false), addMemory(context, true)};
  return entry->second;
}

uint32_t Workshop::addRoute(const Graph& graph) {
  Route& route = program.saveMap.routes.emplace_back();
  route.behavior = graph.behavior;
  route.nodes.resize(graph.nodes.size());
  route.junctions.resize(graph.order.groups.size());
  return static_cast<uint32_t>(program.saveMap.routes.size()) - 1;
}

LandmarkId Workshop::addLandmark(uint32_t route, NodeId node) {
  program.saveMap.landmarks.push_back({route, node, 0});
  return static_cast<LandmarkId>(program.saveMap.landmarks.size()) - 1;
}

void Workshop::addListener(BehaviorId behavior, Trigger trigger, uint32_t subject, const Listener& listener) {
  Audiences& audiences = [&]() -> Audiences& {
    switch (trigger) {
      case Trigger::Event: return program.events[static_cast<EventId>(subject)].audiences;
      case Trigger::StateEntered: return program.machines[static_cast<MachineId>(subject)].entered;
      case Trigger::StateExited: return program.machines[static_cast<MachineId>(subject)].exited;
      case Trigger::StateCaughtUp: return program.machines[static_cast<MachineId>(subject)].catchingUp;
      default: return program.audiences[static_cast<size_t>(trigger)];
    }
  }();
  auto audience = std::partition_point(audiences.begin(), audiences.end(),
                                       [&](const Audience& one) { return one.behavior < behavior; });
  if (audience == audiences.end() || audience->behavior != behavior)
    audience = audiences.insert(audience, {program.audienceCount++, behavior, trigger, subject, {}, {}});
  (listener.filter != 0 ? audience->filtered : audience->unfiltered).push_back(listener);
}

Places Unit::variable(VariableId id) const {
  const Variable& declared = shop.program.variables[id];
  if (!declared.owner) return declared.places;
  if (declared.places.empty()) return callee->variables.at(id);
  id = *counterpart(shop.program, id, context.behavior);
  return context.run != nullptr ? context.run->variables.at(id) : shop.program.variables[id].places;
}

const Machine& Unit::machine(MachineId id) const {
  if (shop.program.machines[id].scope == Machine::Scope::Global) return shop.program.machines[id];
  id = *counterpart(shop.program, id, context.behavior);
  return shop.program.machines[context.run != nullptr ? context.run->machines.at(id) : id];
}

Kept Unit::ofSite(uint32_t site, Kept kept) const {
  kept.node = waits.nameOf(site);
  kept.nodeType = waits.typeOf(site);
  return kept;
}

Place Unit::memory(uint32_t site, Kept description) const {
  const auto [entry, isNew] = context.memory.try_emplace(firstSite + site);
  if (!isNew) return entry->second;
  entry->second = shop.addMemory(context, description.form == Kept::Form::Time);
  description.slots = {entry->second};
  Kept& kept = context.kept.emplace_back(ofSite(site, std::move(description)));
  if (graph.behavior != context.behavior)
    kept.node = concat(shop.program.behaviors[graph.behavior].name, ":", kept.node);
  return entry->second;
}

}  // namespace etho
