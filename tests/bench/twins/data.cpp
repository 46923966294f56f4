// Maps, records and tweened values.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <unordered_map>
#include <vector>

#include "twin.hpp"

namespace {

using Int = std::int64_t;

// Adds to a key's count, and removes the key if that passes `most`.
template <class Key>
Int tally(std::unordered_map<Key, Int>& counts, const Key& key, Int more, Int most) {
  const auto entry = counts.try_emplace(key).first;
  const Int count = entry->second += more;
  if (count > most) counts.erase(entry);
  return count;
}

void maps() {
  std::vector<std::string> names(200);
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = "item " + std::to_string(i);
  std::unordered_map<Int, Int> cells;
  std::unordered_map<std::string, Int> stock;
  Int noise = 1;
  Int crowding = 0;
  Int worth = 0;
  for (int tick = 1; tick <= 2000; ++tick) {
    for (int step = 0; step < 2000; ++step) {
      noise = (noise * 75 + 74) % 65537;
      const Int visits = tally(cells, noise % 61 * 1000 + noise % 47, 1, 3);
      tally(stock, names[static_cast<std::size_t>(noise % 200)], visits, 40);
    }
    for (const auto& [cell, visits] : cells) crowding += cell % 7 * visits;
    for (const auto& [name, count] : stock) worth += count;
  }
  std::cout << "crowding " << crowding << ", worth " << worth << '\n';
}

void structs() {
  struct Ball {
    double x, y, speedX, speedY, heat;
    Int bounces;
  };
  std::vector<Ball> balls;
  for (Int i = 0; i < 1000; ++i)
    balls.push_back({0, static_cast<double>(1 + i % 20), static_cast<double>(i % 7) + 0.5, 0, 0, 0});
  for (int tick = 1; tick <= 10000; ++tick) {
    for (Ball& ball : balls) {
      ball.speedY -= 10 * twin::kDt;
      ball.x += ball.speedX * twin::kDt;
      ball.y += ball.speedY * twin::kDt;
      ball.heat *= 0.99;
      if (ball.y >= 0 || ball.speedY >= 0) continue;
      ball.speedY = -ball.speedY;
      ball.heat += 50;
      ++ball.bounces;
    }
  }
  Int bounces = 0;
  Int reach = 0;
  for (const Ball& ball : balls) {
    bounces += ball.bounces;
    reach += static_cast<Int>(std::floor(ball.x + ball.y + ball.heat));
  }
  std::cout << "bounces " << bounces << ", reach " << reach << '\n';
}

double outCubic(double t) { return 1 - (1 - t) * (1 - t) * (1 - t); }

double inOutQuad(double t) { return t < 0.5 ? 2 * t * t : 1 - 2 * (1 - t) * (1 - t); }

struct Platform {
  void advance() {
    elapsed += twin::kDt;
    if (elapsed >= (returns ? period * 2 : period)) {
      trips += returns ? 1 : 0;
      returns = !returns;
      elapsed = 0;
    }
    const double t = returns ? inOutQuad(elapsed / (period * 2)) : outCubic(elapsed / period);
    x = returns ? goalX - goalX * t : goalX * t;
    y = returns ? goalY - goalY * t : goalY * t;
  }

  double goalX, goalY, period;
  double x = 0, y = 0, elapsed = 0;
  Int trips = 0;
  bool returns = false;
};

void tweens() {
  std::vector<Platform> platforms;
  for (Int i = 0; i < 10000; ++i) {
    platforms.push_back(
        {static_cast<double>(i % 100), static_cast<double>(i % 37), static_cast<double>(16 + i % 53) / 64});
  }
  for (int tick = 1; tick <= 900; ++tick) {
    for (Platform& platform : platforms) platform.advance();
  }
  Int trips = 0;
  Int reach = 0;
  for (const Platform& platform : platforms) {
    trips += platform.trips;
    reach += static_cast<Int>(std::floor(platform.x + platform.y));
  }
  std::cout << "trips " << trips << ", reach " << reach << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  return twin::runNamed(argc, argv, {{"maps", maps}, {"structs", structs}, {"tweens", tweens}});
}
