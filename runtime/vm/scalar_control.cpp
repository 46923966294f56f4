// The scalar interpreter's handlers for control.
#include "runtime/vm/scalar_bodies.hpp"

namespace etho {
namespace {

struct Next {
  static const Step* run(Cpu cpu) {
    Slot& index = cpu.slot<Mode::Slots>(cpu.step->a);
    if (index + 1 == cpu.slot<Mode::Slots>(cpu.step->b)) [[unlikely]]
      return cpu.next();
    ++index;
    return cpu.jump();
  }
};

struct Return {
  static const Step* run(Cpu cpu) { return cpu.jumpTo(cpu.state.steps + cpu.slot<Mode::Slots>(cpu.step->a)); }
};

struct Charge {
  static const Step* run(Cpu cpu) { return cpu.jumpTo(cpu.step + 1); }
};

struct End {
  static const Step* run(Cpu cpu) {
    return (cpu.fuel -= cpu.step->steps) < 0 ? refuel(cpu.step, nullptr, cpu.self, cpu.fuel, cpu.state) : nullptr;
  }
};

struct BeginWait {
  static const Step* run(Cpu cpu) {
    // A latent node has begun by now, and must not lose its wait.
    const bool forHost =
        cpu.state.instructions[cpu.step - cpu.state.steps].mode == static_cast<uint8_t>(WaitMode::Host);
    if (!forHost && cpu.fuel - cpu.step->steps + cpu.state.spareFuel < 0) return End::run(cpu);
    perform<action::Wait>(cpu.step, cpu.slots, cpu.self, cpu.fuel, cpu.state);

    const uint32_t next = cpu.state.store.flow.goesOnAt;
    if (next == 0) return nullptr;
    cpu.state.store.flow.goesOnAt = 0;
    return cpu.jumpTo(cpu.state.steps + next);
  }
};

[[gnu::noinline]] void mark(const Step* step, ScalarState& state) {
  state.profiler->mark(state.instructions[step - state.steps].site, 1);
}
[[gnu::noinline]] void pause(ScalarState& state) { state.profiler->pause(); }

struct Mark {
  static const Step* run(Cpu cpu) {
    mark(cpu.step, cpu.state);
    return cpu.next();
  }
};

[[gnu::noinline]] void tellProbe(const Step* step, const std::byte* self, ScalarState& state) {
  const Instruction& mark = state.instructions[step - state.steps];
  const Store& store = state.store;
  const Instance instance = Self(reinterpret_cast<const Slot*>(self), store.host).instance();
  store.program.probe->mark(*store.host.world, instance, static_cast<MarkKind>(mark.mode), mark.site, mark.extra);
}

struct ProbeMark {
  static const Step* run(Cpu cpu) {
    tellProbe(cpu.step, cpu.self, cpu.state);
    return cpu.next();
  }
};

template <class Body>
struct Profiled {
  static const Step* run(Cpu cpu) {
    pause(cpu.state);
    return Body::run(cpu);
  }
};

}  // namespace

[[gnu::cold, gnu::noinline]] const Step* refuel(const Step* step, const Step* next, std::byte* self, int64_t fuel,
                                                ScalarState& state) {
  const int64_t left = fuel + state.spareFuel;
  mayFail(step, self, state);
  if (left < 0) Fuel::runOut();
  state.store.checkInterrupt();
  state.fuel = std::min(left, ScalarState::kMostCarried);
  state.spareFuel = left - state.fuel;
  return next;
}

Handler controlHandler(const Program& program, uint32_t address) {
  const Instruction& instruction = program.code.instructions[address];
  switch (instruction.op) {
    case Op::Jump: return handle<Jump>;
    case Op::Next: return handle<Next>;
    case Op::Link: return beginsWith(program, address + 1, {Op::Jump}) ? handle<Link<Jump>> : handle<Link<Dispatch>>;
    case Op::Return: return handle<Return>;
    case Op::Charge: return handle<Charge>;
    case Op::Wait: return program.profiled ? handle<Profiled<BeginWait>> : handle<BeginWait>;
    case Op::Mark:
      return static_cast<MarkKind>(instruction.mode) == MarkKind::Profile ? handle<Mark> : handle<ProbeMark>;
    default: return program.profiled ? handle<Profiled<End>> : handle<End>;
  }
}

}  // namespace etho
