// Calls of functions: small ones, a large one, and one that calls itself.
#include <algorithm>
#include <cstdint>
#include <iostream>

#include "twin.hpp"

namespace {

using Int = std::int64_t;

Int roll(Int seed) { return (seed * 75 + 74) % 65537; }

Int damage(Int luck, Int armor) {
  const Int power = luck > 60000 ? luck % 50 * 2 : luck % 50;
  return power > armor ? power - armor : 1;
}

struct Hero {
  bool hurt(Int amount) {
    hp -= amount;
    if (hp > 0) return false;
    hp = 100;
    return true;
  }

  Int reward(Int luck, Int dealt) {
    Int coins = 0;
    switch (luck % 8) {
      case 0: coins = dealt * 2 + level; break;
      case 1: potions = std::min<Int>(potions + 1, 5); break;
      case 2:
        if (potions == 0 || hp >= 50) break;
        --potions;
        hp = std::min<Int>(hp + 30, 100);
        break;
      case 3:
        for (Int die = 0; die < 3; ++die) coins += (luck + die * 7) % 6 + 1;
        break;
      case 4: streak = 0; break;
      case 5:
        hp = std::max<Int>(hp - (level % 5 + 1), 1);
        if (hp < 10 && potions == 0) potions = 1;
        break;
      case 6:
        coins = 2;
        if (luck % 100 >= level) break;
        coins = level * 3 + dealt % 10;
        xp += 5;
        break;
      default: coins = 1;
    }
    if (++streak > 10) coins *= 2;
    xp += dealt + streak;
    if (xp >= level * 100) {
      xp -= level * 100;
      level = level % 60 + 1;
      hp = std::min<Int>(hp + 10, 100);
    }
    return coins;
  }

  Int hp = 100, level = 1, xp = 0, potions = 0, streak = 0;
};

void functions() {
  Hero hero;
  Int noise = 1;
  Int deaths = 0;
  Int gold = 0;
  for (int tick = 1; tick <= 500; ++tick) {
    for (Int armor = 0; armor < 10000; ++armor) {
      noise = roll(noise);
      const Int dealt = damage(noise, armor % 16);
      if (hero.hurt(dealt)) {
        ++deaths;
      } else {
        gold += hero.reward(noise, dealt);
      }
    }
  }
  std::cout << "deaths " << deaths << ", gold " << gold << ", level " << hero.level << ", xp " << hero.xp << '\n';
}

// NOLINTNEXTLINE(misc-no-recursion): recursion is what this measures.
Int fibonacci(Int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

void recursion() { std::cout << "fibonacci " << fibonacci(36) << '\n'; }

}  // namespace

int main(int argc, char** argv) {
  return twin::runNamed(argc, argv, {{"functions", functions}, {"function_recursion", recursion}});
}
