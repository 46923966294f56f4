#include "runtime/value/map.hpp"
#include <algorithm>

namespace etho::map {
namespace {

constexpr uint32_t kFewestBucketBits = 2 + kBucketsPerEntryLog2;
constexpr uint32_t kMostBucketBits = 32;

// Gives the entry's slots, with its hash filled in.
Slot* append(Object& map, Slot hash) {
  const uint64_t position = map.size++ + map.removed;
  uint32_t* buckets = bucketsOf(map);
  uint64_t bucket = hash >> (64 - map.bucketBits);
  const size_t width = map.itemBytes / sizeof(Slot);
  // A removed entry's bucket is taken over, or a key that comes and goes would make its own search ever longer.
  while (buckets[bucket] != 0 && map.slots()[buckets[bucket] * width - 1] != 0)
    bucket = (bucket + 1) & ((uint64_t{1} << map.bucketBits) - 1);
  buckets[bucket] = static_cast<uint32_t>(position + 1);

  Slot* entry = map.slots() + position * width;
  entry[width - 1] = hash;
  return entry;
}

// Gives `owner` a copy of its own, with no removed entries and room for half as many again.
void rebuild(Heap& heap, Slot& owner, Type type) {
  const auto bits =
      std::max(kFewestBucketBits, static_cast<uint32_t>(std::bit_width(sizeOf(owner) * 3 / 2)) + kBucketsPerEntryLog2);
  if (bits > kMostBucketBits) heap.budget().runOut();
  const size_t width = entryWidth(type);
  Object& map = heap.make(type, (width * sizeof(Slot) << (bits - kBucketsPerEntryLog2)) + (sizeof(uint32_t) << bits));
  map.bucketBits = bits;
  std::fill_n(bucketsOf(map), uint64_t{1} << bits, 0);
  forEachEntry(owner, [&](const Slot* entry) { copySlots(entry, width, append(map, entry[width - 1])); });
  map.forEachOwned(0, map.size, [](Slot owned) { Heap::retain(owned); });
  heap.release(std::exchange(owner, reinterpret_cast<uintptr_t>(&map)));
}

}  // namespace

Slot* insert(Heap& heap, Slot& owner, Type type, Slot key) {
  if (owner == 0 || objectAt(owner)->references > 1) rebuild(heap, owner, type);
  if (Slot* entry = find(owner, type, key)) return entry + 1;

  if (const Object& map = *objectAt(owner); map.size + map.removed == roomOf(map)) rebuild(heap, owner, type);
  const bool isText = type.key() == kText;
  Slot* entry = append(*objectAt(owner), isText ? hashOf<true>(key) : hashOf<false>(key));
  *entry = isText ? Heap::retain(key) : key;
  for (size_t slot = 1; slot + 1 < entryWidth(type); ++slot) entry[slot] = 0;
  return entry + 1;
}

void remove(Heap& heap, Slot& owner, Type type, Slot key) {
  Slot* entry = find(owner, type, key);
  if (entry == nullptr) return;
  if (objectAt(owner)->references > 1) {
    rebuild(heap, owner, type);
    entry = find(owner, type, key);
  }
  for (const uint16_t slot : type.referencesInFields()) heap.release(entry[slot]);
  std::fill_n(entry, entryWidth(type), 0);

  // Going through a map takes time in proportion to what it holds, not to what it once held.
  Object& map = *objectAt(owner);
  if (++map.removed > 2 * --map.size + 8) rebuild(heap, owner, type);
}

}  // namespace etho::map
