// Stands between a host's calls and the phases: it keeps a call from starting inside another, and turns a Fault into
// the error that stops the run (rule 7.2).
#pragma once

#include <memory>
#include <new>
#include <string>

#include <limits>
#include "runtime/world/observer.hpp"
#include "runtime/world/phases.hpp"
#include "runtime/world/world.hpp"

namespace etho {

class Simulation {
  enum class Stage : uint8_t { Idle, New, Busy, Stopped };

 public:
  // While it lives, the host's calls are refused.
  class Pause {
   public:
    explicit Pause(Simulation& simulation) : stage_(simulation.stage_), before_(std::exchange(stage_, Stage::Busy)) {}
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause() { stage_ = before_; }

   private:
    Stage& stage_;
    Stage before_;
  };

  Simulation(std::shared_ptr<const Executable> executable, const WorldOptions& options)
      : executable_(std::move(executable)), phases_(*executable_, options), options_(options) {}

  Phases& phases() { return phases_; }
  Store& store() { return phases_.store(); }
  const std::shared_ptr<const Executable>& executable() const { return executable_; }
  const Program& program() const { return executable_->program; }
  const WorldOptions& options() const { return options_; }
  bool isNew() const { return stage_ == Stage::New; }
  const Error* error() const { return stage_ == Stage::Stopped ? &error_ : nullptr; }

  // Starts the scene if that is still to do, and says whether a call can go ahead.
  Status ready() { return stage_ == Stage::Idle ? Status() : prepare(); }

  // Runs `body` and all that it causes, as one call from the host. The world must be ready.
  template <class Body>
  Status call(Body body) {
    stage_ = Stage::Busy;
    try {
      store().beginCall();
      body();
      phases_.endCall();
    } catch (...) {
      return stop();
    }
    stage_ = Stage::Idle;
    return Status();
  }

  template <class Body>
  Status tick(Body body) {
    const Status status = call(body);
    ++store().host.ticks;
    return status;
  }

  // Like call(), once `body` has put other contents in the store. It needs no start, and undoes a stop.
  template <class Body>
  Status goOn(Body body) {
    tickLength = {std::numeric_limits<double>::quiet_NaN(), 0};
    return call([&] {
      body();
      phases_.replan();
    });
  }

  // Both ready() and call().
  template <class Body>
  Status phase(Body body) {
    const Status status = ready();
    return status ? call(body) : status;
  }

  // Like ready(), for what a node may do too (rule 4.10).
  Status readyToAct() { return store().hostMayAct ? Status(store().host.fault ? &refusal_ : nullptr) : ready(); }

  // Like call() or, inside one of the host's nodes, as a part of the running flow.
  template <class Body>
  Status act(Body body) {
    if (!store().hostMayAct) return call(body);
    store().hostHasActed = true;
    try {
      body();
    } catch (...) {
      return stopAfterNode();
    }
    return Status();
  }

  void observe(Observer* observer);

  Status notBusy();
  [[gnu::cold]] Status refuse(std::string_view message);

  // The last `dt` that was checked, and what it rounds to.
  struct TickLength {
    double given = 0;
    Time rounded = 0;
  } tickLength;

 private:
  Status prepare();
  Status stop();
  Status stopAfterNode();

  std::shared_ptr<const Executable> executable_;
  Phases phases_;
  Stage stage_ = Stage::New;
  Error error_;
  Error refusal_;
  WorldOptions options_;
};

}  // namespace etho
