// The floor plan, in metres. Tile centres lie at whole numbers, and y points down.
#pragma once

#include <array>
#include <etho/etho.hpp>
#include <string_view>

namespace stealth {

using etho::Vec2;

inline constexpr auto kPlan = std::to_array<std::string_view>({
    "############################",
    "#....#...........#........E#",
    "#....#...........#.........#",
    "#....#...##.##...#...##....#",
    "#....#...##.##.......##....#",
    "#..........................#",
    "#................#.........#",
    "#....#...........#.........#",
    "###..#####...#########..####",
    "#..........................#",
    "#..........................#",
    "#....##....##....##....#...#",
    "#....##....##....##....#...#",
    "#..........................#",
    "############################",
});
inline constexpr int kColumns = kPlan[0].size();
inline constexpr int kRows = kPlan.size();

bool isWall(int x, int y);

// The direction in which to set off on a shortest way around the walls; zero if there is none.
Vec2 wayBetween(Vec2 from, Vec2 to);

}  // namespace stealth
