// The handlers' bodies that others are built from.
#pragma once

#include <algorithm>
#include <initializer_list>

#include "runtime/vm/actions.hpp"
#include "runtime/vm/scalar_dispatch.hpp"

namespace etho {

struct Jump {
  static const Step* run(Cpu cpu) { return cpu.jump(); }
};

struct Dispatch {
  static const Step* run(Cpu cpu) { return cpu.goTo(cpu.step); }
};

// `Then` is the body of the next step, where it is worth saving the jump to it.
template <class Then>
struct Link {
  static const Step* run(Cpu cpu) {
    cpu.slot<Mode::Slots>(cpu.step->result) = cpu.step->a;
    ++cpu.step;
    return Then::run(cpu);
  }
};

// Apart from the handler, since no function whose locals escape can end in a jump.
template <class Body>
[[gnu::noinline]] int64_t perform(const Step* step, std::byte* slots, std::byte* self, int64_t fuel,
                                  ScalarState& state) {
  mayFail(step, self, state);
  ActionCall call{{{{{slots, self}, state.addresses + step->firstAddress},
                    {fuel + state.spareFuel},
                    &state.store.heap,
                    &state.store.host},
                   state.instructions[step - state.steps]},
                  state.store};
  Body::run(call);
  return call.fuel.steps - state.spareFuel;
}

template <class Body>
struct Act {
  static const Step* run(Cpu cpu) {
    cpu.fuel = perform<Body>(cpu.step, cpu.slots, cpu.self, cpu.fuel, cpu.state);
    cpu.whole = 0;  // So that they need not be saved meanwhile.
    cpu.reals = {};
    return cpu.next();
  }
};

inline bool beginsWith(const Program& program, uint32_t address, std::initializer_list<Op> ops) {
  const std::span<const Instruction> rest = std::span(program.code.instructions).subspan(address);
  return rest.size() >= ops.size() &&
         std::equal(ops.begin(), ops.end(), rest.begin(), [](Op op, const Instruction& at) { return at.op == op; });
}

}  // namespace etho
