#include "runtime/value/heap.hpp"

#include <algorithm>
#include <bit>
#include <new>

namespace etho {
namespace {

constexpr uint64_t kLargestPooledBlock = uint64_t{1} << 16U;
constexpr uint64_t kMostSpareBytes = uint64_t{16} << 20U;

bool isPooled(uint64_t capacity) { return capacity <= kLargestPooledBlock && (capacity & (capacity - 1)) == 0; }

uint64_t capacityFor(uint64_t bytes, uint64_t oldCapacity, uint64_t room) {
  const uint64_t doubled = bytes <= kLargestPooledBlock ? std::bit_ceil(std::max(bytes, kSmallestBlock))
                                                        : std::max(bytes, 2 * std::min(bytes, oldCapacity));
  // Near the limit, spare room must not be what trips it.
  return std::clamp(bytes + (room - std::min(bytes, room)) / 4, kSmallestBlock, doubled);
}

Slot referenceTo(Object* object) { return reinterpret_cast<uintptr_t>(object); }

// Counts the items that a comparison passes, at any depth, so that lists which share their items cannot make it
// run for ever.
class Comparison {
 public:
  explicit Comparison(Fuel& fuel) : fuel_(fuel) {}

  bool equal(Type type, const Slot* a, const Slot* b) {
    if (++passed_ % kBatch == 0) fuel_.chargeItems(kBatch);
    if (type.isList()) return sizeOf(*a) == sizeOf(*b) && equalItems(type.item(), *a, *b);
    if (type == kText) {
      if (*a == *b || sizeOf(*a) != sizeOf(*b)) return *a == *b;
      fuel_.chargeItems(sizeOf(*a));
      return textOf(*a) == textOf(*b);
    }
    if (type != kFloat && !type.isVector()) return *a == *b;
    return std::equal(a, a + type.width(), b,
                      [](Slot x, Slot y) { return fromSlot<double>(x) == fromSlot<double>(y); });
  }

 private:
  static constexpr uint64_t kBatch = 64;

  bool equalItems(Type item, Slot a, Slot b) {
    const std::span<const Slot> left = itemSlots(a, item);
    const std::span<const Slot> right = itemSlots(b, item);
    for (size_t at = 0; at < left.size(); at += item.width()) {
      if (!equal(item, &left[at], &right[at])) return false;
    }
    return true;
  }

  Fuel& fuel_;
  uint64_t passed_ = 0;
};

}  // namespace

Heap::~Heap() {
  for (Object* block : blocks_) ::operator delete(block);
}

inline Object* Heap::obtain(uint64_t capacity) {
  if (isPooled(capacity)) {
    Object*& spare = spare_[std::countr_zero(capacity)];
    if (spare != nullptr) {
      spareBytes_ -= sizeof(Object) + capacity;
      return std::exchange(spare, objectAt(spare->size));
    }
  }
  return allocate(capacity);
}

Object* Heap::allocate(uint64_t capacity) {
  const auto index = static_cast<uint32_t>(blocks_.size());
  blocks_.push_back(nullptr);
  blocks_.back() = new (::operator new(sizeof(Object) + capacity)) Object{0, 0, capacity, index, 0, false};
  return blocks_.back();
}

Object& Heap::relocate(Slot& owner, Type type, uint64_t size) {
  Object* old = objectAt(owner);
  const bool moves = old != nullptr && old->references == 1;
  const auto itemBytes = static_cast<uint16_t>(type.isList() ? type.item().width() * sizeof(Slot) : 1);
  const uint64_t bytes = std::max(size, sizeOf(owner)) * itemBytes;
  const uint64_t freed = moves ? sizeof(Object) + old->capacity : 0;
  const uint64_t capacity = capacityFor(bytes, old != nullptr ? old->capacity : 0, budget_.room() + freed);
  budget_.charge(sizeof(Object) + capacity - freed);

  Object* object = obtain(capacity);
  object->references = 1;
  object->size = sizeOf(owner);
  object->itemBytes = itemBytes;
  object->holdsReferences = type.isList() && type.item().isReference();
  if (old != nullptr) std::memcpy(object->bytes(), old->bytes(), old->size * itemBytes);
  if (moves) {
    recycle(old);
  } else if (old != nullptr) {
    --old->references;
    if (object->holdsReferences) std::for_each_n(object->slots(), object->size, retain);
  }
  owner = referenceTo(object);
  return *object;
}

void Heap::discard(Object* object) {
  if (object->holdsReferences) {
    for (const Slot item : std::span(object->slots(), object->size)) release(item);
  }
  budget_.refund(sizeof(Object) + object->capacity);
  recycle(object);
}

void Heap::recycle(Object* object) {
  if (isPooled(object->capacity) && spareBytes_ < kMostSpareBytes) {
    spareBytes_ += sizeof(Object) + object->capacity;
    object->size = referenceTo(std::exchange(spare_[std::countr_zero(object->capacity)], object));
    return;
  }
  blocks_.back()->index = object->index;
  blocks_[object->index] = blocks_.back();
  blocks_.pop_back();
  ::operator delete(object);
}

void Heap::store(const Value& value, Type type, Slot* slots) {
  if (type == kFloat && value.type() == kInt) {
    *slots = toSlot(static_cast<double>(value.asInt()));
    return;
  }
  std::copy(value.slots().begin(), value.slots().end(), slots);
  if (type == kText) append(*slots, value.asText());
  if (value.items().empty()) return;
  Object& list = edit(*slots, type, value.items().size());
  for (const Value& item : value.items()) {
    store(item, type.item(), list.slots() + list.size * type.item().width());
    ++list.size;
  }
}

Value Heap::load(Type type, const Slot* slots) {
  if (type == kText) return std::string(textOf(*slots));
  if (!type.isList()) return Value::fromSlots(type, std::span(slots, type.width()));
  std::vector<Value> items;
  const std::span<const Slot> all = itemSlots(*slots, type.item());
  for (size_t at = 0; at < all.size(); at += type.item().width()) items.push_back(load(type.item(), &all[at]));
  return Value::list(type.item(), std::move(items));
}

bool equalValues(Type type, const Slot* a, const Slot* b, Fuel& fuel) { return Comparison(fuel).equal(type, a, b); }

bool listContains(Type item, Slot list, const Slot* wanted, Fuel& fuel) {
  const std::span<const Slot> all = itemSlots(list, item);
  if (item == kInt || item == kBool || item == kInstance || item.isHost()) {
    const auto found = std::find(all.begin(), all.end(), *wanted);
    fuel.chargeItems(found - all.begin());
    return found != all.end();
  }
  Comparison comparison(fuel);
  for (size_t at = 0; at < all.size(); at += item.width()) {
    if (comparison.equal(item, &all[at], wanted)) return true;
  }
  return false;
}

}  // namespace etho
