/* A host in C, built with the flags that pkg-config gives. */
#include <etho/etho.h>
#include <stdio.h>

static const char kGraph[] =
    "{\"etho\": 1, \"name\": \"hello\", \"nodes\": {"
    "\"start\": {\"type\": \"On start\", \"then\": \"greet\"},"
    "\"greet\": {\"type\": \"Log\", \"in\": {\"message\": \"Hello from C\"}}}}";

static void printLine(void* context, const char* line, size_t size) { fprintf(context, "%.*s\n", (int)size, line); }

int main(void) {
  const etho_file file = {"hello.etho.json", {kGraph, sizeof kGraph - 1}};
  const etho_load_options load = {.files = &file, .file_count = 1};
  const etho_world_options options = {.context = stdout, .on_log = printLine};
  etho_nodes nodes = 0;
  etho_library library = 0;
  etho_behavior hello = 0;
  etho_world world = 0;
  if (etho_create_nodes(&nodes) || etho_load(nodes, file.path, &load, &library) ||
      etho_find_behavior(library, "hello", &hello) || etho_create_world(library, &options, &world) ||
      etho_spawn(world, hello, NULL, NULL, NULL, 0, NULL) || etho_destroy_world(world) ||
      etho_destroy_library(library) || etho_destroy_nodes(nodes)) {
    fputs(etho_last_error()->report, stderr);
    return 1;
  }
  return 0;
}
