// Plain values go straight between slots and etho_values. Only texts, lists and maps take the way through Value.
#include "bindings/c/c_kernel.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <new>
#include <optional>

#include "bindings/c/boundary.hpp"
#include "bindings/c/values.hpp"
#include "schema/text.hpp"

namespace etho::c {
namespace {

constexpr size_t kMostPorts = 2 * size_t{ETHO_MAX_PORTS};
constexpr size_t kMostSlots = kMostPorts * Type::kMostComponents;

// Inputs, then outputs.
using Ports = std::array<etho_value, kMostPorts>;

struct Function {
  etho_function run = nullptr;
  void* user = nullptr;
  bool canFail = false;
  bool seesWorld = false;
  size_t inputs = 0;
  size_t ports = 0;
  size_t inputSlots = 0;
  size_t slots = 0;
  std::array<Type, kMostPorts> types{};
  std::array<etho_type, kMostPorts> tags{};
  std::array<uint16_t, kMostSlots> offsets{};  // Of each slot in Ports.
  std::array<Slot, kMostSlots> highest{};      // 1 for a bool, which C may give as any number.
};

HostedWorld& hostedBy(const HostLink& host) { return *static_cast<HostedWorld*>(host.context); }

// Lets a node reach the world that a scenario has made, until the node returns.
class LentWorld {
 public:
  LentWorld(HostedWorld& hosted, World& world) : hosted_(hosted), before_(hosted.world) {
    if (hosted.owned) return;
    if (!hosted.settled || !hosted.settled->isOf(world))
      hosted.settled = std::make_shared<const LoadedLibrary>(world.library());
    hosted.world = &world;
  }
  LentWorld(const LentWorld&) = delete;
  LentWorld& operator=(const LentWorld&) = delete;
  ~LentWorld() {
    if (!hosted_.owned) hosted_.world = before_;
  }

 private:
  HostedWorld& hosted_;
  World* before_;
};

etho_call beginCall(const Function& function, const HostLink& host) {
  const HostedWorld& hosted = hostedBy(host);
  return {function.user,      hosted.context,       nullptr, function.seesWorld ? hosted.handle : 0, 0,
          toSlot(host.token), host.isResimulating()};
}

void runFor(etho_call& call, Self self) {
  call.object = self.object();
  call.self = toSlot(self.instance());
}

constexpr size_t offsetIn(size_t port, size_t slot) {
  return port * sizeof(etho_value) + offsetof(etho_value, as) + slot * sizeof(Slot);
}

void put(Ports& ports, size_t offset, Slot slot) {
  std::memcpy(reinterpret_cast<std::byte*>(ports.data()) + offset, &slot, sizeof slot);
}

Slot take(const Ports& ports, size_t offset) {
  Slot slot = 0;
  std::memcpy(&slot, reinterpret_cast<const std::byte*>(ports.data()) + offset, sizeof slot);
  return slot;
}

[[gnu::cold]] bool failWith(const KernelCall& call, const char* why) {
  call.fail(why);
  return false;
}

[[gnu::cold]] bool failOnType(const KernelCall& call, Type type) {
  call.fail(concat("the host changed the type of an output, which must be ", withArticle(type)));
  return false;
}

[[gnu::noinline]] bool succeeded(const Function& function, const char* failure, const Ports& ports,
                                 const KernelCall& call) {
  if (failure != nullptr) return failWith(call, failure);
  for (size_t i = function.inputs; i < function.ports; ++i) {
    if (ports[i].type != function.tags[i]) return failOnType(call, function.types[i]);
  }
  return true;
}

// For any ports, in any world.
void runGeneral(const void* data, KernelCall& kernelCall) try {
  const Function& function = *static_cast<const Function*>(data);
  std::optional<ValueViews> lists;
  Ports ports;
  size_t slot = 0;
  for (size_t i = 0; i < function.ports; ++i) {
    const Type type = function.types[i];
    ports[i] = {function.tags[i], {.quat = {0, 0, 0, type == kQuat ? 1.0 : 0.0}}};
    if (i >= function.inputs) continue;
    const Slot first = kernelCall.arguments[slot];
    for (int part = 0; part < type.width(); ++part, ++slot)
      put(ports, function.offsets[slot], kernelCall.arguments[slot] ^ componentMask(type, part));
    if (type == kText) ports[i].as.text = {first != 0 ? textOf(first).data() : "", textOf(first).size()};
    if (type.isList() || type.isMap()) ports[i] = (lists ? *lists : lists.emplace()).add(Heap::load(type, &first));
  }

  etho_call call = beginCall(function, *kernelCall.host);
  runFor(call, {kernelCall.arguments.ownSlots(), *kernelCall.host});
  std::optional<LentWorld> lent;
  if (function.seesWorld) lent.emplace(hostedBy(*kernelCall.host), *kernelCall.host->world);
  const char* failure = function.run(&call, ports.data(), ports.data() + function.inputs);
  if (function.canFail && !succeeded(function, failure, ports, kernelCall)) return;

  // All are copied before any is stored, as an output may point into an input that another output replaces.
  std::vector<Value> references;
  for (size_t i = function.inputs; i < function.ports; ++i) {
    if (function.types[i].isReference()) references.push_back(fromC({function.tags[i], ports[i].as}));
  }
  auto reference = references.begin();
  for (size_t i = function.inputs; i < function.ports; ++i) {
    if (function.types[i].isReference()) {
      kernelCall.setValue(kernelCall.arguments[slot++], *reference++);
      continue;
    }
    for (int part = 0; part < function.types[i].width(); ++part, ++slot) {
      kernelCall.arguments[slot] = std::min(take(ports, function.offsets[slot]), function.highest[slot]) ^
                                   componentMask(function.types[i], part);
    }
  }
} catch (const Rejection& rejection) {
  kernelCall.fail(rejection.message);
}

// For plain ports that take so many slots, which lets the loops over them unroll. With kDense, each side has one port
// at most and none is a bool, so that nothing about the ports is looked up.
template <size_t kIn, size_t kOut, bool kDense>
class Unrolled {
 public:
  static void one(const void* data, KernelCall& kernelCall) {
    if (!hostedBy(*kernelCall.host).owned) [[unlikely]]
      return runGeneral(data, kernelCall);
    const Function& function = *static_cast<const Function*>(data);
    Ports ports;
    setTypes(function, ports);
    etho_call call = beginCall(function, *kernelCall.host);
    runFor(call, {kernelCall.arguments.ownSlots(), *kernelCall.host});
    run(function, function.canFail, call, ports, kernelCall,
        [&](size_t slot) -> Slot& { return kernelCall.arguments[slot]; });
  }

  [[gnu::flatten]] static void each(const void* data, KernelCall& firstLane, Mask lanes) {
    const Function& function = *static_cast<const Function*>(data);
    Ports ports;
    setTypes(function, ports);
    etho_call call = beginCall(function, *firstLane.host);
    std::array<Slot*, kIn + kOut> columns{};
    for (size_t slot = 0; slot != columns.size(); ++slot) columns[slot] = &firstLane.arguments[slot];
    const Slot* own = firstLane.arguments.ownSlots();
    const auto runLane = [&](size_t lane, bool canFail) {
      runFor(call, {own + lane, *firstLane.host});
      run(function, canFail, call, ports, firstLane, [&](size_t slot) -> Slot& { return columns[slot][lane]; });
    };
    if (function.canFail) return forEachLane(lanes, [&](size_t lane) { runLane(lane, true); });
    forEachLaneQuickly(lanes, [&](size_t lane) { runLane(lane, false); });
  }

 private:
  // There are no more ports than slots.
  static void setTypes(const Function& function, Ports& ports) {
    const size_t most = kDense ? kDenseInputs + (kOut > 0 ? 1 : 0) : kIn + kOut;
    for (size_t i = 0; i != std::max<size_t>(most, 1); ++i) ports[i].type = function.tags[i];
  }

  static size_t offsetOf(const Function& function, size_t slot) {
    if (!kDense) return function.offsets[slot];
    return offsetIn(slot < kIn ? 0 : kDenseInputs, slot < kIn ? slot : slot - kIn);
  }

  static bool surelyWell(const Function& function, const char* failure, const Ports& ports) {
    return kDense && failure == nullptr && (kOut == 0 || ports[kDenseInputs].type == function.tags[kDenseInputs]);
  }

  [[gnu::always_inline]] static void run(const Function& function, bool canFail, const etho_call& call, Ports& ports,
                                         const KernelCall& kernelCall, auto slotAt) {
    for (size_t slot = 0; slot != kIn; ++slot) put(ports, offsetOf(function, slot), slotAt(slot));
    for (size_t slot = kIn; slot != kIn + kOut; ++slot) put(ports, offsetOf(function, slot), 0);
    const char* failure = function.run(&call, ports.data(), ports.data() + (kDense ? kDenseInputs : function.inputs));
    if (canFail && !surelyWell(function, failure, ports) && !succeeded(function, failure, ports, kernelCall)) return;
    for (size_t slot = kIn; slot != kIn + kOut; ++slot) {
      slotAt(slot) = std::min(take(ports, offsetOf(function, slot)), kDense ? ~Slot{0} : function.highest[slot]);
    }
  }

  static constexpr size_t kDenseInputs = kIn > 0 ? 1 : 0;
};

// Up to two vec3 in, and one out.
constexpr size_t kUnrolledIn = 7;
constexpr size_t kUnrolledOut = 4;

template <bool kDense, size_t... kShapes>
void unroll(Kernel& kernel, size_t shape, std::index_sequence<kShapes...> /*all*/) {
  kernel.one = std::array{Unrolled<kShapes / kUnrolledOut, kShapes % kUnrolledOut, kDense>::one...}[shape];
  kernel.each = std::array{Unrolled<kShapes / kUnrolledOut, kShapes % kUnrolledOut, kDense>::each...}[shape];
}

void addPorts(Function& function, const std::vector<Type>& types) {
  for (const Type type : types) {
    for (int i = 0; i < type.width(); ++i, ++function.slots) {
      function.offsets[function.slots] = offsetIn(function.ports, i);
      function.highest[function.slots] = type == kBool ? 1 : ~Slot{0};
    }
    function.types[function.ports] = type;
    function.tags[function.ports++] = toC(type);
  }
}

}  // namespace

Kernel makeKernel(const etho_node& node, std::vector<Type> inputs, std::vector<Type> outputs, bool declaresTouches) {
  Function function{.run = node.run, .user = node.user, .canFail = !node.never_fails, .seesWorld = !declaresTouches};
  addPorts(function, inputs);
  function.inputs = function.ports;
  function.inputSlots = function.slots;
  addPorts(function, outputs);

  Kernel kernel;
  kernel.inputs = std::move(inputs);
  kernel.outputs = std::move(outputs);
  kernel.takesToken = node.kind == ETHO_LATENT;
  kernel.canFail = function.canFail;
  kernel.function = std::make_shared<const Function>(function);
  kernel.one = runGeneral;
  const size_t outputSlots = function.slots - function.inputSlots;
  const auto needsConverting = [](Type type) { return type.isReference() || type == kQuat; };
  if (function.inputSlots < kUnrolledIn && outputSlots < kUnrolledOut &&
      std::none_of(function.types.begin(), function.types.end(), needsConverting)) {
    const size_t shape = function.inputSlots * kUnrolledOut + outputSlots;
    const bool hasBool = std::find(function.types.begin(), function.types.end(), kBool) != function.types.end();
    if (function.inputs <= 1 && function.ports - function.inputs <= 1 && !hasBool) {
      unroll<true>(kernel, shape, std::make_index_sequence<(Type::kMostComponents + 1) * kUnrolledOut>());
    } else {
      unroll<false>(kernel, shape, std::make_index_sequence<kUnrolledIn * kUnrolledOut>());
    }
  }
  return kernel;
}

std::function<void(Self, Token)> makeCancel(const etho_node& node) {
  return [cancel = node.on_cancel, user = node.user](Self self, Token token) {
    HostedWorld& hosted = *self.context<HostedWorld>();
    const LentWorld lent(hosted, self.world());
    etho_call call{user, hosted.context, nullptr, hosted.handle, 0, toSlot(token), self.isResimulating()};
    runFor(call, self);
    cancel(&call);
  };
}

}  // namespace etho::c
