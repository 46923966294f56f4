// Texts and lists: shared until they are written to, and counted against the limit on memory.
#include "runtime/value/heap.hpp"

#include <gtest/gtest.h>

#include <array>

#include <algorithm>
#include "runtime/value/map.hpp"
#include "tests/unit/random.hpp"

namespace etho::test {
namespace {

constexpr int64_t kLimit = 4 << 20;

class HeapTest : public testing::Test {
 protected:
  Slot make(const Value& value) {
    Slot slot = 0;
    heap.store(value, value.type(), &slot);
    return slot;
  }

  void addText(Slot& list, Slot text) {
    Object& object = heap.edit(list, kText.list(), sizeOf(list) + 1);
    object.slots()[object.size++] = Heap::retain(text);
  }

  MemoryBudget budget{kLimit};
  Heap heap{budget};
};

TEST_F(HeapTest, AssigningSharesAndTheFirstWriteCopies) {
  const Slot original = make("abc");
  const uint64_t used = budget.used();
  Slot copy = 0;
  heap.assign(copy, original);
  EXPECT_EQ(budget.used(), used);

  heap.append(copy, "d");
  const Slot own = copy;
  heap.append(copy, "e");
  EXPECT_EQ(copy, own);
  EXPECT_EQ(textOf(copy), "abcde");
  EXPECT_EQ(textOf(original), "abc");
}

TEST_F(HeapTest, AssigningToItselfKeepsTheValue) {
  Slot text = make("abc");
  heap.assign(text, text);
  make("xyz");
  EXPECT_EQ(textOf(text), "abc");
}

TEST_F(HeapTest, ValuesComeBackAsTheyWent) {
  const Value points = Value::list(kVec3, {Vec3{1, 2, 3}, Vec3{4, 5, 6}});
  for (const Value& value : {Value(""), Value(std::string(100000, 'x')), Value::list(kText, {"a", "", "b"}),
                             Value::list(kVec3.list(), {points, Value::list(kVec3, {}), points})}) {
    const Slot slot = make(value);
    EXPECT_EQ(Heap::load(value.type(), &slot), value);
    heap.release(slot);
    EXPECT_EQ(budget.used(), 0U);
  }
}

TEST_F(HeapTest, ChurnMatchesPlainCopiesAndGivesAllMemoryBack) {
  constexpr size_t kOwners = 6;
  std::array<Slot, kOwners> texts{};
  std::array<Slot, kOwners> lists{};
  std::array<std::string, kOwners> plainTexts;
  std::array<std::vector<Value>, kOwners> plainLists;
  Random random(3);
  for (int step = 0; step < 5000; ++step) {
    const int to = random.below(kOwners);
    const int from = random.below(kOwners);
    const std::string piece(random.percent(1) ? 20000 : random.below(40), static_cast<char>('a' + step % 26));
    switch (random.below(8)) {
      case 0:
        heap.assign(texts[to], texts[from]);
        plainTexts[to] = plainTexts[from];
        break;
      case 1:
        heap.assign(lists[to], lists[from]);
        plainLists[to] = plainLists[from];
        break;
      case 2:
        heap.assign(texts[to], 0);
        heap.assign(lists[to], 0);
        plainTexts[to].clear();
        plainLists[to].clear();
        break;
      case 3:
      case 4:
        addText(lists[to], texts[from]);
        plainLists[to].emplace_back(plainTexts[from]);
        break;
      default: heap.append(texts[to], piece); plainTexts[to] += piece;
    }
    ASSERT_EQ(textOf(texts[from]), plainTexts[from]) << step;
    ASSERT_EQ(Heap::load(kText.list(), &lists[from]), Value::list(kText, plainLists[from])) << step;
  }
  EXPECT_GT(budget.used(), 0U);
  for (const Slot text : texts) heap.release(text);
  for (const Slot list : lists) heap.release(list);
  EXPECT_EQ(budget.used(), 0U);
}

TEST_F(HeapTest, TheLimitTripsWhenItIsNearlyFullAndSparesTheText) {
  const std::string piece(1000, 'x');
  Slot text = 0;
  const auto fill = [&] {
    for (int i = 0; i < 10000; ++i) heap.append(text, piece);
  };
  EXPECT_THROW(fill(), Fault);
  EXPECT_GT(sizeOf(text), kLimit - 2 * piece.size());
  EXPECT_EQ(textOf(text).find_first_not_of('x'), std::string_view::npos);
  heap.release(text);
  EXPECT_EQ(budget.used(), 0U);
}

TEST(Map, AKeyThatComesAndGoesKeepsToOneBucket) {
  MemoryBudget budget(1 << 20);
  Heap heap(budget);
  const Type type = Type::map(kInt, kInt);
  Slot owner = 0;
  for (Slot key = 0; key < 600; ++key) map::insert(heap, owner, type, key);
  for (int round = 0; round < 300; ++round) {
    map::remove(heap, owner, type, 5);
    map::insert(heap, owner, type, 5);
  }
  Object& object = *objectAt(owner);
  const std::span<const uint32_t> buckets(map::bucketsOf(object), size_t{1} << object.bucketBits);
  EXPECT_EQ(buckets.size() - std::count(buckets.begin(), buckets.end(), 0U), 600U);
}

}  // namespace
}  // namespace etho::test
