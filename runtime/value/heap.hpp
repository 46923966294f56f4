// A world's texts, lists and maps: counted references, copied only when a shared one is written to (rule 2.2).
// A slot that refers to one holds its address, or 0 for an empty one. Types cannot contain themselves, so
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
  uint64_t size;          // In items.
  uint64_t capacity;      // In bytes.
  const uint16_t* owned;  // Which slots of each item are references,
  uint16_t ownedCount;    // and how many.
  uint16_t itemBytes;
  uint32_t index;       // Among the heap's blocks.
  uint32_t removed;     // Of a map: the entries that lie cleared among the `size` others.
  uint32_t bucketBits;  // Of a map.

  // Shows `visit` each reference in some of the items.
  void forEachOwned(uint64_t first, uint64_t count, auto visit) {
    if (ownedCount == 0) return;
    for (uint64_t item = first; item < first + count; ++item) {
      for (const uint16_t slot : std::span(owned, ownedCount)) visit(slots()[item * (itemBytes / sizeof(Slot)) + slot]);
    }
  }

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

  // The same for all the references in a value.
  static void retain(Type type, const Slot* slots) {
    for (const uint16_t slot : type.references()) retain(slots[slot]);
  }
  void release(Type type, const Slot* slots) {
    for (const uint16_t slot : type.references()) release(slots[slot]);
  }

  // An empty text, list or map with one reference, and room for so many bytes.
  Object& make(Type type, uint64_t bytes, const Object* replaced = nullptr);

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

  // Writes a value that fits `type` to slots that own nothing.
  void store(const Value& value, Type type, Slot* slots);
  static Value load(Type type, const Slot* slots);

  MemoryBudget& budget() { return budget_; }

  // What it has charged to that.
  uint64_t bytes() const { return bytes_; }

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
  uint64_t bytes_ = 0;
};

}  // namespace etho
