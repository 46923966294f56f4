// The small values by which a host names things without a lookup.
#pragma once

#include <compare>
#include <cstdint>

namespace etho {

// Each is good for the library that it came from, and for all of that library's worlds.
enum class BehaviorId : uint32_t {};
enum class VariableId : uint32_t {};
enum class MachineId : uint32_t {};
enum class EventId : uint32_t {};
enum class ClockId : uint8_t { Game, Real };
enum class ActionId : uint32_t {};
enum class AxisId : uint32_t {};

// Names one wait of a latent node, in one world. 0 names none.
enum class Token : uint64_t {};

// A state of one machine.
using StateId = uint32_t;
inline constexpr StateId kNoState = 0;

// Names one instance for ever: a world never gives out a serial number twice. Handles compare in world order.
class Instance {
 public:
  static constexpr unsigned kSerialBits = 40;

  constexpr Instance() = default;
  constexpr Instance(BehaviorId behavior, uint64_t serial)
      : bits_(static_cast<uint64_t>(behavior) << kSerialBits | serial) {}

  constexpr BehaviorId behavior() const { return static_cast<BehaviorId>(bits_ >> kSerialBits); }
  constexpr uint64_t serial() const { return bits_ & ((uint64_t{1} << kSerialBits) - 1); }

  // False for `none`.
  constexpr explicit operator bool() const { return bits_ != 0; }
  constexpr auto operator<=>(const Instance&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.

 private:
  uint64_t bits_ = 0;
};

}  // namespace etho
