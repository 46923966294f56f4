// The library's own messages, which go through spdlog to where the host says.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "runtime/store/store.hpp"
#include "runtime/world/options.hpp"

namespace spdlog {
class logger;  // NOLINT(readability-identifier-naming)
}

namespace etho {

// "guard 1.brain: patrol -> chase"
std::string describe(const Store& store, const QueuedMove& queued);
std::string describe(const Store& store, const Message& message);

class Journal {
 public:
  Journal(const Store& store, const WorldOptions& options);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  bool traces() const { return traces_; }
  void move(const QueuedMove& queued, int64_t round) const;
  void heard(const Audience& audience, StateId state, const Listener& listener, Row row) const;
  // Words a fault for the host, and logs it.
  Error report(const Fault& fault) const;

 private:
  const Store& store_;
  std::unique_ptr<spdlog::logger> logger_;  // Null if the host does not listen.
  bool traces_;
};

}  // namespace etho
