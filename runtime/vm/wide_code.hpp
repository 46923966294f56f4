// The code that one behavior's instances can reach, made ready to run 64 at a time.
// Each register, constant and global that it names gets a column in a scratch area.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/vm/actions.hpp"
#include "runtime/vm/columns.hpp"

namespace etho {

struct WideStep {
  enum class Kind : uint8_t {
    Compute,
    Check,  // Computes, and may fail.
    Jump,
    JumpIf,
    JumpIfState,  // Its answer holds until the next move, and is kept at `result`.
    Next,
    Link,
    Return,
    Charge,
    Mark,
    Clear,
    Vectorized,
    Kernel,
    HostWrite,  // Runs at once if the run cannot be rolled back, and is deferred if it can.
    EachLane,
    ListGet,
    Assign,  // To a variable. The counts of references are put right afterwards.
    SetState,
    Defer,
    Wait,
    Block,  // The lanes that get here must run one by one.
  };

  // The target of a jump to the end of the flow.
  static constexpr uint32_t kNowhere = ~0U;

  Kind kind = Kind::Block;
  bool jumpsBack = false;
  Address a = 0;
  Address b = 0;
  Address result = 0;
  uint32_t target = kNowhere;
  int32_t steps = 0;  // Never below 0: the sum over all lanes' jumps is no less than any one lane's count.
  uint32_t firstAddress = 0;
  uint32_t addresses = 0;
  ColumnFunction function = nullptr;
  Mask inverts = 0;  // All lanes, for a JumpIf that jumps when its test fails.
  const etho::Kernel* kernel = nullptr;
  etho::Kernel::All vectorized = nullptr;
  void (*action)(ActionCall&) = nullptr;
  const Instruction* instruction = nullptr;
};

class WideCode {
 public:
  // A column that holds one of the world's slots in every lane.
  struct Uniform {
    uint32_t column;
    uint32_t slot;
  };

  static constexpr uint32_t kVisitColumn = 0;
  static constexpr size_t kMostMoves = 4096;  // In one delivery.

  // Nothing if the scratch area would be too large to gain anything.
  static std::optional<WideCode> translate(const Store& store, const Behavior& behavior,
                                           std::span<const uint32_t> entries, InstructionSet set);

  // For an address that something leads to.
  uint32_t stepAt(uint32_t address) const {
    size_t bucket = bucketOf(address);
    while (targets_[bucket].address != address) bucket = (bucket + 1) & (targets_.size() - 1);
    return targets_[bucket].step;
  }

  // What is known of some flows, and of those that hear the local moves which they make.
  struct Traits {
    bool staysOwn = true;   // Nothing goes beyond the instance.
    bool mayBlock = false;  // If not, a run needs no way back.
  };
  Traits traitsOf(const Store& store, std::span<const Listener> listeners) const;

  std::vector<WideStep> steps;
  std::vector<Address> addresses;
  uint32_t columns = kVisitColumn + 1;
  uint32_t stateTests = 0;
  std::vector<Uniform> constants;
  std::vector<Uniform> globals;
  std::vector<uint32_t> owners;  // Columns that stand for owners. They only borrow, and are empty between flows.
  std::optional<uint32_t> heardStateColumn;
  std::optional<uint32_t> otherLeafColumn;

 private:
  friend class WideTranslator;

  struct Target {
    uint32_t address = WideStep::kNowhere;
    uint32_t step = 0;
  };

  size_t bucketOf(uint32_t address) const { return (address * 0x9E3779B97F4A7C15U >> 32U) & (targets_.size() - 1); }

  std::vector<Target> targets_;  // A hash table: a behavior's code is spread all over the program.
};

}  // namespace etho
