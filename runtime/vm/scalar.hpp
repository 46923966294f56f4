// The interpreter for one instance at a time.
//
// Each instruction becomes a step that holds the address of its handler, and each handler ends by jumping to the
// next. A handler is built for where its operands are: among the world's slots, in the instance's columns, or still
// in the machine register that holds the last result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/store/profiler.hpp"
#include "runtime/store/store.hpp"

// Without optimisation nothing turns the handlers' last calls into jumps, so there they return to a loop instead.
#if defined(__OPTIMIZE__) && defined(__GNUC__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) && \
    !defined(__wasm__)
#define ETHO_TAIL_CALLS 1
#else
#define ETHO_TAIL_CALLS 0
#endif

namespace etho {

struct ScalarState;
struct Step;

// `whole` and `real` are the last results of each kind. Returns the step to go on from, or null at the flow's end.
using Handler = const Step* (*)(const Step* step, std::byte* slots, std::byte* self, Slot whole, int64_t fuel,
                                ScalarState& state, double real);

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
  Store& store;
  const Step* steps;
  const Instruction* instructions;
  const Address* addresses;
  Profiler* profiler = nullptr;
  const Step* failing = nullptr;  // The last step that could fail.
  Instance self{};                // Whose flow that was.

  // What a handler would have passed on, when it returns to the loop.
  Slot whole = 0;
  double real = 0;
  int64_t fuel = 0;
};

class ScalarInterpreter {
 public:
  ScalarInterpreter(const ScalarCode& code, Store& store, Profiler* profiler)
      : state_{store, code.steps.data(), store.program.code.instructions.data(), code.addresses.data(), profiler},
        slots_(reinterpret_cast<std::byte*>(store.slots())),
        fuel_(store.limits.steps) {}

  // Runs a flow until it ends or waits.
  void run(uint32_t entry, Row row) {
    state_.store.flow.row = row;
    auto* const self = reinterpret_cast<std::byte*>(row.slots());
    const Step* step = state_.steps + entry;
    try {
      step = step->handler(step, slots_, self, 0, fuel_, state_, 0);
      while (step != nullptr) step = step->handler(step, slots_, self, state_.whole, state_.fuel, state_, state_.real);
    } catch (Fault& fault) {
      locate(fault);
      throw;
    }
  }

  // Places a fault at the last action that ran.
  void locate(Fault& fault) const {
    if (state_.failing != nullptr) fault.locate(state_.instructions[state_.failing - state_.steps].site, state_.self);
  }

 private:
  ScalarState state_;
  std::byte* slots_;
  int64_t fuel_;
};

}  // namespace etho
