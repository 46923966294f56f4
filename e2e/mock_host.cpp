// Answers the calls that are mocked, and keeps those that steps ask about.
#include "e2e/mock_host.hpp"

#include <algorithm>
#include <utility>

#include "e2e/comparison.hpp"

namespace etho {

MockHost::MockHost(const Scenario& scenario) : scenario_(scenario) {
  for (const ScriptStep& step : scenario.script().steps) {
    const auto* calls = step.check<CallsCheck>();
    const auto* finish = step.call<FinishStep>();
    if (calls != nullptr) (calls->cancelled ? cancelled_ : made_).checksToCome.push_back(calls->calls.size());
    finishesLate_ = finishesLate_ || (finish != nullptr && finish->late);
    needed_ = needed_ || calls != nullptr || finish != nullptr || step.call<MockStep>() != nullptr;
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
  Call call{node.name, made.self().instance(), {}};
  for (size_t i = 0; i < node.inputs.size(); ++i) call.inputs.push_back(made.input(i));
  if (scenario_.nodes().find(node.name)->kind != NodeKind::Pure) made_.keep(call);
  const bool mocked = answer(made, call);
  if (node.isLatent) waits_[made.token()] = {std::move(call), waitsBegun_++, mocked};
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

Result<Token, std::string> MockHost::take(const World& world, const FinishStep& step) {
  std::erase_if(waits_, [&](const auto& entry) { return !world.isPending(entry.first); });
  const std::pair<const Token, Wait>* oldest = nullptr;
  for (const auto& entry : step.late ? cancelledWaits_ : waits_) {
    const auto& [token, wait] = entry;
    if (!fits(world, step.call, wait.call)) continue;
    if (oldest == nullptr || wait.order < oldest->second.order) oldest = &entry;
  }
  if (oldest == nullptr) {
    const std::string by = step.call.by ? concat(" by ", quote(scenario_.script().names.textOf(*step.call.by))) : "";
    return Failure{concat("there is nothing to finish: no call of ", quote(step.call.node), by,
                          step.late ? " has been cancelled" : " is pending")};
  }
  const Token token = oldest->first;
  cancelledWaits_.erase(token);
  return token;
}

bool MockHost::fits(const World& world, const CallPattern& pattern, const Call& call) const {
  const Script& script = scenario_.script();
  const auto fitsInput = [&](const std::optional<Value>& wanted, const Value& given) {
    return !wanted || matches(script.resolve(world, *wanted), given);
  };
  return pattern.node == call.node && (!pattern.by || script.resolve(world, *pattern.by) == call.by) &&
         std::equal(pattern.inputs.begin(), pattern.inputs.end(), call.inputs.begin(), fitsInput);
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

Diff MockHost::check(const World& world, const CallsCheck& expected) {
  Record& record = expected.cancelled ? cancelled_ : made_;
  const std::vector<Call> calls = std::exchange(record.calls, {});
  const size_t count = std::exchange(record.count, 0);
  record.checksToCome.pop_front();
  const auto fitsCall = [&](const CallPattern& pattern, const Call& call) { return fits(world, pattern, call); };
  if (std::equal(expected.calls.begin(), expected.calls.end(), calls.begin(), calls.end(), fitsCall)) return {};

  std::vector<std::string> actual;
  actual.reserve(calls.size());
  for (const Call& call : calls)
    actual.push_back(describe(world, {call.node, {}, call.by, {call.inputs.begin(), call.inputs.end()}}));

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
