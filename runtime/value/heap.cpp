#include "runtime/value/heap.hpp"

#include <algorithm>
#include <bit>
#include <new>
#include "runtime/value/map.hpp"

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

uint16_t itemBytesOf(Type type) {
  if (type == kText) return 1;
  return static_cast<uint16_t>((type.isMap() ? map::entryWidth(type) : type.item().width()) * sizeof(Slot));
}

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
  blocks_.back() = new (::operator new(sizeof(Object) + capacity)) Object{0, 0, capacity, nullptr, 0, 0, index, 0, 0};
  return blocks_.back();
}

Object& Heap::make(Type type, uint64_t bytes, const Object* replaced) {
  const uint64_t freed = replaced != nullptr && replaced->references == 1 ? sizeof(Object) + replaced->capacity : 0;
  const uint64_t capacity = capacityFor(bytes, replaced != nullptr ? replaced->capacity : 0, budget_.room() + freed);
  budget_.charge(sizeof(Object) + capacity - freed);
  bytes_ += sizeof(Object) + capacity - freed;

  Object& object = *obtain(capacity);
  std::span<const uint16_t> owned;
  if (type != kText) owned = type.isList() ? type.item().references() : type.referencesInFields();
  object = {1, 0, capacity, owned.data(), static_cast<uint16_t>(owned.size()), itemBytesOf(type), object.index, 0, 0};
  return object;
}

Object& Heap::relocate(Slot& owner, Type type, uint64_t size) {
  Object* old = objectAt(owner);
  Object* object = &make(type, std::max(size, sizeOf(owner)) * itemBytesOf(type), old);
  if (old != nullptr) {
    object->size = old->size;
    std::memcpy(object->bytes(), old->bytes(), old->size * old->itemBytes);
    if (--old->references == 0) {
      recycle(old);
    } else {
      object->forEachOwned(0, object->size, [](Slot owned) { retain(owned); });
    }
  }
  owner = referenceTo(object);
  return *object;
}

void Heap::discard(Object* object) {
  object->forEachOwned(0, object->size + object->removed, [this](Slot owned) { release(owned); });
  budget_.refund(sizeof(Object) + object->capacity);
  bytes_ -= sizeof(Object) + object->capacity;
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
  const std::vector<Value>& items = value.items();
  if (items.empty()) return;
  if (type.isStruct()) {
    for (size_t i = 0; i < items.size(); ++i) store(items[i], type.fields()[i].type, slots + type.fields()[i].offset);
  } else if (type.isMap()) {
    for (size_t i = 0; i < items.size(); i += 2) {
      Slot key = 0;
      store(items[i], type.key(), &key);
      Slot* place = map::insert(*this, *slots, type, key);
      release(type.key(), &key);
      release(type.value(), place);
      store(items[i + 1], type.value(), place);
    }
  } else {
    Object& list = edit(*slots, type, items.size());
    for (const Value& item : items) {
      store(item, type.item(), list.slots() + list.size * type.item().width());
      ++list.size;
    }
  }
}

Value Heap::load(Type type, const Slot* slots) {
  if (type == kText) return std::string(textOf(*slots));
  std::vector<Value> items;
  const auto addFields = [&](const Slot* first) {
    for (const Field& field : type.fields()) items.push_back(load(field.type, first + field.offset));
  };
  if (type.isStruct()) {
    addFields(slots);
  } else if (type.isMap()) {
    map::forEachEntry(*slots, addFields);
  } else if (type.isList()) {
    const std::span<const Slot> all = itemSlots(*slots, type.item());
    for (size_t at = 0; at < all.size(); at += type.item().width()) items.push_back(load(type.item(), &all[at]));
  } else {
    return Value::fromSlots(type, std::span(slots, type.width()));
  }
  return Value::of(type, std::move(items));
}

}  // namespace etho
