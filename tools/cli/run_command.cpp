// `etho run`: starts a scene, runs its steps, ticks, and prints the log.
#include <algorithm>
#include <chrono>

#include "e2e/playback.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/keyboard.hpp"
#include "tools/cli/profile_report.hpp"

namespace etho::cli {
namespace {

using Seconds = std::chrono::duration<double>;

// A run that has fallen further behind than this slows down, and does not race to catch up.
constexpr Seconds kLongestLag{0.25};

Seconds now() { return std::chrono::steady_clock::now().time_since_epoch(); }

Status tickAtOnce(World& world, double dt, int64_t ticks) {
  for (int64_t i = 0; i < ticks; ++i) {
    if (const Status status = world.tick(dt); !status) return status;
  }
  return Status();
}

// A terminal does not say when a key is let go, so each goes down and up at once.
Status takeKeysUntil(Seconds due, Keyboard& keyboard, World& world) {
  do {
    out().flush();
    for (const std::string& key : keyboard.read(due - now())) {
      if (!world.keyDown(key) || !world.keyUp(key)) return Status(world.error());
    }
  } while (now() < due && !Keyboard::isInterrupted());
  return Status();
}

Status tickInRealTime(World& world, double dt, std::optional<int64_t> ticks) {
  Keyboard keyboard;
  if (keyboard.isTerminal()) err().write("Running in real time. Keys go to the scene; Ctrl-C ends the run.\n");
  Seconds due = now();
  for (int64_t done = 0; ticks ? done < *ticks : !keyboard.hasEnded(); ++done) {
    due = std::max(due + Seconds(dt), now() - kLongestLag);
    if (const Status status = takeKeysUntil(due, keyboard, world); !status || Keyboard::isInterrupted()) return status;
    if (const Status status = world.tick(dt); !status) return status;
  }
  return Status();
}

}  // namespace

int runCommand(const RunRequest& request, Manifests& manifests) {
  const Manifests::Nodes& nodes = manifests.nodesFor(request.file);
  if (!nodes) {
    err().write(render(nodes.error(), err().color()));
    return kFailure;
  }
  bool suspended = false;
  ScenarioOptions options = optionsFor(request.engine);
  options.load.profile = request.profile;
  options.world.trace = request.trace;
  options.world.onLog = [&stream = out()](std::string_view line) { stream.writeLine(line); };
  options.world.onSuspend = [&suspended](const Error& error) {
    err().write(render(error, err().color()));
    suspended = true;
  };
  if (request.trace) {
    options.world.onMessage = [](Severity severity, std::string_view message) {
      if (severity == Severity::Trace) err().writeLine(message);
    };
  }

  const Scenario scenario(request.file, *nodes, options.load);
  if (scenario.library() == nullptr) {
    err().write(render(scenario.errors(), err().color()));
    return kFailure;
  }
  Playback playback(scenario, options.world);
  ScenarioResult result = playback.run();
  result.errorExpected = false;  // Here any stop is a failure.
  result.suspensions.clear();    // Each was printed as it happened.
  err().write(render(result, err().color()));
  bool succeeded = result.passed();

  World& world = *playback.world();
  if (!result.stop) {
    const double dt = scenario.library()->dt();
    const Status status =
        request.realtime ? tickInRealTime(world, dt, request.ticks) : tickAtOnce(world, dt, request.ticks.value_or(0));
    if (!status) {
      err().write(render(status.error(), err().color()));
      succeeded = false;
    }
  }
  if (request.profile) err().write(profileReport(world.profile()));
  return succeeded && !suspended ? kSuccess : kFailure;
}

}  // namespace etho::cli
