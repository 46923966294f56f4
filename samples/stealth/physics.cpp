// Builds the level's bodies, moves them, and casts rays among them.
#include "physics.hpp"

#include <cmath>
#include <numbers>

namespace stealth {
namespace {

constexpr double kTurnSpeed = 3;  // Radians a second.

Thing* thingOf(b2Fixture* fixture) { return reinterpret_cast<Thing*>(fixture->GetBody()->GetUserData().pointer); }

struct NearestWall : b2RayCastCallback {
  float ReportFixture(b2Fixture* fixture, const b2Vec2& /*point*/, const b2Vec2& /*normal*/, float fraction) override {
    if (thingOf(fixture)->kind == "wall") nearest = fraction;
    return nearest;
  }

  float nearest = 1;
};

}  // namespace

Physics::Physics() {
  world_.SetContactListener(this);
  b2PolygonShape tile;
  tile.SetAsBox(0.5F, 0.5F);
  for (int y = 0; y < kRows; ++y) {
    for (int x = 0; x < kColumns; ++x) {
      if (kPlan[y][x] != '.') add(isWall(x, y) ? "wall" : "exit", {1.0 * x, 1.0 * y}, b2_staticBody, tile);
    }
  }
}

Thing& Physics::add(std::string_view kind, Vec2 at, b2BodyType type, const b2Shape& shape) {
  Thing& thing = things_.emplace_back();
  thing.entity = static_cast<Entity>(things_.size());
  thing.kind = kind;
  b2BodyDef body;
  body.type = type;
  body.position = toBox2d(at);
  body.fixedRotation = true;
  body.userData.pointer = reinterpret_cast<uintptr_t>(&thing);
  thing.body = world_.CreateBody(&body);
  thing.body->CreateFixture(&shape, 1)->SetFriction(0);
  return thing;
}

Thing& Physics::addActor(Vec2 at, etho::Instance instance) {
  b2CircleShape circle;
  circle.m_radius = kActorRadius;
  Thing& actor = add("actor", at, b2_dynamicBody, circle);
  actor.instance = instance;
  return actor;
}

std::string_view Physics::kindOf(Entity entity) const {
  const size_t index = static_cast<size_t>(entity) - 1;
  return index < things_.size() ? things_[index].kind : "";
}

double Physics::raycast(Vec2 from, Vec2 to) const {
  NearestWall ray;
  if ((toBox2d(to) - toBox2d(from)).LengthSquared() > 0) world_.RayCast(&ray, toBox2d(from), toBox2d(to));
  return ray.nearest;
}

std::vector<std::pair<Thing*, Thing*>> Physics::step(double dt) {
  for (Thing& thing : things_) {
    const double left = std::remainder(thing.wantedAngle - thing.angle, 2 * std::numbers::pi);
    const double most = kTurnSpeed * dt;
    thing.angle = std::abs(left) <= most ? thing.wantedAngle : thing.angle + std::copysign(most, left);
  }
  world_.Step(static_cast<float>(dt), 8, 3);
  return std::exchange(touches_, {});
}

void Physics::BeginContact(b2Contact* contact) {
  touches_.emplace_back(thingOf(contact->GetFixtureA()), thingOf(contact->GetFixtureB()));
}

}  // namespace stealth
