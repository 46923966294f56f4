// One run of a scenario's steps: the calls, the checks, and the record of those that failed.
#include "e2e/playback.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "e2e/comparison.hpp"
#include "e2e/manifest.hpp"

namespace etho {
namespace {

Diff contrast(std::string expected, std::string actual) {
  return {{DiffLine::Side::Expected, std::move(expected)}, {DiffLine::Side::Actual, std::move(actual)}};
}

std::string describeError(std::string_view code, std::string_view node) {
  return node.empty() ? std::string(code) : concat(code, " in node ", quote(node));
}

std::vector<std::string> linesOf(const std::map<std::string, std::string>& codes) {
  std::vector<std::string> lines;
  lines.reserve(codes.size());
  for (const auto& [instance, code] : codes) lines.push_back(concat(instance, ": ", code));
  return lines;
}

}  // namespace

Playback::Playback(const Scenario& scenario, WorldOptions options)
    : scenario_(scenario), script_(scenario.script()), host_(scenario) {
  for (const ScriptStep& step : scenario.script().steps) {
    if (const auto* check = step.check<LogCheck>()) logChecksToCome_.push_back(check->lines.size());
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
  if (const Library* library = scenario.library()) world_.emplace(*library, std::move(options));
}

void Playback::keep(std::string_view line) {
  ++logged_;
  if (!logChecksToCome_.empty() && log_.size() < logChecksToCome_.front() + kDiffReach) log_.emplace_back(line);
}

ScenarioResult Playback::run() {
  World* const running = world();
  std::span<const ScriptStep> steps = script_.steps;
  for (; !steps.empty() && steps.front().call<MockStep>() != nullptr; steps = steps.subspan(1))
    host_.add(*steps.front().call<MockStep>());
  if (running != nullptr) note(running->start());
  for (const ScriptStep& step : steps) {
    step_ = step.location;
    if (const Expectation* expected = std::get_if<Expectation>(&step.action)) {
      std::visit([this](const auto& one) { this->check(one); }, *expected);
    } else if (running != nullptr && running->error() == nullptr) {
      std::visit([&](const auto& one) { this->call(*running, one); }, std::get<WorldCall>(step.action));
    }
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

void Playback::call(World& world, const TickStep& step) {
  const auto repeat = [&, count = step.count, dt = step.dt](auto tick) {
    for (int64_t i = 0; i < count; ++i) {
      if (const Status status = tick(dt); !status) return note(status);
    }
  };
  if (step.fixed) {
    repeat([&](double dt) { return world.fixedTick(dt); });
  } else {
    repeat([&](double dt) { return world.tick(dt); });
  }
}

void Playback::call(World& world, const KeyStep& step) {
  note(step.down ? world.keyDown(step.key) : world.keyUp(step.key));
}

void Playback::call(World& world, const ActionStep& step) {
  note(step.down ? world.actionDown(step.action) : world.actionUp(step.action));
}

void Playback::call(World& world, const AxisStep& step) { note(world.setAxis(step.axis, step.value)); }

void Playback::call(World& world, const ClockStep& step) {
  if (step.scale) note(world.setClockScale(step.clock, *step.scale));
  if (step.paused) note(world.setClockPaused(step.clock, *step.paused));
}

void Playback::call(World& world, const TimeScaleStep& step) {
  note(world.setTimeScale(script_.resolve(world, step.instance), step.scale, step.seconds));
}

void Playback::call(World& world, const CollisionStep& step) {
  const Instance a = script_.resolve(world, step.a);
  const Instance b = script_.resolve(world, step.b);
  note(step.begins ? world.collide(a, b) : world.separate(a, b));
}

void Playback::call(World& world, const SendStep& step) {
  const std::vector<Argument> with = script_.resolve(world, step.with);
  note(step.to ? world.send(step.event, script_.resolve(world, *step.to), with) : world.broadcast(step.event, with));
}

void Playback::call(World& world, const SpawnStep& step) {
  const Result<Instance, Error> spawned = world.spawn(step.behavior, step.name, script_.resolve(world, step.with));
  if (!spawned) note(Status(&spawned.error()));
}

void Playback::call(World& world, const DestroyStep& step) {
  note(world.destroy(script_.resolve(world, step.instance)));
}

void Playback::call(World& world, const SetStep& step) {
  note(world.set(script_.resolve(world, step.instance), step.variable, script_.resolve(world, step.value)));
}

void Playback::call(World& world, const SetStateStep& step) {
  note(world.setState(script_.resolve(world, step.instance), step.machine, step.state));
}

void Playback::call(World& world, const ResumeStep& step) {
  const Instance instance = script_.resolve(world, step.instance);
  if (!world.isSuspended(instance))
    return fail(concat(quote(script_.names.textOf(step.instance)), " cannot be resumed: it is not suspended"));
  note(world.resume(instance));
}

void Playback::call(World& /*world*/, const MockStep& step) { host_.add(step); }

void Playback::call(World& world, const FinishStep& step) {
  const Result<Token, std::string> token = host_.take(world, step);
  if (!token) return fail(token.error());
  std::vector<Value> outputs = step.outputs;
  for (Value& output : outputs) output = script_.resolve(world, output);
  note(world.complete(*token, outputs));
}

// A stop stays with the world, for a check to find. A refusal would be lost.
void Playback::note(const Status& status) {
  if (!status && status.error().code == ErrorCode::Refused) fail(concat("the world refused: ", status.error().message));
}

void Playback::check(const LogCheck& expected) {
  if (log_ != expected.lines)
    fail("the log is not as expected", diffLines(expected.lines, log_, logged_, shownInQuotes, "logged"));
  log_.clear();
  logged_ = 0;
  logChecksToCome_.pop_front();
}

void Playback::check(const StateCheck& expected) {
  const World* world = worldWith(expected.path, expected.instance);
  if (world == nullptr) return;
  const std::vector<std::string_view> active =
      world->activeStates(script_.resolve(*world, expected.instance), expected.machine);
  if (expected.state ? std::find(active.begin(), active.end(), *expected.state) != active.end() : active.empty())
    return;

  constexpr std::string_view kNone = "(no state)";
  std::string actual;
  for (const std::string_view state : active) actual += concat(actual.empty() ? "" : " > ", state);
  fail(concat(quote(expected.path), " is not in the expected state"),
       contrast(shown(expected.state ? *expected.state : kNone), shown(active.empty() ? kNone : actual)));
}

void Playback::check(const VariableCheck& expected) {
  const World* world = worldWith(expected.path, expected.instance);
  if (world == nullptr) return;
  const Value wanted = script_.resolve(*world, expected.value);
  const std::optional<Value> actual = world->get(script_.resolve(*world, expected.instance), expected.variable);
  if (actual && matches(wanted, *actual)) return;

  fail(concat(quote(expected.path), " does not have the expected value"),
       contrast(shown(*world, wanted), actual ? shown(*world, *actual) : "(the instance has ended)"));
}

void Playback::check(const ErrorCheck& expected) {
  std::string_view code = kInvalid;
  std::span<const Diagnostic> errors = scenario_.errors();
  if (const Error* stop = world_ ? world_->error() : nullptr) {
    code = name(stop->code);
    errors = {static_cast<const Diagnostic*>(stop), 1};
  }
  const auto isAtNode = [&](const Diagnostic& error) { return !expected.node || error.node == *expected.node; };
  if (code == expected.code && std::any_of(errors.begin(), errors.end(), isAtNode)) {
    errorExpected_ = true;
    return;
  }
  fail("the error is not the expected one",
       contrast(describeError(expected.code, expected.node.value_or("")),
                errors.empty() ? "(no error)" : describeError(code, errors[0].node)));
}

void Playback::check(const CallsCheck& expected) {
  const World* world = worldWith(expected.cancelled ? "cancelled" : "calls", {});
  if (world == nullptr) return;
  if (Diff diff = host_.check(*world, expected); !diff.empty())
    fail(concat("the ", expected.cancelled ? "cancelled " : "", "calls are not as expected"), std::move(diff));
}

void Playback::check(const SuspendedCheck& expected) {
  const World* world = worldWith("suspended", {});
  if (world == nullptr) return;
  std::map<std::string, std::string> actual;
  for (const auto& [instance, index] : lastSuspension_) {
    // One that has ended is listed until it has been expected, or no step could expect an error in its last flows.
    Suspension& suspension = suspensions_[index];
    if (world->exists(instance) ? !world->isSuspended(instance) : suspension.expected) continue;
    const auto [entry, isNew] = actual.emplace(suspension.error.instance, name(suspension.error.code));
    const auto wanted = expected.codes.find(entry->first);
    if (isNew && wanted != expected.codes.end() && wanted->second == entry->second) suspension.expected = true;
  }
  if (actual == expected.codes) return;
  fail("the suspended instances are not as expected",
       diffLines(linesOf(expected.codes), linesOf(actual), actual.size(), shown, "suspended"));
}

const World* Playback::worldWith(const std::string& path, Instance standIn) {
  if (world_ && (!standIn || script_.resolve(*world_, standIn))) return &*world_;
  fail(concat(quote(path),
              " cannot be checked: ", world_ ? "its instance was never spawned" : "the scene did not load"));
  return nullptr;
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
  }
  return failures;
}

}  // namespace etho
