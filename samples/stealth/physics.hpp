// The engine's side of the game: bodies in a Box2D world. Nothing here runs a graph.
#pragma once

#include <box2d/box2d.h>

#include <deque>
#include <vector>

#include "level.hpp"

namespace stealth {

// Names a thing in the level, whether or not it has a behavior. 0 names nothing.
enum class Entity : uint32_t {};

inline constexpr float kActorRadius = 0.34F;

struct Thing {
  Vec2 position() const { return {body->GetPosition().x, body->GetPosition().y}; }

  Entity entity{};
  std::string_view kind;  // "wall", "exit" or "actor".
  b2Body* body = nullptr;
  etho::Instance instance;  // Only an actor has one.

  double angle = 0;  // Where it looks, in radians. It swings towards `wantedAngle`.
  double wantedAngle = 0;
  etho::Token turning{};  // The flow that waits for that, if any.
};

class Physics : private b2ContactListener {
 public:
  Physics();

  Thing& addActor(Vec2 at, etho::Instance instance);
  std::deque<Thing>& things() { return things_; }
  const std::deque<Thing>& things() const { return things_; }
  std::string_view kindOf(Entity entity) const;

  // How far a ray gets before a wall stops it, from 0 to 1.
  double raycast(Vec2 from, Vec2 to) const;

  // Gives the pairs that began to touch. Box2D is locked while it finds them, so graphs must hear of them afterwards.
  std::vector<std::pair<Thing*, Thing*>> step(double dt);

 private:
  Thing& add(std::string_view kind, Vec2 at, b2BodyType type, const b2Shape& shape);
  void BeginContact(b2Contact* contact) override;

  b2World world_{{0, 0}};
  std::deque<Thing> things_;  // Bodies and instances point into it.
  std::vector<std::pair<Thing*, Thing*>> touches_;
};

inline b2Vec2 toBox2d(Vec2 vector) { return {static_cast<float>(vector.x), static_cast<float>(vector.y)}; }

}  // namespace stealth

template <>
inline constexpr std::string_view etho::kHostType<stealth::Entity> = "game:entity";
