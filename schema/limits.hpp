// The limits that keep a graph from hanging its host or filling its memory (rule 7.3).
#pragma once

#include <cstdint>
#include <string_view>

namespace etho {

struct Limits {
  int64_t steps = 1'000'000;          // Of one flow between two waits.
  int64_t rounds = 1'000;             // Of one delivery.
  int64_t work = 1'000'000;           // Flows, moves and messages in one call from the host, plus 100 an instance.
  int64_t depth = 256;                // Of calls.
  int64_t memory = int64_t{1} << 30;  // In bytes.
};

// What a run error does.
enum class OnError : uint8_t {
  Stop,     // Rule 7.2.
  Isolate,  // One that belongs to an instance ends its flow and suspends it, and the rest goes on.
};

inline constexpr std::string_view kRealClockRule = "the clock 'real' cannot be scaled or paused";
inline constexpr std::string_view kTimeScaleRule = "a scale must be from 0 to 1000";
constexpr bool isTimeScale(double scale) { return scale >= 0 && scale <= 1000; }

}  // namespace etho
