// The scalar interpreter's handlers for operations and tests.
#include "runtime/code/operations.hpp"
#include "runtime/vm/scalar_dispatch.hpp"

namespace etho {
namespace {

template <class Body, class A>
[[gnu::cold, gnu::noinline]] const Step* fail(const Step* step, const std::byte* self, ScalarState& state, A a, A b) {
  mayFail(step, self, state);
  Operation<Body>::template call<Body::fail>(a, b);
  return nullptr;
}

template <class Body, Mode kA, Mode kB, Mode kResult>
struct Compute {
  static const Step* run(Cpu cpu) {
    using A = typename Operation<Body>::A;
    const A a = cpu.load<A, kA>(cpu.step->a);
    const A b = cpu.load<A, kB>(cpu.step->b);
    if constexpr (Operation<Body>::kCanFail) {
      if (Operation<Body>::fails(toSlot(a), toSlot(b))) return fail<Body>(cpu.step, cpu.self, cpu.state, a, b);
    }
    cpu.keep<kResult>(Operation<Body>::apply(a, b));
    return cpu.next();
  }
};

template <class Body, bool kOutcome, Mode kA, Mode kB>
struct JumpIf {
  static const Step* run(Cpu cpu) {
    using A = typename Operation<Body>::A;
    return Body::apply(cpu.load<A, kA>(cpu.step->a), cpu.load<A, kB>(cpu.step->b)) == kOutcome ? cpu.jump()
                                                                                               : cpu.next();
  }
};

template <Op kOp>
using Input = UpTo<readsOlderReals(kOp) ? Mode::Fourth : Mode::Last>;
using Result = UpTo<Mode::Last>;

template <class Body, Op kOp>
Handler computeHandler(const Choice& choice) {
  if constexpr (Operation<Body>::kBinary) {
    return withModes([](auto a, auto b, auto result) -> Handler { return handle<Compute<Body, a, b, result>>; },
                     Input<kOp>{choice.a}, Input<kOp>{choice.b}, Result{choice.result});
  } else {
    return withModes([](auto a, auto result) -> Handler { return handle<Compute<Body, a, a, result>>; },
                     Input<kOp>{choice.a}, Result{choice.result});
  }
}

template <class Body, Op kOp>
Handler testHandler(const Choice& choice, bool outcome) {
  return withModes(
      [outcome](auto a, auto b) -> Handler {
        return outcome ? handle<JumpIf<Body, true, a, b>> : handle<JumpIf<Body, false, a, b>>;
      },
      Input<kOp>{choice.a}, Input<kOp>{choice.b});
}

}  // namespace

Handler operationHandler(const Choice& choice) {
  switch (choice.op) {
#define ETHO_ROW(name) \
  case Op::name: return computeHandler<operation::name, Op::name>(choice);
    ETHO_OPERATIONS(ETHO_ROW)
#undef ETHO_ROW
    default: return nullptr;
  }
}

Handler jumpHandler(const Choice& choice, bool outcome) {
  switch (choice.op) {
#define ETHO_ROW(name) \
  case Op::name: return testHandler<operation::name, Op::name>(choice, outcome);
    ETHO_COMPARISONS(ETHO_ROW)
#undef ETHO_ROW
    default: return nullptr;
  }
}

}  // namespace etho
