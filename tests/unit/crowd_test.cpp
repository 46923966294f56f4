// A crowd keeps its instances in order, finds each by its handle, and stays dense.
#include "runtime/store/crowd.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/unit/loading.hpp"
#include "tests/unit/random.hpp"

namespace etho::test {
namespace {

class CrowdTest : public testing::Test {
 protected:
  // Serial numbers are the world's, so other behaviors leave holes in them.
  void add(int skipped) {
    const Instance instance(BehaviorId{}, serial += 1 + skipped);
    const Row row = crowd.add(instance, 0);
    row.chunk->listening |= laneBit(row.lane);
    row[number] = instance.serial() * 3;
    living.push_back(instance);
  }

  void remove(int index) {
    const Row row = crowd.find(living[index]);
    row.chunk->existing &= ~laneBit(row.lane);
    row.chunk->listening &= ~laneBit(row.lane);
    crowd.remove(row);
    ended.push_back(living[index]);
    living.erase(living.begin() + index);
  }

  void expectOrderAndLookup() {
    std::vector<Instance> listening;
    for (uint32_t position = 0; position < crowd.size(); ++position) {
      if (crowd.rowAt(position).is(&Chunk::listening)) listening.push_back(crowd.rowAt(position).instance());
    }
    ASSERT_EQ(listening, living);
    for (const Instance instance : living) {
      const Row row = crowd.find(instance);
      ASSERT_TRUE(row && row.instance() == instance && row[number] == instance.serial() * 3) << instance.serial();
    }
    ASSERT_TRUE(
        std::ranges::none_of(ended, [&](Instance instance) { return static_cast<bool>(crowd.find(instance)); }));
    ASSERT_FALSE(crowd.find({BehaviorId{}, serial + 1}));
  }

  const Library library =
      load(behavior(R"("variables": {"number": {"type": "int"}, "title": {"type": "text", "value": "sir"}})"));
  const Place number = library.program().variables[library.program().behaviors[{}].variables.at("number")].places[0];
  MemoryBudget budget{1 << 30};
  Heap heap{budget};
  Crowd crowd{library.program(), BehaviorId{}, heap};
  uint64_t serial = 0;
  std::vector<Instance> living;
  std::vector<Instance> ended;
};

TEST_F(CrowdTest, KeepsOrderAndLookupUnderChurn) {
  const uint64_t usedAtFirst = budget.used();
  Random random(4);
  for (int call = 0; call < 300 && !HasFailure(); ++call) {
    const int births = call % 100 < 50 ? 65 : 25;  // It grows to some hundreds, and dies out, again and again.
    for (int left = random.below(60); left > 0; --left) {
      if (living.empty() || random.percent(births)) {
        add(call > 20 && random.percent(20) ? random.below(100) : 0);
      } else {
        remove(random.percent(30) ? 0 : random.below(living.size()));
      }
    }
    expectOrderAndLookup();
    crowd.settle();
    expectOrderAndLookup();
    EXPECT_LE(crowd.size(), 2 * living.size());
  }
  while (!living.empty()) remove(0);
  EXPECT_EQ(budget.used(), usedAtFirst);
}

TEST_F(CrowdTest, ARowStaysWhereItIsUntilTheCrowdSettles) {
  for (int i = 0; i < 100; ++i) add(0);
  crowd.settle();
  const Instance last = living.back();
  const Row row = crowd.find(last);
  for (int i = 0; i < 99; ++i) remove(0);
  for (int i = 0; i < 1000; ++i) add(0);
  EXPECT_EQ(crowd.find(last).slots(), row.slots());
}

}  // namespace
}  // namespace etho::test
