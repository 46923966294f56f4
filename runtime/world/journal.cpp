#include "runtime/world/journal.hpp"

#include <spdlog/details/null_mutex.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>

#include "runtime/world/observer.hpp"
#include "schema/text.hpp"

namespace etho {
namespace {

class HostSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  explicit HostSink(decltype(WorldOptions::onMessage) receive) : receive_(std::move(receive)) {}

 protected:
  void sink_it_(const spdlog::details::log_msg& message) override {
    receive_(message.level == spdlog::level::trace ? Severity::Trace : Severity::Error,
             {message.payload.data(), message.payload.size()});
  }
  void flush_() override {}

 private:
  decltype(WorldOptions::onMessage) receive_;
};

std::string nameOf(const Machine& machine, StateId state) {
  return state == kNoState ? "(no state)" : printable((*machine.tree)[state].name);
}

}  // namespace

std::string describe(const Store& store, const QueuedMove& queued) {
  const Move& move = queued.move;
  const std::string owner = queued.row ? store.names.textOf(queued.row.instance()) + "." : "";
  return concat(printable(owner + move.machine->name), ": ", nameOf(*move.machine, move.from), " -> ",
                nameOf(*move.machine, move.to));
}

std::string describe(const Store& store, const Message& message) {
  if (message.kind == Message::Kind::Complete)
    return concat("completion of ", quote(store.program.events[message.event].name));
  if (message.kind == Message::Kind::Send || message.kind == Message::Kind::Broadcast) {
    return concat("event ", quote(store.program.events[message.event].name));
  }
  return concat(message.kind == Message::Kind::Start ? "start of a " : "end of a ",
                quote(store.program.behaviors[message.to.behavior()].name));
}

Journal::Journal(const Store& store, const WorldOptions& options)
    : store_(store), traces_(options.trace && options.onMessage) {
  if (!options.onMessage) return;
  logger_ = std::make_unique<spdlog::logger>("etho", std::make_shared<HostSink>(options.onMessage));
  logger_->set_level(spdlog::level::trace);
  logger_->set_error_handler([](const std::string& /*message*/) {});  // The default one prints.
}

Journal::~Journal() = default;

void Journal::move(const QueuedMove& queued, int64_t round) const {
  logger_->trace("[{:8.3f} s] round {}: {}", toSeconds(store_.now(ClockId::Real)), round, describe(store_, queued));
}

void Journal::heard(const Audience& audience, StateId state, const Listener& listener, Row row) const {
  const Program& program = store_.program;
  logger_->trace("[{:8.3f} s]   {} {}, heard by {} at {}", toSeconds(store_.now(ClockId::Real)),
                 audience.trigger == Trigger::StateExited ? "exited" : "entered",
                 nameOf(program.machines[static_cast<MachineId>(audience.subject)], state),
                 printable(store_.names.textOf(row.instance())), quote(program.sites[listener.site].node));
}

Error Journal::report(const Fault& fault) const {
  Error error;
  error.file = store_.program.sources.front().path;
  if (fault.site) static_cast<Diagnostic&>(error) = store_.program.describe(*fault.site);
  if (fault.instance) error.instance = store_.names.textOf(fault.instance);
  error.handle = fault.instance;
  error.code = fault.code;
  error.message = fault.message;
  error.hint = fault.hint;
  if (store_.observer != nullptr) store_.observer->error(error);
  if (store_.program.probe) store_.program.probe->error(*store_.host.world, error);
  if (logger_ != nullptr) {
    const std::string text = render(error);
    logger_->error("{}", text.substr(0, text.size() - 1));
  }
  return error;
}

}  // namespace etho
