// The host's calls that save, load and roll back. A load fills a new simulation, which takes the old one's place only
// once it is whole.
#include <mutex>
#include "runtime/save/capture.hpp"
#include "runtime/save/restore.hpp"
#include "runtime/store/store_copy.hpp"
#include "runtime/world/simulation.hpp"
#include "runtime/world/world.hpp"

namespace etho {
namespace {

// Between interrupt(), which any thread may call, and the exchange of a world's simulation.
std::mutex exchangeMutex;

constexpr uint64_t kUntilToldOtherwise = UINT64_MAX;

// Runs `body`, which leaves the simulation as it is. Nothing that it calls can change the world meanwhile.
template <class Body>
auto attempt(Simulation& simulation, Body body) -> Result<decltype(body()), Error> {
  if (const Status free = simulation.notBusy(); !free) return Failure{free.error()};
  const Simulation::Pause pause(simulation);
  simulation.store().beginCall();
  try {
    return body();
  } catch (...) {
    const Fault fault = currentFault();
    Error error;
    std::tie(error.code, error.message, error.hint) = std::tie(fault.code, fault.message, fault.hint);
    return Failure{std::move(error)};
  }
}

void capture(Simulation& simulation, Document& document) {
  Writer out(&document);
  capture(simulation.store(), out);
}

void refuseLosses(const RestoreReport& report) {
  const RestoreReport::Entry& first = report.entries.front();
  const auto more =
      std::count_if(report.entries.begin() + 1, report.entries.end(), [](const auto& entry) { return entry.isLoss; });
  throw Fault(ErrorCode::WouldLoseData,
              concat("the graphs cannot keep all of the save: ", first.subject, ": ", first.message,
                     more > 0 ? concat("; and ", more, " more") : ""),
              R"(say what things are now called under "renamed", or accept the report)");
}

// The host is still working on them.
void cancelCallsLost(Store& from, Store& to) {
  for (const auto& [token, wait] : std::vector(from.tokens.entries())) {
    if (from.tokens.find(token) != 0 && to.tokens.find(token) == 0)
      from.cancelWait(wait, from.find(from.schedule[wait].owner));
  }
}

}  // namespace

// A simulation that holds a save, and has still to take the place of the world's.
struct World::Successor {
  Successor(Simulation& present, std::shared_ptr<const Executable> executable, const Document& document)
      : simulation(std::make_unique<Simulation>(std::move(executable), present.options())) {
    Restored restored = restore(document, simulation->store());
    simulation->store().tokens.skipThoseOf(present.store().tokens);
    report = {std::move(restored.entries), handOver(present.store(), simulation->store())};
    reentries = std::move(restored.reentries);
  }

  std::unique_ptr<Simulation> simulation;
  RestoreReport report;
  std::vector<Reentry> reentries;
};

void World::exchange(std::unique_ptr<Simulation> simulation) {
  simulation->store().host.world = this;
  if (simulation_->store().host.resimulatesUntil == kUntilToldOtherwise)
    simulation->store().host.resimulatesUntil = kUntilToldOtherwise;
  if (observer_) simulation->observe(observer_.get());
  const std::lock_guard lock(exchangeMutex);
  simulation_.swap(simulation);
}

void World::interrupt() {
  const std::lock_guard lock(exchangeMutex);
  simulation_->store().interrupted = true;
}

Result<RestoreReport, Error> World::goOnWith(Successor& next, std::string_view save, bool beginsAnew) {
  const bool wasInterrupted = simulation_->store().interrupted;
  exchange(std::move(next.simulation));
  const Status status = simulation_->goOn([&] {
    if (wasInterrupted) interrupt();
    if (observer_) observer_->load(save, beginsAnew);
    simulation_->phases().refreshControls();
    if (const auto& onRestore = simulation_->options().onRestore) onRestore(next.report);
    for (const auto& [machine, row, state, mode] : next.reentries)
      simulation_->store().setState(*machine, row, state, mode);
  });
  if (!status) return Failure{status.error()};
  return std::move(next.report);
}

Result<std::string, Error> World::save(SaveFormat format) {
  if (const Status ready = simulation_->ready(); !ready) return Failure{ready.error()};
  return attempt(*simulation_, [&] {
    Document document(simulation_->store().limits);
    capture(*simulation_, document);
    return document.encode(format);
  });
}

Result<uint64_t, Error> World::hash() {
  if (const Status ready = simulation_->ready(); !ready) return Failure{ready.error()};
  return attempt(*simulation_, [&] {
    Writer out(nullptr);
    capture(simulation_->store(), out);
    return out.hash();
  });
}

Result<RestoreReport, Error> World::load(std::string_view save,
                                         const std::function<bool(const RestoreReport&)>& accept) {
  Document document(simulation_->store().limits);
  Result<Successor, Error> next = attempt(*simulation_, [&] {
    document.decode(save);
    Successor loaded(*simulation_, simulation_->executable(), document);
    if (loaded.report.hasLosses() && !(accept && accept(loaded.report))) refuseLosses(loaded.report);
    return loaded;
  });
  if (!next) return Failure{next.error()};
  return goOnWith(*next, save, simulation_->isNew());
}

Result<RestoreReport, Error> World::reload(const Library& library) {
  if (simulation_->isNew()) {
    exchange(std::make_unique<Simulation>(library.executable_, simulation_->options()));
    return RestoreReport();
  }
  if (const Status ready = simulation_->ready(); !ready) return Failure{ready.error()};
  Document document(simulation_->store().limits);
  std::string forObserver;
  Result<Successor, Error> next = attempt(*simulation_, [&] {
    capture(*simulation_, document);
    if (observer_) forObserver = document.encode(SaveFormat::Json);
    Successor reloaded(*simulation_, library.executable_, document);
    cancelCallsLost(simulation_->store(), reloaded.simulation->store());
    return reloaded;
  });
  if (!next) return Failure{next.error()};
  return goOnWith(*next, forObserver, true);
}

Status World::snapshot(Snapshot& into) {
  if (const Status ready = simulation_->ready(); !ready) return ready;
  try {
    if (into.copy_ == nullptr) into.copy_ = std::make_unique<StoreCopy>();
    into.copy_->take(simulation_->store());
    if (observer_) observer_->snapshot(into.copy_.get());
  } catch (const std::bad_alloc&) {
    return simulation_->refuse("there is not enough memory for a snapshot");
  }
  return Status();
}

Status World::rollBack(const Snapshot& to) {
  if (const Status free = simulation_->notBusy(); !free) return free;
  if (to.copy_ == nullptr || !to.copy_->isOf(simulation_->store()))
    return simulation_->refuse("the snapshot is empty, of another world, or from before a load or a reload");
  const Status status = simulation_->goOn([&] { to.copy_->putBack(simulation_->store()); });
  if (status && observer_) observer_->rollBack(to.copy_.get());
  return status;
}

bool World::isResimulating() const { return simulation_->store().host.isResimulating(); }

void World::setResimulating(bool resimulating) {
  simulation_->store().host.resimulatesUntil = resimulating ? kUntilToldOtherwise : 0;
}

}  // namespace etho
