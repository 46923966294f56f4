// One round of the game: the physics and the graphs, kept in step.
#pragma once

#include <string>

#include "physics.hpp"

namespace stealth {

etho::Registry gameNodes();

// Names are looked up once, here, so that a frame needs none.
struct Handles {
  explicit Handles(const etho::Library& library);

  etho::EventHandle<Entity> touch;
  etho::VariableHandle<double> sight;
  etho::VariableHandle<double> halfAngle;
  etho::StateHandle chase;
  etho::StateHandle search;
  etho::StateHandle alarm;
  etho::StateHandle caught;
  etho::StateHandle escaped;
};

// The nodes reach it as Self::context(), so it stays where it is.
struct Game {
  explicit Game(const etho::Library& library);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;

  void step(double dt);
  bool isOver() const;

  Vec2 stick;
  std::string lastLine;  // That a graph logged.
  Physics physics;
  Handles handles;
  etho::World world;
  etho::Instance thief;
};

}  // namespace stealth
