// The picture: the level from Box2D's bodies, and labels and view cones from the graphs' states and variables.
#include "draw.hpp"

#include <cmath>
#include <numbers>

#include "font.hpp"

namespace stealth {
namespace {

constexpr SDL_Color kFloor{22, 27, 38, 255};
constexpr SDL_Color kOtherFloor{25, 31, 43, 255};
constexpr SDL_Color kWall{55, 66, 88, 255};
constexpr SDL_Color kWallFace{37, 45, 62, 255};
constexpr SDL_Color kInk{12, 15, 22, 255};
constexpr SDL_Color kPaper{222, 228, 240, 255};
constexpr SDL_Color kBlue{100, 180, 255, 255};
constexpr SDL_Color kAmber{255, 196, 80, 255};
constexpr SDL_Color kRed{255, 96, 96, 255};
constexpr SDL_Color kGreen{96, 226, 160, 255};
constexpr double kDot = 2.0 / kTilePixels;  // Of the font.

SDL_Color faded(SDL_Color color, Uint8 alpha) { return {color.r, color.g, color.b, alpha}; }
Vec2 heading(double angle) { return {std::cos(angle), std::sin(angle)}; }

// Shapes, in the level's metres.
struct Canvas {
  static SDL_FPoint pixel(Vec2 point) {
    return {static_cast<float>((point.x + 0.5) * kTilePixels), static_cast<float>((point.y + 0.5) * kTilePixels)};
  }

  void box(Vec2 centre, Vec2 size, SDL_Color color) const {
    const SDL_FPoint from = pixel(centre - size / 2);
    const SDL_FPoint to = pixel(centre + size / 2);
    const SDL_FRect rectangle{std::round(from.x), std::round(from.y), std::round(to.x - from.x),
                              std::round(to.y - from.y)};
    SDL_SetRenderDrawColor(renderer, color.r, color.g, color.b, color.a);
    SDL_RenderFillRectF(renderer, &rectangle);
  }

  // A slice of a disc whose radius is `reach(angle)`.
  void fan(Vec2 centre, double middle, double halfAngle, SDL_Color color, auto reach) const {
    constexpr int kSlices = 96;
    std::vector<SDL_Vertex> corners{{pixel(centre), color, {}}};
    std::vector<int> triangles;
    for (int i = 0; i <= kSlices; ++i) {
      const double angle = middle + halfAngle * (2.0 * i / kSlices - 1);
      corners.push_back({pixel(centre + heading(angle) * reach(angle)), color, {}});
      if (i > 0) triangles.insert(triangles.end(), {0, i, i + 1});
    }
    SDL_RenderGeometry(renderer, nullptr, corners.data(), kSlices + 2, triangles.data(), 3 * kSlices);
  }

  void disc(Vec2 centre, double radius, SDL_Color color) const {
    fan(centre, 0, std::numbers::pi, color, [radius](double /*angle*/) { return radius; });
  }

  void label(Vec2 centre, std::string_view text, SDL_Color color, double dot = kDot) const {
    const double width = 6.0 * static_cast<double>(text.size()) - 1;
    box(centre, Vec2{width + 6, 13} * dot, faded(kInk, 225));
    const SDL_FPoint whole = pixel(centre - Vec2{width - 1, 6} * (dot / 2));
    Vec2 corner = Vec2{std::round(whole.x), std::round(whole.y)} / kTilePixels - Vec2{0.5, 0.5};
    for (const char character : text) {
      const uint64_t glyph = glyphOf(character);
      for (int bit = 0; bit < 56; ++bit) {
        const int row = 6 - bit / 8;
        if ((glyph >> bit & 1U) != 0) box(corner + Vec2{4.0 - bit % 8, 1.0 * row} * dot, {dot, dot}, color);
      }
      corner.x += 6 * dot;
    }
  }

  SDL_Renderer* renderer;
};

SDL_Color colorOf(const Game& game, etho::Instance actor) {
  if (actor == game.thief) return kGreen;
  if (game.world.isActive(actor, game.handles.chase)) return kRed;
  return game.world.isActive(actor, game.handles.search) ? kAmber : kBlue;
}

void drawLevel(Canvas canvas) {
  for (int y = 0; y < kRows; ++y) {
    for (int x = 0; x < kColumns; ++x) {
      const Vec2 at{1.0 * x, 1.0 * y};
      canvas.box(at, {1, 1}, (x + y) % 2 == 0 ? kFloor : kOtherFloor);
      if (isWall(x, y)) canvas.box(at, {1, 1}, kWall);
      if (isWall(x, y) && !isWall(x, y + 1)) canvas.box(at + Vec2{0, 0.4}, {1, 0.2}, kWallFace);
      if (kPlan[y][x] != 'E') continue;
      canvas.box(at, {1, 1}, faded(kGreen, 170));
      canvas.label(at - Vec2{0, 1}, "exit", kGreen);
    }
  }
}

void drawCone(Canvas canvas, const Game& game, const Thing& actor) {
  const std::optional<double> sight = game.world.get(actor.instance, game.handles.sight);
  const std::optional<double> halfAngle = game.world.get(actor.instance, game.handles.halfAngle);
  if (!sight || !halfAngle) return;
  const Vec2 eye = actor.position();
  canvas.fan(eye, actor.angle, *halfAngle, faded(colorOf(game, actor.instance), 70),
             [&](double angle) { return *sight * game.physics.raycast(eye, eye + heading(angle) * *sight); });
}

void drawActor(Canvas canvas, const Game& game, const Thing& actor) {
  const SDL_Color color = colorOf(game, actor.instance);
  canvas.disc(actor.position(), kActorRadius + 0.06, kInk);
  canvas.disc(actor.position(), kActorRadius, color);
  for (const double side : {-0.55, 0.55})
    canvas.disc(actor.position() + heading(actor.angle + side) * 0.21, 0.07, kInk);

  std::string states;
  for (const std::string_view state : game.world.activeStates(actor.instance, game.handles.chase.machine))
    states.append(states.empty() ? "" : ">").append(state);
  canvas.label(actor.position() - Vec2{0, 0.85}, actor.instance == game.thief ? "you" : states, color);
}

void drawNews(Canvas canvas, const Game& game) {
  constexpr double kMiddle = (kColumns - 1) / 2.0;
  const bool alarm = game.world.isActive({}, game.handles.alarm);
  canvas.label({kMiddle, -0.1}, alarm ? "alarm: raised" : "alarm: quiet", alarm ? kRed : kBlue);
  canvas.label({kMiddle, kRows - 1}, game.lastLine, kPaper);
  if (!game.isOver()) return;
  const bool won = game.world.isActive(game.thief, game.handles.escaped);
  canvas.label({kMiddle, 6.5}, won ? "escaped" : "caught", won ? kGreen : kRed, 4 * kDot);
  canvas.label({kMiddle, 8.3}, "press R to play again", kPaper);
}

}  // namespace

void draw(SDL_Renderer* renderer, const Game& game) {
  const Canvas canvas{renderer};
  SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
  SDL_SetRenderDrawColor(renderer, kInk.r, kInk.g, kInk.b, kInk.a);
  SDL_RenderClear(renderer);
  drawLevel(canvas);
  for (const auto layer : {drawCone, drawActor}) {
    for (const Thing& thing : game.physics.things()) {
      if (thing.instance) layer(canvas, game, thing);
    }
  }
  drawNews(canvas, game);
}

}  // namespace stealth
