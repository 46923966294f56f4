// Runs a generated scene one call of the host at a time, so that a test can step in between any two.
#include "tests/unit/stepped_run.hpp"

#include <stdexcept>
#include <tuple>

#include "schema/text.hpp"
#include "tests/unit/scene_edits.hpp"
#include "tests/unit/seeds.hpp"

namespace etho::test {
namespace {

// What comes of a call is read off the world afterwards.
struct Caller {
  void operator()(const ReplayStep& /*start*/) const { std::ignore = world.start(); }
  void operator()(const TickStep& step) const {
    std::ignore = step.fixed ? world.fixedTick(step.dt) : world.tick(step.dt);
  }
  void operator()(const KeyStep& step) const {
    std::ignore = step.down ? world.keyDown(step.key) : world.keyUp(step.key);
  }
  void operator()(const ActionStep& step) const {
    std::ignore = step.down ? world.actionDown(step.action) : world.actionUp(step.action);
  }
  void operator()(const AxisStep& step) const { std::ignore = world.setAxis(step.axis, step.value); }
  void operator()(const ClockStep& step) const {
    std::ignore =
        step.scale ? world.setClockScale(step.clock, *step.scale) : world.setClockPaused(step.clock, *step.paused);
  }
  void operator()(const TimeScaleStep& step) const {
    std::ignore = world.setTimeScale(own(step.instance), step.scale, step.seconds);
  }
  void operator()(const CollisionStep& step) const {
    std::ignore = step.begins ? world.collide(own(step.a), own(step.b)) : world.separate(own(step.a), own(step.b));
  }
  void operator()(const SendStep& step) const {
    std::ignore =
        step.to ? world.send(step.event, own(*step.to), own(step.with)) : world.broadcast(step.event, own(step.with));
  }
  void operator()(const SpawnStep& step) const { std::ignore = world.spawn(step.behavior, step.name, own(step.with)); }
  void operator()(const DestroyStep& step) const { std::ignore = world.destroy(own(step.instance)); }
  void operator()(const SetStep& step) const {
    std::ignore = world.set(own(step.instance), step.variable, own(step.value));
  }
  void operator()(const SetStateStep& step) const {
    std::ignore = world.setState(own(step.instance), step.machine, step.state, step.restart);
  }
  void operator()(const ResumeStep& /*all*/) const { resumeAll(world); }
  void operator()(const FinishStep& /*some*/) const { completeSome(world); }
  void operator()(const auto& /*other*/) const { throw std::logic_error("no generated scene has such a step"); }

  static void resumeAll(World& world) {
    for (const Instance instance : world.instances()) {
      if (world.isSuspended(instance)) std::ignore = world.resume(instance);
    }
  }

  static void completeSome(World& world) {
    const std::vector<PendingCall> calls = world.pendingCalls();
    for (size_t i = 0; i < calls.size(); i += 2) std::ignore = world.complete(calls[i].token, concat("answer ", i));
  }

  template <class T>
  T own(const T& withStandIns) const {
    return script.resolve(world, withStandIns);
  }

  World& world;
  const Script& script;
};

}  // namespace

SteppedScene::SteppedScene(const Files& generated, Random& random)
    : files_(random.percent(40) ? withHostWaits(generated, random) : generated),
      resolver_(resolverOf(files_)),
      scenario_(kMainFile, nodesWithHostWait(), {&resolver_}),
      onError_(random.percent(50) ? OnError::Isolate : OnError::Stop),
      calls_{ReplayStep()} {
  if (scenario_.library() == nullptr) throw std::runtime_error(render(scenario_.errors()));
  for (const ScriptStep& step : scenario_.script().steps) {
    if (const auto* ticks = step.call<TickStep>()) {
      calls_.insert(calls_.end(), ticks->count, TickStep{1, ticks->dt, ticks->fixed});
    } else {
      calls_.push_back(std::get<WorldCall>(step.action));
    }
    if (files_ != generated && random.percent(25)) calls_.emplace_back(FinishStep());
    if (onError_ == OnError::Isolate && random.percent(15)) calls_.emplace_back(ResumeStep());
  }
}

void SteppedScene::makeCall(World& world, size_t index) const {
  std::visit(Caller{world, scenario_.script()}, calls_[index]);
}

std::optional<Library> compile(const Files& files, bool optimize) {
  const MemoryFiles resolver = resolverOf(files);
  const Result<Library, Diagnostics> library = Library::load(kMainFile, nodesWithHostWait(), {&resolver, optimize});
  return library ? std::optional(*library) : std::nullopt;
}

std::string compare(const Outcome& expected, const Outcome& actual) {
  if (expected.log != actual.log) return compareLogs(expected.log, actual.log);
  return expected.hash == actual.hash || expected.ranOutOfSteps ? "" : "the hash differs";
}

SteppedRun::SteppedRun(const SteppedScene& scene, const Library& library, bool wide, std::optional<Limits> limits)
    : scene_(scene),
      options_([&] {
        WorldOptions options;
        options.limits = limits;
        options.onError = scene.onError();
        options.wide = wide;
        options.onLog = [this](std::string_view line) { outcome_.log.append(line).push_back('\n'); };
        options.onSuspend = [this](const Error& error) {
          outcome_.log += concat("suspended: ", describe(&error), "\n");
          outcome_.ranOutOfSteps |= ranOutOfSteps(&error);
        };
        return options;
      }()),
      world(library, options_) {}

Outcome SteppedRun::call(size_t index) {
  scene_.makeCall(world, index);
  if (world.error() != nullptr) {
    outcome_.log += concat("stopped: ", describe(world.error()), "\n");
  } else {
    outcome_.hash = *world.hash();
  }
  return std::exchange(outcome_, {});
}

std::string SteppedRun::runOn() {
  std::string fault = world.error() == nullptr ? moveTo(world.library(), SaveFormat::Cbor, true) : "";
  for (const auto& [event, dt] : {std::pair("e1", 0.1), {"e2", 0.25}, {"e3", 1.0}}) {
    Caller::resumeAll(world);
    std::ignore = world.tick(dt);
    std::ignore = world.keyDown("A");
    if (const std::optional<EventId> id = world.library().findEvent(event)) std::ignore = world.broadcast(*id);
    Caller::completeSome(world);
    std::ignore = world.keyUp("A");
  }
  // No host code fails here, so that is an exception from within.
  if (world.error() != nullptr) return world.error()->code == ErrorCode::HostError ? describe(world.error()) : fault;
  return fault.empty() ? moveTo(world.library(), SaveFormat::Cbor, true) : fault;
}

std::string SteppedRun::moveTo(const Library& library, SaveFormat format, bool isEdited) {
  const std::string before = save(format);
  World next(library, options_);
  const size_t logged = outcome_.log.size();
  Result<RestoreReport, Error> report = next.load(before);
  if (!report) return "the save does not load: " + report.error().message;
  // Where an edit has changed the scene's names, this stays true from load to load.
  std::erase_if(report->entries, [&](const RestoreReport::Entry& entry) {
    return isEdited && entry.message.starts_with("the scene lists this instance");
  });
  if (!report->entries.empty()) return "the load reports:\n" + render(*report);
  if (outcome_.log.size() > logged) return "the load logs:\n" + outcome_.log.substr(logged);
  if (*next.hash() != *world.hash() || *next.save(format) != before)
    return "the load changes the world: " + compareSaves(save(), *next.save());
  world = std::move(next);
  return "";
}

std::string SteppedRun::save(SaveFormat format) {
  Result<std::string, Error> bytes = world.save(format);
  if (!bytes) throw std::runtime_error(bytes.error().message);
  return std::move(*bytes);
}

}  // namespace etho::test
