// Seeded choices that are the same on every platform, which the standard's distributions are not.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace etho::test {

// C++ leaves the order of a call's arguments open, so no call may draw in two of them. Braces do fix the order.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  // SplitMix64.
  uint64_t bits() {
    uint64_t mixed = state_ += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 30U) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27U) * 0x94D049BB133111EBU;
    return mixed ^ mixed >> 31U;
  }

  int below(uint64_t end) { return static_cast<int>(bits() % end); }
  int between(int least, int most) { return least + below(most - least + 1); }
  bool percent(int chance) { return below(100) < chance; }

  template <class Items>
  const auto& among(const Items& items) {
    return items[below(std::size(items))];
  }

  template <class T>
  T oneOf(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }

  // `weightOf(item)` is asked twice for each item, and must be above 0 for some.
  template <class Items, class WeightOf>
  const auto& weighted(const Items& items, WeightOf weightOf) {
    int total = 0;
    for (const auto& item : items) total += weightOf(item);
    auto chosen = std::begin(items);
    for (int left = below(total); (left -= weightOf(*chosen)) >= 0;) ++chosen;
    return *chosen;
  }

 private:
  uint64_t state_;
};

}  // namespace etho::test
