// Texts, calls, and the bare cost of a tick.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "twin.hpp"

namespace {

using Int = std::int64_t;

Int roll(Int seed) { return (seed * 75 + 74) % 65537; }

void text() {
  struct Unit {
    std::string name, label;
    Int hp;
  };
  std::vector<Unit> units;
  for (Int i = 0; i < 1000; ++i) units.push_back({"unit " + std::to_string(i), "", i * 6});
  Int rises = 0;
  std::size_t letters = 0;
  std::string label;
  for (int tick = 1; tick <= 6400; ++tick) {
    for (Unit& unit : units) {
      unit.hp = roll(unit.hp);
      const bool hurt = unit.hp < 20000;
      label.assign(unit.name).append(" has ").append(std::to_string(unit.hp)).append(" hp, is ");
      label.append(hurt ? "hurt" : "fine").append(hurt ? " and flees" : " and fights");
      if (label > unit.label) ++rises;
      letters += label.size();
      unit.label.swap(label);
    }
  }
  std::cout << "rises " << rises << ", letters " << letters << ", " << units.back().label << '\n';
}

Int absorb(Int power, Int armor) { return power > armor ? power - armor : 1; }

Int strike(Int luck, Int armor) { return absorb(luck > 60000 ? luck % 50 * 2 : luck % 50, armor); }

void calls() {
  Int noise = 1;
  Int total = 0;
  for (int tick = 1; tick <= 2000; ++tick) {
    for (Int armor = 0; armor < 10000; ++armor) {
      noise = roll(noise);
      total += strike(noise, armor % 16);
    }
  }
  std::cout << "damage " << total << '\n';
}

// NOLINTNEXTLINE(misc-no-recursion): recursion is what this measures.
Int fibonacci(Int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

void recursion() { std::cout << "fibonacci " << fibonacci(36) << '\n'; }

void single() {
  double angle = 0;
  Int laps = 0;
  for (int tick = 1; tick <= 50000000; ++tick) {
    angle += 100 * twin::kDt;
    if (angle < 360) continue;
    angle -= 360;
    ++laps;
  }
  std::cout << "laps " << laps << ", angle " << std::floor(angle) << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  return twin::runNamed(argc, argv, {{"text", text}, {"calls", calls}, {"recursion", recursion}, {"single", single}});
}
