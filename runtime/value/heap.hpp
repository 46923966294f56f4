// A world's texts and lists: counted references, copied only when a shared one is written to (rule 2.2).
// A slot that refers to one holds its address, or 0 for the empty text or list. Types cannot contain themselves, so
// there are no cycles.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/value/fault.hpp"
#include "runtime/value/value.hpp"

namespace etho {

// Every object has room for this many bytes, so a short text can be copied as one block.
inline constexpr uint64_t kSmallestBlock = 32;

// The items follow this header in memory. A text's items are its bytes.
struct Object {
  uint64_t references;
  uint64_t size;      // In items.
  uint64_t capacity;  // In bytes.
  uint32_t index;     // Among the heap's blocks.
  uint16_t itemBytes;
  bool holdsReferences;

  char* bytes() { return reinterpret_cast<char*>(this + 1); }
  Slot* slots() { return reinterpret_cast<Slot*>(this + 1); }
};

// NOLINTNEXTLINE(performance-no-int-to-ptr): slots hold addresses by design.
inline Object* objectAt(Slot reference) { return reinterpret_cast<Object*>(static_cast<uintptr_t>(reference)); }
inline uint64_t sizeOf(Slot reference) { return reference != 0 ? objectAt(reference)->size : 0; }

inline std::string_view textOf(Slot text) {
  return text != 0 ? std::string_view(objectAt(text)->bytes(), objectAt(text)->size) : std::string_view();
}

inline std::span<const Slot> itemSlots(Slot list, Type item) {
  return list != 0 ? std::span(objectAt(list)->slots(), objectAt(list)->size * item.width()) : std::span<Slot>();
}

// Null if the index is outside the list.
inline Slot* itemAt(Slot list, Slot index, size_t width) {
  return index < sizeOf(list) ? objectAt(list)->slots() + index * width : nullptr;
}

class Heap {
 public:
  explicit Heap(MemoryBudget& budget) : budget_(budget) {}
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  static Slot retain(Slot reference) {
    if (reference != 0) ++objectAt(reference)->references;
    return reference;
  }
  void release(Slot reference) {
    if (reference != 0 && --objectAt(reference)->references == 0) discard(objectAt(reference));
  }
  void assign(Slot& owner, Slot reference) { release(std::exchange(owner, retain(reference))); }

  // Makes `owner` the only reference to its text or list, with room for `size` items.
  Object& edit(Slot& owner, Type type, uint64_t size) {
    Object* object = objectAt(owner);
    const bool ready = object != nullptr && object->references == 1 && size * object->itemBytes <= object->capacity;
    return ready ? *object : relocate(owner, type, size);
  }

  // `text` must not lie in the owner's own object.
  void append(Slot& owner, std::string_view text) {
    if (text.empty()) return;
    Object& object = edit(owner, kText, sizeOf(owner) + text.size());
    std::memcpy(object.bytes() + object.size, text.data(), text.size());
    object.size += text.size();
  }

  // Like append(), in place of what the text was. Its memory is used again, unless that is shared or far too large.
  void replace(Slot& owner, std::string_view text) {
    Object* old = objectAt(owner);
    if (old != nullptr && old->references == 1 && old->capacity <= 4 * (text.size() + kSmallestBlock)) {
      old->size = 0;
    } else {
      const uint64_t likelySize = std::clamp<uint64_t>(sizeOf(owner), text.size(), 2 * text.size());
      release(std::exchange(owner, 0));
      if (likelySize > 0) relocate(owner, kText, likelySize);
    }
    append(owner, text);
  }

  // Writes a value that fits `type` to slots that own nothing yet.
  void store(const Value& value, Type type, Slot* slots);
  static Value load(Type type, const Slot* slots);

  MemoryBudget& budget() { return budget_; }

 private:
  // Small blocks come in powers of two and are kept for reuse, so a steady tick never allocates.
  static constexpr int kSizeClasses = 17;

  Object& relocate(Slot& owner, Type type, uint64_t size);

  Object* obtain(uint64_t capacity);
  [[gnu::noinline]] Object* allocate(uint64_t capacity);
  void discard(Object* object);
  void recycle(Object* object);

  MemoryBudget& budget_;
  std::vector<Object*> blocks_;  // All of them, so that none outlives a world that stopped halfway.
  std::array<Object*, kSizeClasses> spare_{};
  uint64_t spareBytes_ = 0;
};

// Equality as graphs see it: nan differs from itself, and 0 equals -0.
bool equalValues(Type type, const Slot* a, const Slot* b, Fuel& fuel);
bool listContains(Type item, Slot list, const Slot* wanted, Fuel& fuel);

}  // namespace etho
