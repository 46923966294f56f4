/* Saves, reloads, rolls back and records through the C API. */
#include <stdio.h>
#include <string.h>

#include "game.h"

static etho_nodes nodes;
static etho_library library;
static etho_library edited; /* With other numbers for behaviors, no `title`, and other states. */
static Game game;
static etho_world world;
static etho_instance dancer;
static etho_snapshot snapshot;
static char kept[8192];

static const char* stamp(const etho_call* call, const etho_value* in, etho_value* out) {
  (void)in, (void)out;
  if (call->resimulating) hear(call->context, "again ");
  hear(call->context, "stamp;");
  return NULL;
}

static void checkThatAllIsRefused(void) {
  etho_text save;
  uint64_t hash = 0;
  FAILS(etho_save(world, ETHO_JSON, &save), ETHO_REFUSED, "middle of another call");
  FAILS(etho_load_save(world, (etho_text){"{}", 2}, NULL, NULL, NULL), ETHO_REFUSED, "middle of another call");
  FAILS(etho_reload(world, library, NULL), ETHO_REFUSED, "middle of another call");
  FAILS(etho_reload(world, edited, NULL), ETHO_REFUSED, "middle of another call");
  FAILS(etho_take_snapshot(world, snapshot), ETHO_REFUSED, "middle of another call");
  FAILS(etho_roll_back(world, snapshot), ETHO_REFUSED, "middle of another call");
  FAILS(etho_hash(world, &hash), ETHO_REFUSED, "middle of another call");
  FAILS(etho_start_recording(world), ETHO_REFUSED, "middle of another call");
}

static int64_t stepsOf(etho_instance instance) {
  etho_variable steps = 0;
  etho_value value;
  OK(etho_find_variable(world, "dancer", "steps", &steps));
  OK(etho_get(world, instance, steps, &value));
  return value.as.integer;
}

static const char* meddle(const etho_call* call, const etho_value* in, etho_value* out) {
  (void)in, (void)out;
  checkThatAllIsRefused();
  hear(call->context, "%d steps;", (int)stepsOf(call->self));
  return NULL;
}

static void onMove(void* context, const etho_move* move) {
  const char* name = NULL;
  OK(etho_state_name(world, move->to, &name));
  hear(context, "to %s;", name);
}

static etho_instance spawn(const char* name) {
  etho_behavior behavior = 0;
  etho_instance instance = 0;
  OK(etho_find_behavior(world, "dancer", &behavior));
  OK(etho_spawn(world, behavior, name, &game, NULL, 0, &instance));
  return instance;
}

static void create(etho_library graphs) {
  etho_world_options options = gameOptions(&game);
  options.on_move = onMove;
  if (world != 0) OK(etho_destroy_world(world));
  memset(&game, 0, sizeof game);
  OK(etho_create_world(graphs, &options, &world));
}

/* One step in, and waiting for its bow to end. */
static void begin(void) {
  create(library);
  dancer = spawn("ann");
  OK(etho_tick(world, 1));
  OK(etho_key_down(world, "B"));
  HEARD(&game, "to idle;stamp;to bowing;play bow;");
}

static etho_text save(etho_save_format format) {
  etho_text bytes;
  OK(etho_save(world, format, &bytes));
  CHECK(bytes.size <= sizeof kept);
  return (etho_text){memcpy(kept, bytes.data, bytes.size), bytes.size};
}

static uint64_t hash(void) {
  uint64_t value = 0;
  OK(etho_hash(world, &value));
  return value;
}

static void* objectOf(etho_instance instance) {
  void* object = NULL;
  OK(etho_object(world, instance, &object));
  return object;
}

static void testANewWorldGoesOn(etho_save_format format) {
  const etho_report* report = NULL;
  const etho_pending_call* calls = NULL;
  const etho_instance* instances = NULL;
  size_t count = 0;
  bool pending = false;
  begin();
  const etho_text saved = save(format);
  const uint64_t before = hash();
  const etho_token token = game.token;
  CHECK((saved.data[0] == '{') == (format == ETHO_JSON));

  create(library);
  OK(etho_load_save(world, saved, NULL, NULL, &report));
  HEARD(&game, "");
  CHECK(hash() == before && !report->has_losses && report->entry_count == 0 && report->text[0] == '\0');
  CHECK(report->handover_count == 1 && report->handovers[0].before == 0 && report->handovers[0].after == dancer);
  OK(etho_instances(world, &instances, &count));
  CHECK(count == 1 && instances[0] == dancer && objectOf(dancer) == NULL);
  OK(etho_pending_calls(world, &calls, &count));
  CHECK(count == 1 && calls[0].token == token && calls[0].instance == dancer && !strcmp(calls[0].node, "game:Play"));
  OK(etho_is_pending(world, token, &pending));
  CHECK(pending);
  OK(etho_complete(world, token, &(etho_value){ETHO_INT, {.integer = 24}}, 1));
  HEARD(&game, "24;");
  OK(etho_is_pending(world, token, &pending));
  OK(etho_pending_calls(world, &calls, &count));
  CHECK(!pending && count == 0);
}

static void attachToNew(void* context, const etho_report* report) {
  OK(etho_attach(world, report->handovers[0].after, context));
}

static void testObjectsAreAttachedAsALoadTakesPlace(void) {
  begin();
  const etho_text saved = save(ETHO_CBOR);
  create(library);
  OK(etho_on_restore(world, attachToNew));
  OK(etho_load_save(world, saved, NULL, NULL, NULL));
  CHECK(objectOf(dancer) == &game);
}

static void testALoadRevivesAndHandsOver(void) {
  const etho_report* report = NULL;
  etho_text bytes;
  begin();
  const etho_text saved = save(ETHO_JSON);
  const etho_instance late = spawn(NULL);
  FAILS(etho_key_down(world, "X"), ETHO_DIVISION_BY_ZERO, "trip");
  FAILS(etho_save(world, ETHO_JSON, &bytes), ETHO_DIVISION_BY_ZERO, "trip");
  FAILS(etho_reload(world, edited, NULL), ETHO_DIVISION_BY_ZERO, "trip");
  OK(etho_load_save(world, saved, NULL, NULL, &report));
  OK(etho_run_status(world));
  CHECK(report->handover_count == 1 && report->handovers[0].before == late && report->handovers[0].after == 0);
  CHECK(report->handovers[0].object == &game && objectOf(dancer) == &game);
}

static void testBadSavesChangeNothing(void) {
  static const char kNewer[] = "{\"etho_save\": 999}";
  etho_text bytes;
  begin();
  const etho_text saved = save(ETHO_CBOR);
  OK(etho_tick(world, 1));
  const uint64_t before = hash();
  for (size_t size = 0; size < saved.size; size += 7)
    FAILS(etho_load_save(world, (etho_text){saved.data, size}, NULL, NULL, NULL), ETHO_BAD_SAVE, "save");
  FAILS(etho_load_save(world, (etho_text){kNewer, strlen(kNewer)}, NULL, NULL, NULL), ETHO_SAVE_TOO_NEW, "newer Etho");
  FAILS(etho_load_save(world, (etho_text){NULL, 1}, NULL, NULL, NULL), ETHO_REFUSED, "null");
  FAILS(etho_save(world, ETHO_JSON, NULL), ETHO_REFUSED, "'save' is null");
  FAILS(etho_save(library, ETHO_JSON, &bytes), ETHO_BAD_HANDLE, "a world");
  FAILS(etho_hash(world, NULL), ETHO_REFUSED, "null");
  FAILS(etho_instances(world, NULL, NULL), ETHO_REFUSED, "null");
  FAILS(etho_pending_calls(world, NULL, NULL), ETHO_REFUSED, "null");
  CHECK(hash() == before);
  OK(etho_key_down(world, "M"));
  HEARD(&game, "stamp;2 steps;");
}

static bool answer(void* yes, const etho_report* report) {
  const char* manifest = NULL;
  CHECK(report->has_losses && report->entries[0].is_loss && strstr(report->text, "lost: dancer.title: ") != NULL);
  OK(etho_manifest(nodes, &manifest)); /* Replaces the text that etho_save gave. */
  checkThatAllIsRefused();
  return *(bool*)yes;
}

static void testLossesMustBeAccepted(void) {
  const etho_report* report = NULL;
  etho_text saved;
  bool yes = false;
  bool named = false;
  begin();
  saved = save(ETHO_JSON);
  create(edited);
  FAILS(etho_load_save(world, saved, NULL, NULL, &report), ETHO_WOULD_LOSE_DATA, "renamed");
  FAILS(etho_load_save(world, saved, answer, &yes, &report), ETHO_WOULD_LOSE_DATA, "cannot keep");
  CHECK(report == NULL);

  begin();
  OK(etho_save(world, ETHO_JSON, &saved));
  create(edited);
  OK(etho_start_recording(world));
  yes = true;
  OK(etho_load_save(world, saved, answer, &yes, &report));
  HEARD(&game, "to resting;1 steps;");
  for (size_t i = 0; i < report->entry_count; ++i) {
    const etho_report_entry entry = report->entries[i];
    named |= strcmp(entry.subject, "dancer.title") == 0 && entry.count == 1 && strstr(report->text, entry.message);
  }
  CHECK(named);
}

static void testAReloadChangesTheHandles(void) {
  const etho_report* report = NULL;
  etho_variable old = 0;
  etho_variable steps = 0;
  etho_value value;
  begin();
  OK(etho_find_variable(library, "dancer", "steps", &old));
  OK(etho_take_snapshot(world, snapshot));
  FAILS(etho_reload(world, nodes, NULL), ETHO_BAD_HANDLE, "a library");
  OK(etho_reload(world, library, &report));
  CHECK(report->entry_count == 0 && report->handover_count == 0);
  OK(etho_get(world, dancer, old, &value));
  FAILS(etho_roll_back(world, snapshot), ETHO_REFUSED, "before a load or a reload");

  OK(etho_reload(world, edited, &report));
  HEARD(&game, "cancelled;to resting;1 steps;");
  CHECK(report->has_losses && report->handover_count == 1 && report->handovers[0].before == dancer);
  const etho_instance after = report->handovers[0].after;
  OK(etho_find_variable(edited, "dancer", "steps", &steps));
  OK(etho_get(world, after, steps, &value));
  CHECK(value.as.integer == 1 && objectOf(after) == &game);
  FAILS(etho_get(world, after, old, &value), ETHO_BAD_HANDLE, "before a reload");
  FAILS(etho_get(world, dancer, steps, &value), ETHO_BAD_HANDLE, "instance");
}

static bool isResimulating(void) {
  bool resimulating = false;
  OK(etho_is_resimulating(world, &resimulating));
  return resimulating;
}

static void testRollback(void) {
  etho_snapshot empty = 0;
  size_t size = 0;
  begin();
  OK(etho_take_snapshot(world, snapshot));
  OK(etho_snapshot_size(snapshot, &size));
  OK(etho_tick(world, 1));
  const uint64_t ahead = hash();
  OK(etho_roll_back(world, snapshot));
  CHECK(size > 0 && isResimulating() && hash() != ahead);
  OK(etho_tick(world, 1));
  CHECK(!isResimulating() && hash() == ahead);
  OK(etho_tick(world, 1));
  OK(etho_set_resimulating(world, true));
  OK(etho_tick(world, 1));
  HEARD(&game, "stamp;again stamp;stamp;again stamp;");

  OK(etho_destroy(world, dancer));
  spawn(NULL);
  FAILS(etho_key_down(world, "X"), ETHO_DIVISION_BY_ZERO, "trip");
  OK(etho_roll_back(world, snapshot));
  CHECK(stepsOf(dancer) == 1 && objectOf(dancer) == &game);

  OK(etho_create_snapshot(&empty));
  FAILS(etho_roll_back(world, empty), ETHO_REFUSED, "empty");
  OK(etho_destroy_snapshot(empty));
  FAILS(etho_take_snapshot(world, empty), ETHO_BAD_HANDLE, "stale");
  FAILS(etho_roll_back(world, library), ETHO_BAD_HANDLE, "a snapshot, not a library");
  begin();
  FAILS(etho_roll_back(world, snapshot), ETHO_REFUSED, "another world");
}

static const char* readBesideRecording(void* recording, const char* path, etho_text* contents) {
  FILE* file = fopen(path, "rb");
  *contents = file != NULL ? (etho_text){kept, fread(kept, 1, sizeof kept, file)} : *(etho_text*)recording;
  if (file != NULL) fclose(file);
  return NULL;
}

static etho_status replay(void) {
  const char* json = NULL;
  OK(etho_recorded_scenario(world, "run.scenario.json", &json));
  etho_text recording = {json, strlen(json)};
  return etho_run_scenario(nodes, "run.scenario.json",
                           &(etho_load_options){.read = readBesideRecording, .user = &recording}, NULL);
}

static void testRecording(void) {
  const char* json = NULL;
  begin();
  FAILS(etho_recorded_scenario(world, "run.scenario.json", &json), ETHO_REFUSED, "not being recorded");
  OK(etho_start_recording(world));
  OK(etho_tick(world, 1));
  OK(etho_complete(world, game.token, &(etho_value){ETHO_INT, {.integer = 24}}, 1));
  OK(replay());
  FAILS(etho_key_down(world, "X"), ETHO_DIVISION_BY_ZERO, "trip");
  FAILS(replay(), ETHO_SCENARIO_FAILED, "division-by-zero");
  FAILS(etho_recorded_scenario(world, NULL, &json), ETHO_REFUSED, "'path' is null");
  OK(etho_stop_recording(world));
  FAILS(etho_recorded_scenario(world, "run.scenario.json", &json), ETHO_REFUSED, "not being recorded");
}

static void testARecordingLearnsTheNodesOfAReload(void) {
  static const char kGraph[] =
      "{\"etho\": 1, \"name\": \"dancer\", \"nodes\": {"
      "\"update\": {\"type\": \"On update\", \"then\": \"late\"}, \"late\": {\"type\": \"game:Late\"}}}";
  const etho_file file = {"late.etho.json", {kGraph, sizeof kGraph - 1}};
  const char* json = NULL;
  etho_library late = 0;
  begin();
  OK(etho_start_recording(world));
  OK(etho_declare_node(nodes, &(etho_node){.name = "game:Late", .run = stamp}));
  OK(etho_load(nodes, file.path, &(etho_load_options){.files = &file, .file_count = 1}, &late));
  OK(etho_reload(world, late, NULL));
  OK(etho_destroy_library(late));
  OK(etho_tick(world, 1));
  OK(etho_recorded_scenario(world, "run.scenario.json", &json));
  CHECK(strstr(json, "game:Late") != NULL);
}

int main(void) {
  nodes = gameNodes();
  OK(etho_declare_node(nodes, &(etho_node){.name = "game:Stamp", .run = stamp, .writes_own = {"floor"}}));
  OK(etho_declare_node(nodes, &(etho_node){.name = "game:Meddle", .run = meddle}));
  OK(etho_declare_node(nodes, &(etho_node){.name = "game:Rest", .run = meddle}));
  OK(etho_load(nodes, "dancer.etho.json", NULL, &library));
  OK(etho_load(nodes, "dancer_edited.etho.json", NULL, &edited));
  OK(etho_create_snapshot(&snapshot));
  testANewWorldGoesOn(ETHO_JSON);
  testANewWorldGoesOn(ETHO_CBOR);
  testObjectsAreAttachedAsALoadTakesPlace();
  testALoadRevivesAndHandsOver();
  testBadSavesChangeNothing();
  testLossesMustBeAccepted();
  testAReloadChangesTheHandles();
  testRollback();
  testRecording();
  testARecordingLearnsTheNodesOfAReload();
  OK(etho_destroy_world(world));
  OK(etho_destroy_snapshot(snapshot));
  OK(etho_destroy_library(edited));
  OK(etho_destroy_library(library));
  OK(etho_destroy_nodes(nodes));
  return 0;
}
