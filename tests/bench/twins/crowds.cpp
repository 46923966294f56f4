// Crowds that share a global, send events, sleep, and come and go.
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <vector>

#include "twin.hpp"

namespace {

using Int = std::int64_t;

template <typename Item>
Int total(const std::vector<Item>& items, Int Item::*field) {
  Int sum = 0;
  for (const Item& item : items) sum += item.*field;
  return sum;
}

void market() {
  struct Trader {
    Int limit, stock, cash;
  };
  std::vector<Trader> traders;
  for (Int i = 0; i < 10000; ++i) traders.push_back({50 + i * 37 % 101, 0, 0});
  Int price = 100;
  for (int tick = 1; tick <= 3200; ++tick) {
    for (Trader& trader : traders) {
      if (price < trader.limit) {
        ++trader.stock;
        trader.cash -= price;
        price += 3;
      } else {
        --trader.stock;
        trader.cash += price;
        price -= 2;
      }
    }
  }
  std::cout << "price " << price << ", stock " << total(traders, &Trader::stock) << ", cash "
            << total(traders, &Trader::cash) << '\n';
}

void events() {
  struct Fighter {
    Int hp, score;
    std::size_t target;
  };
  struct Message {
    enum { Hit, Scored, Heal } event;
    Int amount;
    Fighter* to;
    Fighter* attacker;
  };
  constexpr std::size_t kCount = 1000;
  std::vector<Fighter> fighters;
  for (std::size_t i = 0; i < kCount; ++i) {
    fighters.push_back({static_cast<Int>(1 + i * 37 % 50), 0, (i + kCount - 1) % kCount});
  }
  std::vector<Message> queue;
  const auto deliver = [&](Message message) {
    switch (message.event) {
      case Message::Hit:
        message.to->hp -= message.amount;
        if (message.to->hp > 0) break;
        queue.push_back({Message::Scored, 1 - message.to->hp, message.attacker, nullptr});
        message.to->hp += 50;
        break;
      case Message::Scored: message.to->score += message.amount; break;
      case Message::Heal:
        for (Fighter& fighter : fighters) fighter.hp += message.amount;
        break;
    }
  };
  for (int tick = 1; tick <= 10000; ++tick) {
    for (Fighter& from : fighters) queue.push_back({Message::Hit, from.hp % 17 + 5, &fighters[from.target], &from});
    queue.push_back({Message::Heal, tick % 3, nullptr, nullptr});
    std::size_t next = 0;
    while (next < queue.size()) deliver(queue[next++]);  // The queue grows meanwhile.
    queue.clear();
  }
  std::cout << "hp " << total(fighters, &Fighter::hp) << ", score " << total(fighters, &Fighter::score) << '\n';
}

void timers() {
  struct Unit {
    Int hp, damage, deaths;
  };
  std::vector<Unit> units;
  // A repeating timer keeps its slot in a ring as long as its period.
  std::array<std::vector<std::size_t>, 24> burns;
  std::array<std::vector<std::size_t>, 16> heals;
  for (std::size_t tick = 1; tick <= 32000; ++tick) {
    std::vector<std::size_t>& burning = burns[tick % burns.size()];
    std::vector<std::size_t>& healing = heals[tick % heals.size()];
    for (const std::size_t i : burning) {
      Unit& unit = units[i];
      unit.hp -= unit.damage;
      if (unit.hp <= 0) unit = {100, unit.damage, unit.deaths + 1};
    }
    for (const std::size_t i : healing) {
      if (units[i].hp < 100) ++units[i].hp;
    }
    if (tick > 40) continue;
    for (std::size_t i = 0; i < 250; ++i) {
      burning.push_back(units.size());
      healing.push_back(units.size());
      units.push_back({100, static_cast<Int>(1 + (i + tick) % 13), 0});
    }
  }
  std::cout << "hp " << total(units, &Unit::hp) << ", deaths " << total(units, &Unit::deaths) << '\n';
}

void delays() {
  struct Lamp {
    Int noise, flashes;
    bool lit;
  };
  std::array<std::vector<Lamp*>, 64> wheel;
  Int now = 0;
  const auto slot = [&](Int ticks) -> auto& { return wheel[static_cast<std::size_t>(now + ticks) % wheel.size()]; };
  const auto toggle = [&](Lamp& lamp) {
    lamp.lit = !lamp.lit;
    if (lamp.lit) {
      ++lamp.flashes;
      slot(4).push_back(&lamp);
    } else {
      lamp.noise = (lamp.noise * 75 + 74) % 65537;
      slot(lamp.noise % 32 + 1).push_back(&lamp);
    }
  };
  std::vector<Lamp> lamps;
  for (Int i = 0; i < 10000; ++i) lamps.push_back({i * 6, 0, true});
  for (Lamp& lamp : lamps) toggle(lamp);
  for (now = 1; now <= 16000; ++now) {
    for (Lamp* lamp : slot(0)) toggle(*lamp);
    slot(0).clear();
  }
  std::cout << "flashes " << total(lamps, &Lamp::flashes) << ", noise " << total(lamps, &Lamp::noise) << '\n';
}

void churn() {
  struct Spark {
    double x, y, speedX, speedY;
    Int life;
  };
  std::vector<Spark> sparks;
  Int gone = 0;
  Int reach = 0;
  for (int tick = 1; tick <= 3200; ++tick) {
    for (std::size_t i = sparks.size(); i-- > 0;) {
      Spark& spark = sparks[i];
      spark.x += spark.speedX * twin::kDt;
      spark.y += spark.speedY * twin::kDt;
      if (--spark.life > 0) continue;
      ++gone;
      reach += static_cast<Int>(std::floor(spark.x + spark.y));
      spark = sparks.back();
      sparks.pop_back();
    }
    for (int i = 0; i < 1000; ++i) {
      sparks.push_back({0, 0, static_cast<double>(i), static_cast<double>(tick % 100), 1 + (i * 7 + tick) % 11});
    }
  }
  std::cout << "gone " << gone << ", reach " << reach << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  return twin::runNamed(
      argc, argv, {{"market", market}, {"events", events}, {"timers", timers}, {"delays", delays}, {"churn", churn}});
}
