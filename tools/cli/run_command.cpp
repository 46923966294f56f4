// `etho run`: starts a scene or loads a save, ticks, prints the log, and saves.
#include <algorithm>
#include <chrono>

#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/keyboard.hpp"
#include "tools/cli/live_scene.hpp"
#include "tools/cli/profile_report.hpp"
#include "tools/cli/save_files.hpp"

namespace etho::cli {
namespace {

using Seconds = std::chrono::duration<double>;

// A run that has fallen further behind than this slows down, and does not race to catch up.
constexpr Seconds kLongestLag{0.25};

// The length of a tick that passes while there is no world.
constexpr double kIdleDt = 1.0 / 60;

Seconds now() { return std::chrono::steady_clock::now().time_since_epoch(); }

Status tickAtOnce(World& world, int64_t ticks) {
  const double dt = world.library().dt();
  for (int64_t i = 0; i < ticks && !Keyboard::isInterrupted(); ++i) {
    if (const Status status = world.tick(dt); !status) return status;
  }
  return Status();
}

class RealTime {
 public:
  RealTime(const RunRequest& request, LiveScene& scene) : request_(request), scene_(scene) {}

  void run() {
    if (keyboard_.isTerminal()) err().write("Running in real time. Keys go to the scene; Ctrl-C ends the run.\n");
    Seconds due = now();
    for (int64_t done = 0; goesOn() && (request_.ticks ? done < *request_.ticks : !keyboard_.hasEnded()); ++done) {
      due = std::max(due + Seconds(dt()), now() - kLongestLag);
      takeInputUntil(due);
      if (scene_.running() != nullptr && goesOn()) scene_.note(scene_.running()->tick(dt()));
    }
  }

 private:
  bool goesOn() const { return !Keyboard::isInterrupted() && (request_.watch || scene_.running() != nullptr); }
  double dt() const { return scene_.world() != nullptr ? scene_.world()->library().dt() : kIdleDt; }

  void takeInputUntil(Seconds due) {
    do {
      out().flush();
      for (const std::string& key : keyboard_.read(due - now())) press(key);
      if (request_.watch) scene_.followFiles();
    } while (now() < due && goesOn());
  }

  // A terminal does not say when a key is let go, so each goes down and up at once.
  void press(const std::string& key) {
    World* world = scene_.running();
    if (world != nullptr && (!world->keyDown(key) || !world->keyUp(key))) scene_.note(Status(world->error()));
  }

  const RunRequest& request_;
  LiveScene& scene_;
  Keyboard keyboard_;
};

}  // namespace

int runCommand(const RunRequest& request, Manifests& manifests) {
  if (request.save && !canSaveTo(*request.save)) return kFailure;
  LiveScene scene(request, manifests);
  if (!scene.start()) return kFailure;

  if (request.realtime) {
    if (request.watch || scene.running() != nullptr) RealTime(request, scene).run();
  } else if (World* world = scene.running()) {
    if (request.save) Keyboard::catchInterrupt();
    scene.note(tickAtOnce(*world, request.ticks.value_or(0)));
  }
  if (scene.world() == nullptr) return kFailure;
  if (request.profile) err().write(profileReport(scene.world()->profile()));

  if (request.save && scene.running() == nullptr) {
    complainOf(*request.save, "not saved, since an error has stopped the run");
  } else if (request.save && (!scene.maySave() || !saveTo(*request.save, *scene.running()))) {
    return kFailure;
  }
  return scene.hasSucceeded() ? kSuccess : kFailure;
}

}  // namespace etho::cli
