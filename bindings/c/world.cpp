// The C API's functions for running a world.
#include <set>

#include "bindings/c/boundary.hpp"
#include "bindings/c/values.hpp"
#include "runtime/code/program.hpp"
#include "schema/text.hpp"

namespace etho::c {
namespace {

std::optional<Limits> limitsOf(const etho_world_options& options, Limits limits) {
  bool changed = false;
  const auto take = [&changed](int64_t& limit, int64_t given) {
    if (given < 0) reject(ETHO_REFUSED, "a limit cannot be negative");
    if (given > 0) limit = given;
    changed |= given > 0;
  };
  take(limits.steps, options.limits.steps);
  take(limits.rounds, options.limits.rounds);
  take(limits.work, options.limits.work);
  take(limits.depth, options.limits.depth);
  take(limits.memory, options.limits.memory);
  return changed ? std::optional(limits) : std::nullopt;
}

std::optional<OnError> onErrorOf(const etho_world_options& options) {
  switch (static_cast<int>(options.on_error)) {
    case ETHO_AS_SCENE: return std::nullopt;
    case ETHO_STOP: return OnError::Stop;
    case ETHO_ISOLATE: return OnError::Isolate;
    default: reject(ETHO_REFUSED, "'on_error' is none of the three");
  }
}

// The host's callback, behind `adapt`; empty if it has none.
template <class Signature>
void forward(std::function<Signature>& to, auto* callback, void* context, auto adapt) {
  if (callback != nullptr) to = [=](const auto&... arguments) { adapt(callback, context, arguments...); };
}

// The handle of an instance that can still be read: one that exists, or whose end is being delivered.
Instance present(World& world, etho_instance handle) {
  const auto instance = fromSlot<Instance>(handle);
  if (world.exists(instance) || world.attach(instance, world.object(instance))) return instance;
  reject(ETHO_BAD_HANDLE, handle == 0 ? "needs the handle of an instance, not 0"
                                      : "the instance has ended, or the handle is of something else");
}

Instance existing(World& world, etho_instance handle) {
  const Instance instance = present(world, handle);
  if (!world.exists(instance)) reject(ETHO_BAD_HANDLE, "the instance has been destroyed");
  return instance;
}

bool isGlobal(const HostedWorld& hosted, VariableId id) {
  return !hosted.library()->library.program().variables[id].owner;
}
bool isGlobal(const HostedWorld& hosted, MachineId id) {
  return hosted.library()->library.program().machines[id].scope == Machine::Scope::Global;
}

Instance holderOf(auto id, const HostedWorld& hosted, etho_instance instance,
                  Instance (*check)(World&, etho_instance)) {
  return isGlobal(hosted, id) ? Instance() : check(*hosted.world, instance);
}

std::vector<Argument> argumentsOf(const etho_argument* with, size_t count) {
  std::vector<Argument> arguments;
  for (const etho_argument& argument : needArray(with, count, "with"))
    arguments.push_back({need(argument.name, "name"), fromC(argument.value)});
  return arguments;
}

// The body of a function that changes a world, and returns its Status.
template <class Body>
etho_status changing(etho_world handle, Body body, const char* function = __builtin_FUNCTION()) {
  const auto unlessStopped = [&](World& world, const HostedWorld& hosted) {
    return world.error() != nullptr ? report(*world.error()) : report(body(world, hosted));
  };
  return reading(handle, unlessStopped, function);
}

}  // namespace

WorldOptions HostedWorld::translate(const etho_world_options* given) {
  const etho_world_options from = given != nullptr ? *given : etho_world_options();
  context = from.context;
  WorldOptions to;
  to.onRestore = [this](const RestoreReport& restored) {
    if (onRestore) onRestore(restored);
  };
  to.context = this;
  to.limits = limitsOf(from, settled ? settled->library.program().scene.limits : Limits());
  to.onError = onErrorOf(from);
  if (from.has_seed) to.seed = from.seed;
  to.trace = from.trace;
  to.wide = !from.no_wide;
  to.tasks.threads = std::max(from.threads, 1);
  forward(to.onStart, from.on_start, context, [](auto tell, void* host, Instance self) { tell(host, toSlot(self)); });
  forward(to.onEnd, from.on_end, context,
          [](auto tell, void* host, Instance self, void* object) { tell(host, toSlot(self), object); });
  forward(to.onSuspend, from.on_suspend, context,
          [](auto tell, void* host, const Error& error) { tell(host, &ErrorChain(error).first()); });
  forward(to.onLog, from.on_log, context,
          [](auto tell, void* host, std::string_view line) { tell(host, std::string(line).c_str(), line.size()); });
  forward(to.onMessage, from.on_message, context, [](auto tell, void* host, Severity severity, std::string_view text) {
    tell(host, severity == Severity::Error, std::string(text).c_str(), text.size());
  });
  forward(to.tasks.run, from.run_tasks, context, [](auto run, void* host, int count, std::function<void(int)> task) {
    run(
        host, count, [](void* data, int index) { (*static_cast<std::function<void(int)>*>(data))(index); }, &task);
  });
  // A scenario's moves are of a library in which the host has no handles.
  forward(to.onMove, settled ? from.on_move : nullptr, context,
          [this](auto tell, void* host, const StateChange& change) {
            const etho_move move{toSlot(change.instance), library()->handle(Kind::Machine, change.machine),
                                 library()->handle({change.machine, change.from}),
                                 library()->handle({change.machine, change.to})};
            tell(host, &move);
          });
  return to;
}

}  // namespace etho::c

using namespace etho;     // NOLINT(google-build-using-namespace): the API's functions are global.
using namespace etho::c;  // NOLINT(google-build-using-namespace)

etho_status etho_create_world(etho_library library, const etho_world_options* options, etho_world* world) {
  return guarded([&] {
    need(world, "world");
    const auto hosted = std::make_shared<HostedWorld>();
    hosted->settled = find<LoadedLibrary>(library);
    hosted->owned = std::make_unique<World>(hosted->settled->library, hosted->translate(options));
    hosted->world = hosted->owned.get();
    *world = hosted->handle = addObject(Kind::World, hosted);
  });
}

etho_status etho_destroy_world(etho_world world) {
  return guarded([&] {
    if (!find<HostedWorld>(world)->owned) reject(ETHO_REFUSED, "a scenario's world is not the host's to destroy");
    removeObject(Kind::World, world);
  });
}

etho_status etho_start(etho_world world) {
  return changing(world, [](World& run, auto&) { return run.start(); });
}
etho_status etho_tick(etho_world world, double dt) {
  return changing(world, [&](World& run, auto&) { return run.tick(dt); });
}
etho_status etho_fixed_tick(etho_world world, double dt) {
  return changing(world, [&](World& run, auto&) { return run.fixedTick(dt); });
}
etho_status etho_key_down(etho_world world, const char* key) {
  return changing(world, [&](World& run, auto&) { return run.keyDown(need(key, "key")); });
}
etho_status etho_key_up(etho_world world, const char* key) {
  return changing(world, [&](World& run, auto&) { return run.keyUp(need(key, "key")); });
}
etho_status etho_collide(etho_world world, etho_instance a, etho_instance b) {
  return changing(world, [&](World& run, auto&) { return run.collide(existing(run, a), existing(run, b)); });
}
etho_status etho_separate(etho_world world, etho_instance a, etho_instance b) {
  return changing(world, [&](World& run, auto&) { return run.separate(existing(run, a), existing(run, b)); });
}
etho_status etho_action_down(etho_world world, const char* action) {
  return changing(world, [&](World& run, auto&) { return run.actionDown(need(action, "action")); });
}
etho_status etho_action_up(etho_world world, const char* action) {
  return changing(world, [&](World& run, auto&) { return run.actionUp(need(action, "action")); });
}
etho_status etho_set_axis(etho_world world, const char* axis, double value) {
  return changing(world, [&](World& run, auto&) { return run.setAxis(need(axis, "axis"), value); });
}
etho_status etho_set_clock_scale(etho_world world, const char* clock, double scale) {
  return changing(world, [&](World& run, auto&) { return run.setClockScale(need(clock, "clock"), scale); });
}
etho_status etho_set_clock_paused(etho_world world, const char* clock, bool paused) {
  return changing(world, [&](World& run, auto&) { return run.setClockPaused(need(clock, "clock"), paused); });
}
etho_status etho_set_time_scale(etho_world world, etho_instance instance, double scale, double seconds) {
  return changing(world, [&](World& run, auto&) { return run.setTimeScale(existing(run, instance), scale, seconds); });
}
etho_status etho_interrupt(etho_world world) {
  return reading(world, [](World& run, auto&) { run.interrupt(); });
}
etho_status etho_run_status(etho_world world) {
  return changing(world, [](World&, auto&) { return Status(); });
}
etho_status etho_clock(etho_world world, double* seconds) {
  return reading(world, [&](World& run, auto&) { *need(seconds, "seconds") = toSeconds(run.clock()); });
}
etho_status etho_named_clock(etho_world world, const char* clock, double* seconds) {
  return reading(world, [&](World& run, auto&) {
    const std::optional<Time> time = run.clock(need(clock, "clock"));
    if (!time) reject(ETHO_NOT_FOUND, concat("there is no clock ", quote(clock)));
    *need(seconds, "seconds") = toSeconds(*time);
  });
}

etho_status etho_spawn(etho_world world, etho_behavior behavior, const char* name, void* object,
                       const etho_argument* with, size_t count, etho_instance* instance) {
  return reading(world, [&](World& run, const HostedWorld& hosted) {
    const auto made =
        run.spawn(hosted.library()->behavior(behavior), name != nullptr ? name : "", argumentsOf(with, count), object);
    if (!made) return report(made.error());
    if (instance != nullptr) *instance = toSlot(*made);
    return ETHO_OK;
  });
}

etho_status etho_destroy(etho_world world, etho_instance instance) {
  return changing(world, [&](World& run, auto&) { return run.destroy(existing(run, instance)); });
}

etho_status etho_send(etho_world world, etho_event event, etho_instance to, const etho_argument* with, size_t count) {
  return changing(world, [&](World& run, const HostedWorld& hosted) {
    return run.send(hosted.library()->event(event), existing(run, to), argumentsOf(with, count));
  });
}

etho_status etho_broadcast(etho_world world, etho_event event, const etho_argument* with, size_t count) {
  return changing(world, [&](World& run, const HostedWorld& hosted) {
    return run.broadcast(hosted.library()->event(event), argumentsOf(with, count));
  });
}

etho_status etho_set(etho_world world, etho_instance instance, etho_variable variable, const etho_value* value) {
  return changing(world, [&](World& run, const HostedWorld& hosted) {
    const VariableId id = hosted.library()->variable(variable);
    return run.set(holderOf(id, hosted, instance, existing), id, fromC(*need(value, "value")));
  });
}

etho_status etho_set_state(etho_world world, etho_instance instance, etho_state state, bool restart) {
  return changing(world, [&](World& run, const HostedWorld& hosted) {
    const StateHandle id = hosted.library()->state(state);
    return run.setState(holderOf(id.machine, hosted, instance, existing), id.machine, id.state, restart);
  });
}

etho_status etho_complete(etho_world world, etho_token token, const etho_value* outputs, size_t count) {
  return changing(world, [&](World& run, auto&) {
    std::vector<Value> values;
    for (const etho_value& output : needArray(outputs, count, "outputs")) values.push_back(fromC(output));
    return run.complete(Token{token}, std::span<const Value>(values));
  });
}

etho_status etho_resume(etho_world world, etho_instance instance) {
  return changing(world, [&](World& run, auto&) { return run.resume(existing(run, instance)); });
}

etho_status etho_get(etho_world world, etho_instance instance, etho_variable variable, etho_value* value) {
  return reading(world, [&](World& run, const HostedWorld& hosted) {
    need(value, "value");
    const VariableId id = hosted.library()->variable(variable);
    std::optional<Value> read = run.get(holderOf(id, hosted, instance, present), id);
    if (!read) reject(ETHO_REFUSED, "the variable belongs to another behavior");
    thread_local ValueViews kept;
    if (isPlain(read->type())) {
      *value = plainToC(*read, toC(read->type()));
      return;
    }
    kept = {};
    *value = kept.add(std::move(*read));
  });
}

etho_status etho_to_text(etho_world world, const etho_value* value, const char** text) {
  return reading(world,
                 [&](World& run, auto&) { *need(text, "text") = keep(run.toText(fromC(*need(value, "value")))); });
}

etho_status etho_is_active(etho_world world, etho_instance instance, etho_state state, bool* active) {
  return reading(world, [&](World& run, const HostedWorld& hosted) {
    const StateHandle id = hosted.library()->state(state);
    *need(active, "active") = run.isActive(holderOf(id.machine, hosted, instance, present), id);
  });
}

etho_status etho_active_states(etho_world world, etho_instance instance, etho_machine machine,
                               const etho_state** states) {
  return reading(world, [&](World& run, const HostedWorld& hosted) {
    const MachineId id = hosted.library()->machine(machine);
    thread_local std::vector<etho_state> kept;
    kept.clear();
    for (const std::string_view name : run.activeStates(holderOf(id, hosted, instance, present), id))
      kept.push_back(hosted.library()->handle({id, hosted.library()->library.findState(id, name).value_or(kNoState)}));
    kept.push_back(0);
    *need(states, "states") = kept.data();
  });
}

etho_status etho_describe_states(etho_world world, etho_instance instance, const char** label) {
  return reading(world,
                 [&](World& run, auto&) { *need(label, "label") = keep(run.describeStates(present(run, instance))); });
}

etho_status etho_find_instance(etho_world world, const char* name, etho_instance* instance) {
  return reading(world, [&](World& run, auto&) {
    const Instance named = run.find(need(name, "name"));
    if (!named) reject(ETHO_NOT_FOUND, concat("there is no instance ", quote(name)));
    *need(instance, "instance") = toSlot(named);
  });
}

etho_status etho_exists(etho_world world, etho_instance instance, bool* exists) {
  return reading(world, [&](World& run, auto&) { *need(exists, "exists") = run.exists(fromSlot<Instance>(instance)); });
}

etho_status etho_behavior_of(etho_world world, etho_instance instance, etho_behavior* behavior) {
  return reading(world, [&](World& run, const HostedWorld& hosted) {
    *need(behavior, "behavior") = hosted.library()->handle(Kind::Behavior, present(run, instance).behavior());
  });
}

etho_status etho_is_suspended(etho_world world, etho_instance instance, bool* suspended) {
  return reading(world,
                 [&](World& run, auto&) { *need(suspended, "suspended") = run.isSuspended(present(run, instance)); });
}

etho_status etho_attach(etho_world world, etho_instance instance, void* object) {
  return reading(world, [&](World& run, auto&) { run.attach(present(run, instance), object); });
}

etho_status etho_object(etho_world world, etho_instance instance, void** object) {
  return reading(world, [&](World& run, auto&) { *need(object, "object") = run.object(present(run, instance)); });
}

etho_status etho_instances(etho_world world, const etho_instance** instances, size_t* count) {
  return reading(world, [&](World& run, auto&) {
    need(instances, "instances");
    need(count, "count");
    thread_local std::vector<etho_instance> kept;
    kept.clear();
    for (const Instance instance : run.instances()) kept.push_back(toSlot(instance));
    *instances = kept.data();
    *count = kept.size();
  });
}

etho_status etho_pending_calls(etho_world world, const etho_pending_call** calls, size_t* count) {
  return reading(world, [&](World& run, auto&) {
    need(calls, "calls");
    need(count, "count");
    thread_local std::vector<etho_pending_call> kept;
    thread_local std::set<std::string> names;  // A library's own would not outlast a reload.
    kept.clear();
    names.clear();
    for (const auto& [token, instance, node] : run.pendingCalls())
      kept.push_back({toSlot(token), toSlot(instance), names.emplace(node).first->c_str()});
    *calls = kept.data();
    *count = kept.size();
  });
}

etho_status etho_is_pending(etho_world world, etho_token token, bool* pending) {
  return reading(world, [&](World& run, auto&) { *need(pending, "pending") = run.isPending(Token{token}); });
}
