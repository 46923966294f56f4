// The smallest host: a graph moves a game object for one second.
#include <etho/etho.hpp>
#include <iostream>

struct Actor {
  double x = 0;
};

void moveActor(etho::Self self, double by) { self.object<Actor>()->x += by; }

int failure(const std::string& why) {
  std::cerr << why;
  return 1;
}

int main() {
  etho::Registry nodes = etho::standardNodes();
  nodes.exec("game:Move", "Moves the actor along x.").in("by").run(moveActor);

  const auto library = etho::Library::load(GRAPHS "/walker.etho.json", nodes);
  if (!library) return failure(etho::render(library.error()));

  Actor actor;
  etho::World world(*library);
  if (const auto walker = world.spawn("walker", &actor); !walker) return failure(etho::render(walker.error()));
  for (int frame = 0; frame < 60; ++frame) {
    if (const auto ticked = world.tick(1.0 / 60); !ticked) return failure(etho::render(ticked.error()));
  }
  std::cout << "The actor walked to x = " << actor.x << '\n';
}
