/* Etho's C API, in C99. docs/c-api.md explains it.
 *
 * A function that returns a status gives its result through its last parameter, and only on ETHO_OK. What it is given
 * is copied. A text, list, map, struct or array that it gives lasts until this thread's next call that gives one.
 * Zeros are the defaults in every struct. */
#ifndef ETHO_ETHO_H
#define ETHO_ETHO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Handles. 0 is none, and each use is checked. */

typedef uint64_t etho_nodes;
typedef uint64_t etho_library;
typedef uint64_t etho_world;    /* One thread at a time may use it. */
typedef uint64_t etho_snapshot; /* To use or destroy it counts as a use of the world that it was last taken of. */

/* Each is good for all the worlds of the library that it came from. */
typedef uint64_t etho_behavior;
typedef uint64_t etho_variable;
typedef uint64_t etho_machine;
typedef uint64_t etho_state;
typedef uint64_t etho_event;

/* Each is good for the world that it came from. */
typedef uint64_t etho_instance;
typedef uint64_t etho_token; /* One wait of a latent node. */

/* Errors */

typedef enum etho_status {
  ETHO_OK,

  /* The call did nothing. */
  ETHO_REFUSED,
  ETHO_BAD_HANDLE, /* Stale, of another kind, or of another library. */
  ETHO_NOT_FOUND,
  ETHO_LOAD_FAILED,
  ETHO_SCENARIO_FAILED,

  /* Run errors. One that a call returns has stopped the world, and later calls return it again. */
  ETHO_ENDLESS_LOOP,
  ETHO_TOO_DEEP,
  ETHO_OUT_OF_MEMORY,
  ETHO_DIVISION_BY_ZERO,
  ETHO_OUT_OF_RANGE,
  ETHO_UNKNOWN_STATE,
  ETHO_NO_INSTANCE,
  ETHO_HOST_ERROR,
  ETHO_INTERRUPTED,

  /* Of etho_load_save, which did nothing. */
  ETHO_BAD_SAVE,
  ETHO_SAVE_TOO_NEW,
  ETHO_WOULD_LOSE_DATA
} etho_status;

/* A text that does not apply is empty, never null. */
typedef struct etho_error {
  etho_status status;
  const char* report; /* As a compiler would print it, over several lines. */
  const char* message;
  const char* hint;
  const char* file;
  int line, column; /* From 1. */
  const char* behavior;
  const char* node;
  const char* instance_name;
  etho_instance instance;
  const struct etho_error* next; /* A load can have several. */
} etho_error;

/* Of this thread's last call that failed, and good until its next. Never null. */
const etho_error* etho_last_error(void);

/* Values */

/* Host types, maps and structs get numbers of their own, which last as long as the process. */
typedef uint32_t etho_type;
enum { ETHO_BOOL = 1, ETHO_INT, ETHO_FLOAT, ETHO_TEXT, ETHO_VEC2, ETHO_VEC3, ETHO_QUAT, ETHO_COLOR, ETHO_INSTANCE };
enum { ETHO_LIST = 0x100000 }; /* ETHO_LIST + ETHO_INT is list<int>; add it again for list<list<int>>. */

/* UTF-8, with no terminator. */
typedef struct etho_text {
  const char* data;
  size_t size;
} etho_text;

typedef struct etho_vector {
  double x, y, z; /* A vec2 has no z. */
} etho_vector;

typedef struct etho_quat {
  double x, y, z, w;
} etho_quat;

typedef struct etho_color {
  double r, g, b, a;
} etho_color;

typedef struct etho_value {
  etho_type type;
  union {
    int64_t integer;
    int64_t boolean;
    double number;
    etho_vector vector;
    etho_quat quat;
    etho_color color;
    etho_instance instance; /* An instance<guard> too, whose type is ETHO_INSTANCE. */
    uint64_t id;            /* Of a host's type. */
    etho_text text;
    struct {
      const struct etho_value* items;
      size_t count;
    } list; /* Also a struct's fields, in the order that etho_describe_type gives. */
    struct {
      const struct etho_value* entries; /* Each is two values: a key, then its value. */
      size_t count;
    } map;
  } as;
} etho_value;

typedef struct etho_argument {
  const char* name;
  etho_value value;
} etho_argument;

/* As a file spells it: "vec2", "list<game:entity>", "map<text, int>". A struct belongs to a library, so its type
 * comes from etho_variable_type or etho_parameter_type. */
etho_status etho_find_type(const char* name, etho_type* type);

typedef struct etho_field {
  const char* name;
  etho_type type;
} etho_field;

typedef struct etho_type_info {
  const char* name;
  bool is_map;
  const etho_field* fields; /* A struct's, or a map's "key" and "value". They last as long as the process. */
  size_t field_count;
} etho_type_info;

etho_status etho_describe_type(etho_type type, etho_type_info* info);

/* The host's nodes */

typedef struct etho_call {
  void* user;       /* etho_node.user */
  void* context;    /* etho_world_options.context */
  void* object;     /* What is attached to the instance. */
  etho_world world; /* 0 in the function of a node that declares what it touches. */
  etho_instance self;
  etho_token token;  /* Of a latent node. */
  bool resimulating; /* As etho_is_resimulating gives it. */
} etho_call;

/* The outputs come with their types set and their values zero, but for a quat's w of 1. Returns null, or why the node
 * failed. That text, and all that `out` points to, is copied after the function returns, so it cannot be on its stack.
 */
typedef const char* (*etho_function)(const etho_call* call, const etho_value* in, etho_value* out);

typedef enum etho_node_kind { ETHO_EXEC, ETHO_PURE, ETHO_EVENT, ETHO_LATENT } etho_node_kind;

enum { ETHO_MAX_PORTS = 16 };

typedef struct etho_port {
  const char* name;
  const char* type;
  etho_value by_default; /* An input with none is required. */
} etho_port;

/* Each array ends at its first null name. */
typedef struct etho_node {
  etho_node_kind kind;
  const char* name; /* With a prefix: "game:Raycast". */
  const char* help;
  etho_port inputs[ETHO_MAX_PORTS];
  etho_port outputs[ETHO_MAX_PORTS];        /* A pure node has one, which graphs know as "value". */
  etho_function run;                        /* An event has none. A latent node's begins the wait, and has no `out`. */
  void (*on_cancel)(const etho_call* call); /* A latent node's wait has ended without being completed. */
  void* user;

  /* Any of these is a promise to touch nothing else, which lets crowds run wide and on threads. */
  bool touches_nothing;
  const char* reads_own[ETHO_MAX_PORTS];
  const char* writes_own[ETHO_MAX_PORTS];
  const char* reads[ETHO_MAX_PORTS];

  /* What `run` returns is ignored. A node that writes runs wide only with this. */
  bool never_fails;
} etho_node;

/* It starts with the standard nodes. Libraries outlive it. */
etho_status etho_create_nodes(etho_nodes* nodes);
etho_status etho_destroy_nodes(etho_nodes nodes);

/* An id of 8 bytes, named like "game:entity". `type` may be null. */
etho_status etho_declare_type(etho_nodes nodes, const char* name, etho_type* type);
etho_status etho_declare_node(etho_nodes nodes, const etho_node* node);

/* Libraries */

typedef struct etho_file {
  const char* path;
  etho_text contents;
} etho_file;

/* Files come from `read` if it is set, else from `files` if there are any, else from the disk. */
typedef struct etho_load_options {
  const etho_file* files;
  size_t file_count;

  /* Returns null, or why the file cannot be had. Either text is copied before the next callback. */
  const char* (*read)(void* user, const char* path, etho_text* contents);
  const char* (*identify)(void* user, const char* path); /* Optional: one text for all the paths of a file. */
  void* user;

  bool no_optimize;
} etho_load_options;

/* Loads a scene or a behavior, and all that it uses. `options` may be null. Worlds outlive the library. */
etho_status etho_load(etho_nodes nodes, const char* path, const etho_load_options* options, etho_library* library);
etho_status etho_destroy_library(etho_library library);

/* In these, a world can stand for its library. A null `behavior` finds globals only. */
etho_status etho_find_behavior(etho_library library, const char* name, etho_behavior* behavior);
etho_status etho_find_event(etho_library library, const char* name, etho_event* event);
etho_status etho_find_variable(etho_library library, const char* behavior, const char* name, etho_variable* variable);
etho_status etho_find_machine(etho_library library, const char* behavior, const char* name, etho_machine* machine);
etho_status etho_find_state(etho_library library, etho_machine machine, const char* name, etho_state* state);
etho_status etho_state_name(etho_library library, etho_state state, const char** name); /* "" for 0. */
etho_status etho_behavior_name(etho_library library, etho_behavior behavior, const char** name);
etho_status etho_variable_type(etho_library library, etho_variable variable, etho_type* type);
etho_status etho_parameter_type(etho_library library, etho_event event, const char* name, etho_type* type);
etho_status etho_scene_dt(etho_library library, double* seconds);

/* Worlds */

typedef enum etho_on_error { ETHO_AS_SCENE, ETHO_STOP, ETHO_ISOLATE } etho_on_error;

typedef struct etho_move {
  etho_instance instance; /* 0 for a global machine. */
  etho_machine machine;
  etho_state from, to; /* Leaves; 0 for no state. */
} etho_move;

/* A callback can read the world and attach objects. Any other call from inside one is refused. */
typedef struct etho_world_options {
  void* context;
  etho_on_error on_error;
  struct {
    int64_t steps, rounds, work, depth, memory;
  } limits; /* Each 0 leaves the scene's. */
  bool has_seed;
  int64_t seed; /* In place of the scene's, if `has_seed`. */

  void (*on_start)(void* context, etho_instance instance);
  void (*on_end)(void* context, etho_instance instance, void* object);
  void (*on_move)(void* context, const etho_move* move);
  void (*on_suspend)(void* context, const etho_error* error);
  void (*on_log)(void* context, const char* line, size_t size);
  void (*on_message)(void* context, bool is_error, const char* message, size_t size);
  bool trace;

  bool no_wide;

  /* Must call task(data, 0) to task(data, count - 1), each once and on any threads, and return when all have. */
  void (*run_tasks)(void* context, int count, void (*task)(void* data, int index), void* data);
  int threads;
} etho_world_options;

/* `options` may be null. A world that is destroyed during a call on it finishes that call first. */
etho_status etho_create_world(etho_library library, const etho_world_options* options, etho_world* world);
etho_status etho_destroy_world(etho_world world);

/* Starts the scene. The first call that changes the world does this if the host has not. */
etho_status etho_start(etho_world world);
etho_status etho_tick(etho_world world, double dt);
etho_status etho_fixed_tick(etho_world world, double dt);
etho_status etho_key_down(etho_world world, const char* key);
etho_status etho_key_up(etho_world world, const char* key);
etho_status etho_collide(etho_world world, etho_instance a, etho_instance b);
etho_status etho_separate(etho_world world, etho_instance a, etho_instance b);

/* For input that is not a key, or that the host maps itself. An axis is from -1 to 1, and its keys add to that. */
etho_status etho_action_down(etho_world world, const char* action);
etho_status etho_action_up(etho_world world, const char* action);
etho_status etho_set_axis(etho_world world, const char* axis, double value);

/* A scale is from 0 to 1000. An instance's ends after so many seconds of its clock, or with INFINITY never. */
etho_status etho_set_clock_scale(etho_world world, const char* clock, double scale);
etho_status etho_set_clock_paused(etho_world world, const char* clock, bool paused);
etho_status etho_set_time_scale(etho_world world, etho_instance instance, double scale, double seconds);

/* Stops the run if a call is going on. Any thread may call this. */
etho_status etho_interrupt(etho_world world);

/* Returns the error that has stopped the run, if any. */
etho_status etho_run_status(etho_world world);

/* The sum of all ticks, and the time of one clock, such as "game". */
etho_status etho_clock(etho_world world, double* seconds);
etho_status etho_named_clock(etho_world world, const char* clock, double* seconds);

/* An exec or latent node that declares no touches may call the next eight too. */

/* `name`, `object` and `instance` may be null. */
etho_status etho_spawn(etho_world world, etho_behavior behavior, const char* name, void* object,
                       const etho_argument* with, size_t count, etho_instance* instance);
etho_status etho_destroy(etho_world world, etho_instance instance);

/* Parameters that are left out take their types' defaults. */
etho_status etho_send(etho_world world, etho_event event, etho_instance to, const etho_argument* with, size_t count);
etho_status etho_broadcast(etho_world world, etho_event event, const etho_argument* with, size_t count);

/* The instance is 0 for a global variable or machine. */
etho_status etho_set(etho_world world, etho_instance instance, etho_variable variable, const etho_value* value);
etho_status etho_set_state(etho_world world, etho_instance instance, etho_state state, bool restart);

/* Lets the flow at a latent node go on. If that wait is over, it does nothing and returns ETHO_OK. */
etho_status etho_complete(etho_world world, etho_token token, const etho_value* outputs, size_t count);

/* Lets an instance go on that an error has suspended under ETHO_ISOLATE. */
etho_status etho_resume(etho_world world, etho_instance instance);

etho_status etho_get(etho_world world, etho_instance instance, etho_variable variable, etho_value* value);
etho_status etho_to_text(etho_world world, const etho_value* value, const char** text);
etho_status etho_is_active(etho_world world, etho_instance instance, etho_state state, bool* active);

/* Outermost first, and ended by 0. */
etho_status etho_active_states(etho_world world, etho_instance instance, etho_machine machine,
                               const etho_state** states);

/* For a debug label: "body: air > jump, mood: calm". */
etho_status etho_describe_states(etho_world world, etho_instance instance, const char** label);

etho_status etho_find_instance(etho_world world, const char* name, etho_instance* instance);
etho_status etho_exists(etho_world world, etho_instance instance, bool* exists);
etho_status etho_behavior_of(etho_world world, etho_instance instance, etho_behavior* behavior);
etho_status etho_is_suspended(etho_world world, etho_instance instance, bool* suspended);
etho_status etho_attach(etho_world world, etho_instance instance, void* object);
etho_status etho_object(etho_world world, etho_instance instance, void** object);

/* In world order. */
etho_status etho_instances(etho_world world, const etho_instance** instances, size_t* count);

/* A call of a latent node that the host has still to complete. */
typedef struct etho_pending_call {
  etho_token token;
  etho_instance instance;
  const char* node; /* Its type: "game:Move to". */
} etho_pending_call;

/* In the order begun. */
etho_status etho_pending_calls(etho_world world, const etho_pending_call** calls, size_t* count);
etho_status etho_is_pending(etho_world world, etho_token token, bool* pending);

/* Saves, reloads and rollback. A world refuses these from inside another call, but for the two of resimulating. */

typedef enum etho_save_format { ETHO_JSON, ETHO_CBOR } etho_save_format;

typedef struct etho_report_entry {
  bool is_loss;        /* Something that was stored is dropped. Otherwise this only tells of a change. */
  const char* subject; /* "guard.hp", or "score" for a global. */
  const char* message;
  uint64_t count; /* Of the instances or flows that it is true of. */
} etho_report_entry;

typedef struct etho_handover {
  etho_instance before; /* 0 if it is new. It has no object yet. */
  etho_instance after;  /* 0 if it is gone. `on_end` has not heard of it. */
  void* object;
} etho_handover;

/* It lasts until this thread's next call that gives a report. */
typedef struct etho_report {
  const char* text; /* A line for each entry. */
  bool has_losses;
  const etho_report_entry* entries; /* Losses first. */
  size_t entry_count;
  const etho_handover* handovers; /* Any other instance keeps its handle and its object. */
  size_t handover_count;
} etho_report;

/* The whole world. CBOR is bytes, not UTF-8. */
etho_status etho_save(etho_world world, etho_save_format format, etho_text* save);

/* Its report lasts until it returns. */
typedef bool (*etho_accept)(void* user, const etho_report* report);

/* Puts a save, in either format, in place of all that the world holds, even if that has stopped. If something cannot be
 * kept, it goes ahead only if `accept` returns true. `accept` and `report` may be null. */
etho_status etho_load_save(etho_world world, etho_text save, etho_accept accept, void* user,
                           const etho_report** report);

/* Goes on with other graphs, keeping what it can. The world then takes the handles of that library, and not those of
 * its old one. `report` may be null. */
etho_status etho_reload(etho_world world, etho_library library, const etho_report** report);

/* The callback hears of each load and reload once it has taken place, and before any flow runs: the time to attach
 * objects. It is like those of etho_world_options, and may be null. */
etho_status etho_on_restore(etho_world world, void (*callback)(void* context, const etho_report* report));

/* A snapshot starts empty, reuses its memory each time that it is taken, and may outlive its world. */
etho_status etho_create_snapshot(etho_snapshot* snapshot);
etho_status etho_destroy_snapshot(etho_snapshot snapshot);
etho_status etho_take_snapshot(etho_world world, etho_snapshot into);
etho_status etho_snapshot_size(etho_snapshot snapshot, size_t* bytes);

/* To a snapshot of this world since its last load or reload. Also revives a world that has stopped. */
etho_status etho_roll_back(etho_world world, etho_snapshot to);

/* The same on every platform for worlds that are in the same state. */
etho_status etho_hash(etho_world world, uint64_t* hash);

/* True from etho_roll_back until the world has done as many ticks and fixed ticks as before, or as it is set. */
etho_status etho_is_resimulating(etho_world world, bool* resimulating);
etho_status etho_set_resimulating(etho_world world, bool resimulating);

/* Testing */

/* The host's nodes and types as JSON, for the `etho` command. */
etho_status etho_manifest(etho_nodes nodes, const char** json);

/* Plays a scenario, or each one below a folder, against the real nodes. Either set of options may be null. */
etho_status etho_run_scenario(etho_nodes nodes, const char* path, const etho_load_options* load,
                              const etho_world_options* options);

/* From here on the world keeps the host's calls and what its nodes do, in place of any earlier recording. */
etho_status etho_start_recording(etho_world world);
etho_status etho_stop_recording(etho_world world);

/* The run so far, even after a stop, as a scenario that is to be stored at `path`. It writes no file. */
etho_status etho_recorded_scenario(etho_world world, const char* path, const char** json);

#ifdef __cplusplus
}
#endif

#endif
