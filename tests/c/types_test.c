/* Carries quats, colors, maps, structs and typed handles through the C API. */
#include <string.h>

#include "game.h"

static const char* flip(const etho_call* call, const etho_value* in, etho_value* out) {
  const etho_quat turn = in[0].as.quat;
  (void)call;
  CHECK(out[0].as.quat.x == 0 && out[0].as.quat.w == 1);
  out[0].as.quat = (etho_quat){turn.w, turn.z, turn.y, turn.x};
  return NULL;
}

static const char* lastTint(const etho_call* call, const etho_value* in, etho_value* out) {
  (void)call;
  out[0] = in[0].as.map.entries[2 * in[0].as.map.count - 1];
  return NULL;
}

static void keepLine(void* context, const char* line, size_t size) { hear(context, "%.*s", (int)size, line); }

static etho_value text(const char* words) { return (etho_value){ETHO_TEXT, {.text = {words, strlen(words)}}}; }

static etho_variable variable(etho_library library, const char* name) {
  etho_variable found = 0;
  OK(etho_find_variable(library, "keeper", name, &found));
  return found;
}

static etho_library load(etho_value names) {
  etho_nodes nodes = 0;
  etho_library library = 0;
  const char* manifest = NULL;
  OK(etho_create_nodes(&nodes));
  OK(etho_declare_node(nodes, &(etho_node){.kind = ETHO_PURE,
                                           .name = "test:Flip",
                                           .inputs = {{"turn", "quat", {ETHO_QUAT, {.quat = {0, 0, 0, 1}}}}},
                                           .outputs = {{.name = "value", .type = "quat"}},
                                           .run = flip}));
  OK(etho_declare_node(nodes, &(etho_node){.kind = ETHO_PURE,
                                           .name = "test:Tint",
                                           .inputs = {{"names", "map<text, color>", names}},
                                           .outputs = {{.name = "value", .type = "color"}},
                                           .run = lastTint}));
  OK(etho_manifest(nodes, &manifest));
  CHECK(strstr(manifest, "[0.0,0.0,0.0,1.0]") && strstr(manifest, "[[\"sky\",[0.0,0.5,1.0,1.0]]]"));
  OK(etho_load(nodes, "keeper.etho.json", NULL, &library));
  OK(etho_destroy_nodes(nodes));
  return library;
}

int main(void) {
  static Game game;
  const etho_value entries[] = {text("sky"), {ETHO_COLOR, {.color = {0, 0.5, 1, 1}}}};
  etho_value names = {0, {.map = {entries, 1}}};
  OK(etho_find_type("map<text, color>", &names.type));
  const etho_library library = load(names);

  etho_world world = 0;
  etho_behavior behavior = 0;
  etho_instance keeper = 0;
  const etho_argument with[] = {{"turn", {ETHO_QUAT, {.quat = {1, 2, 3, 4}}}}, {"names", names}};
  OK(etho_create_world(library, &(etho_world_options){.context = &game, .on_log = keepLine}, &world));
  OK(etho_find_behavior(library, "keeper", &behavior));
  OK(etho_spawn(world, behavior, NULL, NULL, with, 2, &keeper));

  etho_event store = 0;
  etho_type_info info;
  etho_value fields[] = {{ETHO_INT, {.integer = 2}}, text("axe"), {ETHO_INSTANCE, {.instance = keeper}}};
  etho_argument item = {"item", {0, {.list = {fields, 3}}}};
  OK(etho_find_event(library, "store", &store));
  FAILS(etho_parameter_type(library, store, "thing", &item.value.type), ETHO_NOT_FOUND, "no parameter 'thing'");
  OK(etho_parameter_type(library, store, "item", &item.value.type));
  OK(etho_describe_type(item.value.type, &info));
  CHECK(strcmp(info.name, "Item") == 0 && !info.is_map && info.field_count == 3);
  CHECK(strcmp(info.fields[0].name, "count") == 0 && info.fields[2].type == ETHO_INSTANCE);
  OK(etho_send(world, store, keeper, &item, 1));
  HEARD(&game, "(4, 3, 2, 1) (0, 0.5, 1, 1) 4");

  etho_value value;
  OK(etho_get(world, keeper, variable(library, "turn"), &value));
  CHECK(value.type == ETHO_QUAT && value.as.quat.x == 1 && value.as.quat.w == 4);
  OK(etho_get(world, keeper, variable(library, "stock"), &value));
  OK(etho_describe_type(value.type, &info));
  CHECK(info.is_map && info.fields[1].type == item.value.type && value.as.map.count == 1);
  CHECK(value.as.map.entries[1].as.list.items[2].as.instance == keeper);
  OK(etho_set(world, keeper, variable(library, "stock"), &value));

  FAILS(etho_describe_type(999, &info), ETHO_REFUSED, "type 999");
  names.as.map.entries = fields;
  FAILS(etho_set(world, keeper, variable(library, "names"), &names), ETHO_REFUSED, "an int in place of a text");
  item.value.as.list.count = 2;
  FAILS(etho_send(world, store, keeper, &item, 1), ETHO_REFUSED, "3 fields, not 2");
  item.value.as.list.count = 3;
  fields[2].as.instance = 0;
  FAILS(etho_send(world, store, keeper, &item, 1), ETHO_NO_INSTANCE, "cannot read 'turn'");

  OK(etho_destroy_world(world));
  OK(etho_destroy_library(library));
  return 0;
}
