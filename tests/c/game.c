#include "game.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void check(bool holds, const char* what, const char* file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s\nthe last error: %s", file, line, what, etho_last_error()->report);
  exit(1);
}

bool lastErrorSays(const char* words) { return strstr(etho_last_error()->report, words) != NULL; }

bool takeHeard(Game* game, const char* expected) {
  const bool same = strcmp(game->heard, expected) == 0;
  if (!same) fprintf(stderr, "heard: %s\n", game->heard);
  game->heard[0] = '\0';
  return same;
}

void hear(Game* game, const char* format, ...) {
  const size_t used = strlen(game->heard);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(game->heard + used, sizeof game->heard - used, format, arguments);
  va_end(arguments);
}

#define NODE(name) static const char* name(const etho_call* call, const etho_value* in, etho_value* out)
#define UNUSED (void)call, (void)in, (void)out

NODE(position) {
  UNUSED;
  out[0].as.vector = *(const etho_vector*)call->object;
  return NULL;
}

NODE(place) {
  UNUSED;
  *(etho_vector*)call->object = in[0].as.vector;
  return NULL;
}

NODE(bits) {
  UNUSED;
  if (in[0].as.integer < 0) return "no bits below zero";
  out[0].as.boolean = in[0].as.integer & in[1].as.integer;
  if (in[0].as.integer == 99) out[0].type = ETHO_FLOAT;
  return NULL;
}

/* Gives its inputs back in another order, still pointing into them. */
NODE(swap) {
  UNUSED;
  out[0] = in[2];
  out[1] = in[0];
  out[2] = in[1];
  return NULL;
}

NODE(play) {
  UNUSED;
  ((Game*)call->context)->token = call->token;
  hear(call->context, "play %.*s;", (int)in[0].as.text.size, in[0].as.text.data);
  return NULL;
}

static void cancel(const etho_call* call) {
  CHECK(call->token == ((Game*)call->context)->token);
  hear(call->context, "%s;", (const char*)call->user);
}

NODE(heal) {
  etho_variable health = 0;
  etho_value value;
  UNUSED;
  OK(etho_find_variable(call->world, "actor", "health", &health));
  OK(etho_get(call->world, call->self, health, &value));
  value.as.integer += 5;
  OK(etho_set(call->world, call->self, health, &value));
  CHECK(etho_tick(call->world, 1) == ETHO_REFUSED);
  return NULL;
}

NODE(interrupt) {
  UNUSED;
  OK(etho_interrupt(call->world));
  return NULL;
}

NODE(quit) {
  UNUSED;
  OK(etho_destroy_world(call->world));
  return NULL;
}

etho_nodes gameNodes(void) {
  static const etho_node kNodes[] = {
      {.kind = ETHO_PURE,
       .name = "game:Position",
       .outputs = {{.name = "value", .type = "vec3"}},
       .run = position,
       .reads_own = {"position"},
       .never_fails = true},
      {.name = "game:Place",
       .inputs = {{.name = "at", .type = "vec3"}},
       .run = place,
       .writes_own = {"position"},
       .never_fails = true},
      {.kind = ETHO_PURE,
       .name = "game:Bits",
       .inputs = {{.name = "a", .type = "int"}, {"mask", "int", {ETHO_INT, {.integer = 6}}}},
       .outputs = {{.name = "value", .type = "bool"}},
       .run = bits,
       .touches_nothing = true},
      {.name = "game:Swap",
       .inputs = {{.name = "a", .type = "text"}, {.name = "b", .type = "vec2"}, {.name = "c", .type = "list<text>"}},
       .outputs = {{.name = "c", .type = "list<text>"}, {.name = "a", .type = "text"}, {.name = "b", .type = "vec2"}},
       .run = swap},
      {.kind = ETHO_LATENT,
       .name = "game:Play",
       .help = "Plays a clip to its end.",
       .inputs = {{.name = "clip", .type = "text"}},
       .outputs = {{.name = "frames", .type = "int"}},
       .run = play,
       .on_cancel = cancel,
       .user = "cancelled"},
      {.kind = ETHO_EVENT, .name = "game:On hit", .outputs = {{.name = "by", .type = "game:entity"}}},
      {.name = "game:Heal", .run = heal},
      {.name = "game:Interrupt", .run = interrupt},
      {.name = "game:Quit", .run = quit},
  };
  etho_nodes nodes = 0;
  OK(etho_create_nodes(&nodes));
  OK(etho_declare_type(nodes, "game:entity", NULL));
  for (size_t i = 0; i < sizeof kNodes / sizeof *kNodes; ++i) OK(etho_declare_node(nodes, &kNodes[i]));
  return nodes;
}

static void onLog(void* game, const char* line, size_t size) { hear(game, "%.*s;", (int)size, line); }

static void onSuspend(void* game, const etho_error* error) {
  CHECK(error->status == ETHO_HOST_ERROR && error->instance != 0);
  hear(game, "suspended at %s: %s;", error->node, error->message);
}

etho_world_options gameOptions(Game* game) {
  return (etho_world_options){.context = game, .on_log = onLog, .on_suspend = onSuspend};
}
