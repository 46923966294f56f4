// Finding a way through the floor plan.
#include "level.hpp"

#include <cmath>
#include <queue>

namespace stealth {
namespace {

struct Tile {
  explicit Tile(Vec2 point) : Tile(static_cast<int>(std::lround(point.x)), static_cast<int>(std::lround(point.y))) {}
  Tile(int column, int row) : x(column), y(row) {}
  bool operator==(const Tile&) const = default;

  int x;
  int y;
};

Vec2 unit(Vec2 vector) { return vector == Vec2() ? vector : vector / std::hypot(vector.x, vector.y); }

}  // namespace

bool isWall(int x, int y) { return x < 0 || y < 0 || x >= kColumns || y >= kRows || kPlan[y][x] == '#'; }

// Searches breadth first from the far end, so the tile from which the near end is found is the next on the way.
Vec2 wayBetween(Vec2 from, Vec2 to) {
  constexpr std::array<std::pair<int, int>, 8> kSteps{
      {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}};
  if (Tile(from) == Tile(to)) return unit(to - from);
  std::array<std::array<bool, kColumns>, kRows> seen{};
  for (std::queue<Tile> open({Tile(to)}); !open.empty(); open.pop()) {
    const Tile tile = open.front();
    for (const auto& [dx, dy] : kSteps) {
      const Tile next(tile.x + dx, tile.y + dy);
      if (isWall(next.x, next.y) || isWall(tile.x, next.y) || isWall(next.x, tile.y)) continue;
      if (next == Tile(from)) return unit(Vec2{1.0 * tile.x, 1.0 * tile.y} - from);
      if (!std::exchange(seen[next.y][next.x], true)) open.push(next);
    }
  }
  return {};
}

}  // namespace stealth
