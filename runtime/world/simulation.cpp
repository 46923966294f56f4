#include "runtime/world/simulation.hpp"

namespace etho {

Status Simulation::prepare() {
  if (stage_ == Stage::Stopped) return Status(&error_);
  if (stage_ == Stage::Busy) return notBusy();
  return call([this] { phases_.startScene(); });
}

Status Simulation::notBusy() {
  if (stage_ != Stage::Busy) return Status();
  return refuse("the world is in the middle of another call, and this one cannot be made from there");
}

void Simulation::observe(Observer* observer) {
  phases_.forgetWideCode();
  store().observer = observer;
  store().intercept = options_.intercept;
  phases_.logTo(options_.onLog);
  if (observer == nullptr) return;
  store().intercept = [this, observer](const HostCall& call) {
    observer->beforeNode(call);
    try {
      if (!options_.intercept || !options_.intercept(call)) call.run();
    } catch (...) {
      store().host.fault = currentFault();
    }
    observer->afterNode(call);
    return true;
  };
  phases_.logTo([this, observer](std::string_view line) {
    observer->log(line);
    if (options_.onLog) options_.onLog(line);
  });
}

Status Simulation::refuse(std::string_view message) {
  refusal_.file = program().sources.front().path;
  refusal_.message = message;
  return Status(&refusal_);
}

Status Simulation::stop() {
  stage_ = Stage::Stopped;
  store().hostMayAct = false;
  error_ = phases_.journal().report(currentFault());
  return Status(&error_);
}

Status Simulation::stopAfterNode() {
  store().host.fault = currentFault();
  return refuse(store().host.fault->message);
}

}  // namespace etho
