// The scalar interpreter's handlers for actions.
// The commonest have a shortcut for when all is well; in any other case it hands over to the action's body.
#include "runtime/value/map.hpp"
#include "runtime/vm/scalar_bodies.hpp"

namespace etho {
namespace {

[[gnu::noinline]] void afterKernel(ScalarState& state) {
  action::afterFunction(state.store, state.store.host,
                        {state.instructions[state.failing - state.steps].site, state.self});
}

template <Mode kList, Mode kIndex, Mode kResult>
struct ListGet {
  static const Step* run(Cpu cpu) {
    const Slot list = cpu.slot<kList>(cpu.step->a);
    const Slot index = cpu.load<Slot, kIndex>(cpu.step->b);
    if (index >= sizeOf(list)) [[unlikely]]
      return cpu.handOver(handle<Act<action::ListGet>>);
    const Slot item = objectAt(list)->slots()[index];
    cpu.keep<kResult>(item);
    cpu.keep<Mode::Last>(fromSlot<double>(item));
    return cpu.next();
  }
};

template <Mode kIndex, Mode kItem, Mode kList>
struct ListSet {
  static const Step* run(Cpu cpu) {
    Object* list = objectAt(cpu.slot<kList>(cpu.step->result));
    const Slot index = cpu.load<Slot, kIndex>(cpu.step->a);
    if (list == nullptr || list->references != 1 || index >= list->size) [[unlikely]]
      return cpu.handOver(handle<Act<action::ListSet>>);
    list->slots()[index] = cpu.load<Slot, kItem>(cpu.step->b);
    return cpu.next();
  }
};

template <Mode kItem, Mode kList>
struct ListAdd {
  static const Step* run(Cpu cpu) {
    Object* list = objectAt(cpu.slot<kList>(cpu.step->result));
    if (list == nullptr || list->references != 1 || (list->size + 1) * sizeof(Slot) > list->capacity) [[unlikely]] {
      return cpu.handOver(handle<Act<action::ListAdd>>);
    }
    list->slots()[list->size++] = cpu.load<Slot, kItem>(cpu.step->a);
    return cpu.next();
  }
};

// For an instruction whose operands are too many for a step to hold.
Slot& operandOf(const Cpu& cpu, size_t index) {
  const Address address = cpu.state.addresses[cpu.step->firstAddress + index];
  return (address & 1U) != 0 ? cpu.slot<Mode::Self>(address - 1) : cpu.slot<Mode::Slots>(address);
}

// The list or map that an instruction changes. Its `a` says whether it is indirect.
Slot changedBy(const Cpu& cpu, size_t output) {
  const Slot slot = operandOf(cpu, output);
  return cpu.step->a != 0 ? *reinterpret_cast<const Slot*>(static_cast<uintptr_t>(slot)) : slot;
}

Slot* findItem(Slot list, Slot index) {
  return index < sizeOf(list) ? reinterpret_cast<Slot*>(objectAt(list)->bytes() + index * objectAt(list)->itemBytes)
                              : nullptr;
}

template <bool kTextKeys>
Slot* findValue(Slot map, Slot key) {
  Slot* entry = map::find<kTextKeys>(map, key);
  return entry != nullptr ? entry + 1 : nullptr;
}

struct OpenItem {
  static const Step* run(Cpu cpu) {
    const Slot list = changedBy(cpu, 1);
    const Slot* item = findItem(list, operandOf(cpu, 0));
    if (item == nullptr || objectAt(list)->references != 1) [[unlikely]]
      return cpu.handOver(handle<Act<action::Open>>);
    cpu.slot<Mode::Slots>(cpu.state.addresses[cpu.step->firstAddress + 2]) =
        reinterpret_cast<uintptr_t>(item + cpu.step->b);
    return cpu.next();
  }
};

// Gets or sets `kCount` slots of what a list has at an index, or a map at a key, from slot `b` on.

template <bool kSets, size_t kCount, Slot* (*kFind)(Slot, Slot), class Body, bool kHasFallback>
struct SomeSlots {
  static const Step* run(Cpu cpu) {
    const Slot whole = kSets ? changedBy(cpu, 1 + kCount) : operandOf(cpu, 0);
    const Slot key = operandOf(cpu, kSets ? 0 : 1);
    if (kFind == findValue<true> && sizeOf(key) >> Fuel::kItemsPerStepLog2 != 0) [[unlikely]]
      return cpu.handOver(handle<Act<Body>>);  // It costs steps.
    Slot* slots = kFind(whole, key);
    if ((!kHasFallback && slots == nullptr) || (kSets && objectAt(whole)->references != 1)) [[unlikely]]
      return cpu.handOver(handle<Act<Body>>);

    if constexpr (kSets) {
      for (size_t i = 0; i < kCount; ++i) slots[cpu.step->b + i] = operandOf(cpu, 1 + i);
    } else if constexpr (kHasFallback) {
      std::array<Slot, kCount> value{};
      for (size_t i = 0; i < kCount; ++i) value[i] = slots != nullptr ? slots[i] : operandOf(cpu, 2 + i);
      for (size_t i = 0; i < kCount; ++i) operandOf(cpu, 2 + kCount + i) = value[i];
    } else {
      for (size_t i = 0; i < kCount; ++i) operandOf(cpu, 2 + i) = slots[cpu.step->b + i];
    }
    cpu.whole = 0;
    cpu.reals = {};
    return cpu.next();
  }
};

template <bool kSets, Slot* (*kFind)(Slot, Slot), class Body, bool kHasFallback = false>
Handler someSlotsHandler(const Instruction& instruction, Type item) {
  static constexpr auto kHandlers = []<size_t... kIndexes>(std::index_sequence<kIndexes...> /*all*/) {
    return std::array<Handler, sizeof...(kIndexes)>{
        handle<SomeSlots<kSets, kIndexes + 1, kFind, Body, kHasFallback>>...};
  }
  (std::make_index_sequence < std::is_same_v<Body, action::ListGet> || std::is_same_v<Body, action::ListSet> ? 8
                                                                                                             : 4 > ());
  const uint32_t count = kSets ? instruction.inputs - 1 : instruction.outputs;
  const auto isSet = [&](uint16_t slot) { return kSets && slot - instruction.extra < count; };
  const bool setsReference = std::any_of(item.references().begin(), item.references().end(), isSet);
  return count <= kHandlers.size() && !setsReference ? kHandlers[count - 1] : nullptr;
}

template <bool kSets, class Body, bool kHasFallback = false>
Handler mapHandler(const Instruction& instruction) {
  const Type type = instruction.type;
  return type.key() == kText ? someSlotsHandler<kSets, findValue<true>, Body, kHasFallback>(instruction, type.value())
                             : someSlotsHandler<kSets, findValue<false>, Body, kHasFallback>(instruction, type.value());
}

template <Mode kList, Mode kResult>
struct Length {
  static const Step* run(Cpu cpu) {
    cpu.slot<kResult>(cpu.step->result) = sizeOf(cpu.slot<kList>(cpu.step->a));
    return cpu.next();
  }
};

template <Mode kReference, Mode kOwner>
struct Assign {
  static const Step* run(Cpu cpu) {
    Slot& owner = cpu.slot<kOwner>(cpu.step->result);
    if (Object* old = objectAt(owner)) {
      if (old->references == 1) return cpu.handOver(handle<Act<action::Assign>>);
      --old->references;
    }
    owner = Heap::retain(cpu.slot<kReference>(cpu.step->a));
    return cpu.next();
  }
};

template <Mode kA, Mode kB, Mode kResult>
struct EqualTexts {
  static const Step* run(Cpu cpu) {
    const Slot a = cpu.slot<kA>(cpu.step->a);
    const Slot b = cpu.slot<kB>(cpu.step->b);
    const bool differ =
        sizeOf(a) != sizeOf(b) || (sizeOf(a) != 0 && objectAt(a)->bytes()[0] != objectAt(b)->bytes()[0]);
    if (a != b && !differ) return cpu.handOver(handle<Act<action::Equal>>);
    cpu.slot<kResult>(cpu.step->result) = toSlot(!differ);
    return cpu.next();
  }
};

// Its `b` is the kernel. Only a pure node's function may read texts or lists here, since nothing need hold them for it.
template <bool kMayAct, class Body, bool kReadsReferences = false>
struct CallKernel {
  static const Step* run(Cpu cpu) {
    ScalarState& state = cpu.state;
    Store& store = state.store;
    if (store.intercept) [[unlikely]]
      return cpu.handOver(handle<Act<Body>>);
    const Kernel& kernel = state.kernels[cpu.step->b];
    mayFail(cpu.step, cpu.self, state);
    state.kernelCall.arguments.bases[1] = cpu.self;
    state.kernelCall.arguments.addresses = state.addresses + cpu.step->firstAddress;
    if constexpr (kReadsReferences) {
      for (const uint32_t slot : kernel.referenceInputs)
        cpu.fuel -= static_cast<int64_t>(sizeOf(state.kernelCall.arguments[slot]) >> Fuel::kItemsPerStepLog2);
    }
    if (kMayAct) store.hostMayAct = true;
    kernel.one(kernel.function.get(), state.kernelCall);
    if (kMayAct) store.hostMayAct = false;
    if (store.host.fault || (kMayAct && store.hostHasActed)) [[unlikely]]
      afterKernel(state);
    cpu.whole = 0;
    cpu.reals = {};
    return cpu.next();
  }
};

Handler kernelHandler(const Kernel& kernel, Op op) {
  if (!kernel.referenceInputs.empty())
    return op == Op::Function ? handle<CallKernel<false, action::Function, true>> : nullptr;
  if (op == Op::Function) return handle<CallKernel<false, action::Function>>;
  return kernel.traits->touches.declared ? handle<CallKernel<false, action::HostCall>>
                                         : handle<CallKernel<true, action::HostCall>>;
}

// Its `b` is the FrameTag.
template <class Then>
struct Enter {
  static const Step* run(Cpu cpu) {
    const Slot record = deeper(cpu.slot<Mode::Slots>(cpu.step->a), cpu.step->b);
    if (depthOf(record) > cpu.state.store.limits.depth) [[unlikely]]
      return cpu.handOver(handle<Act<action::Enter>>);
    cpu.slot<Mode::Slots>(cpu.step->result) = record;
    ++cpu.step;
    return Then::run(cpu);
  }
};

using Call = Enter<Link<Jump>>;

// For a small frame without owners, which begins at `a`, when all that is carried across is among the world's slots.
template <bool kSpills, size_t kSize, size_t kValues, class Then>
struct SwapFrame {
  static const Step* run(Cpu cpu) {
    SpillStack& stack = cpu.state.store.spilled;
    if (kSpills && !stack.hasRoom(kSize)) [[unlikely]]
      return cpu.handOver(handle<Act<action::Spill>>);
    const Address* carried = cpu.state.addresses + cpu.step->firstAddress;
    std::array<Slot, kValues> values{};
    for (size_t i = 0; i < kValues; ++i) values[i] = cpu.slot<Mode::Slots>(i + 1 == kValues ? cpu.step->b : carried[i]);

    // Slot by slot: a wider load would have to wait for the narrow stores before it.
    volatile Slot* registers = &cpu.slot<Mode::Slots>(cpu.step->a);
    Slot* kept = kSpills ? stack.push(kSize) : stack.pop(kSize);
    for (size_t i = 0; i < kSize; ++i) {
      if constexpr (kSpills) {
        kept[i] = registers[i];
      } else {
        registers[i] = kept[i];
      }
    }
    for (size_t i = 0; i < kValues; ++i)
      cpu.slot<Mode::Slots>(i == 0 ? cpu.step->result : carried[kValues + i]) = values[i];
    ++cpu.step;
    return Then::run(cpu);
  }
};

template <bool kSpills, class Then>
Handler swapHandler(size_t size, size_t values) {
  constexpr size_t kSizes = 14;
  constexpr size_t kCounts = kSpills ? 7 : 3;
  static constexpr auto kHandlers = []<size_t... kIndexes>(std::index_sequence<kIndexes...> /*all*/) {
    return std::array<Handler, kSizes * kCounts>{
        handle<SwapFrame<kSpills, kIndexes / kCounts, kIndexes % kCounts, Then>>...};
  }
  (std::make_index_sequence<kSizes * kCounts>());
  return size < kSizes && values < kCounts ? kHandlers[size * kCounts + values] : nullptr;
}

Handler callShortcut(const Program& program, uint32_t address) {
  const Instruction& instruction = program.code.instructions[address];
  if (instruction.op == Op::Enter) {
    if (beginsWith(program, address + 1, {Op::Link, Op::Jump})) return handle<Call>;
    return beginsWith(program, address + 1, {Op::Link}) ? handle<Enter<Link<Dispatch>>> : handle<Enter<Dispatch>>;
  }
  const Frame& frame = program.frames[instruction.extra];
  const std::span<const Operand> carried = program.code.inputs(instruction);
  if (frame.owners > 0 ||
      std::any_of(carried.begin(), carried.end(), [](Operand value) { return value.in(Space::Local); }))
    return nullptr;
  if (instruction.op == Op::Unspill) return swapHandler<false, Dispatch>(frame.plain, carried.size());
  return beginsWith(program, address + 1, {Op::Enter, Op::Link, Op::Jump})
             ? swapHandler<true, Call>(frame.plain, carried.size())
             : nullptr;
}

Handler shortcut(const Program& program, uint32_t address, const Choice& choice) {
  const Instruction& instruction = program.code.instructions[address];
  const UpTo<Mode::Self> a{choice.a};
  const UpTo<Mode::Self> result{choice.result == Mode::Self ? Mode::Self : Mode::Slots};
  const UpTo<Mode::Last> anyA{choice.a};
  const UpTo<Mode::Last> anyB{choice.b};
  switch (instruction.op) {
    case Op::Enter:
    case Op::Spill:
    case Op::Unspill: return callShortcut(program, address);
    case Op::ListGet:
      if (hasListShortcut(instruction)) break;
      return someSlotsHandler<false, findItem, action::ListGet>(instruction, instruction.type.item());
    case Op::ListSet:
      if (hasListShortcut(instruction)) break;
      return someSlotsHandler<true, findItem, action::ListSet>(instruction, instruction.type.item());
    case Op::Open: return instruction.type.isList() ? handle<OpenItem> : nullptr;
    case Op::MapGet:
      return (instruction.inputs > 2 ? mapHandler<false, action::MapGet, true>
                                     : mapHandler<false, action::MapGet>)(instruction);
    case Op::MapSet: return mapHandler<true, action::MapSet>(instruction);
    case Op::Function:
    case Op::HostCall: return kernelHandler(program.kernels[instruction.extra], instruction.op);
    case Op::Length: return withModes([](auto... modes) -> Handler { return handle<Length<modes...>>; }, a, result);
    case Op::Assign: return withModes([](auto... modes) -> Handler { return handle<Assign<modes...>>; }, a, result);
    case Op::Equal:
      if (instruction.type != kText) return nullptr;
      return withModes([](auto... modes) -> Handler { return handle<EqualTexts<modes...>>; }, a,
                       UpTo<Mode::Self>{choice.b}, result);
    default: break;
  }
  if (!hasListShortcut(instruction)) return nullptr;
  if (instruction.op == Op::ListAdd)
    return withModes([](auto... modes) -> Handler { return handle<ListAdd<modes...>>; }, anyA, result);
  if (instruction.op == Op::ListSet)
    return withModes([](auto... modes) -> Handler { return handle<ListSet<modes...>>; }, anyA, anyB, result);
  return withModes([](auto... modes) -> Handler { return handle<ListGet<modes...>>; }, a, anyB,
                   UpTo<Mode::Last>{choice.result});
}

}  // namespace

bool hasListShortcut(const Instruction& instruction) {
  if (instruction.op == Op::ListGet) return instruction.type.item().width() == 1;
  const bool changes = instruction.op == Op::ListSet || instruction.op == Op::ListAdd;
  return changes && !instruction.isIndirect && instruction.type.item().references().empty() &&
         instruction.type.item().width() == 1;
}

Handler actionHandler(const Program& program, uint32_t address, const Choice& choice) {
  if (const Handler quick = shortcut(program, address, choice)) return quick;
  return withAction(choice.op, []<class Body>(Body /*body*/) -> Handler { return handle<Act<Body>>; });
}

}  // namespace etho
