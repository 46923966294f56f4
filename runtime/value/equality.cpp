#include "runtime/value/equality.hpp"
#include <algorithm>
#include "runtime/value/map.hpp"

namespace etho {
namespace {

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
    if (type.isMap()) return sizeOf(*a) == sizeOf(*b) && equalEntries(type, *a, *b);
    if (type.isStruct()) {
      return std::all_of(type.fields().begin(), type.fields().end(),
                         [&](const Field& field) { return equal(field.type, a + field.offset, b + field.offset); });
    }
    if (type != kFloat && !type.isVector()) return *a == *b;
    for (int i = 0; i < type.width(); ++i) {
      if (componentAt(type, a, i) != componentAt(type, b, i)) return false;
    }
    return true;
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

  bool equalEntries(Type type, Slot a, Slot b) {
    bool same = true;
    fuel_.chargeItems(sizeOf(a));
    map::forEachEntry(a, [&](const Slot* entry) {
      if (!same) return;
      map::chargeKey(type, *entry, fuel_);
      const Slot* other = map::find(b, type, *entry);
      same = other != nullptr && equal(type.value(), entry + 1, other + 1);
    });
    return same;
  }

  Fuel& fuel_;
  uint64_t passed_ = 0;
};

}  // namespace

bool equalValues(Type type, const Slot* a, const Slot* b, Fuel& fuel) { return Comparison(fuel).equal(type, a, b); }

std::optional<uint64_t> findItem(Type item, Slot list, const Slot* wanted, Fuel& fuel) {
  const std::span<const Slot> all = itemSlots(list, item);
  if (item == kInt || item == kBool || item.isInstance() || item.isHost()) {
    const uint64_t index = std::find(all.begin(), all.end(), *wanted) - all.begin();
    fuel.chargeItems(index);
    return index < all.size() ? std::optional(index) : std::nullopt;
  }
  Comparison comparison(fuel);
  for (size_t at = 0; at < all.size(); at += item.width()) {
    if (comparison.equal(item, &all[at], wanted)) return at / item.width();
  }
  return std::nullopt;
}

uint64_t countItems(Type item, Slot list, const Slot* wanted, Fuel& fuel) {
  const std::span<const Slot> all = itemSlots(list, item);
  Comparison comparison(fuel);
  uint64_t count = 0;
  for (size_t at = 0; at < all.size(); at += item.width()) count += comparison.equal(item, &all[at], wanted) ? 1 : 0;
  return count;
}

}  // namespace etho
