// What a host is told when a run stops (rule 7.2) or a call of its own is refused.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/value/handles.hpp"
#include "schema/diagnostic.hpp"

namespace etho {

enum class ErrorCode : uint8_t {
  EndlessLoop,
  TooDeep,
  OutOfMemory,
  DivisionByZero,
  OutOfRange,
  UnknownState,
  NoInstance,
  HostError,    // One of the host's nodes failed.
  Interrupted,  // By World::interrupt().
  Refused,      // The host's call was wrong. It did nothing, and the world runs on.
  BadSave,      // Like the two that follow, a refusal too.
  SaveTooNew,
  WouldLoseData,
};

// As scenarios spell it: "endless-loop".
std::string_view name(ErrorCode code);

// The place and the node are empty if the error belongs to none.
struct Error : Diagnostic {
  ErrorCode code = ErrorCode::Refused;
  std::string instance;  // As text.
  Instance handle;
};

std::string render(const Error& error, bool color = false);

}  // namespace etho
