// The one table of instructions. The enum, the listing, the optimiser and both interpreters derive from it.
// A new operation is a row here and a body in operations.hpp; any other instruction has its body in vm/actions.hpp.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/code/operand.hpp"

namespace etho {

// Operations compute one slot from one or two, and can do nothing else but fail.
// clang-format off
#define ETHO_OPERATIONS(X)                                                                                   \
  X(Copy) X(CopyFloat) X(ToFloat) X(Floor) X(Ceil) X(Round) X(Not) X(And) X(Xor) X(ToDuration)               \
  X(AddInt) X(SubtractInt) X(MultiplyInt) X(DivideInt) X(ModuloInt) X(MinInt) X(MaxInt) X(NegateInt)         \
  X(AbsInt) X(MaskInt) X(ShiftInt)                                                                           \
  X(AddFloat) X(SubtractFloat) X(MultiplyFloat) X(DivideFloat) X(MinFloat) X(MaxFloat) X(NegateFloat)        \
  X(AbsFloat) X(SqrtFloat) X(ModuloFloat)                                                                    \
  ETHO_COMPARISONS(X)

// The operations that JumpIf can test.
#define ETHO_COMPARISONS(X)                                                                                  \
  X(EqualInt) X(LessInt) X(LessEqualInt) X(BelowInt) X(EqualFloat) X(LessFloat) X(LessEqualFloat)

// Actions: name, reach, traits.          inputs -> outputs; what `extra` is
#define ETHO_ACTIONS(X)                                                                                      \
  X(Assign, Own, 0)                    /* reference -> its owner                                          */ \
  X(Drop, Own, 0)                      /* -> owners, which are emptied                                    */ \
  X(Function, Own, kFails)             /* arguments -> results; a kernel                                  */ \
  X(HostCall, Own, kFails | kHidden)   /* arguments -> results; a kernel, which says how far it reaches   */ \
  X(Begin, Ordered, kFails | kHidden)  /* arguments -> token; the kernel of a latent node                 */ \
  X(Pick, Own, kPure)                  /* index -> constant; the first constant of the table              */ \
  X(Equal, Own, kFails)                /* reference, reference -> bool                                    */ \
  X(Length, Own, kPure)                /* list or map -> int                                              */ \
  X(ListGet, Own, kFails)              /* list, index -> the item's slots from `extra` on                 */ \
  X(ListSet, Ordered, kFails)          /* index, the item's slots from `extra` on -> list, in place       */ \
  X(ListAdd, Ordered, kFails)          /* item -> list, in place                                          */ \
  X(MapGet, Own, kFails)               /* map, key, and a fallback if there is one -> value               */ \
  X(MapSet, Ordered, kFails)           /* key, the value's slots from `extra` on -> map, in place         */ \
  X(Open, Ordered, kFails)             /* index or key -> list or map, and the address of an item's slot `extra` */ \
  X(Inspect, Own, kFails)              /* arguments -> result; a procedure that makes nothing             */ \
  X(Build, Ordered, kFails)            /* arguments -> owner; a procedure that makes or changes its value */ \
  X(MakeList, Ordered, kFails)         /* items -> owner                                                  */ \
  X(Join, Ordered, kFails)             /* parts -> owner; a format                                        */ \
  X(Log, Deferred, kFails)             /* parts; a format                                                 */ \
  X(FindState, Own, kFails)            /* text -> state; a machine                                        */ \
  X(SetState, Own, kFails | kHidden)   /* state; a machine, and `mode` is a MoveMode                      */ \
  X(Exists, Own, kPure)                /* instance -> bool                                                */ \
  X(Peek, Own, kFails)                 /* instance -> its value; a variable                               */ \
  X(InstancesOf, Ordered, kFails)      /* -> owner; a behavior                                            */ \
  X(Send, Deferred, kFails)            /* instance, arguments; an event                                   */ \
  X(Broadcast, Deferred, kFails)       /* arguments; an event                                             */ \
  X(Spawn, Deferred, kFails)           /* arguments -> instance, if it is read; a spawn                   */ \
  X(Destroy, Ordered, kFails)          /* instance                                                        */ \
  X(SetClock, Ordered, kFails)         /* scale or, with `mode`, whether it is paused; a clock            */ \
  X(SetTimeScale, Ordered, kFails)     /* instance, scale, seconds                                        */ \
  X(Busy, Ordered, kFails)             /* -> whether the instance waits at this node; with no output, ends that */ \
  X(Fork, Ordered, kFails | kHidden)   /* a frame; with `mode`, the first branch to end is enough         */ \
  X(Branch, Ordered, kHidden)          /* where the next branch begins, or 0                              */ \
  X(Enter, Own, kFails)                /* the caller's call record -> the callee's; a FrameTag            */ \
  X(Spill, Ordered, kFails | kHidden)  /* values -> the callee's; a frame, moved aside for a recursion     */ \
  X(Unspill, Ordered, kHidden)         /* values -> the caller's; the frame, brought back                  */

// Control: name, traits.
#define ETHO_CONTROL(X)                                                                                      \
  X(Jump, kTarget | kStops | kCharges)                                                                       \
  X(JumpIf, kTarget | kCharges)        /* a, b: jumps if `test` of them is `mode`                         */ \
  X(Next, kTarget | kCharges)          /* index, end -> index: counts up and jumps, unless that is `end`  */ \
  X(Link, kTarget)                     /* -> the address of the target                                    */ \
  X(Return, kStops | kCharges)         /* address                                                         */ \
  X(Charge, kCharges)                                                                                        \
  X(Wait, kFails | kHidden | kCharges) /* what its WaitMode needs; a frame. The flow goes on next          */ \
  X(End, kStops | kCharges)                                                                                  \
  X(Mark, 0)                           /* for the profiler or a probe; `mode` is a MarkKind               */ \
  X(Label, 0)                          /* a target; gone once code is emitted                             */ \
  X(Step, 0)                           /* a step of rule 7.3; gone once code is emitted                   */

#define ETHO_INSTRUCTIONS(X) ETHO_OPERATIONS(X) ETHO_ACTIONS(X) ETHO_CONTROL(X)

enum class Op : uint8_t {
#define ETHO_ROW(name, ...) name,
  ETHO_INSTRUCTIONS(ETHO_ROW)
#undef ETHO_ROW
};
// clang-format on

// How far an instruction's effect goes, which decides whether 64 instances can run it together.
enum class Reach : uint8_t {
  Own,       // Its own instance.
  Deferred,  // Others, but only later, so it can be buffered and done in the instances' order.
  Ordered,   // Something shared, at once.
};

struct OpInfo {
  static constexpr unsigned kPure = 1;      // Does nothing but compute its outputs.
  static constexpr unsigned kFails = 2;     // May stop the run.
  static constexpr unsigned kHidden = 4;    // Reads or writes slots that are not among its operands.
  static constexpr unsigned kTarget = 8;    // `extra` is a label or, once emitted, an address.
  static constexpr unsigned kStops = 16;    // Never goes on to the next instruction.
  static constexpr unsigned kCharges = 32;  // Takes `steps` from the flow's fuel, unless it is a jump not taken.

  bool has(unsigned trait) const { return (traits & trait) != 0; }

  std::string_view name;
  Reach reach;
  unsigned traits;
};

const OpInfo& info(Op op);
constexpr bool isOperation(Op op) { return op < Op::Assign; }
constexpr bool isAction(Op op) { return !isOperation(op) && op < Op::Jump; }

// The most slots that a Spill or an Unspill carries across.
inline constexpr size_t kMostCarried = 16;

enum class MoveMode : uint8_t {
  Plain,
  Restart,  // Rule 5.2.
  Start,    // Whatever the machine's slots held before is forgotten.
  Region,   // Enters a region that an edit has added to an active state.
};

enum class WaitMode : uint8_t {
  Seconds,
  Host,  // For a token.
  Tick,
  Event,     // Or for so many seconds: seconds, event.
  Branches,  // A branch of a Fork has ended.
};

struct Instruction {
  Op op = Op::End;
  Op test = Op::EqualInt;
  uint8_t mode = 0;
  bool isIndirect = false;  // Its first output holds the address, from an Open, of the list or map that it changes.
  bool isTarget = false;    // Set once code is emitted: something leads here other than the instruction before.
  Type type;                // Of what it works on; for a procedure, what T stands for.
  uint32_t first = 0;       // Of its operands: the inputs, then the outputs.
  uint32_t inputs = 0;
  uint32_t outputs = 0;
  uint32_t extra = 0;
  int32_t steps = 0;
  uint32_t site = 0;
  uint32_t landmark = 0;  // See SaveMap.
};

struct Code {
  std::span<Operand> inputs(const Instruction& at) { return {operands.data() + at.first, at.inputs}; }
  std::span<Operand> outputs(const Instruction& at) { return {operands.data() + at.first + at.inputs, at.outputs}; }
  std::span<const Operand> inputs(const Instruction& at) const { return {operands.data() + at.first, at.inputs}; }
  std::span<const Operand> outputs(const Instruction& at) const {
    return {operands.data() + at.first + at.inputs, at.outputs};
  }

  std::vector<Instruction> instructions;
  std::vector<Operand> operands;
};

}  // namespace etho
