// The nodes that draw from an instance's stream of random numbers. Each run of one is one draw.
#include "runtime/value/random.hpp"
#include <algorithm>
#include <cmath>
#include "nodes/families.hpp"

namespace etho {
namespace {

Operand draw(Assembler& code) {
  const Place state = code.program().randomState;
  code.emit(Op::AddInt, {state, code.bits(random::kStep)}, {state});
  return state;
}

Operand drawFraction(Lowering& node) {
  static const Kernel kFraction =
      vectorizedKernel("Random fraction", [](uint64_t state) { return random::fraction(state); });
  return callKernel(node, kFraction, Operands{draw(node.code)})[0];
}

void drawFromRange(FlowLowering& node) {
  static const Kernel kInts = pureKernel("Random int", [](uint64_t state, int64_t a, int64_t b) {
    const auto least = static_cast<uint64_t>(std::min(a, b));
    return least + random::upTo(state, static_cast<uint64_t>(std::max(a, b)) - least);
  });
  Assembler& code = node.code;
  const Operand min = node.read(0)[0];
  const Operand max = node.read(1)[0];
  if (node.type(0) == kInt) return node.provide(0, callKernel(node, kInts, Operands{draw(code), min, max}));
  const Operand share =
      code.compute(Op::MultiplyFloat, {code.compute(Op::SubtractFloat, {max, min}), drawFraction(node)});
  node.provide(0, {code.compute(Op::AddFloat, {min, share})});
}

// state, list -> index
void pickEvenly(ProcedureCall& call) {
  if (sizeOf(call.input(1)) == 0) throw Fault(ErrorCode::OutOfRange, "cannot pick from an empty list");
  call.output(0) = random::upTo(call.input(0), sizeOf(call.input(1)) - 1);
}

// state, list, weights -> index
void pickByWeight(ProcedureCall& call) {
  const std::span<const Slot> weights = itemSlots(call.input(2), kFloat);
  if (weights.size() != sizeOf(call.input(1)))
    throw Fault(ErrorCode::OutOfRange,
                concat("there are ", weights.size(), " weights for ", sizeOf(call.input(1)), " items"));
  call.fuel.chargeItems(weights.size());

  const auto weightOf = [&](size_t index) { return std::max(0.0, fromSlot<double>(weights[index])); };
  double total = 0;
  for (size_t i = 0; i < weights.size(); ++i) total += weightOf(i);
  if (total == 0 || std::isinf(total))
    throw Fault(ErrorCode::OutOfRange, "the weights must add up to more than 0, and be finite");

  const double point = random::fraction(call.input(0)) * total;
  size_t picked = 0;
  double passed = 0;
  for (size_t i = 0; i < weights.size() && passed <= point; ++i) {
    if (weightOf(i) > 0) picked = i;
    passed += weightOf(i);
  }
  call.output(0) = picked;
}

void pick(FlowLowering& node) {
  Assembler& code = node.code;
  std::vector<Operand> arguments{Operand()};
  node.readInto(arguments, 0);
  if (node.has(1)) node.readInto(arguments, 1);
  arguments[0] = draw(code);
  const Places index{code.temporary()};
  code.run(Op::Inspect, {"Random pick", node.has(1) ? pickByWeight : pickEvenly}, arguments, index, node.generic());
  if (node.isRead(0)) node.provide(0, code.listItem(arguments[1], index[0], node.type(0)));
  node.provide(1, index);
}

// The draw seeds a stream of its own, so the instance's moves on by one whatever the list's size.
void shuffle(ProcedureCall& call) {
  const uint64_t size = sizeOf(call.output(0));
  if (size < 2) return;
  call.fuel.chargeItems(size);
  const size_t width = call.instruction.type.width();
  Slot* slots = call.editList(call.instruction.type.list(), size).slots();
  uint64_t state = random::mix(call.input(0));
  for (uint64_t last = size - 1; last > 0; --last) {
    const uint64_t other = random::upTo(state += random::kStep, last);
    if (other != last) std::swap_ranges(slots + other * width, slots + (other + 1) * width, slots + last * width);
  }
}

}  // namespace

void declareRandomNodes(Registry& nodes) {
  nodes.family("Random");

  nodes.exec("Random range", "An int from min to max, both included, or a float from min up to max.")
      .in("min", "max")
      .output("value", kAny)
      .accepts({kInt, kInt})
      .accepts({kFloat, kFloat})
      .lower(drawFromRange);

  nodes.exec("Random chance", "Runs 'true' with this chance, from 0 to 1, and otherwise 'false'.")
      .input("chance", kFloat)
      .execOutput("true")
      .execOutput("false")
      .lower([](FlowLowering& node) {
        const Operand chance = node.read(0)[0];
        runEither(node, {Op::LessFloat, drawFraction(node), chance}, "true", "false");
      });

  nodes.exec("Random pick", "One item of a list. With weights, an item's chance is in proportion to its weight.")
      .input("list", kAny.list())
      .input("weights", kFloat.list())
      .ifAbsent("all alike")
      .output("item", kAny)
      .output("index", kInt)
      .lower(pick);

  nodes.exec("Shuffle", "Puts a list variable in a random order.")
      .setting("variable", Setting::ListVariable)
      .mark(&NodeType::drawsRandom)
      .lower([](FlowLowering& node) {
        node.code.run(Op::Build, {"Shuffle", shuffle}, Operands{draw(node.code)}, node.variable(), node.generic());
      });
}

}  // namespace etho
