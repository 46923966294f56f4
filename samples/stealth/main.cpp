// The program: its options, its window, and input from the keyboard or from a route.
#include <getopt.h>

#include <etho/testing.hpp>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>

#include "draw.hpp"

#ifdef STEALTH_DEBUG
#include <etho/debugger.hpp>
#endif

namespace stealth {
namespace {

constexpr const char* kUsage = R"(Usage: stealth [--debug | --route STEPS] [--screenshot FILE] [--manifest FILE]
Reach the exit unseen. The arrow keys or WASD move, R starts again and Escape quits.

  --debug            Print an address at which the editor attaches to the game
  --route STEPS      Play these steps at full speed and quit, as in "down 0.5 wait 2 right 1.5" (seconds)
  --screenshot FILE  Save the last frame as a BMP file
  --manifest FILE    Only write the game's nodes to FILE, for the etho command
)";

template <class T>
auto own(T* made, void (*destroy)(T*)) {
  if (made == nullptr) throw std::runtime_error(SDL_GetError());
  return std::unique_ptr<T, void (*)(T*)>(made, destroy);
}

void show(SDL_Renderer* renderer, const Game& game) {
  draw(renderer, game);
  SDL_RenderPresent(renderer);
}

void playRoute(SDL_Renderer* renderer, Game& game, double dt, const std::string& route) {
  const std::map<std::string, Vec2> sticks{
      {"left", {-1, 0}}, {"right", {1, 0}}, {"up", {0, -1}}, {"down", {0, 1}}, {"wait", {}}};
  std::istringstream steps(route);
  for (std::string word; steps >> word;) {
    double seconds = 0;
    if (!sticks.contains(word) || !(steps >> seconds) || seconds < 0 || seconds > 600)
      throw std::runtime_error("--route, at '" + word + "': a step is left, right, up, down or wait, then 0 to 600");
    game.stick = sticks.at(word);
    for (auto ticks = std::lround(seconds / dt); ticks > 0; --ticks) game.step(dt);
    show(renderer, game);
  }
}

Vec2 stickFromKeys() {
  const Uint8* keys = SDL_GetKeyboardState(nullptr);
  const auto held = [keys](SDL_Scancode a, SDL_Scancode b) { return keys[a] != 0 || keys[b] != 0 ? 1.0 : 0.0; };
  return {held(SDL_SCANCODE_RIGHT, SDL_SCANCODE_D) - held(SDL_SCANCODE_LEFT, SDL_SCANCODE_A),
          held(SDL_SCANCODE_DOWN, SDL_SCANCODE_S) - held(SDL_SCANCODE_UP, SDL_SCANCODE_W)};
}

// Plays in real time. Gives whether the player wants another round.
bool playRound(SDL_Renderer* renderer, Game& game, double dt, const std::function<void()>& eachFrame) {
  const auto now = [] { return static_cast<double>(SDL_GetTicks64()) / 1000; };
  for (double played = now();; SDL_Delay(4)) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
      if (event.type == SDL_QUIT || key == SDLK_ESCAPE) return false;
      if (key == SDLK_r) return true;
    }
    game.stick = stickFromKeys();
    played = std::max(played, now() - 0.25);  // After a stall, go on rather than catch up.
    while (played < now()) {
      game.step(dt);
      played += dt;
    }
    show(renderer, game);
    eachFrame();
  }
}

#ifdef STEALTH_DEBUG
void playWithDebugger(SDL_Renderer* renderer, std::optional<Game>& game) {
  const std::string graphs = std::filesystem::path(STEALTH_SCENE).parent_path();
  etho::Debugger debugger(game->world, gameNodes(), graphs);
  while (playRound(renderer, *game, game->world.library().dt(), [&debugger] { debugger.update(); })) {
    debugger.setWorld(nullptr);
    const etho::Library edited = game->world.library();
    debugger.setWorld(&game.emplace(edited).world);
  }
}
#else
void playWithDebugger(SDL_Renderer*, std::optional<Game>&) {
  throw std::runtime_error("--debug needs a build of Etho that has the editor");
}
#endif

// At twice the window's size, so that it can be scaled down smoothly.
void saveScreenshot(const Game& game, const std::string& file) {
  const auto picture =
      own(SDL_CreateRGBSurfaceWithFormat(0, 2 * kWidth, 2 * kHeight, 24, SDL_PIXELFORMAT_RGB888), SDL_FreeSurface);
  const auto renderer = own(SDL_CreateSoftwareRenderer(picture.get()), SDL_DestroyRenderer);
  SDL_RenderSetScale(renderer.get(), 2, 2);
  show(renderer.get(), game);
  if (SDL_SaveBMP(picture.get(), file.c_str()) != 0) throw std::runtime_error(SDL_GetError());
}

void play(const char* route, const char* screenshot, bool debug) {
  const auto library = etho::Library::load(STEALTH_SCENE, gameNodes());
  if (!library) throw std::runtime_error(etho::render(library.error()));
  std::optional<Game> game(*library);

  if (SDL_Init(SDL_INIT_VIDEO) != 0) throw std::runtime_error(SDL_GetError());
  std::atexit(SDL_Quit);
  const auto window = own(SDL_CreateWindow("Stealth", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, kWidth, kHeight,
                                           SDL_WINDOW_RESIZABLE),
                          SDL_DestroyWindow);
  const auto renderer = own(SDL_CreateRenderer(window.get(), -1, 0), SDL_DestroyRenderer);
  SDL_RenderSetLogicalSize(renderer.get(), kWidth, kHeight);

  if (route != nullptr) {
    playRoute(renderer.get(), *game, library->dt(), route);
  } else if (debug) {
    playWithDebugger(renderer.get(), game);
  } else {
    while (playRound(renderer.get(), *game, library->dt(), [] {})) game.emplace(*library);
  }
  if (screenshot != nullptr) saveScreenshot(*game, screenshot);
}

void saveManifest(const std::string& file) {
  if (!(std::ofstream(file) << etho::toManifest(gameNodes()) << std::flush))
    throw std::runtime_error("cannot write " + file);
}

}  // namespace
}  // namespace stealth

int main(int argc, char** argv) try {
  constexpr std::array<option, 6> kOptions{{{"debug", no_argument, nullptr, 'd'},
                                            {"route", required_argument, nullptr, 'r'},
                                            {"screenshot", required_argument, nullptr, 's'},
                                            {"manifest", required_argument, nullptr, 'm'},
                                            {"help", no_argument, nullptr, 'h'}}};
  std::map<int, const char*> given;
  for (int letter = 0; (letter = getopt_long(argc, argv, "", kOptions.data(), nullptr)) != -1;) given[letter] = optarg;
  if (given.contains('?') || optind < argc || (given.contains('d') && given.contains('r'))) {
    std::cerr << stealth::kUsage;
    return 2;
  }
  if (given.contains('h')) {
    std::cout << stealth::kUsage;
  } else if (given.contains('m')) {
    stealth::saveManifest(given['m']);
  } else {
    stealth::play(given['r'], given['s'], given.contains('d'));
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
