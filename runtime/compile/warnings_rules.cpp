// Warns of rules that can never win, because an earlier one matches whenever they do.
#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "runtime/compile/warnings.hpp"

namespace etho {
namespace {

// A rule is compared with so many others for each state, which have at most so many exceptions.
constexpr size_t kMostCompared = 16;

bool excludeEachOther(const StateTree& tree, StateId a, StateId b) {
  if (tree.contains(a, b) || tree.contains(b, a)) return false;
  while (!tree.contains(a, b)) a = tree[a].parent;
  return tree[a].regions.empty();
}

// Whether the region of `outer` is or holds that of `inner`.
bool regionHolds(const StateTree& tree, StateId outer, StateId inner) {
  const StateId owner = tree.regionOf(outer).owner;
  return owner == kNoState || tree.contains(tree.around(outer, tree[owner].depth + 1), inner);
}

// The rules of one machine, as far as they have been read.
class RuleList {
 public:
  explicit RuleList(const StateTree& tree) : tree_(tree) {}

  // The earlier rules that between them hide this one, by their numbers; none if it can win.
  std::set<uint32_t> hiders(const Rule& rule, std::string_view condition) const {
    const std::set<StateId> except(rule.except.begin(), rule.except.end());
    std::set<uint32_t> numbers;
    for (const StateId from : sourcesOf(rule)) {
      const Rule* hider = findHider({rule, from, except}, "");
      if (hider == nullptr && !condition.empty()) hider = findHider({rule, from, except}, condition);
      if (hider == nullptr) return {};
      numbers.insert(hider->number);
    }
    return numbers;
  }

  void add(const Rule& rule, std::string_view condition) {
    if (rule.heldFor || rule.except.size() > kMostCompared) return;
    for (const StateId from : sourcesOf(rule)) {
      std::vector<const Rule*>& rules = earlier_[{rule.trigger, rule.heard, condition, from}];
      if (rules.size() < kMostCompared) rules.push_back(&rule);
    }
  }

 private:
  // A rule, as it is tried from one of its states.
  struct Attempt {
    const Rule& rule;
    StateId from;
    const std::set<StateId>& except;
  };

  static std::span<const StateId> sourcesOf(const Rule& rule) {
    static constexpr StateId kAnywhere[] = {kNoState};
    return rule.from.empty() ? std::span<const StateId>(kAnywhere) : std::span(rule.from);
  }

  const Rule* findHider(const Attempt& later, std::string_view condition) const {
    for (StateId from = later.from;; from = tree_[from].parent) {
      if (const auto found = earlier_.find({later.rule.trigger, later.rule.heard, condition, from});
          found != earlier_.end()) {
        for (const Rule* earlier : found->second) {
          if (hides(*earlier, later)) return earlier;
        }
      }
      if (from == kNoState) return nullptr;
    }
  }

  bool isInactive(StateId state, const Attempt& attempt) const {
    for (StateId around = state; around != kNoState; around = tree_[around].parent) {
      if (attempt.except.contains(around)) return true;
    }
    return excludeEachOther(tree_, state, attempt.from);
  }

  // Given that `earlier` has the same trigger, no other condition, and a state that is or holds the attempt's.
  bool hides(const Rule& earlier, const Attempt& later) const {
    // Regions side by side each have a winner.
    if (!regionHolds(tree_, earlier.anchor(), later.rule.anchor()) &&
        !regionHolds(tree_, later.rule.anchor(), earlier.anchor()))
      return false;

    // With no `from`, `after` is the age of the leaf, which may be younger than the later rule's state.
    const bool leafMayBeYounger =
        earlier.from.empty() && later.from != kNoState && (!tree_.isLeaf(later.from) || tree_.regions().size() > 1);
    if (earlier.after > 0 && (leafMayBeYounger || earlier.after > later.rule.after)) return false;

    // A buffered press outlives a rule that does not move.
    const bool moves = earlier.restart || earlier.to == kNoState || isInactive(earlier.to, later);
    if (later.rule.buffer && (!moves || earlier.buffer < later.rule.buffer)) return false;
    return std::all_of(earlier.except.begin(), earlier.except.end(),
                       [&](StateId state) { return isInactive(state, later); });
  }

  const StateTree& tree_;
  std::map<std::tuple<Trigger, uint32_t, std::string_view, StateId>, std::vector<const Rule*>> earlier_;
};

}  // namespace

void warnOfHiddenRules(WarningContext& context, const Graph& graph) {
  auto rule = graph.rules.begin();
  for (const TransitionsDocument& transitions : graph.document->transitions) {
    if (transitions.rules.empty()) continue;
    RuleList list(*context.program.machines[rule->machine].tree);
    for (const RuleDocument& document : transitions.rules) {
      const std::string_view condition = document.when != nullptr ? document.when->text() : "";
      if (const std::set<uint32_t> hiders = list.hiders(*rule, condition); hiders.empty()) {
        list.add(*rule, condition);
      } else {
        context.warn(Warning::HiddenRule, graph, graph.siteOf(*rule),
                     concat("this rule never wins: ", quote(ruleName(rule->machineName, *hiders.begin())),
                            hiders.size() > 1 ? " or another earlier rule" : "", " matches whenever it does"),
                     "the first rule that matches wins; put this one first, or narrow the other");
      }
      ++rule;
    }
  }
}

}  // namespace etho
