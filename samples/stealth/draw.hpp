// Draws a game with SDL.
#pragma once

#include <SDL.h>

#include "game.hpp"

namespace stealth {

inline constexpr int kTilePixels = 40;
inline constexpr int kWidth = kColumns * kTilePixels;
inline constexpr int kHeight = kRows * kTilePixels;

void draw(SDL_Renderer* renderer, const Game& game);

}  // namespace stealth
