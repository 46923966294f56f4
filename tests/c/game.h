/* The host that the tests play: its nodes, and what it has heard. */
#pragma once

#include <etho/etho.h>

typedef struct Game {
  char heard[2048];
  etho_token token;
  int batches;
} Game;

/* Each ends the program, and names the line, unless the outcome is as expected. */
#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == ETHO_OK)
#define FAILS(call, status, words) CHECK((call) == (status) && lastErrorSays(words))
#define HEARD(game, text) CHECK(takeHeard(game, text))

void check(bool holds, const char* what, const char* file, int line);
bool lastErrorSays(const char* words);
bool takeHeard(Game* game, const char* expected);
void hear(Game* game, const char* format, ...);

etho_nodes gameNodes(void);
etho_world_options gameOptions(Game* game);
