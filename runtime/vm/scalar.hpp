// The interpreter for one instance at a time.
//
// Each instruction becomes a step that holds the address of its handler, and each handler ends by jumping to the
// next. A handler is built for where its operands are: among the world's slots, in the instance's columns, or still
// in one of the machine registers that hold the last few results.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/store/profiler.hpp"
#include "runtime/store/store.hpp"

// Without optimisation nothing turns the handlers' last calls into jumps, so there they return to a loop instead.
#if defined(__OPTIMIZE__) && defined(__GNUC__) && !defined(ETHO_SANITIZED) && !defined(__wasm__)
#define ETHO_TAIL_CALLS 1
#else
#define ETHO_TAIL_CALLS 0
#endif

namespace etho {

struct ScalarState;
struct Step;

inline constexpr size_t kRecentReals = 4;

// Returns the step to go on from, or null at the flow's end. The last arguments are the last int and floats computed.
using Handler = const Step* (*)(const Step* step, std::byte* slots, std::byte* self, int64_t fuel, ScalarState& state,
                                Slot whole, double, double, double, double);

struct Step {
  Handler handler = nullptr;
  uint32_t a = 0;  // Byte offsets.
  uint32_t b = 0;
  uint32_t result = 0;
  int32_t jump = 0;  // In bytes, from this step.
  int32_t steps = 0;
  uint32_t firstAddress = 0;
};

// A program made ready for this interpreter: a step for each instruction, and an address for each operand.
struct ScalarCode {
  explicit ScalarCode(const Program& program);

  std::vector<Step> steps;
  std::vector<Address> addresses;
};

struct ScalarState {
  // Handlers carry only so much of a flow's fuel, and come back to the loop for more. That also bounds the stack,
  // should a compiler fail to make their last calls jumps.
  static constexpr int64_t kMostCarried = 1024;

  Store& store;
  const Step* steps;
  const Instruction* instructions;
  const Address* addresses;
  const Kernel* kernels;
  KernelCall kernelCall;  // Not a local of a handler, which could then not end in a jump.
  Profiler* profiler = nullptr;
  int64_t spareFuel = 0;
  const Step* failing = nullptr;  // The last step that could fail,
  Instance self{};                // and whose flow that was.

  // What a handler would have passed on, when it returns to the loop.
  int64_t fuel = 0;
  Slot whole = 0;
  std::array<double, kRecentReals> reals{};
};

class ScalarInterpreter {
 public:
  ScalarInterpreter(const ScalarCode& code, Store& store, Profiler* profiler)
      : state_{store,
               code.steps.data(),
               store.program.code.instructions.data(),
               code.addresses.data(),
               store.program.kernels.data(),
               {{{reinterpret_cast<std::byte*>(store.slots()), nullptr}, nullptr}, {}, &store.heap, &store.host},
               profiler},
        slots_(reinterpret_cast<std::byte*>(store.slots())),
        fuel_(std::min(store.limits.steps, ScalarState::kMostCarried)),
        spareFuel_(store.limits.steps - fuel_) {}

  // Runs a flow until it ends or waits.
  [[gnu::always_inline]] void run(uint32_t entry, Row row) {
    state_.store.flow.row = row;
    state_.spareFuel = spareFuel_;
    const Step* step = state_.steps + entry;
    step = step->handler(step, slots_, reinterpret_cast<std::byte*>(row.slots()), fuel_, state_, 0, 0, 0, 0, 0);
    if (step != nullptr) goOn(step);
  }

  // Places a fault at the last step that could fail.
  void locate(Fault& fault) const;

 private:
  void goOn(const Step* step);

  ScalarState state_;
  std::byte* slots_;
  int64_t fuel_;
  int64_t spareFuel_;
};

}  // namespace etho
