// The kinds of warning, and the codes by which messages and a behavior's `allow` name them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace etho {

enum class Warning : uint8_t {
  UnreachedNode,
  UnusedFunction,
  UnenteredState,
  UnheardEvent,
  HiddenRule,
  UncancelledWait
};

inline constexpr std::array<std::string_view, 6> kWarningCodes = {
    "unreached-node", "unused-function", "unentered-state", "unheard-event", "hidden-rule", "uncancelled-wait"};

}  // namespace etho
