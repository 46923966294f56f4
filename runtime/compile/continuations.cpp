#include "runtime/compile/continuations.hpp"

namespace etho {

void Continuations::run(uint32_t group, Label entry, Label breakTo) {
  const Incoming wire{code_.label(), entry, {code_.label(), breakTo}, code_.site(), lastWire_[group]};
  lastWire_[group] = static_cast<uint32_t>(wires_.size());
  wires_.push_back(wire);
  code_.jump(wire.start);
  code_.bind(wire.continuation.next);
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
  for (uint32_t index = lastWire_[group]; index != kAbsent; index = wires_[index].previous) {
    const Incoming& wire = wires_[index];
    code_.setSite(wire.site);
    code_.bind(wire.start);
    if (breakTo.link) code_.emit(Op::Link, {}, {*breakTo.link}, static_cast<uint32_t>(wire.continuation.breakTo));
    if (next.link) code_.emit(Op::Link, {}, {*next.link}, static_cast<uint32_t>(wire.continuation.next));
    code_.jump(wire.entry);
  }
  return {next.label, breakTo.label};
}

}  // namespace etho
