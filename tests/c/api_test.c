/* Drives the C API as a host would, mistakes included. */
#include <pthread.h>
#include <string.h>

#include "game.h"

#define TEXT(literal) \
  { literal, sizeof literal - 1 }

static etho_nodes nodes;
static etho_library library;
static Game game;
static etho_world world;
static etho_instance hero;

static etho_instance spawn(const char* name) {
  etho_behavior actor = 0;
  etho_instance instance = 0;
  OK(etho_find_behavior(library, "actor", &actor));
  OK(etho_spawn(world, actor, name, &game, NULL, 0, &instance));
  return instance;
}

static void begin(etho_world_options options) {
  if (world != 0) OK(etho_destroy_world(world));
  memset(&game, 0, sizeof game);
  OK(etho_create_world(library, &options, &world));
  hero = spawn("hero");
}

static etho_variable variable(const char* name) {
  etho_variable found = 0;
  OK(etho_find_variable(library, "actor", name, &found));
  return found;
}

static etho_value get(const char* name) {
  etho_value value;
  OK(etho_get(world, hero, variable(name), &value));
  return value;
}

static etho_state state(const char* name) {
  etho_machine body = 0;
  etho_state found = 0;
  OK(etho_find_machine(library, "actor", "body", &body));
  OK(etho_find_state(library, body, name, &found));
  return found;
}

static etho_status sendTest(etho_instance to, int64_t a) {
  etho_event test = 0;
  OK(etho_find_event(library, "test", &test));
  return etho_send(world, test, to, &(etho_argument){"a", {ETHO_INT, {.integer = a}}}, 1);
}

static const char* readFile(void* user, const char* path, etho_text* contents) {
  if (strcmp(path, "a.json") != 0) return "not in the pack";
  *contents = (etho_text){user, strlen(user)};
  return NULL;
}

static void testLoading(void) {
  const etho_file broken = {"a.json", TEXT("{\"etho\": 1, \"name\": \"a\", \"nodes\": {\n"
                                           "\"x\": {\"type\": \"game:Heel\"},\n\"y\": {\"type\": \"Nope\"}}}")};
  const etho_load_options pack = {.read = readFile, .user = "{\"etho\": 1, \"name\": \"a\", \"nodes\": {}}"};
  etho_library other = 0;
  etho_behavior foreign = 0;
  FAILS(etho_load(nodes, "a.json", &(etho_load_options){.files = &broken, .file_count = 1}, &other), ETHO_LOAD_FAILED,
        "a.json:2:");
  const etho_error* error = etho_last_error();
  CHECK(error->line == 2 && strcmp(error->node, "x") == 0 && strstr(error->hint, "game:Heal"));
  CHECK(error->next->line == 3 && error->next->next == NULL);
  FAILS(etho_load(nodes, "b.json", &pack, &other), ETHO_LOAD_FAILED, "not in the pack");
  OK(etho_load(nodes, "a.json", &pack, &other));

  begin(gameOptions(&game));
  OK(etho_find_behavior(other, "a", &foreign));
  FAILS(etho_spawn(world, foreign, NULL, NULL, NULL, 0, NULL), ETHO_BAD_HANDLE, "another library");
  OK(etho_destroy_library(other));
  FAILS(etho_find_behavior(other, "a", &foreign), ETHO_BAD_HANDLE, "stale");
  FAILS(etho_find_behavior(library, "a", &foreign), ETHO_NOT_FOUND, "no behavior 'a'");
}

static void testWrongDeclarations(void) {
  etho_node node = {.kind = ETHO_EVENT, .name = "On noise", .outputs = {{.name = "at", .type = "vec4"}}};
  FAILS(etho_declare_node(nodes, &node), ETHO_REFUSED, "no type 'vec4'");
  node.outputs[0].type = "vec2";
  FAILS(etho_declare_node(nodes, &node), ETHO_REFUSED, "prefix");
  node.name = "game:On noise";
  OK(etho_declare_node(nodes, &node));
  FAILS(etho_declare_node(nodes, &node), ETHO_REFUSED, "twice");
  FAILS(etho_declare_node(nodes, &(etho_node){.name = "game:Idle"}), ETHO_REFUSED, "'run' is null");
  FAILS(etho_declare_type(nodes, "entity", NULL), ETHO_REFUSED, "game:entity");
}

static void roundTrip(const char* name, etho_value value, const char* expected) {
  const char* text = NULL;
  etho_type type = 0;
  OK(etho_set(world, hero, variable(name), &value));
  value = get(name);
  OK(etho_variable_type(library, variable(name), &type));
  OK(etho_to_text(world, &value, &text));
  hear(&game, "%s", text);
  HEARD(&game, expected);
  CHECK(value.type == type);
}

static void testValues(void) {
  const etho_value point = {ETHO_VEC2, {.vector = {1, 2, 0}}};
  const etho_value path = {ETHO_LIST + ETHO_VEC2, {.list = {&point, 1}}};
  const etho_value word = {ETHO_TEXT, {.text = TEXT("é")}};
  etho_value value;
  etho_event hit = 0;
  begin(gameOptions(&game));
  roundTrip("health", (etho_value){ETHO_INT, {.integer = -7}}, "-7");
  roundTrip("alive", (etho_value){ETHO_BOOL, {.boolean = 4}}, "true");
  roundTrip("weight", (etho_value){ETHO_FLOAT, {.number = 0.5}}, "0.5");
  roundTrip("title", word, "é");
  roundTrip("aim", point, "(1, 2)");
  roundTrip("spot", (etho_value){ETHO_VEC3, {.vector = {1, 2, 3}}}, "(1, 2, 3)");
  roundTrip("friend", (etho_value){ETHO_INSTANCE, {.instance = hero}}, "hero");
  roundTrip("words", (etho_value){ETHO_LIST + ETHO_TEXT, {.list = {&word, 1}}}, "[é]");
  roundTrip("paths", (etho_value){2 * ETHO_LIST + ETHO_VEC2, {.list = {&path, 1}}}, "[[(1, 2)]]");
  CHECK(get("paths").as.list.items[0].as.list.items[0].as.vector.y == 2);
  OK(etho_set(world, 0, variable("score"), &(etho_value){ETHO_INT, {.integer = 3}}));
  CHECK(get("score").as.integer == 3);

  OK(etho_find_type("game:entity", &value.type));
  value.as.id = UINT64_MAX;
  OK(etho_find_event(library, "game:On hit", &hit));
  OK(etho_broadcast(world, hit, &(etho_argument){"by", value}, 1));
  CHECK(get("attacker").type == value.type && get("attacker").as.id == UINT64_MAX);

  FAILS(etho_set(world, hero, variable("health"), &word), ETHO_REFUSED, "needs an int");
  FAILS(etho_set(world, hero, variable("health"), &(etho_value){.type = 999}), ETHO_REFUSED, "type 999");
  FAILS(etho_set(world, hero, variable("title"), &(etho_value){ETHO_TEXT, {.text = {NULL, 1}}}), ETHO_REFUSED, "null");
  value = (etho_value){ETHO_LIST + ETHO_TEXT, {.list = {&value, 1}}};
  FAILS(etho_set(world, hero, variable("words"), &value), ETHO_REFUSED, "cannot hold");
}

static void testNodes(void) {
  begin(gameOptions(&game));
  OK(sendTest(hero, 4));
  OK(sendTest(hero, 1));
  HEARD(&game, "true;false;");
  OK(etho_key_down(world, "S"));
  HEARD(&game, "one;(1, 2);[x, y];");
  OK(etho_key_up(world, "H"));
  CHECK(get("health").as.integer == 5);
  FAILS(sendTest(hero, 99), ETHO_HOST_ERROR, "must be a bool");
  FAILS(etho_run_status(world), ETHO_HOST_ERROR, "in node 'bits'");
  CHECK(etho_last_error()->instance == hero && strcmp(etho_last_error()->instance_name, "hero") == 0);
}

static void onMove(void* context, const etho_move* move) {
  const char* name = NULL;
  OK(etho_state_name(library, move->from, &name));
  hear(context, "%s>", name);
  OK(etho_state_name(library, move->to, &name));
  hear(context, "%s;", name);
}

static void testStatesAndWaits(void) {
  const etho_value frames = {ETHO_INT, {.integer = 24}};
  etho_world_options options = gameOptions(&game);
  const etho_state* active = NULL;
  etho_machine body = 0;
  const char* label = NULL;
  bool isActive = false;
  options.on_move = onMove;
  begin(options);
  OK(etho_set_state(world, hero, state("acting"), false));
  HEARD(&game, ">idle;idle>acting;play bow;");
  OK(etho_is_active(world, hero, state("acting"), &isActive));
  OK(etho_describe_states(world, hero, &label));
  CHECK(isActive && strcmp(label, "body: acting") == 0);
  OK(etho_find_machine(world, "actor", "body", &body));
  OK(etho_active_states(world, hero, body, &active));
  CHECK(active[0] == state("acting") && active[1] == 0);

  FAILS(etho_complete(world, game.token, NULL, 0), ETHO_REFUSED, "needs 1");
  OK(etho_complete(world, game.token, &frames, 1));
  HEARD(&game, "24;");
  OK(etho_set_state(world, hero, state("acting"), true));
  HEARD(&game, "acting>acting;play bow;");
  OK(etho_set_state(world, hero, state("idle"), false));
  OK(etho_complete(world, game.token, &frames, 1));
  OK(etho_complete(world, world, &frames, 1));
  HEARD(&game, "cancelled;acting>idle;");
}

static void onStart(void* context, etho_instance instance) { hear(context, "start %d;", instance != 0); }
static void onEnd(void* context, etho_instance instance, void* object) {
  hear(context, "end %d;", instance == hero && object == &hero);
}

static void testInstances(void) {
  etho_world_options options = gameOptions(&game);
  etho_instance found = 0;
  etho_behavior behavior = 0;
  const char* name = NULL;
  void* object = NULL;
  double seconds = 0;
  bool exists = false;
  options.on_start = onStart;
  options.on_end = onEnd;
  begin(options);
  OK(etho_fixed_tick(world, 0.5));
  const etho_instance other = spawn(NULL);
  OK(etho_collide(world, hero, other));
  OK(etho_separate(world, hero, other));
  HEARD(&game, "start 1;fixed;start 1;enter;enter;exit;exit;");
  OK(etho_tick(world, 0.25));
  OK(etho_clock(world, &seconds));
  OK(etho_find_instance(world, "hero", &found));
  OK(etho_behavior_of(world, hero, &behavior));
  OK(etho_behavior_name(library, behavior, &name));
  OK(etho_object(world, hero, &object));
  CHECK(seconds == 0.25 && found == hero && strcmp(name, "actor") == 0 && object == &game);
  OK(etho_attach(world, hero, &hero));
  OK(etho_destroy(world, hero));
  HEARD(&game, "end 1;");

  spawn(NULL);
  OK(etho_exists(world, hero, &exists));
  CHECK(!exists);
  FAILS(etho_destroy(world, hero), ETHO_BAD_HANDLE, "has ended");
  FAILS(sendTest(hero, 1), ETHO_BAD_HANDLE, "has ended");
  FAILS(etho_get(world, hero, variable("health"), &(etho_value){0}), ETHO_BAD_HANDLE, "has ended");
  FAILS(etho_attach(world, world, NULL), ETHO_BAD_HANDLE, "something else");
}

static void testWrongCalls(void) {
  begin(gameOptions(&game));
  FAILS(etho_tick(0, 1), ETHO_BAD_HANDLE, "etho_tick: needs the handle of a world, not 0");
  FAILS(etho_tick(library, 1), ETHO_BAD_HANDLE, "not a library");
  FAILS(etho_set_state(world, hero, variable("health"), false), ETHO_BAD_HANDLE, "not a variable");
  FAILS(etho_tick(world, -1), ETHO_REFUSED, "dt");
  FAILS(etho_key_down(world, NULL), ETHO_REFUSED, "'key' is null");
  FAILS(etho_get(world, hero, variable("health"), NULL), ETHO_REFUSED, "'value' is null");
  FAILS(etho_complete(world, 0, NULL, 1), ETHO_REFUSED, "'outputs' is null");
  FAILS(etho_create_world(library, NULL, NULL), ETHO_REFUSED, "'world' is null");
  FAILS(etho_load(nodes, NULL, NULL, &library), ETHO_REFUSED, "'path' is null");
  OK(etho_key_down(world, "Q"));
  HEARD(&game, "bye;");
  FAILS(etho_start(world), ETHO_BAD_HANDLE, "stale");
  FAILS(etho_destroy_world(world), ETHO_BAD_HANDLE, "stale");
  world = 0;
}

static void* watch(void* unused) {
  while (etho_interrupt(world) == ETHO_OK) continue;
  return unused;
}

static void testErrors(void) {
  etho_world_options options = gameOptions(&game);
  pthread_t watchdog = 0;
  bool suspended = false;
  options.on_error = ETHO_ISOLATE;
  begin(options);
  OK(sendTest(hero, -1));
  OK(sendTest(spawn(NULL), 2));
  OK(etho_is_suspended(world, hero, &suspended));
  CHECK(suspended);
  OK(etho_resume(world, hero));
  OK(sendTest(hero, 1));
  HEARD(&game, "suspended at bits: no bits below zero;true;false;");

  options.on_error = ETHO_STOP;
  options.limits.steps = 77;
  begin(options);
  FAILS(etho_key_down(world, "L"), ETHO_ENDLESS_LOOP, "too many steps");

  options.limits.steps = INT64_MAX;
  begin(options);
  FAILS(etho_key_down(world, "I"), ETHO_INTERRUPTED, "interrupted");
  begin(options);
  CHECK(pthread_create(&watchdog, NULL, watch, NULL) == 0);
  FAILS(etho_key_down(world, "L"), ETHO_INTERRUPTED, "interrupted");
  OK(etho_destroy_world(world));
  CHECK(pthread_join(watchdog, NULL) == 0);
  world = 0;
}

static void runBackwards(void* context, int count, void (*task)(void*, int), void* data) {
  ++((Game*)context)->batches;
  while (count > 0) task(data, --count);
}

static void testCrowd(bool wide) {
  enum { Crowd = 30000 };
  static etho_vector positions[Crowd];
  etho_behavior mover = 0;
  memset(positions, 0, sizeof positions);
  begin((etho_world_options){.context = &game, .no_wide = (bool)!wide, .run_tasks = runBackwards, .threads = 2});
  OK(etho_find_behavior(library, "mover", &mover));
  for (int i = 0; i < Crowd; ++i) {
    const etho_argument speed = {"speed", {ETHO_VEC3, {.vector = {i, 1, -i}}}};
    OK(etho_spawn(world, mover, NULL, &positions[i], &speed, 1, NULL));
  }
  for (int tick = 0; tick < 3; ++tick) OK(etho_tick(world, 1));
  for (int i = 0; i < Crowd; ++i) CHECK(positions[i].x == 3 * i && positions[i].y == 3 && positions[i].z == -3 * i);
  CHECK((game.batches > 0) == wide);
}

static void testScenarios(void) {
  const etho_file wrong = {"wrong.json", TEXT("{\"etho\": 1, \"steps\": [{\"expect\": {\"log\": [\"never said\"]}}]}")};
  const char* manifest = NULL;
  OK(etho_manifest(nodes, &manifest));
  CHECK(strstr(manifest, "Plays a clip to its end.") && strstr(manifest, "game:entity"));
  OK(etho_run_scenario(nodes, "heal.scenario.json", NULL, NULL));
  FAILS(etho_run_scenario(nodes, "wrong.json", &(etho_load_options){.files = &wrong, .file_count = 1}, NULL),
        ETHO_SCENARIO_FAILED, "never said");
}

int main(void) {
  nodes = gameNodes();
  testWrongDeclarations();
  OK(etho_load(nodes, "actor.etho.json", NULL, &library));
  testLoading();
  testValues();
  testStatesAndWaits();
  testInstances();
  testWrongCalls();
  testErrors();
  testCrowd(false);
  testCrowd(true);
  testNodes();
  testScenarios();

  begin(gameOptions(&game));
  OK(etho_destroy_nodes(nodes));
  OK(etho_destroy_library(library));
  OK(etho_key_down(world, "S"));
  HEARD(&game, "one;(1, 2);[x, y];");
  OK(etho_destroy_world(world));
  return 0;
}
