// How an instruction's body, or a node's C++ function, gets at its operands.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/code/lanes.hpp"
#include "runtime/code/operand.hpp"
#include "runtime/value/heap.hpp"

namespace etho {

class World;

// The columns that every behavior begins with.
inline constexpr Operand kSelf{Space::Local, 0};
inline constexpr Operand kFirstWait{Space::Local, 1};
inline constexpr Operand kHostObject{Space::Local, 2};
inline constexpr Operand kRandomState{Space::Local, 3};

// An operand made ready to run: a byte offset, with its lowest bit set if it counts from the instance's columns
// rather than from the registers.
using Address = uint32_t;

constexpr Address addressOfLocal(Operand local) { return static_cast<Address>(local.index() * sizeof(Column)) | 1U; }

// One instance's view of an instruction's operands. The wide interpreter gets the next lane's by moving both bases
// on by a slot.
struct Arguments {
  Slot& operator[](size_t index) const {
    const Address address = addresses[index];
    return *reinterpret_cast<Slot*>(bases[address & 1U] + (address & ~1U));
  }

  const Slot* ownSlots() const { return reinterpret_cast<const Slot*>(bases[1]); }

  std::array<std::byte*, 2> bases;
  const Address* addresses;
};

// What passes between a world and the host's functions, beside their operands.
struct HostLink {
  bool isResimulating() const { return ticks < resimulatesUntil; }

  World* world = nullptr;
  void* context = nullptr;
  Token token{};
  std::optional<Fault> fault;  // Kept here until the function has returned, so that nothing unwinds through a host.
  uint64_t ticks = 0;          // And fixed ticks, that have ended.
  uint64_t resimulatesUntil = 0;
};

// None of these throws.
struct KernelCall {
  void fail(std::string_view message) const;
  void setText(Slot& owner, std::string_view text) const;
  void setValue(Slot& owner, const Value& value) const;

  Arguments arguments;
  Fuel fuel;
  Heap* heap;
  HostLink* host;
};

// The instance that a node's function is running for.
class Self {
 public:
  Self(const Slot* ownSlots, const HostLink& host) : slots_(ownSlots), host_(host) {}

  Instance instance() const { return fromSlot<Instance>(slots_[kSelf.index() * kLanes]); }

  // What the host has attached to it; null if nothing.
  template <class T = void>
  T* object() const {
    return reinterpret_cast<T*>(static_cast<uintptr_t>(slots_[kHostObject.index() * kLanes]));
  }

  // WorldOptions::context.
  template <class T = void>
  T* context() const {
    return static_cast<T*>(host_.context);
  }

  World& world() const { return *host_.world; }

  // Whether this has happened before, in ticks that were rolled back; see World::isResimulating().
  bool isResimulating() const { return host_.isResimulating(); }

 private:
  const Slot* slots_;
  const HostLink& host_;
};

// What a node's function touches beside its ports. Each bit stands for one of the host's resources.
struct Touches {
  bool declared = false;  // If not, it may touch anything, and call back into the world.
  uint64_t readsOwn = 0;
  uint64_t writesOwn = 0;
  uint64_t reads = 0;  // Of any instance.
};

// What a declaration may still add after it has given its function.
struct KernelTraits {
  Touches touches;
  std::function<void(Self, Token)> onCancel;
};

// A node's C++ function.
struct Kernel {
  using One = void (*)(const void* function, KernelCall& call);
  using Each = void (*)(const void* function, KernelCall& firstLane, Mask lanes);
  using All = void (*)(const void* function, const Arguments& firstLane, Mask written);

  std::string name;
  std::vector<Type> inputs;
  std::vector<Type> outputs;  // Of a latent node: those that its completion gives.
  bool isHost = false;
  bool isLatent = false;
  bool takesToken = false;
  bool canFail = false;
  std::shared_ptr<const KernelTraits> traits;

  std::shared_ptr<const void> function;
  One one = nullptr;
  Each each = nullptr;                      // Optional: the same, in a loop over lanes.
  std::array<All, kInstructionSets> all{};  // Null unless the function is safe to run on idle lanes.

  // Fills in the rest from the types.
  void findReferences();
  bool allocates = false;
  std::vector<uint32_t> referenceInputs;  // Slots.
};

// A call of a host's node, for code that learns its ports only at run time: bindings, mocks and recorders.
class HostCall {
 public:
  HostCall(const Kernel& kernel, KernelCall& call) : kernel_(kernel), call_(call) {}

  // Its name, and the types of its inputs and outputs.
  const Kernel& node() const { return kernel_; }
  Self self() const { return {call_.arguments.ownSlots(), *call_.host}; }
  Token token() const { return call_.host->token; }

  Value input(size_t index) const;

  // Read all the inputs first: an output may lie where an input did. A value that does not fit fails the call.
  void setOutput(size_t index, const Value& value) const;
  void clearOutputs() const;
  void fail(std::string_view message) const { call_.fail(message); }

  // For one that intercepts the call: runs the node's own function, and tells what has come of it.
  void run() const { kernel_.one(kernel_.function.get(), call_); }
  Value output(size_t index) const;
  const Fault* failure() const { return call_.host->fault ? &*call_.host->fault : nullptr; }

 private:
  Value read(Type type, size_t firstSlot) const;

  const Kernel& kernel_;
  KernelCall& call_;
};

}  // namespace etho
