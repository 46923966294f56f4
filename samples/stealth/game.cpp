// Passes what happens in the physics on to the graphs.
#include "game.hpp"

#include <iostream>

namespace stealth {
namespace {

etho::WorldOptions optionsFor(Game& game) {
  etho::WorldOptions options;
  options.context = &game;
  options.onLog = [&game](std::string_view line) {
    game.lastLine = line;
    std::cout << line << '\n';
  };
  options.onError = etho::OnError::Isolate;  // A broken guard must not end the game.
  options.onSuspend = [](const etho::Error& error) { std::cerr << etho::render(error); };
  // The debugger reloads edited graphs, whose handles may differ.
  options.onRestore = [&game](const etho::RestoreReport&) { game.handles = Handles(game.world.library()); };
  return options;
}

void check(etho::Status status) {
  if (!status) throw std::runtime_error(etho::render(status.error()));
}

}  // namespace

Handles::Handles(const etho::Library& library)
    : touch(library.event<Entity>("game:On touch")),
      sight(library.variable<double>("guard", "sight")),
      halfAngle(library.variable<double>("guard", "half_angle")),
      chase(library.state("guard", "brain", "chase")),
      search(library.state("guard", "brain", "search")),
      alarm(library.state("", "alarm", "raised")),
      caught(library.state("thief", "fate", "caught")),
      escaped(library.state("thief", "fate", "escaped")) {}

Game::Game(const etho::Library& library) : handles(library), world(library, optionsFor(*this)) {
  check(world.start());
  thief = world.find("thief");
}

bool Game::isOver() const { return world.isActive(thief, handles.caught) || world.isActive(thief, handles.escaped); }

void Game::step(double dt) {
  if (isOver()) return;
  check(world.tick(dt));
  for (auto [a, b] : physics.step(dt)) {
    if (!a->instance) std::swap(a, b);
    check(b->instance ? world.collide(a->instance, b->instance) : world.send(handles.touch, a->instance, b->entity));
  }
  // By index, since a flow that goes on may add a body. The world ignores the token of a wait that was cancelled.
  for (size_t i = 0; i < physics.things().size(); ++i) {  // NOLINT(modernize-loop-convert)
    Thing& thing = physics.things()[i];
    if (thing.turning != etho::Token() && thing.angle == thing.wantedAngle)
      check(world.complete(std::exchange(thing.turning, {})));
  }
}

}  // namespace stealth
