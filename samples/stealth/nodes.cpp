// All that the graphs can ask of the engine, one declaration each.
#include <cmath>

#include "game.hpp"

namespace stealth {
namespace {

using etho::Self;
using etho::Token;

Game& gameOf(Self self) { return *self.context<Game>(); }

// An exception from a node becomes a run error, so a mistake in a graph cannot crash the game.
Thing& bodyOf(Self self) {
  if (self.object() == nullptr) throw std::runtime_error("this instance has no body; run game:Add body first");
  return *self.object<Thing>();
}

}  // namespace

etho::Registry gameNodes() {
  etho::Registry nodes = etho::standardNodes();

  nodes.event("game:On touch", "This instance's body has met a thing that has no behavior.").out<Entity>("other");

  // A node that says what it touches lets a crowd run 64 instances at a time.
  nodes.pure("game:Position", "Where this instance's body is.").readsOwn("body").run([](Self self) {
    return bodyOf(self).position();
  });
  nodes.pure("game:Facing", "The direction in which this instance looks.").readsOwn("body").run([](Self self) {
    return Vec2{std::cos(bodyOf(self).angle), std::sin(bodyOf(self).angle)};
  });
  nodes.pure("game:Way to", "The direction in which to walk to get around the walls to a target.")
      .in("target")
      .readsOwn("body")
      .run([](Self self, Vec2 target) { return wayBetween(bodyOf(self).position(), target); });
  nodes.pure("game:Raycast", "Whether a wall lies between two points.")
      .in("from", "to")
      .reads("level")
      .run([](Self self, Vec2 from, Vec2 to) { return gameOf(self).physics.raycast(from, to) < 1; });
  nodes.pure("game:Kind", "What a thing is: wall, exit or actor.")
      .in("of")
      .reads("level")
      .run([](Self self, Entity of) { return gameOf(self).physics.kindOf(of); });
  nodes.pure("game:Stick", "The direction in which the player steers.").reads("input").run([](Self self) {
    return gameOf(self).stick;
  });

  nodes.exec("game:Move", "Sets this instance's velocity, and has it look where it goes.")
      .in("velocity")
      .writesOwn("body")
      .run([](Self self, Vec2 velocity) {
        bodyOf(self).body->SetLinearVelocity(toBox2d(velocity));
        if (velocity != Vec2()) bodyOf(self).wantedAngle = std::atan2(velocity.y, velocity.x);
      });

  // This one declares nothing, as it changes the level and calls the world.
  nodes.exec("game:Add body", "Gives this instance a body.").in("at").run([](Self self, Vec2 at) {
    self.world().attach(self.instance(), &gameOf(self).physics.addActor(at, self.instance()));
  });

  // Game::step() completes the token.
  nodes.latent("game:Turn to", "Stands, and waits until this instance has turned to look in a direction.")
      .in("direction")
      .run([](Self self, Token token, Vec2 direction) {
        Thing& thing = bodyOf(self);
        thing.body->SetLinearVelocity({0, 0});
        thing.wantedAngle = std::atan2(direction.y, direction.x);
        thing.turning = token;
      })
      .onCancel([](Self self, Token /*token*/) { bodyOf(self).wantedAngle = bodyOf(self).angle; });

  return nodes;
}

}  // namespace stealth
