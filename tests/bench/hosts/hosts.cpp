// Runs mover.etho.json through the C++ or the C API. Prints the ticks' processor time and a checksum.
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>

#include "bindings/c/etho.h"
#include "runtime/etho.hpp"
#include "tests/bench/hosts/engine.hpp"

namespace {

constexpr double kDt = 1.0 / 64;

etho::Vec2 velocityOf(int index) { return {index % 7 + 0.5, index % 5 - 1.5}; }

[[noreturn]] void giveUp(const std::string& why) {
  std::fputs(why.c_str(), stderr);
  std::exit(1);
}

void require(const auto& result) {
  if (!result) giveUp(render(result.error()));
}
void require(etho_status status) {
  if (status != ETHO_OK) giveUp(etho_last_error()->report);
}

void timeTicks(int ticks, auto tick) {
  const std::clock_t start = std::clock();
  for (int i = 0; i < ticks; ++i) require(tick());
  std::printf("%.6f %.17g\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, engineChecksum());
}

void runCpp(const char* graph, bool declared, int ticks) {
  etho::Registry nodes = etho::standardNodes();
  auto get = nodes.pure("engine:Position", "").run([](etho::Self self) {
    const Body* at = enginePosition(self.object<Body>());
    return etho::Vec2{at->x, at->y};
  });
  auto set = nodes.exec("engine:Set position", "").in("to").run([](etho::Self self, etho::Vec2 to) {
    engineSetPosition(self.object<Body>(), to.x, to.y);
  });
  if (declared) {
    get.readsOwn("position");
    set.writesOwn("position");
  }
  const auto library = etho::Library::load(graph, nodes);
  require(library);
  etho::World world(*library);
  for (int i = 0; i < kBodies; ++i) require(world.spawn("mover", engineBody(i), {{"velocity", velocityOf(i)}}));
  timeTicks(ticks, [&] { return world.tick(kDt); });
}

const char* position(const etho_call* call, const etho_value* /*in*/, etho_value* out) {
  const Body* at = enginePosition(static_cast<Body*>(call->object));
  out->as.vector.x = at->x;
  out->as.vector.y = at->y;
  return nullptr;
}

const char* setPosition(const etho_call* call, const etho_value* in, etho_value* /*out*/) {
  engineSetPosition(static_cast<Body*>(call->object), in->as.vector.x, in->as.vector.y);
  return nullptr;
}

void runC(const char* graph, bool declared, int ticks) {
  etho_node get{};
  get.kind = ETHO_PURE;
  get.name = "engine:Position";
  get.outputs[0] = {"value", "vec2", {}};
  get.run = position;
  etho_node set{};
  set.name = "engine:Set position";
  set.inputs[0] = {"to", "vec2", {}};
  set.run = setPosition;
  if (declared) {
    get.reads_own[0] = set.writes_own[0] = "position";
    get.never_fails = set.never_fails = true;
  }

  etho_nodes nodes = 0;
  etho_library library = 0;
  etho_world world = 0;
  etho_behavior mover = 0;
  require(etho_create_nodes(&nodes));
  require(etho_declare_node(nodes, &get));
  require(etho_declare_node(nodes, &set));
  require(etho_load(nodes, graph, nullptr, &library));
  require(etho_create_world(library, nullptr, &world));
  require(etho_find_behavior(library, "mover", &mover));
  for (int i = 0; i < kBodies; ++i) {
    const etho_argument velocity{"velocity", {ETHO_VEC2, {.vector = {velocityOf(i).x, velocityOf(i).y, 0}}}};
    require(etho_spawn(world, mover, nullptr, engineBody(i), &velocity, 1, nullptr));
  }
  timeTicks(ticks, [&] { return etho_tick(world, kDt); });
}

}  // namespace

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape): a measurement may as well abort.
  if (count != 5) giveUp("usage: etho-bench-hosts GRAPH c|cpp declared|undeclared TICKS\n");
  const auto run = std::string(arguments[2]) == "c" ? runC : runCpp;
  run(arguments[1], std::string(arguments[3]) == "declared", std::stoi(arguments[4]));
}
