// Chains, guards, and the statements that steer a flow. Those that do something are in generator_statements.cpp
// and generator_timing.cpp.
#include "tests/unit/generator_flows.hpp"

#include <algorithm>
#include <utility>

namespace etho::test {
namespace {

constexpr int kPasses = 3;  // Of a loop, roughly.
constexpr int kMostRepeats = kPasses * kPasses;

}  // namespace

struct FlowWriter::Statement {
  Piece (FlowWriter::*write)();
  int weight;
  Traits traits = 0;
  bool repeats = false;
};

void FlowWriter::beginFlow(Manner manner) {
  terms_.endFlow();
  draft_.manner = manner;
  const bool mayBeLong = draft_.behavior.isActor && draft_.behavior.function == nullptr;
  statementsLeft_ = draft_.behavior.isTerse ? 2 : random_.oneOf({2, 3, 5, 8, mayBeLong ? 16 : 8});
}

FlowWriter::Piece FlowWriter::statement() {
  const Traits moves = draft_.behavior.isActor ? kCauses : 0;  // Nobody hears a call's own machines.
  const int restless = draft_.behavior.isRestless ? 8 : 1;
  const FunctionPlan* function = draft_.behavior.function;
  const bool isActor = draft_.behavior.isActor;
  const int bends = draft_.scene.bendsTime ? 1 : 0;
  std::vector<Statement> statements = {
      {&FlowWriter::mix, 8 * restless},
      {&FlowWriter::readAround, 5},
      {&FlowWriter::setPlain, 14},
      {&FlowWriter::setReference, 7, kHeavy},
      {&FlowWriter::setMap, 4, kHeavy},
      {&FlowWriter::branch, 7},
      {&FlowWriter::switchOnValue, 2},
      {&FlowWriter::sequence, 1},
      {&FlowWriter::forRange, 3, 0, true},
      {&FlowWriter::forEach, 2, 0, true},
      {&FlowWriter::forEachEntry, 1, 0, true},
      {&FlowWriter::whileLoop, 2, 0, true},
      {&FlowWriter::jumpBack, 2, 0, true},
      {&FlowWriter::breakOut, repeats_ > 1 ? 5 : 1},
      {&FlowWriter::returnEarly, forks_ > 0 ? 0 : (function != nullptr ? 6 : 1)},
      {&FlowWriter::share, forks_ > 0 ? 0 : 8 + 2 * restless},
      {&FlowWriter::stateBranch, 3},
  };
  const Statement impure[] = {
      {&FlowWriter::setGlobal, 7, kShares},
      {&FlowWriter::longLoop, isActor && function == nullptr && repeats_ == 1 && !hasLongLoop_ ? 1 : 0},
      {&FlowWriter::remember, 7},
      {&FlowWriter::draw, 4},
      {&FlowWriter::useAction, 1},
      {&FlowWriter::setLocalState, draft_.behavior.machines.empty() ? 0 : 9 * restless, moves},
      {&FlowWriter::setGlobalState, 3, kShares | kCauses | kFans},
      {&FlowWriter::call, function != nullptr && !isActor ? 0 : (draft_.behavior.recurses ? 14 : 6), 0, true},
      {&FlowWriter::callFunction, 10 + 2 * restless, 0, true},
      {&FlowWriter::log, 7, kDefers},
      {&FlowWriter::send, 5, kDefers | kCauses},
      {&FlowWriter::broadcast, 1, kDefers | kCauses | kFans},
      {&FlowWriter::spawn, 2, kDefers | kCauses},
      {&FlowWriter::destroy, 4, kHeavy},
      {&FlowWriter::delay, 6 * restless, kWaits},
      {&FlowWriter::busyDelay, 3 * restless, kWaits | kTangles},
      {&FlowWriter::waitUntil, 3 + restless, kWaits | kTangles},
      {&FlowWriter::waitForEvent, 2 + restless, kWaits | kTangles},
      {&FlowWriter::tween, 3 + restless, kWaits | kTangles, true},
      {&FlowWriter::fork, 3 + restless, kWaits | kTangles},
      {&FlowWriter::linger, 4, kWaits | kLingers, true},
      {&FlowWriter::setClock, 3 * bends, kShares | kFans},
      {&FlowWriter::setTimeScale, 8 * bends, kHeavy},
      {&FlowWriter::fail, 2, kFails},
  };
  if (!draft_.behavior.isPure()) statements.insert(statements.end(), std::begin(impure), std::end(impure));
  const Statement& chosen = random_.weighted(statements, [&](const Statement& one) {
    const bool fits = covers(draft_.manner.freely | draft_.manner.guarded, one.traits);
    return fits && !(one.repeats && repeats_ >= kMostRepeats) ? one.weight : 0;
  });
  --statementsLeft_;
  work_ += repeats_;
  if (random_.percent(5)) terms_.addPureNode();
  return guarded(chosen.traits, [&] { return (this->*chosen.write)(); });
}

// Puts what is written behind a Branch for each trait that may not be used freely, and so hides that trait.
FlowWriter::Piece FlowWriter::guarded(Traits traits, const std::function<Piece()>& write) {
  const Traits missing = traits & ~draft_.manner.freely;
  draft_.used |= traits & ~missing;
  if (missing == 0) return write();

  const Manner before = draft_.manner;
  const Traits usedBefore = draft_.used;
  draft_.manner.freely |= missing;
  Targets targets = {write().target};
  draft_.manner = before;
  draft_.used = usedBefore | (draft_.used & ~missing);

  std::string condition;
  if ((missing & kFans) != 0) {
    condition = chosenFew();
  } else if ((missing & ~kCauses) != 0) {
    condition = concat("(id + age * 11) % ", random_.oneOf({13, 41, 67}), " == 1");
  }
  if ((missing & kCauses) != 0) {
    condition += condition.empty() ? "fuel > 0" : " and fuel > 0";
    targets.insert(targets.begin(), set("fuel", "fuel - 1").id);
  }
  return onlyIf(condition, targets);
}

std::string FlowWriter::chosenFew() {
  const int period = draft_.scene.population / 3 + 1;
  return concat("id % ", period, " == ", random_.below(period));
}

FlowWriter::Piece FlowWriter::onlyIf(std::string_view condition, const Targets& targets) {
  return draft_.add("Branch", concat(R"("in": {"condition": {"expr": ")", condition, R"("}}, "out": {"true": )",
                                     listOf(targets), "}"));
}

// A statement follows the one before it either in its `then` or in the same list. Either way the last is the last
// thing that each node on the way does, so it may lead back.
FlowWriter::Targets FlowWriter::chainOf(int length, const std::function<std::string()>& last) {
  const Traits usedBefore = std::exchange(draft_.used, 0);
  const int workBefore = work_;
  Targets first;
  Targets all;
  Targets* tail = &first;
  for (; length > 0 && statementsLeft_ > 0; --length) {
    const Piece piece = statement();
    tail->push_back(piece.target);
    all.push_back(piece.target);
    if (piece.node != nullptr && random_.percent(75)) tail = &piece.node->then;
  }
  if (last) tail->push_back(last());
  for (std::string& target : all)
    finished_.push_back({std::move(target), draft_.used, (work_ - workBefore) / repeats_});
  draft_.used |= usedBefore;
  return first;
}

std::string FlowWriter::chain() { return listOf(chainOf(random_.between(1, 4))); }

std::string FlowWriter::outputs(const std::vector<std::string>& names) {
  std::vector<std::string> wired;
  for (const std::string& name : names) {
    statementsLeft_ = std::max(statementsLeft_, random_.below(2));
    if (random_.percent(70)) wired.push_back(Text{inQuotes(name), ": ", listOf(chainOf(random_.between(1, 2)))});
  }
  return concat(R"("out": {)", commaSeparated(wired), "}");
}

std::string FlowWriter::loopBody(Targets body) {
  repeats_ *= kPasses;
  statementsLeft_ = std::max(statementsLeft_, 1);
  for (std::string& target : chainOf(random_.between(1, 4))) body.push_back(std::move(target));
  repeats_ /= kPasses;
  return concat(R"(, "out": {"body": )", listOf(body), "}");
}

FlowWriter::Piece FlowWriter::branch() {
  return draft_.add("Branch", Text{terms_.expand(R"("in": {"condition": ~b}, )"), outputs({"true", "false"})});
}

FlowWriter::Piece FlowWriter::switchOnValue() {
  const bool onText = random_.percent(30);
  const Targets values = onText ? Targets{"a", "s0", "s1"} : Targets{"-2", "-1", "0", "1", "2", "4", "5", "6"};
  const char* value = onText ? R"("in": {"value": ~t}, )" : R"("in": {"value": {"expr": "$i % 9 - 2"}}, )";
  return draft_.add("Switch", Text{terms_.expand(value), outputs(values), R"(, "else": )", chain()});
}

FlowWriter::Piece FlowWriter::sequence() { return draft_.add("Sequence", outputs({"10", "2", "-1"})); }

FlowWriter::Piece FlowWriter::forRange() {
  const char* range = random_.oneOf({R"("in": {"to": 3})", R"("in": {"to": {"expr": "$i % 5"}})",
                                     R"("in": {"from": {"expr": "$i % 4 - 1"}, "to": {"expr": "$i % 5"}})",
                                     R"("in": {"from": {"expr": "#i"}, "to": {"expr": "#i + 2"}})"});
  NodeDraft& node = draft_.add("For", terms_.expand(range));
  terms_.offer(concat("@", node.id, ".index"), kInt);
  node.keys += loopBody();
  return node;
}

FlowWriter::Piece FlowWriter::forEach() {
  const Type item = random_.oneOf({kInt, kText, kVec2, kInt.list(), dataTypes().item});
  NodeDraft& node = draft_.add("For each", terms_.expand(R"("in": {"list": ~L})", item));
  terms_.offer(concat("@", node.id, ".item"), item);
  if (random_.percent(50)) terms_.offer(concat("@", node.id, ".index"), kInt);
  node.keys += loopBody();
  return node;
}

FlowWriter::Piece FlowWriter::forEachEntry() {
  const Type map = random_.oneOf({dataTypes().counts, dataTypes().stock});
  NodeDraft& node = draft_.add("For each entry", terms_.expand(R"("in": {"map": ~T})", map));
  terms_.offer(node, {{"key", map.key()}, {"value", map.value()}, {"index", kInt}}, 80);
  node.keys += loopBody();
  return node;
}

FlowWriter::Piece FlowWriter::whileLoop() {
  const std::string counter = newCounter();
  NodeDraft& start = set(counter, terms_.expand("$i % 5"));
  const std::string condition = counter + terms_.expand(random_.oneOf({" > 0", " > 0 and $b"}));
  NodeDraft& loop = draft_.add("While", concat(R"("in": {"condition": {"expr": ")", condition, R"("}})"));
  loop.keys += loopBody({set(counter, counter + " - 1").id});
  start.then = {loop.id};
  return start;
}

// Wires that share its nodes later on enter the cycle halfway.
FlowWriter::Piece FlowWriter::jumpBack() {
  const std::string counter = newCounter();
  NodeDraft& start = set(counter, terms_.expand("$i % 4"));
  NodeDraft& head = set(counter, counter + " - 1");
  repeats_ *= kPasses;
  head.then = chainOf(random_.between(1, 3), [&] { return onlyIf(counter + " > 0", {head.id}).target; });
  repeats_ /= kPasses;
  start.then = {head.id};
  return start;
}

// It logs more than a wide run keeps, or takes so many steps that two instances which part pass the limit together.
FlowWriter::Piece FlowWriter::longLoop() {
  hasLongLoop_ = true;
  work_ += kMostSharedWork + 1;
  const bool logs = covers(draft_.manner.freely, kDefers) && random_.percent(50);
  NodeDraft& loop = draft_.add("For", concat(R"("in": {"to": )", logs ? 2500 : kStepLimit * 2 / 7, "}"));
  const std::string index = concat("@", loop.id, ".index");
  Targets sides = {set("sum", "sum * 3 + 1").id, set("sum", "sum - " + index).id};
  if (logs) {
    draft_.used |= kDefers;
    sides[0] = draft_.add("Log", R"("in": {"message": {"expr": "sum"}})").id;
  }
  const NodeDraft& fork =
      draft_.add("Branch", concat(R"("in": {"condition": {"expr": "(id + )", index, R"() % 2 == 0"}}, )",
                                  R"("out": {"true": ")", sides[0], R"(", "false": ")", sides[1], R"("})"));
  loop.keys += concat(R"(, "out": {"body": ")", fork.id, R"("})");
  return onlyIf(concat("(id == 3 or id == 4) and age == ", random_.between(1, 6)), {loop.id});
}

FlowWriter::Piece FlowWriter::breakOut() {
  const std::string leave = draft_.add("Break").id;
  return random_.percent(10) ? Piece(leave) : onlyIf(terms_.expand("$b"), {leave});
}

FlowWriter::Piece FlowWriter::returnEarly() {
  const FunctionPlan* function = draft_.behavior.function;
  const std::vector<std::string> given = function != nullptr ? arguments(function->outputs) : Targets{};
  const std::string leave = draft_.add("Return", concat(R"("with": {)", commaSeparated(given), "}")).id;
  return onlyIf(terms_.expand("$b"), {leave});
}

bool FlowWriter::mayShare(const Finished& finished) const {
  return covers(draft_.manner.freely, finished.traits) && finished.work * repeats_ <= kMostSharedWork;
}

FlowWriter::Piece FlowWriter::share() {
  if (std::none_of(finished_.begin(), finished_.end(), [&](const Finished& one) { return mayShare(one); }))
    return mix();
  const Finished& chosen = random_.weighted(finished_, [&](const Finished& one) { return mayShare(one) ? 1 : 0; });
  draft_.used |= chosen.traits;
  work_ += chosen.work * repeats_;
  return chosen.target;
}

FlowWriter::Piece FlowWriter::linger() {
  const Targets body = chainOf(random_.between(0, 2), [&] { return delay().target; });
  return draft_.add("While", concat(R"("in": {"condition": true}, "out": {"body": )", listOf(body), "}"));
}

}  // namespace etho::test
