#include "runtime/world/simulation.hpp"

namespace etho {

Status Simulation::prepare() {
  if (stage_ == Stage::Stopped) return Status(&error_);
  if (stage_ == Stage::Busy) return refuse("the world is in the middle of another call");
  return call([this] { phases_.startScene(); });
}

Status Simulation::refuse(std::string_view message) {
  refusal_.file = program().sources.front().path;
  refusal_.message = message;
  return Status(&refusal_);
}

Status Simulation::stop() {
  stage_ = Stage::Stopped;
  error_.file = program().sources.front().path;
  try {
    throw;
  } catch (const Fault& fault) {
    if (fault.site) static_cast<Diagnostic&>(error_) = program().describe(*fault.site);
    if (fault.instance) error_.instance = store().names.textOf(fault.instance);
    error_.code = fault.code;
    error_.message = fault.message;
    error_.hint = fault.hint;
  } catch (const std::bad_alloc&) {
    error_.code = ErrorCode::OutOfMemory;
    error_.message = "no memory left";
  } catch (...) {
    error_.message = "one of the host's callbacks threw an exception";
    throw;
  }
  phases_.journal().stop(error_);
  return Status(&error_);
}

}  // namespace etho
