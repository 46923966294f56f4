// One run of a scenario's steps: their order, and the record of those that failed.
#include "e2e/playback.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "e2e/comparison.hpp"
#include "e2e/manifest.hpp"
#include "runtime/value/text_form.hpp"

namespace etho {

Playback::Playback(const Scenario& scenario, WorldOptions options, bool roundTrip)
    : scenario_(scenario), script_(scenario.script()), host_(scenario), slots_(script_.slots) {
  for (const ScriptStep& step : scenario.script().steps) {
    if (const auto* check = step.check<LogCheck>()) logChecksToCome_.push_back(check->lines.size());
    if (const auto* check = step.check<HashCheck>(); check != nullptr && check->slot)
      slots_[*check->slot].isCompared = true;
    if (const auto* replay = step.call<ReplayStep>()) answers_.emplace(script_, replay->exact);
    if (step.call<RollbackStep>() != nullptr) ++rollbacksToCome_;
  }
  if (answers_) {
    options.intercept = [this](const HostCall& call) { return replay(call); };
    options.interceptCancel = [](Token /*token*/) { return true; };
  }
  if (!logChecksToCome_.empty()) {
    options.onLog = [this, onLog = std::move(options.onLog)](std::string_view line) {
      keep(line);
      if (onLog) onLog(line);
    };
  }
  options.onSuspend = [this, onSuspend = std::move(options.onSuspend)](const Error& error) {
    if (!finished_) {
      lastSuspension_[error.handle] = suspensions_.size();
      suspensions_.push_back({error});
    }
    if (onSuspend) onSuspend(error);
  };
  host_.attachTo(options);
  if (roundTrip) roundTrip_.emplace(scenario, options);
  if (const Library* library = scenario.library()) world_.emplace(*library, std::move(options));
}

void Playback::keep(std::string_view line) {
  ++logged_;
  if (!logChecksToCome_.empty() && log_.size() < logChecksToCome_.front() + kDiffReach) log_.emplace_back(line);
}

ScenarioResult Playback::run() {
  World* const running = world();
  std::span<const ScriptStep> steps = script_.steps;
  const ScriptStep start{steps.empty() ? Location() : steps.front().location, WorldCall(ReplayStep())};
  const ScriptStep& first = answers_ && steps.front().call<ReplayStep>() != nullptr ? steps.front() : start;
  if (&first != &start) steps = steps.subspan(1);
  steps = takeOpeningMocks(steps);
  take(first);
  for (const ScriptStep& step : steps) {
    if (!abandoned_) take(step);
  }
  finished_ = true;

  ScenarioResult result;
  for (Suspension& suspension : suspensions_) {
    if (!suspension.expected || isMissingMock(suspension.error))
      result.suspensions.push_back(std::move(suspension.error));
  }
  result.loadErrors = scenario_.errors();
  if (running != nullptr && running->error() != nullptr) result.stop = *running->error();
  result.errorExpected = errorExpected_ && !(result.stop && isMissingMock(*result.stop));
  result.failures = describeFailures();
  return result;
}

World& Playback::resume(const std::function<void(World&)>& load) {
  World& running = *world();
  takeOpeningMocks(script_.steps);
  finished_ = true;
  load(running);
  host_.goOnWith(running, host_.waits(running));
  return running;
}

// Gives the steps after them.
std::span<const ScriptStep> Playback::takeOpeningMocks(std::span<const ScriptStep> steps) {
  for (; !steps.empty() && steps.front().call<MockStep>() != nullptr; steps = steps.subspan(1))
    host_.add(*steps.front().call<MockStep>());
  return steps;
}

void Playback::take(const ScriptStep& step) {
  step_ = step.location;
  if (const Expectation* expected = std::get_if<Expectation>(&step.action))
    return std::visit([this](const auto& one) { this->check(one); }, *expected);

  const bool revives = errorExpected_ && (step.call<LoadStep>() != nullptr || step.call<RollbackStep>() != nullptr);
  if (!world_ || (world_->error() != nullptr && (!revives || isMissingMock(*world_->error())))) return;
  if (answers_) answers_->open(step.answers);
  if (roundTrip_) roundTrip_->beginStep();
  call(step);
  endCall();
}

void Playback::call(const ScriptStep& step) {
  std::visit([this](const auto& one) { this->call(*world(), one); }, std::get<WorldCall>(step.action));
}

// Says whether the run can go on.
bool Playback::endCall() {
  World& running = *world();
  if (abandoned_ || running.error() != nullptr) return false;
  if (const Answer* unused = answers_ ? answers_->rewind() : nullptr) {
    step_ = unused->location;
    goAstray(running, concat("this call of ", quote(unused->call.node), " was not made"));
  } else if (roundTrip_) {
    // A snapshot is good for its own world alone, so that world stays for as long as one may be needed.
    const std::string fault = roundTrip_->make(running, !hasSnapshot_ || rollbacksToCome_ == 0);
    if (!fault.empty())
      abandon(concat("the round trip at ", floatText(toSeconds(running.clock())), " s failed: ", fault));
  }
  return !abandoned_;
}

bool Playback::replay(const HostCall& made) {
  const AnswerBook::Found found = answers_->find(made);
  const World& running = made.self().world();
  if (!found.isRecorded && !isLoose() && !finished_)
    goAstray(running, concat("the recording does not have the call ", host_.describe(made)));
  if (found.isRecorded) {
    const Location outer = step_;
    inNode_ = &made;
    for (const ScriptStep& step : found.answer->steps) {
      step_ = step.location;
      call(step);
    }
    inNode_ = nullptr;
    step_ = outer;
    if (found.answer->failure) made.fail(*found.answer->failure);
  }
  if (found.answer == nullptr) made.clearOutputs();
  for (size_t i = 0; found.answer != nullptr && i < found.answer->outputs.size(); ++i)
    made.setOutput(i, script_.resolve(running, found.answer->outputs[i]));
  return true;
}

void Playback::goAstray(const World& world, const std::string& how) {
  abandon(concat("the replay goes another way at ", floatText(toSeconds(world.clock())), " s: ", how));
}

// The steps that follow would only fail for the same reason.
void Playback::abandon(std::string message) {
  if (!std::exchange(abandoned_, true)) fail(std::move(message));
}

void Playback::fail(std::string message, Diff diff) {
  mismatches_.push_back({step_, std::move(message), std::move(diff)});
}

std::vector<FailedStep> Playback::describeFailures() {
  // Where load errors that nobody expects are the cause, the checks that then failed say nothing more.
  const auto isErrorCheck = [](const ScriptStep& step) { return step.check<ErrorCheck>() != nullptr; };
  const std::vector<ScriptStep>& steps = script_.steps;
  if (mismatches_.empty() || (!world_ && std::none_of(steps.begin(), steps.end(), isErrorCheck))) return {};

  // In the order in which the reporter gives them back, so that each meets its diff again.
  std::stable_sort(mismatches_.begin(), mismatches_.end(),
                   [](const Mismatch& a, const Mismatch& b) { return std::less<>()(a.location.at, b.location.at); });
  Reporter reporter;
  reporter.addSource(*scenario_.source());
  for (const Mismatch& mismatch : mismatches_) reporter.error(mismatch.location, mismatch.message);
  std::vector<FailedStep> failures;
  for (const Diagnostic& place : reporter.diagnostics()) {
    failures.push_back({place, place.line > 0 ? std::move(mismatches_[failures.size()].diff) : Diff()});
    if (place.file.empty()) failures.back().file = scenario_.source()->path;
  }
  return failures;
}

}  // namespace etho
