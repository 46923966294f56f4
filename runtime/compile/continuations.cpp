#include "runtime/compile/continuations.hpp"

namespace etho {

void Continuations::run(uint32_t group, Label entry, Label breakTo) {
  const Incoming wire{code_.label(), entry, {code_.label(), breakTo}, code_.site(), lastWire_[group]};
  lastWire_[group] = static_cast<uint32_t>(wires_.size());
  wires_.push_back(wire);
  code_.jump(wire.start);
  code_.bind(wire.continuation.next);
}

void Continuations::describe(uint32_t group, Route::Way way) {
  unit_.route()->junctions[group].ways.push_back(std::move(way));
}

// Null unless wires lead to it, and a wait can follow.
Route::Junction* Continuations::junctionOf(uint32_t group) const {
  Route* route = unit_.route();
  return route != nullptr && !route->junctions[group].ways.empty() ? &route->junctions[group] : nullptr;
}

Continuations::Merged Continuations::merge(uint32_t group, uint32_t frame, Label Continuation::*which) {
  const Label first = code_.destination(wires_[lastWire_[group]].continuation.*which);
  for (uint32_t wire = wires_[lastWire_[group]].previous; wire != kAbsent; wire = wires_[wire].previous) {
    if (code_.destination(wires_[wire].continuation.*which) == first) continue;
    const Label label = code_.label();
    const Place link = unit_.shop.code.addToFrame(frame, kInt)[0];
    code_.bind(label);
    code_.emit(Op::Return, {link});
    return {label, link};
  }
  return {first, std::nullopt};
}

Continuation Continuations::resolve(uint32_t group, uint32_t frame, bool mayBreak) {
  const Merged next = merge(group, frame, &Continuation::next);
  const Merged breakTo = mayBreak ? merge(group, frame, &Continuation::breakTo) : Merged{next.label, std::nullopt};
  Route::Junction* junction = junctionOf(group);
  size_t way = junction != nullptr ? junction->ways.size() : 0;
  const auto taken = way > 1 ? std::optional(code_.addToFrame(frame, kInt)[0]) : std::nullopt;
  if (junction != nullptr)
    std::tie(junction->taken, junction->next, junction->breakTo) = std::tie(taken, next.link, breakTo.link);
  const auto link = [&](Place place, Label label, LandmarkId Route::Way::*landmark) {
    Instruction& instruction = code_.emit(Op::Link, {}, {place}, static_cast<uint32_t>(label));
    if (junction != nullptr)
      instruction.landmark = junction->ways[way].*landmark =
                                 unit_.shop.addLandmark(*unit_.routeId, junction->ways[way].to);
  };

  for (uint32_t index = lastWire_[group]; index != kAbsent; index = wires_[index].previous) {
    const Incoming& wire = wires_[index];
    code_.setSite(wire.site);
    code_.bind(wire.start);
    if (junction != nullptr) --way;
    if (taken) code_.copy({*taken}, {code_.integer(static_cast<int64_t>(way))});
    if (breakTo.link) link(*breakTo.link, wire.continuation.breakTo, &Route::Way::breakTo);
    if (next.link) link(*next.link, wire.continuation.next, &Route::Way::next);
    code_.jump(wire.entry);
  }
  return {next.label, breakTo.label};
}

}  // namespace etho
