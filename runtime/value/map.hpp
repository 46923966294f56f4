// Maps on the heap. The entries lie in the order in which their keys were added, each a key, a value and a hash; a
// table of their positions follows them. No hash reaches a result.
#pragma once

#include <bit>
#include "runtime/value/heap.hpp"

namespace etho::map {

inline size_t entryWidth(Type type) { return type.value().width() + 2; }

// Never 0, which marks a removed entry. The seed moves with the program's address, so that no file can be made of
// keys that collide.
template <bool kTextKeys>
Slot hashOf(Slot key) {
  constexpr Slot kGolden = 0x9E3779B97F4A7C15U;
  static constexpr char kAnchor = 0;
  Slot hash = reinterpret_cast<uintptr_t>(&kAnchor) * kGolden;
  if constexpr (!kTextKeys) return (key ^ hash) * kGolden | 1U;

  static_assert(std::endian::native == std::endian::little);
  const auto add = [&hash](Slot word) {
    const auto product = static_cast<unsigned __int128>(hash ^ word) * kGolden;
    hash = static_cast<Slot>(product) ^ static_cast<Slot>(product >> 64U);
  };
  const uint64_t size = sizeOf(key);
  if (size == 0) return 1;
  const char* bytes = objectAt(key)->bytes();
  Slot word = 0;
  for (uint64_t at = 0; at + sizeof(word) < size; at += sizeof(word))
    add((std::memcpy(&word, bytes + at, sizeof(word)), word));
  // Even the shortest text has room for a whole word.
  std::memcpy(&word, bytes + size - std::min<uint64_t>(size, sizeof(word)), sizeof(word));
  add((word << (8 * (sizeof(word) - std::min<uint64_t>(size, sizeof(word))))) ^ size);
  return hash | 1U;
}

// So that most searches end at their first bucket, which a processor then predicts.
inline constexpr unsigned kBucketsPerEntryLog2 = 2;

inline uint64_t roomOf(const Object& map) { return uint64_t{1} << (map.bucketBits - kBucketsPerEntryLog2); }

// Each holds an entry's position plus 1.
inline uint32_t* bucketsOf(Object& map) {
  return reinterpret_cast<uint32_t*>(map.bytes() + map.itemBytes * roomOf(map));
}

// The key's entry, whose value follows its first slot; null if there is none.
template <bool kTextKeys>
Slot* find(Slot map, Slot key) {
  if (map == 0) return nullptr;
  Object& object = *objectAt(map);
  const Slot hash = hashOf<kTextKeys>(key);
  const uint32_t* buckets = bucketsOf(object);
  const size_t width = object.itemBytes / sizeof(Slot);
  const uint64_t last = (uint64_t{1} << object.bucketBits) - 1;
  for (uint64_t bucket = hash >> (64 - object.bucketBits); buckets[bucket] != 0; bucket = (bucket + 1) & last) {
    Slot* entry = object.slots() + (buckets[bucket] - 1) * width;
    if (entry[width - 1] == hash && (*entry == key || (kTextKeys && textOf(*entry) == textOf(key)))) return entry;
  }
  return nullptr;
}

inline Slot* find(Slot map, Type type, Slot key) {
  return type.key() == kText ? find<true>(map, key) : find<false>(map, key);
}

// Hashing a long text is work.
inline void chargeKey(Type type, Slot key, Fuel& fuel) {
  if (type.key() == kText) fuel.chargeItems(sizeOf(key));
}

// Makes `owner` the map's only reference, and gives the slots of the key's value, which are 0 if the key is new.
Slot* insert(Heap& heap, Slot& owner, Type type, Slot key);
void remove(Heap& heap, Slot& owner, Type type, Slot key);

void forEachEntry(Slot map, auto visit) {
  if (map == 0) return;
  Object& object = *objectAt(map);
  const size_t width = object.itemBytes / sizeof(Slot);
  for (uint64_t position = 0; position < object.size + object.removed; ++position) {
    const Slot* entry = object.slots() + position * width;
    if (entry[width - 1] != 0) visit(entry);
  }
}

}  // namespace etho::map
