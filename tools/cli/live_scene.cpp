// Starts a scene or loads its save, and reloads it when its files are saved.
#include "tools/cli/live_scene.hpp"

#include <utility>

#include "tools/cli/console.hpp"
#include "tools/cli/save_files.hpp"

namespace etho::cli {
namespace {

void show(const auto& errors) { err().write(render(errors, err().color())); }

}  // namespace

LiveScene::LiveScene(const RunRequest& request, const Manifests& manifests)
    : request_(request), manifests_(manifests), options_(optionsFor(request.engine)) {
  if (request.watch || request.save) options_.load.resolver = &watcher_;
  options_.load.profile = request.profile;
  options_.world.trace = request.trace;
  options_.world.onLog = [&stream = out()](std::string_view line) { stream.writeLine(line); };
  options_.world.onSuspend = [this](const Error& error) {
    show(error);
    succeeded_ = false;
  };
  if (request.trace) {
    options_.world.onMessage = [](Severity severity, std::string_view message) {
      if (severity == Severity::Trace) err().writeLine(message);
    };
  }
}

// Each load begins here, and so the files that are watched are those that the last one wanted.
std::optional<Registry> LiveScene::readNodes() {
  watcher_.clear();
  Manifests::Nodes nodes = manifests_.readAnew(request_.file, watcher_);
  if (nodes) return std::move(*nodes);
  show(nodes.error());
  return std::nullopt;
}

bool LiveScene::start() {
  world_ = nullptr;
  playback_.reset();
  scenario_.reset();
  succeeded_ = true;
  nodes_ = readNodes();
  const Scenario::Steps steps = request_.load ? Scenario::Steps::OpeningMocks : Scenario::Steps::All;
  if (nodes_) show(scenario_.emplace(request_.file, *nodes_, options_.load, steps).errors());
  if (!maySave()) return false;
  if (scenario_ && scenario_->library() != nullptr) {
    if (!request_.load) {
      runSteps();
    } else if (!loadSave()) {
      return false;
    }
  }
  if (running() == nullptr) sayIfWaiting();
  return true;
}

bool LiveScene::maySave() const {
  if (!request_.save) return true;
  const std::string& path = *request_.save;
  if (watcher_.watches(path)) {
    complainOf(path, "cannot write the save over this file: the run reads it", "choose another name");
    return false;
  }
  if (world_ != nullptr) return mayReplace(path, world_->library());
  return !scenario_ || scenario_->library() == nullptr || mayReplace(path, *scenario_->library());
}

void LiveScene::runSteps() {
  ScenarioResult result = playback_.emplace(*scenario_, options_.world).run();
  result.errorExpected = false;  // Here any stop is a failure.
  result.suspensions.clear();    // Each was printed as it happened.
  show(result);
  succeeded_ = succeeded_ && result.passed();
  world_ = playback_->world();
}

bool LiveScene::loadSave() {
  Loading loading = Loading::Failed;
  World& world = playback_.emplace(*scenario_, options_.world).resume([&](World& fresh) {
    loading = loadFrom(*request_.load, fresh, request_.acceptLosses);
  });
  if (loading == Loading::Done) world_ = &world;
  if (world.error() != nullptr) show(*world.error());
  return loading != Loading::Failed;
}

void LiveScene::followFiles() {
  const std::vector<std::string> saved = watcher_.takeSaved();
  if (saved.empty()) return;
  const std::string cause =
      concat(printable(saved.front()), saved.size() > 1 ? concat(" and ", saved.size() - 1, " more") : "", " changed");
  if (running() != nullptr) return reload(cause);
  err().write(concat(cause, ": starting again.\n"));
  if (!start()) sayIfWaiting();
}

void LiveScene::reload(const std::string& cause) {
  const auto giveUp = [&] { err().write(concat(cause, ": not reloaded. The run goes on as it was.\n")); };
  std::optional<Registry> nodes = readNodes();
  if (!nodes) return giveUp();
  const Scenario edited(request_.file, *nodes, options_.load, Scenario::Steps::None);
  show(edited.errors());
  if (edited.library() == nullptr) return giveUp();

  std::swap(*nodes_, *nodes);  // The mocks look there for each node that the world calls.
  const Result<RestoreReport, Error> report = world_->reload(*edited.library());
  if (world_->error() != nullptr) return note(Status(world_->error()));
  if (!report) {
    std::swap(*nodes_, *nodes);
    complainOf(request_.file, report.error().message, report.error().hint);
    return giveUp();
  }
  err().write(concat(cause, ": reloaded.\n"));
  print(*report);

  // The edit may have mended what suspended them.
  for (const Instance instance : world_->instances()) {
    if (running() != nullptr && world_->isSuspended(instance)) note(world_->resume(instance));
  }
}

void LiveScene::note(Status status) const {
  if (status) return;
  show(status.error());
  if (world_->error() != nullptr) sayIfWaiting();
}

void LiveScene::sayIfWaiting() const {
  if (request_.watch) err().write("Waiting. Save a file to start again.\n");
}

}  // namespace etho::cli
