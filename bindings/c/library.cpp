// The C API's functions for declaring nodes, loading graphs, finding names, and testing.
#include "bindings/c/boundary.hpp"
#include "bindings/c/c_kernel.hpp"
#include "bindings/c/values.hpp"
#include "e2e/testing.hpp"
#include "runtime/code/program.hpp"
#include "schema/text.hpp"

namespace etho::c {
namespace {

NodeDeclaration begin(Registry& registry, const etho_node& node) {
  const char* help = node.help != nullptr ? node.help : "";
  switch (static_cast<int>(node.kind)) {
    case ETHO_EXEC: return registry.exec(node.name, help);
    case ETHO_PURE: return registry.pure(node.name, help);
    case ETHO_EVENT: return registry.event(node.name, help);
    case ETHO_LATENT: return registry.latent(node.name, help);
    default: reject(ETHO_REFUSED, "its kind is none of the four");
  }
}

std::vector<Type> declarePorts(std::span<const etho_port> ports, auto declare) {
  std::vector<Type> types;
  for (const etho_port& port : ports) {
    if (port.name == nullptr) break;
    declare(port, types.emplace_back(parseType(need(port.type, "type"))));
  }
  return types;
}

void declareTouches(NodeDeclaration& declaration, const etho_node& node) {
  const auto each = [&](std::span<const char* const> resources, auto touch) {
    for (size_t i = 0; i < resources.size() && resources[i] != nullptr; ++i) (declaration.*touch)(resources[i]);
  };
  if (node.touches_nothing) declaration.touchesNothing();
  each(node.reads_own, &NodeDeclaration::readsOwn);
  each(node.writes_own, &NodeDeclaration::writesOwn);
  each(node.reads, &NodeDeclaration::reads);
}

void declare(Registry& registry, const etho_node& node) {
  NodeDeclaration declaration = begin(registry, node);
  std::vector<Type> inputs = declarePorts(node.inputs, [&](const etho_port& port, Type type) {
    declaration.input(port.name, type);
    if (port.by_default.type == 0) return;
    const Value value = fromC(port.by_default);
    if (!value.fits(type))
      reject(ETHO_REFUSED, concat("the default of ", quote(port.name), " must be ", withArticle(type)));
    declaration.byDefault(value);
  });
  std::vector<Type> outputs =
      declarePorts(node.outputs, [&](const etho_port& port, Type type) { declaration.output(port.name, type); });
  declareTouches(declaration, node);
  if (node.on_cancel != nullptr) {
    if (node.kind != ETHO_LATENT) reject(ETHO_REFUSED, "only a latent node has 'on_cancel'");
    declaration.onCancel(makeCancel(node));
  }
  if (node.kind != ETHO_EVENT && node.run == nullptr) reject(ETHO_REFUSED, "'run' is null");
  if (node.kind == ETHO_LATENT) outputs.clear();
  const NodeType& type = registry.types().back();
  if (node.run != nullptr)
    declaration.kernel(makeKernel(node, std::move(inputs), std::move(outputs), type.traits->touches.declared));
  if (std::string problem = problemOf(type); !problem.empty()) reject(ETHO_REFUSED, std::move(problem));
}

// The host's way to get at files.
class Files final : public Resolver {
 public:
  explicit Files(const etho_load_options* options) : options_(options != nullptr ? *options : etho_load_options()) {
    for (const etho_file& file : needArray(options_.files, options_.file_count, "files"))
      memory_.add(need(file.path, "path"), std::string(fromC(file.contents)));
  }

  LoadOptions loadOptions() const {
    const Resolver* stock = options_.file_count > 0 ? &memory_ : &fileSystem();
    return {.resolver = options_.read != nullptr ? this : stock, .optimize = !options_.no_optimize};
  }

  Result<std::string, std::string> read(const std::string& path) const override {
    etho_text contents{};
    if (const char* why = options_.read(options_.user, path.c_str(), &contents)) return Failure<std::string>{why};
    if (contents.data == nullptr && contents.size > 0) return Failure<std::string>{"the host gave a null text"};
    return std::string(fromC(contents));
  }

  std::string identify(const std::string& path) const override {
    const char* identity = options_.identify != nullptr ? options_.identify(options_.user, path.c_str()) : nullptr;
    return identity != nullptr ? identity : path;
  }

 private:
  etho_load_options options_;
  MemoryFiles memory_;
};

std::shared_ptr<const LoadedLibrary> findLibrary(uint64_t handle) {
  return kindOf(handle) == Kind::World ? findWorld(handle)->library() : find<LoadedLibrary>(handle);
}

template <class Id>
Id found(std::optional<Id> id, const char* what, const char* name) {
  if (!id) reject(ETHO_NOT_FOUND, concat("there is no ", what, " ", quote(name)));
  return *id;
}

std::optional<BehaviorId> scopeOf(const Library& library, const char* behavior) {
  if (behavior == nullptr) return std::nullopt;
  return found(library.findBehavior(behavior), "behavior", behavior);
}

}  // namespace
}  // namespace etho::c

using namespace etho;     // NOLINT(google-build-using-namespace): the API's functions are global.
using namespace etho::c;  // NOLINT(google-build-using-namespace)

etho_status etho_find_type(const char* name, etho_type* type) {
  return guarded([&] { *need(type, "type") = toC(parseType(need(name, "name"))); });
}

etho_status etho_describe_type(etho_type type, etho_type_info* info) {
  return guarded([&] { *need(info, "info") = describe(type); });
}

etho_status etho_create_nodes(etho_nodes* nodes) {
  return guarded([&] {
    need(nodes, "nodes");
    *nodes = addObject(Kind::Nodes, std::make_shared<Nodes>());
  });
}

etho_status etho_destroy_nodes(etho_nodes nodes) {
  return guarded([&] { removeObject(Kind::Nodes, nodes); });
}

etho_status etho_declare_type(etho_nodes nodes, const char* name, etho_type* type) {
  return guarded([&] {
    const auto owner = find<Nodes>(nodes);
    const Type declared = declareHostType(need(name, "name"));
    owner->registry.declareType(declared);
    if (type != nullptr) *type = toC(declared);
  });
}

etho_status etho_declare_node(etho_nodes nodes, const etho_node* node) {
  return guarded([&] {
    const auto owner = find<Nodes>(nodes);
    const char* name = need(need(node, "node")->name, "name");
    try {
      Registry trial;  // A registry cannot take back a wrong declaration.
      trial.beginHostNodes();
      declare(trial, *node);
      if (owner->registry.find(name) != nullptr) reject(ETHO_REFUSED, "it is declared twice");
    } catch (const Rejection& rejection) {
      reject(ETHO_REFUSED, concat("in the node ", quote(name), ": ", rejection.message));
    }
    declare(owner->registry, *node);
  });
}

etho_status etho_load(etho_nodes nodes, const char* path, const etho_load_options* options, etho_library* library) {
  return guarded([&] {
    need(library, "library");
    const auto owner = find<Nodes>(nodes);
    const auto loaded = Library::load(need(path, "path"), owner->registry, Files(options).loadOptions());
    if (!loaded) return report(loaded.error());
    *library = addObject(Kind::Library, std::make_shared<LoadedLibrary>(*loaded, owner));
    return ETHO_OK;
  });
}

etho_status etho_destroy_library(etho_library library) {
  return guarded([&] { removeObject(Kind::Library, library); });
}

etho_status etho_find_behavior(etho_library library, const char* name, etho_behavior* behavior) {
  return guarded([&] {
    const auto loaded = findLibrary(library);
    const BehaviorId id = found(loaded->library.findBehavior(need(name, "name")), "behavior", name);
    *need(behavior, "behavior") = loaded->handle(Kind::Behavior, id);
  });
}

etho_status etho_find_event(etho_library library, const char* name, etho_event* event) {
  return guarded([&] {
    const auto loaded = findLibrary(library);
    const EventId id = found(loaded->library.findEvent(need(name, "name")), "event", name);
    *need(event, "event") = loaded->handle(Kind::Event, id);
  });
}

etho_status etho_find_variable(etho_library library, const char* behavior, const char* name, etho_variable* variable) {
  return guarded([&] {
    const auto loaded = findLibrary(library);
    const auto id = loaded->library.findVariable(scopeOf(loaded->library, behavior), need(name, "name"));
    *need(variable, "variable") = loaded->handle(Kind::Variable, found(id, "variable", name));
  });
}

etho_status etho_find_machine(etho_library library, const char* behavior, const char* name, etho_machine* machine) {
  return guarded([&] {
    const auto loaded = findLibrary(library);
    const auto id = loaded->library.findMachine(scopeOf(loaded->library, behavior), need(name, "name"));
    *need(machine, "machine") = loaded->handle(Kind::Machine, found(id, "machine", name));
  });
}

etho_status etho_find_state(etho_library library, etho_machine machine, const char* name, etho_state* state) {
  return guarded([&] {
    const auto loaded = findLibrary(library);
    const MachineId id = loaded->machine(machine);
    *need(state, "state") =
        loaded->handle({id, found(loaded->library.findState(id, need(name, "name")), "state", name)});
  });
}

etho_status etho_state_name(etho_library library, etho_state state, const char** name) {
  return guarded([&] {
    const auto loaded = findLibrary(library);
    const StateHandle id = state != 0 ? loaded->state(state) : StateHandle();
    *need(name, "name") = keep(std::string(loaded->library.stateName(id.machine, id.state)));
  });
}

etho_status etho_behavior_name(etho_library library, etho_behavior behavior, const char** name) {
  return guarded([&] {
    const auto loaded = findLibrary(library);
    *need(name, "name") = keep(std::string(loaded->library.behaviorName(loaded->behavior(behavior))));
  });
}

etho_status etho_variable_type(etho_library library, etho_variable variable, etho_type* type) {
  return guarded([&] {
    const auto loaded = findLibrary(library);
    *need(type, "type") = toC(loaded->library.program().variables[loaded->variable(variable)].type);
  });
}

etho_status etho_parameter_type(etho_library library, etho_event event, const char* name, etho_type* type) {
  return guarded([&] {
    const auto loaded = findLibrary(library);
    const Event& found = loaded->library.program().events[loaded->event(event)];
    const auto index = found.find(need(name, "name"));
    if (!index) reject(ETHO_NOT_FOUND, concat("the event ", quote(found.name), " has no parameter ", quote(name)));
    *need(type, "type") = toC(found.parameters[*index].type);
  });
}

etho_status etho_scene_dt(etho_library library, double* seconds) {
  return guarded([&] { *need(seconds, "seconds") = findLibrary(library)->library.dt(); });
}

etho_status etho_manifest(etho_nodes nodes, const char** json) {
  return guarded([&] { *need(json, "json") = keep(toManifest(find<Nodes>(nodes)->registry)); });
}

etho_status etho_run_scenario(etho_nodes nodes, const char* path, const etho_load_options* load,
                              const etho_world_options* options) {
  return guarded([&] {
    const auto hosted = std::make_shared<HostedWorld>();
    hosted->handle = addObject(Kind::World, hosted);
    const auto remove = [](HostedWorld* world) { removeObject(Kind::World, world->handle); };
    const std::unique_ptr<HostedWorld, decltype(remove)> listed(hosted.get(), remove);
    const std::string failures = failuresOf(need(path, "path"), find<Nodes>(nodes)->registry,
                                            hosted->translate(options), Files(load).loadOptions());
    if (!failures.empty()) reject(ETHO_SCENARIO_FAILED, failures);
  });
}
