/* Drives actions, axes, clocks and the seed through the C API. */
#include <math.h>
#include <string.h>

#include "game.h"

static etho_library library;
static Game game;
static etho_world world;
static etho_instance pilot;

static void begin(bool hasSeed, int64_t seed) {
  etho_behavior behavior = 0;
  etho_world_options options = {.has_seed = hasSeed, .seed = seed};
  options.context = &game;
  options.on_log = gameOptions(&game).on_log;
  if (world != 0) OK(etho_destroy_world(world));
  memset(&game, 0, sizeof game);
  OK(etho_create_world(library, &options, &world));
  OK(etho_find_behavior(library, "pilot", &behavior));
  OK(etho_spawn(world, behavior, NULL, NULL, NULL, 0, &pilot));
}

static void testInput(void) {
  begin(false, 0);
  OK(etho_set_axis(world, "turn", -0.25));
  OK(etho_action_down(world, "fire"));
  OK(etho_action_up(world, "fire"));
  HEARD(&game, "fire -0.25;cease;");
  FAILS(etho_action_down(world, "duck"), ETHO_REFUSED, "no action 'duck'");
  FAILS(etho_action_up(world, NULL), ETHO_REFUSED, "action");
  FAILS(etho_set_axis(world, "turn", NAN), ETHO_REFUSED, "nan");
}

static void testTime(void) {
  double seconds = 0;
  begin(false, 0);
  OK(etho_set_clock_scale(world, "game", 0.5));
  OK(etho_tick(world, 1));
  OK(etho_set_clock_paused(world, "game", true));
  OK(etho_tick(world, 1));
  OK(etho_set_clock_paused(world, "game", false));
  OK(etho_set_time_scale(world, pilot, 0.5, INFINITY));
  OK(etho_tick(world, 1));
  HEARD(&game, "0.5;0.25;");
  OK(etho_named_clock(world, "game", &seconds));
  CHECK(seconds == 1);
  OK(etho_clock(world, &seconds));
  CHECK(seconds == 3);
  FAILS(etho_named_clock(world, "menu", &seconds), ETHO_NOT_FOUND, "no clock 'menu'");
  FAILS(etho_set_clock_paused(world, "real", true), ETHO_REFUSED, "real");
  FAILS(etho_set_clock_scale(world, "game", -1), ETHO_REFUSED, "1000");
  FAILS(etho_set_time_scale(world, 0, 1, 1), ETHO_BAD_HANDLE, "instance");
}

static Game roll(bool hasSeed, int64_t seed) {
  begin(hasSeed, seed);
  OK(etho_key_down(world, "R"));
  return game;
}

static void testSeed(void) {
  const Game scenes = roll(false, 5);
  const Game zero = roll(true, 0);
  const Game five = roll(true, 5);
  CHECK(strcmp(scenes.heard, zero.heard) == 0);
  CHECK(strcmp(scenes.heard, five.heard) != 0);
}

int main(void) {
  etho_nodes nodes = 0;
  OK(etho_create_nodes(&nodes));
  OK(etho_load(nodes, "pilot.etho.json", NULL, &library));
  testInput();
  testTime();
  testSeed();
  OK(etho_destroy_world(world));
  OK(etho_destroy_library(library));
  OK(etho_destroy_nodes(nodes));
  return 0;
}
