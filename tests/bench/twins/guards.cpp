// The guards of ../native.cpp, who now and then reach beyond themselves.
#include <cmath>
#include <cstdint>
#include <iostream>
#include <utility>
#include <vector>

#include "twin.hpp"

namespace {

struct Vec {
  double x, y, z;
};

enum class State { Patrol, Chase, Search };
enum class Extra { Alarm, Send, Wait };

struct Guard {
  Vec at, goal, home, seen;
  double speed;
  std::int64_t since, alerts;
  State state;
};

bool moveToward(Vec& at, Vec to, double step) {
  const Vec way{to.x - at.x, to.y - at.y, to.z - at.z};
  const double distance = std::sqrt(way.x * way.x + way.y * way.y + way.z * way.z);
  if (distance <= step) {
    at = to;
    return true;
  }
  const double share = step / distance;
  at = {at.x + way.x * share, at.y + way.y * share, at.z + way.z * share};
  return false;
}

template <Extra With>
class Level {
 public:
  static void run() {
    Level level;
    for (int i = 0; i < 10000; ++i) {
      const double x = i * 37 % 101;
      const double z = i * 53 % 103;
      level.guards_.push_back({{x, 0, z}, {x + 4, 0, z + 3}, {x, 0, z}, {}, 2, 0, 0, State::Patrol});
    }
    while (level.now_ < 3200) level.tick();
    level.report();
  }

 private:
  void tick() {
    ++now_;
    player_ = {std::fmod(now_ * 0.5, 100), 0, std::fmod(now_ * 0.25, 100)};
    for (Guard& guard : guards_) {
      think(guard);
      act(guard);
    }
    for (Guard* partner : told_) {
      partner->seen = player_;
      if (partner->state == State::Patrol) enter(*partner, State::Search, 3);
    }
    told_.clear();
  }

  void enter(Guard& guard, State state, double speed) const {
    guard.state = state;
    guard.speed = speed;
    guard.since = now_;
  }

  void think(Guard& guard) {
    const Vec way{player_.x - guard.at.x, player_.y - guard.at.y, player_.z - guard.at.z};
    if (way.x * way.x + way.y * way.y + way.z * way.z <= 144) {
      if (guard.state != State::Chase) beginChase(guard);
    } else if (guard.state == State::Chase) {
      enter(guard, State::Search, 3);
      if (With == Extra::Alarm) guard.seen = alarm_;
    } else if (guard.state == State::Search) {
      if (With == Extra::Wait && now_ - guard.since == 32) guard.speed = 1;
      if (now_ - guard.since >= 64) enter(guard, State::Patrol, 2);
    }
  }

  void beginChase(Guard& guard) {
    enter(guard, State::Chase, 5);
    ++guard.alerts;
    if (With == Extra::Alarm) {
      ++alarms_;
      alarm_ = guard.at;
    }
    if (With == Extra::Send && &guard != guards_.data()) told_.push_back(&guard - 1);
  }

  void act(Guard& guard) const {
    const double step = guard.speed * twin::kDt;
    if (guard.state == State::Chase) guard.seen = player_;
    if (guard.state != State::Patrol) {
      moveToward(guard.at, guard.seen, step);
    } else if (moveToward(guard.at, guard.goal, step)) {
      std::swap(guard.goal, guard.home);
    }
  }

  void report() const {
    std::int64_t alerts = 0;
    double sum = 0;
    for (const Guard& guard : guards_) {
      alerts += guard.alerts;
      sum += guard.at.x + guard.at.z;
    }
    std::cout << "alerts " << alerts << ", sum " << static_cast<std::int64_t>(std::floor(sum));
    if (With == Extra::Alarm) std::cout << ", alarms " << alarms_;
    std::cout << '\n';
  }

  std::vector<Guard> guards_;
  std::vector<Guard*> told_;
  Vec player_{};
  Vec alarm_{};
  std::int64_t alarms_ = 0;
  int now_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  return twin::runNamed(argc, argv,
                        {{"guards_alarm", Level<Extra::Alarm>::run},
                         {"guards_send", Level<Extra::Send>::run},
                         {"guards_wait", Level<Extra::Wait>::run}});
}
