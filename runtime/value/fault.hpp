// A run error on its way from where it happened to the world, which turns it into an Error. It never reaches a host.
#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <utility>

#include "runtime/value/error.hpp"
#include "runtime/value/handles.hpp"

namespace etho {

struct Fault : std::exception {
  Fault(ErrorCode why, std::string text, std::string fix = {})
      : code(why), message(std::move(text)), hint(std::move(fix)) {}
  const char* what() const noexcept override { return message.c_str(); }

  void locate(uint32_t where, Instance who) {
    site = where;
    instance = who;
  }

  ErrorCode code;
  std::string message;
  std::string hint;
  std::optional<uint32_t> site;
  Instance instance;
  bool isWorldwide =
      code == ErrorCode::OutOfMemory || code == ErrorCode::Interrupted;  // It is no one instance's doing.
};

// The exception that is being handled, whoever threw it.
Fault currentFault();

// What a flow may still do before it must wait or end (rule 7.3).
struct Fuel {
  static constexpr unsigned kItemsPerStepLog2 = 6;

  [[noreturn]] static void runOut();

  // For the work of going through a text or a list.
  void chargeItems(uint64_t items) {
    steps -= static_cast<int64_t>(items >> kItemsPerStepLog2);
    if (steps < 0) runOut();
  }

  int64_t steps = 0;
};

// What instances, lists, texts, waits and queues take together (rule 7.3).
class MemoryBudget {
 public:
  explicit MemoryBudget(int64_t limit) : limit_(limit) {}

  void charge(uint64_t bytes) {
    if (bytes > room()) runOut();
    used_ += bytes;
  }
  void refund(uint64_t bytes) { used_ -= bytes; }
  // For memory that is set aside but holds nothing yet, which is free up to a point.
  void chargeSlack(uint64_t bytes) {
    const uint64_t free = std::min(bytes, freeSlack_);
    freeSlack_ -= free;
    charge(bytes - free);
  }

  uint64_t room() const { return limit_ - std::min(used_, limit_); }
  uint64_t used() const { return used_; }
  void setUsed(uint64_t bytes) { used_ = bytes; }

  [[noreturn]] void runOut() const;

 private:
  uint64_t limit_;
  uint64_t used_ = 0;
  uint64_t freeSlack_ = uint64_t{16} << 20U;
};

}  // namespace etho
