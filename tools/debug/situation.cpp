// Writes a RunState.
#include "tools/debug/situation.hpp"

#include <algorithm>

#include "e2e/json_output.hpp"
#include "tools/debug/breakpoints.hpp"

namespace etho::tools {
namespace {

constexpr size_t kMostInstances = 300;
constexpr size_t kMostPending = 100;
constexpr size_t kMostMovesSent = 2'000;  // In one answer, beside as many of the watched instance's and the globals'.
constexpr size_t kMostParts = 2'000;      // Of a value that is shown.

JsonOutput listOf(const auto& items, auto convert) {
  JsonOutput list = JsonOutput::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

template <class T>
std::vector<T> firstOf(std::vector<T> items, size_t most) {
  items.resize(std::min(items.size(), most));
  return items;
}

std::string_view statusOf(const Situation& situation) {
  if (situation.world == nullptr) return "none";
  if (situation.world->error() != nullptr) return "error";
  if (situation.halt && situation.halt->isBreakpoint) return "breakpoint";
  return situation.isPlaying ? "playing" : "paused";
}

JsonOutput problemOf(const Diagnostic& diagnostic, const Situation& situation) {
  return {{"file", situation.pathInWorkspace(diagnostic.file)},
          {"line", diagnostic.line},
          {"column", diagnostic.column},
          {"message", diagnostic.message},
          {"hint", diagnostic.hint},
          {"warning", diagnostic.warning}};
}

class WorldWriter {
 public:
  explicit WorldWriter(const Situation& situation)
      : situation_(situation),
        world_(*situation.world),
        program_(world_.library().program()),
        trace_(*situation.trace) {}

  void write(JsonOutput& state, uint64_t since) const {
    state["seconds"] = toSeconds(world_.clock());
    writePlace(state);
    for (const Error& error : situation_.errors) state["problems"].push_back(problemOf(error));
    writeInstances(state);
    for (const auto& [name, key] : program_.keys) state["keys"].push_back(name);
    for (const auto& [name, id] : program_.eventsByName) state["events"].push_back(eventOf(program_.events[id]));
    for (const PendingCall& call : firstOf(world_.pendingCalls(), kMostPending)) {
      state["pending"].push_back({{"token", std::to_string(static_cast<uint64_t>(call.token))},
                                  {"instance", nameOf(call.instance)},
                                  {"node", call.node}});
    }
    state["globals"] = watchedOf({}, program_.globalVariables, program_.globalMachines);
    if (trace_.watched) {
      const Behavior& behavior = program_.behaviors[trace_.watched.behavior()];
      JsonOutput& watched = state["watched"] = watchedOf(trace_.watched, behavior.variables, behavior.machines);
      watched["name"] = nameOf(trace_.watched);
      watched["behavior"] = behavior.name;
    }
    for (const Trace::Line& line : trace_.log()) {
      if (line.number > since) state["log"].push_back({{"tick", line.tick}, {"line", line.text}});
    }
    state["moves"] = listOf(movesSince(since), [&](const Trace::Moved* moved) { return moveOf(*moved); });
    state["ran"] = listOf(trace_.ranSince(since), [&](const Trace::Ran& ran) { return ranOf(ran); });
  }

 private:
  JsonOutput nameOf(Instance instance) const { return instance ? JsonOutput(world_.toText(instance)) : JsonOutput(); }
  std::string fileOf(const Site& site) const { return situation_.pathInWorkspace(program_.sources[site.source].path); }

  JsonOutput placeOf(const Site& site) const { return {{"graph", graphOf(program_, site)}, {"node", nodeOf(site)}}; }

  const Site* siteOf(const Error& error) const {
    const auto site = std::ranges::find_if(program_.sites, [&](const Site& one) {
      return one.node == error.node && program_.behaviors[one.behavior].name == error.behavior;
    });
    return site != program_.sites.end() && !error.node.empty() ? &*site : nullptr;
  }

  JsonOutput problemOf(const Error& error) const {
    JsonOutput problem = tools::problemOf(error, situation_);
    if (!error.instance.empty()) problem["message"] = concat(error.message, ", in instance ", quote(error.instance));
    if (const Site* site = siteOf(error)) problem.update(placeOf(*site));
    return problem;
  }

  void writePlace(JsonOutput& state) const {
    const auto write = [&](const Site& site, const std::string& instance) {
      JsonOutput& at = state["at"] = placeOf(site);
      at["instance"] = instance;
      at["file"] = fileOf(site);
    };
    const std::optional<Halt>& halt = situation_.halt;
    if (const Error* error = world_.error()) {
      if (const Site* site = siteOf(*error)) write(*site, error->instance);
    } else if (halt && halt->site) {
      write(program_.sites[*halt->site], world_.toText(halt->instance));
    } else if (halt) {
      const Machine& machine = program_.machines[halt->machine];
      state["entered"] = {{"instance", nameOf(halt->instance)},
                          {"machine", machine.name},
                          {"state", (*machine.tree)[halt->state].name}};
    }
  }

  void writeInstances(JsonOutput& state) const {
    std::map<BehaviorId, std::string> files;
    for (const Site& site : program_.sites) {
      if (site.node.empty()) files[site.behavior] = fileOf(site);
    }
    const std::vector<Instance> instances = world_.instances();
    state["instanceCount"] = instances.size();
    state["instances"] = listOf(firstOf(instances, kMostInstances), [&](Instance instance) -> JsonOutput {
      return {{"name", nameOf(instance)},
              {"behavior", program_.behaviors[instance.behavior()].name},
              {"file", files[instance.behavior()]}};
    });
  }

  static JsonOutput eventOf(const Event& event) {
    const auto parameterOf = [](const Event::Parameter& parameter) -> JsonOutput {
      return {{"name", parameter.name}, {"type", parameter.type.name()}};
    };
    return {{"name", event.name}, {"parameters", listOf(event.parameters, parameterOf)}};
  }

  JsonOutput watchedOf(Instance instance, const Directory<VariableId>& variables,
                       const Directory<MachineId>& machines) const {
    const auto variableOf = [&](const auto& entry) -> JsonOutput {
      const Type type = program_.variables[entry.second].type;
      const Value value = world_.get(instance, entry.second).value_or(Value::defaultOf(type));
      const bool isShown = value.countParts() <= kMostParts;
      return {{"name", entry.first},
              {"type", type.name()},
              {"value", isShown ? oneLine(literalOf(value, &world_)) : "(too large to show)"}};
    };
    const auto machineOf = [&](const auto& entry) -> JsonOutput {
      const StateTree& tree = *program_.machines[entry.second].tree;
      const std::vector<StateId> active =
          trace_.statesAt(situation_.canRewind ? INT64_MAX : situation_.tick, world_, instance, entry.second);
      return {{"name", entry.first}, {"active", listOf(active, [&](StateId state) { return tree[state].name; })}};
    };
    return {{"variables", listOf(variables, variableOf)}, {"machines", listOf(machines, machineOf)}};
  }

  // The latest. A crowd does not push out those that are being looked at.
  std::deque<const Trace::Moved*> movesSince(uint64_t since) const {
    std::deque<const Trace::Moved*> chosen;
    for (auto moved = trace_.moves().rbegin();
         moved != trace_.moves().rend() && moved->number > since && chosen.size() < 2 * kMostMovesSent; ++moved) {
      const Instance instance = moved->change.instance;
      if (chosen.size() < kMostMovesSent || !instance || instance == trace_.watched) chosen.push_front(&*moved);
    }
    return chosen;
  }

  JsonOutput moveOf(const Trace::Moved& moved) const {
    const Machine& machine = program_.machines[moved.change.machine];
    return {{"tick", moved.tick},
            {"seconds", toSeconds(moved.time)},
            {"instance", nameOf(moved.change.instance)},
            {"machine", machine.name},
            {"from", (*machine.tree)[moved.change.from].name},
            {"to", (*machine.tree)[moved.change.to].name}};
  }

  JsonOutput ranOf(const Trace::Ran& ran) const {
    JsonOutput json = placeOf(program_.sites[ran.site]);
    if (ran.wire) json["from"] = {{"node", nodeOf(program_.sites[ran.from])}, {"port", program_.wirePorts[*ran.wire]}};
    return json;
  }

  const Situation& situation_;
  const World& world_;
  const Program& program_;
  const Trace& trace_;
};

}  // namespace

std::string runStateOf(const Situation& situation, uint64_t since) {
  JsonOutput state = {
      {"status", statusOf(situation)},
      {"generation", situation.trace->generation()},
      {"cursor", situation.trace->cursor()},
      {"tick", situation.tick},
      {"seconds", 0},
      {"earliestTick", situation.earliestTick},
      {"latestTick", situation.latestTick},
      {"canRewind", situation.canRewind},
      {"at", nullptr},
      {"problems", listOf(situation.problems, [&](const Diagnostic& one) { return problemOf(one, situation); })},
      {"report", situation.report},
      {"instanceCount", 0},
      {"globals", {{"variables", JsonOutput::array()}, {"machines", JsonOutput::array()}}},
      {"watched", nullptr}};
  for (const char* list : {"instances", "keys", "events", "pending", "log", "moves", "ran"})
    state[list] = JsonOutput::array();
  if (situation.world != nullptr) WorldWriter(situation).write(state, since);
  return oneLine(state);
}

}  // namespace etho::tools
