#include "runtime/compile/rule_lowering.hpp"

#include <algorithm>

namespace etho {
namespace {

void jumpUnlessOldEnough(const Rule& rule, const Machine& machine, StateId state, Label label, Assembler& code) {
  if (rule.after) code.jumpIf({Op::LessInt, code.timeIn(machine, state), code.integer(*rule.after)}, true, label);
}

void jumpUnlessFromMatches(const Rule& rule, const Machine& machine, Label label, Assembler& code) {
  if (rule.from.empty()) return jumpUnlessOldEnough(rule, machine, kNoState, label, code);
  const Label matched = code.label();
  for (const StateId state : rule.from) {
    const Label next = code.label();
    code.jumpIf(code.isActive(machine, state, machine.leaf.read()), false, next);
    jumpUnlessOldEnough(rule, machine, state, next, code);
    code.jump(matched);
    code.bind(next);
  }
  code.jump(label);
  code.bind(matched);
}

void lowerRule(const Rule& rule, Label end, Reader& reader) {
  const Unit& unit = reader.unit();
  Assembler& code = unit.shop.code;
  const Machine& machine = unit.machine(rule.machine);
  const bool global = machine.scope == Machine::Scope::Global;
  const Label next = code.label();
  code.setSite(unit.firstSite + unit.graph.siteOf(rule));
  unit.shop.mark();
  jumpUnlessFromMatches(rule, machine, next, code);
  reader.beginNode(rule.when != kAbsent && unit.plan[rule.when].usesRoutine);
  if (rule.when != kAbsent) reader.jumpIf(rule.when, false, next);
  reader.endReading();

  // A rule with no `from` mostly finds its state active already, and a test is cheaper than setState.
  if (!rule.restart && (global || rule.from.empty()))
    code.jumpIf(code.isActive(machine, rule.to, machine.leaf.read()), true, end);
  code.setState(machine, code.integer(rule.to), rule.restart ? MoveMode::Restart : MoveMode::Plain);
  if (global) code.copy({machine.movedByRule}, {kOccasion});
  code.jump(end);
  code.bind(next);
  reader.endReading();
}

// The rules of one machine for one event, or its polled ones.
void lowerFlow(std::span<const Rule* const> rules, Reader& reader) {
  const Unit& unit = reader.unit();
  Assembler& code = unit.shop.code;
  const Rule& first = *rules.front();
  const Machine& machine = unit.machine(first.machine);
  const Label entry = code.label();
  const Label end = code.label();
  const uint32_t site = unit.graph.siteOf(first);
  code.setSite(unit.firstSite + site);

  // Polled rules come before the nodes (rule 4.8), and the others after them (rule 6.2).
  const uint32_t order = first.on ? site : site - static_cast<uint32_t>(unit.graph.nodes.size());
  addListener(unit, first.on ? Trigger::Event : Trigger::Turn, static_cast<uint32_t>(first.on.value_or(EventId())),
              {static_cast<uint32_t>(entry), 0, order, code.site()});
  code.bind(entry);
  if (machine.scope == Machine::Scope::Global) code.jumpIf({Op::EqualInt, machine.movedByRule, kOccasion}, true, end);
  for (const Rule* rule : rules) lowerRule(*rule, end, reader);
  code.bind(end);
  code.emit(Op::End);
}

}  // namespace

void lowerRules(Reader& reader) {
  std::vector<const Rule*> rules;
  for (const Rule& rule : reader.unit().graph.rules) rules.push_back(&rule);
  std::stable_sort(rules.begin(), rules.end(), [](const Rule* a, const Rule* b) { return a->on < b->on; });
  for (auto first = rules.begin(); first != rules.end();) {
    const auto last = std::find_if(first, rules.end(), [&](const Rule* rule) {
      return rule->on != (*first)->on || rule->machine != (*first)->machine;
    });
    lowerFlow({first, last}, reader);
    first = last;
  }
}

}  // namespace etho
