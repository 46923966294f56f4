// Answers the calls that are mocked, and keeps those that steps ask about.
#include "e2e/mock_host.hpp"

#include <algorithm>
#include <utility>

#include "e2e/comparison.hpp"

namespace etho {
namespace {

MockHost::Call callOf(const HostCall& made) {
  MockHost::Call call{made.node().name, made.self().instance(), {}};
  for (size_t i = 0; i < made.node().inputs.size(); ++i) call.inputs.push_back(made.input(i));
  return call;
}

void replaceIn(MockHost::Call& call, const std::function<Instance(Instance)>& replace) {
  call.by = replace(call.by);
  for (Value& input : call.inputs) input = mapInstances(input, replace);
}

}  // namespace

MockHost::MockHost(const Scenario& scenario) : scenario_(scenario) {
  for (const ScriptStep& step : scenario.script().steps) {
    const auto* calls = step.check<CallsCheck>();
    const auto* finish = step.call<FinishStep>();
    if (calls != nullptr) (calls->cancelled ? cancelled_ : made_).checksToCome.push_back(calls->calls.size());
    finishesLate_ = finishesLate_ || (finish != nullptr && finish->late);
    needed_ = needed_ || calls != nullptr || finish != nullptr || step.call<MockStep>() != nullptr ||
              step.call<ReplayStep>() != nullptr;
  }
}

void MockHost::attachTo(WorldOptions& options) {
  if (!needed_) return;
  options.intercept = [this, next = std::move(options.intercept)](const HostCall& call) {
    return intercept(call) || (next && next(call));
  };
  options.interceptCancel = [this, next = std::move(options.interceptCancel)](Token token) {
    return cancel(token) || (next && next(token));
  };
}

void MockHost::Record::keep(const Call& call) {
  ++count;
  if (!checksToCome.empty() && calls.size() < checksToCome.front() + kDiffReach) calls.push_back(call);
}

bool MockHost::intercept(const HostCall& made) {
  const Kernel& node = made.node();
  Call call = callOf(made);
  const NodeType* type = scenario_.nodes().find(node.name);
  if (type == nullptr) return false;  // A reload has brought it, so no step can name it.
  if (type->kind != NodeKind::Pure) made_.keep(call);
  const bool mocked = answer(made, call);
  if (!node.isLatent) return mocked;
  pending_.add({made.token(), call.by, node.name});
  cancelledWaits_.erase(made.token());
  waits_[made.token()] = {std::move(call), waitsBegun_++, mocked};
  return mocked;
}

bool MockHost::answer(const HostCall& made, const Call& call) {
  const World& world = made.self().world();
  for (auto mock = mocks_.rbegin(); mock != mocks_.rend(); ++mock) {
    const MockStep& step = *mock->step;
    const auto found = std::find_if(step.answers.begin(), step.answers.end(), [&](const MockStep::Answer& answer) {
      return answer.call.signature == made.node().inputs && fits(world, answer.call, call);
    });
    if (found == step.answers.end()) continue;
    for (size_t i = 0; i < found->outputs.size(); ++i)
      made.setOutput(i, scenario_.script().resolve(world, found->outputs[i]));
    if (step.failure) made.fail(*step.failure);
    if (std::optional<int64_t>& left = mock->timesLeft; left && --*left == 0) mocks_.erase(std::next(mock).base());
    return true;
  }
  return false;
}

// The real node never saw a call that a mock answered, and so must not hear of its end.
bool MockHost::cancel(Token token) {
  auto wait = waits_.extract(token);
  if (wait.empty()) return false;
  const bool mocked = wait.mapped().mocked;
  cancelled_.keep(wait.mapped().call);
  if (finishesLate_) cancelledWaits_.insert(std::move(wait));
  return mocked;
}

std::optional<Token> MockHost::takeCancelled(const World& world, const FinishStep& step) {
  std::map<uint64_t, Token> byAge;
  for (const auto& [token, wait] : cancelledWaits_) {
    if (fits(world, step.call, wait.call)) byAge[wait.order] = token;
  }
  if (step.skip >= std::ssize(byAge)) return std::nullopt;
  return cancelledWaits_.extract(std::next(byAge.begin(), step.skip)->second).key();
}

Result<Token, std::string> MockHost::take(const World& world, const FinishStep& step) {
  const Script& script = scenario_.script();
  const Instance caller = script.resolve(world, step.call.by.value_or(Instance()));
  std::optional<Token> token;
  if (step.late) {
    token = takeCancelled(world, step);
  } else if (caller || !step.call.by) {
    token = pending_.find(world, step.call.node, caller, step.skip);
  }
  if (token) return *token;
  const std::string by = step.call.by ? concat(" by ", quote(script.textOf(*step.call.by))) : "";
  return Failure{concat("there is nothing to finish: no ", step.skip > 0 ? "further " : "", "call of ",
                        quote(step.call.node), by, step.late ? " has been cancelled" : " is pending")};
}

const MockHost::Waits& MockHost::waits(const World& world) {
  std::erase_if(waits_, [&](const auto& entry) { return !world.isPending(entry.first); });
  return waits_;
}

// No real node has seen a call that is known only from a save. Its inputs are not known either.
void MockHost::goOnWith(const World& world, const Waits& known) {
  if (!needed_) return;
  const std::vector<PendingCall> calls = world.pendingCalls();
  Waits waits;
  for (const PendingCall& call : calls) {
    Wait& wait = waits[call.token] = {{std::string(call.node), call.instance, {}}, waitsBegun_++, true};
    if (const auto found = known.find(call.token); found != known.end()) {
      wait.call.inputs = found->second.call.inputs;
      wait.mocked = found->second.mocked;
    }
  }
  waits_ = std::move(waits);
  pending_.reset(calls);
  std::erase_if(cancelledWaits_, [&](const auto& entry) { return waits_.contains(entry.first); });
}

void MockHost::replaceInstances(Waits& waits, const std::function<Instance(Instance)>& replace) {
  for (auto& [token, wait] : waits) replaceIn(wait.call, replace);
}

void MockHost::replaceInstances(const std::function<Instance(Instance)>& replace) {
  for (Waits* waits : {&waits_, &cancelledWaits_}) replaceInstances(*waits, replace);
  for (Record* record : {&made_, &cancelled_}) {
    for (Call& call : record->calls) replaceIn(call, replace);
  }
}

bool MockHost::fits(const World& world, const CallPattern& pattern, const Call& call) const {
  const Script& script = scenario_.script();
  const auto fitsInput = [&](const std::optional<Value>& wanted, const Value& given) {
    return !wanted || matches(script.resolve(world, *wanted), given);
  };
  return pattern.node == call.node && (!pattern.by || script.resolve(world, *pattern.by) == call.by) &&
         (call.inputs.empty()
              ? std::count(pattern.inputs.begin(), pattern.inputs.end(), std::nullopt) == std::ssize(pattern.inputs)
              : std::ranges::equal(pattern.inputs, call.inputs, fitsInput));
}

// As in `game:Play(clip: "walk") by guard`. The instances in the pattern are the world's own.
std::string MockHost::describe(const World& world, const CallPattern& pattern) const {
  const std::vector<Input>& ports = scenario_.nodes().find(pattern.node)->inputs;
  std::string inputs;
  for (size_t i = 0; i < pattern.inputs.size(); ++i) {
    if (const std::optional<Value>& value = pattern.inputs[i])
      inputs += concat(inputs.empty() ? "" : ", ", ports[i].name, ": ", shown(world, *value));
  }
  return concat(pattern.node, inputs.empty() ? "" : concat("(", inputs, ")"),
                pattern.by ? concat(" by ", world.toText(*pattern.by)) : "");
}

std::string MockHost::describe(const World& world, const Call& call) const {
  return describe(world, CallPattern{call.node, {}, call.by, {call.inputs.begin(), call.inputs.end()}});
}

std::string MockHost::describe(const HostCall& made) const { return describe(made.self().world(), callOf(made)); }

Diff MockHost::check(const World& world, const CallsCheck& expected) {
  Record& record = expected.cancelled ? cancelled_ : made_;
  const std::vector<Call> calls = std::exchange(record.calls, {});
  const size_t count = std::exchange(record.count, 0);
  record.checksToCome.pop_front();
  const auto fitsCall = [&](const CallPattern& pattern, const Call& call) { return fits(world, pattern, call); };
  if (std::equal(expected.calls.begin(), expected.calls.end(), calls.begin(), calls.end(), fitsCall)) return {};

  std::vector<std::string> actual;
  actual.reserve(calls.size());
  for (const Call& call : calls) actual.push_back(describe(world, call));

  // A pattern may leave things out, so one that fits a call is shown as that call.
  std::vector<std::string> wanted;
  std::span<const Call> rest = calls;
  for (CallPattern pattern : expected.calls) {
    const auto near = rest.first(std::min(rest.size(), kDiffReach));
    const auto found =
        std::find_if(near.begin(), near.end(), [&](const Call& call) { return fitsCall(pattern, call); });
    if (found != near.end()) {
      wanted.push_back(actual[&*found - calls.data()]);
      rest = rest.subspan(found - near.begin() + 1);
      continue;
    }
    if (pattern.by) pattern.by = scenario_.script().resolve(world, *pattern.by);
    for (std::optional<Value>& value : pattern.inputs) {
      if (value) value = scenario_.script().resolve(world, *value);
    }
    wanted.push_back(describe(world, pattern));
  }
  return diffLines(wanted, actual, count, shown, "seen");
}

}  // namespace etho
