// How an instruction's body, or a node's C++ function, gets at its operands.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "runtime/code/lanes.hpp"
#include "runtime/value/heap.hpp"

namespace etho {

// An operand made ready to run: a byte offset, with its lowest bit set if it counts from the instance's columns
// rather than from the registers.
using Address = uint32_t;

// One instance's view of an instruction's operands. The wide interpreter gets the next lane's by moving both bases
// on by a slot.
struct Arguments {
  Slot& operator[](size_t index) const {
    const Address address = addresses[index];
    return *reinterpret_cast<Slot*>(bases[address & 1U] + (address & ~1U));
  }

  std::array<std::byte*, 2> bases;
  const Address* addresses;
};

struct KernelCall {
  Arguments arguments;
  Fuel fuel;
  Heap* heap;
};

// A node's C++ function.
struct Kernel {
  using One = void (*)(const void* function, KernelCall& call);
  using All = void (*)(const void* function, const Arguments& firstLane, Mask written);

  std::string name;
  std::shared_ptr<const void> function;
  One one = nullptr;
  std::array<All, kInstructionSets> all{};  // Null unless the function is safe to run on idle lanes.
  bool allocates = false;
};

}  // namespace etho
