#include "runtime/compile/rule_lowering.hpp"
#include <algorithm>
#include <tuple>

namespace etho {
namespace {

// A rule as one flow tries it. One with a buffer is in two: that of its action, and the polled one.
struct Attempt {
  auto flow() const { return std::tuple(trigger, heard); }

  const Rule* rule;
  Trigger trigger;
  uint32_t heard;
  uint32_t region;
};

// Rules of one machine for one trigger that follow each other, and act in one region. A rule that wins stops the later
// ones of its region, and of the regions inside or around it.
class RuleFlow {
 public:
  RuleFlow(std::span<const Attempt> attempts, Reader& reader)
      : attempts_(attempts),
        reader_(reader),
        unit_(reader.unit()),
        code_(unit_.shop.code),
        machine_(unit_.machine(attempts[0].rule->machine)),
        global_(machine_.scope == Machine::Scope::Global),
        end_(code_.label()) {}

  void lower() {
    listen();

    // A rule that is not reached, or does not match, leaves its count at 0.
    std::vector<Operand> heldBefore;
    for (const Attempt& attempt : attempts_) {
      heldBefore.push_back(attempt.rule->heldFor ? code_.compute(Op::Copy, {heldBy(*attempt.rule)}) : Operand());
      if (attempt.rule->heldFor) code_.copy({heldBy(*attempt.rule)}, {code_.integer(0)});
    }
    if (global_) stopIfMarked(true);
    if (hasRegions()) stopIfMarked(false);
    for (size_t i = 0; i < attempts_.size(); ++i) lowerRule(attempts_[i], heldBefore[i]);
    code_.bind(end_);
    code_.emit(Op::End);
  }

 private:
  void listen() {
    const auto [rule, trigger, heard, region] = attempts_[0];
    const uint32_t site = unit_.graph.siteOf(*rule);
    const Label entry = code_.label();
    code_.setSite(unit_.firstSite + site);

    // Polled rules come before the nodes (rule 4.8), and the others after them (rule 6.2).
    const uint32_t order = trigger == Trigger::Turn ? site - static_cast<uint32_t>(unit_.graph.nodes.size()) : site;
    Listener listener{static_cast<uint32_t>(entry), 0, kFirstOrder + 1 + order, code_.site()};
    if (trigger == Trigger::KeyDown) listener.filter = heard;
    if (trigger == Trigger::ActionDown) listener.filter = filterOf(static_cast<ActionId>(heard));
    unit_.shop.addListener(unit_.graph.behavior, trigger, heard, listener);
    code_.bind(entry);
  }

  bool hasRegions() const { return machine_.tree->regions().size() > 1; }

  RegionMarks marksOf(uint32_t region, bool ofWorld) const {
    Workshop& shop = unit_.shop;
    const auto [entry, isNew] = (ofWorld ? shop.globalMoves : unit_.context.wins).try_emplace({machine_.id, region});
    const auto slot = [&] { return ofWorld ? shop.program.globals.place() : shop.addMemory(unit_.context, false); };
    if (isNew) entry->second = {slot(), slot()};
    return entry->second;
  }

  void forEachRegionAround(auto visit) const {
    const StateTree& tree = *machine_.tree;
    for (uint32_t region = attempts_[0].region; region != 0;) visit(region = tree[tree.regions()[region].owner].region);
  }

  void stopIfMarked(bool ofWorld) {
    const auto stopIf = [&](Place mark) { code_.jumpIf({Op::EqualInt, mark, kOccasion}, true, end_); };
    stopIf(marksOf(attempts_[0].region, ofWorld).here);
    if (hasRegions()) stopIf(marksOf(attempts_[0].region, ofWorld).inside);
    forEachRegionAround([&](uint32_t region) { stopIf(marksOf(region, ofWorld).here); });
  }

  void mark(bool ofWorld) {
    code_.copy({marksOf(attempts_[0].region, ofWorld).here}, {kOccasion});
    forEachRegionAround([&](uint32_t region) { code_.copy({marksOf(region, ofWorld).inside}, {kOccasion}); });
  }

  // So that one press moves a global machine once, however many instances have heard it.
  Place globalPressOf(const Rule& rule) const {
    const auto [entry, isNew] = unit_.shop.globalPresses.try_emplace({machine_.id, static_cast<ActionId>(rule.heard)});
    if (isNew) entry->second = unit_.shop.program.globals.place();
    return entry->second;
  }

  // For how long the rule has matched, plus 1; 0 if it did not in the last turn.
  Place heldBy(const Rule& rule) const {
    return unit_.memory(unit_.graph.siteOf(rule), {Kept::Kind::Memory, "held", kInt});
  }
  Press pressOf(const Rule& rule) const { return unit_.shop.press(unit_.context, static_cast<ActionId>(rule.heard)); }

  void jumpUnlessOldEnough(const Rule& rule, StateId state, Label label) {
    if (rule.after) code_.jumpIf({Op::LessInt, code_.timeIn(machine_, state), code_.integer(*rule.after)}, true, label);
  }

  void jumpUnlessStatesMatch(const Rule& rule, Label label) {
    for (const StateId state : rule.except) code_.jumpIf(code_.isActive(machine_, state), true, label);
    if (rule.from.empty()) return jumpUnlessOldEnough(rule, kNoState, label);
    const Label matched = code_.label();
    for (const StateId state : rule.from) {
      const Label next = code_.label();
      code_.jumpIf(code_.isActive(machine_, state), false, next);
      jumpUnlessOldEnough(rule, state, next);
      code_.jump(matched);
      code_.bind(next);
    }
    code_.jump(label);
    code_.bind(matched);
  }

  void jumpUnlessHeld(const Rule& rule, Operand before, Label label) {
    const Place held = heldBy(rule);
    const Label counted = code_.label();
    code_.copy({held}, {code_.integer(1)});
    code_.jumpIf(before, false, counted);
    code_.emit(Op::AddInt, {before, kElapsed}, {held});
    if (rule.from.size() == 1) {  // The state may have been left and entered again since the last turn.
      code_.emit(Op::MinInt,
                 {held, code_.compute(Op::AddInt, {code_.timeIn(machine_, rule.from[0]), code_.integer(1)})}, {held});
    }
    code_.bind(counted);
    code_.jumpIf({Op::LessEqualInt, held, code_.integer(*rule.heldFor)}, true, label);
  }

  void lowerRule(const Attempt& attempt, Operand heldBefore) {
    const Rule& rule = *attempt.rule;
    const bool mayBeThere = rule.to != kNoState && !rule.restart;
    const Label next = code_.label();
    code_.setSite(unit_.firstSite + unit_.graph.siteOf(rule));
    unit_.shop.mark();

    if (attempt.trigger != rule.trigger) {
      code_.jumpUnlessBuffered(pressOf(rule), code_.integer(*rule.buffer), next);
      if (global_) code_.jumpIf({Op::EqualInt, globalPressOf(rule), pressOf(rule).unused}, true, next);
      // A press that could do nothing yet must not hold up the rules that would let it.
      if (mayBeThere) code_.jumpIf(code_.isActive(machine_, rule.to), true, next);
    }
    jumpUnlessStatesMatch(rule, next);
    reader_.beginNode(rule.when != kAbsent && unit_.plan[rule.when].usesRoutine);
    if (rule.when != kAbsent) reader_.jumpIf(rule.when, false, next);
    reader_.endReading();
    if (rule.heldFor) jumpUnlessHeld(rule, heldBefore, next);
    if (hasRegions()) mark(false);

    // A rule with no `from` mostly finds its state active already, and a test is cheaper than setState.
    const bool doesMore = global_ || rule.then || rule.heldFor || rule.trigger == Trigger::ActionDown;
    if (mayBeThere && (doesMore || rule.from.empty())) code_.jumpIf(code_.isActive(machine_, rule.to), true, end_);
    win(rule);
    code_.bind(next);
    reader_.endReading();
  }

  void win(const Rule& rule) {
    unit_.shop.markForProbe(MarkKind::Node, unit_.firstSite + unit_.graph.siteOf(rule));
    if (rule.trigger == Trigger::ActionDown) {
      if (global_ && rule.to != kNoState) code_.copy({globalPressOf(rule)}, {pressOf(rule).unused});
      code_.copy({pressOf(rule).unused}, {code_.integer(0)});
    }
    if (rule.heldFor) code_.copy({heldBy(rule)}, {code_.integer(rule.to == kNoState ? 1 : 0)});
    if (rule.to != kNoState) {
      code_.setState(machine_, code_.integer(rule.to), rule.restart ? MoveMode::Restart : MoveMode::Plain);
      if (global_) mark(true);
    }
    code_.jump(rule.then ? unit_.ruleEntries.at(*rule.then) : end_);
  }

  std::span<const Attempt> attempts_;
  Reader& reader_;
  const Unit& unit_;
  Assembler& code_;
  const Machine& machine_;
  bool global_;
  Label end_;
};

}  // namespace

void lowerRules(Reader& reader) {
  std::vector<Attempt> attempts;
  for (const Rule& rule : reader.unit().graph.rules) {
    const uint32_t region = (*reader.unit().machine(rule.machine).tree)[rule.anchor()].region;
    attempts.push_back({&rule, rule.trigger, rule.heard, region});
    if (rule.buffer) attempts.push_back({&rule, Trigger::Turn, 0, region});
  }
  std::stable_sort(attempts.begin(), attempts.end(),
                   [](const Attempt& a, const Attempt& b) { return a.flow() < b.flow(); });
  for (auto first = attempts.begin(); first != attempts.end();) {
    const auto last = std::find_if(first, attempts.end(), [&](const Attempt& other) {
      return other.flow() != first->flow() || other.rule->machine != first->rule->machine ||
             other.region != first->region;
    });
    RuleFlow({first, last}, reader).lower();
    first = last;
  }
}

}  // namespace etho
