// A node's C++ function that works on slots, and so on lists and maps of any type, in place and without copies.
// It reads all of its inputs before it writes an output, since the two may be the same slot. It fails by throwing a
// Fault, and charges its fuel for work that grows with a value.
#pragma once

#include "runtime/code/instruction.hpp"
#include "runtime/code/kernel.hpp"

namespace etho {

struct ProcedureCall : KernelCall {
  // Inputs and outputs are counted in slots. Inputs only borrow their references.
  Slot& input(size_t index) const { return arguments[index]; }
  Slot& output(size_t index) const {
    Slot& slot = arguments[instruction.inputs + index];
    return index == 0 && instruction.isIndirect ? *reinterpret_cast<Slot*>(static_cast<uintptr_t>(slot)) : slot;
  }

  // The slots of the value that begins at an input.
  ValueSlots value(size_t first, Type type) const {
    ValueSlots slots;
    for (int i = 0; i < type.width(); ++i) slots[i] = input(first + i);
    return slots;
  }

  // Copies the value that begins at an input to slots that own nothing yet.
  void keep(size_t first, Type type, Slot* to) const {
    for (int i = 0; i < type.width(); ++i) to[i] = input(first + i);
    Heap::retain(type, to);
  }

  // A step for each 64 KiB that changing the output copies or moves. No game notices, and a loop of huge copies cannot
  // hang its host.
  void chargeChange(uint64_t itemsMoved = 0) {
    if (const Object* object = objectAt(output(0)))
      fuel.chargeItems((object->references > 1 ? object->size : itemsMoved) * object->itemBytes >> 10U);
  }

  // Makes the output the only reference to its list, with room for `size` items.
  Object& editList(Type list, uint64_t size, uint64_t itemsMoved = 0) {
    chargeChange(itemsMoved);
    return heap->edit(output(0), list, size);
  }

  const Instruction& instruction;
};

struct Procedure {
  std::string name;
  void (*run)(ProcedureCall& call) = nullptr;
};

// Throws unless the index is one of the list's.
uint64_t checkedIndex(Slot list, Slot index);

}  // namespace etho
