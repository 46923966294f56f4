// Each family of standard nodes is declared in a file of its own.
#pragma once

#include "runtime/api/lowering.hpp"
#include "runtime/api/registry.hpp"

namespace etho {

void declareEventNodes(Registry& nodes);
void declareStateNodes(Registry& nodes);
void declareFlowNodes(Registry& nodes);
void declareWaitNodes(Registry& nodes);
void declareRandomNodes(Registry& nodes);
void declareInputNodes(Registry& nodes);
void declareClockNodes(Registry& nodes);
void declareDataNodes(Registry& nodes);
void declareListNodes(Registry& nodes);
void declareMapNodes(Registry& nodes);
void declareTextNodes(Registry& nodes);
void declareWorldNodes(Registry& nodes);
void declareMathNodes(Registry& nodes);
void declareLogicNodes(Registry& nodes);
void declareVectorNodes(Registry& nodes);
void declareAngleNodes(Registry& nodes);
void declareRotationNodes(Registry& nodes);
void declareColorNodes(Registry& nodes);
void declareEasingNodes(Registry& nodes);

// An instruction that takes the node's inputs after `variable`, and changes that list or map in place.
inline auto changeInPlace(Op op, int inputs) {
  return [=](FlowLowering& node) {
    std::vector<Operand> arguments;
    for (int input = 1; input <= inputs; ++input) node.readInto(arguments, input);
    node.code.emit(op, arguments, node.variable()).type = node.variableType();
  };
}

inline Operand instanceOrSelf(Lowering& node, int input) { return node.has(input) ? node.read(input)[0] : kSelf; }

// An input in seconds, in the clock's units. One that is left out is for ever.
inline Operand readDuration(Lowering& node, int input) {
  return node.has(input) ? node.code.compute(Op::ToDuration, {node.read(input)[0]}) : node.code.integer(kNever);
}

// Runs one exec output or, if the test fails, the other; `else` if that is empty.
inline void runEither(FlowLowering& node, const Test& test, std::string_view ifTrue, std::string_view ifFalse) {
  const Label otherwise = node.code.label();
  const Label done = node.code.label();
  node.code.jumpIf(test, false, otherwise);
  node.run(ifTrue);
  node.code.jump(done);
  node.code.bind(otherwise);
  if (ifFalse.empty()) node.runElse();
  node.run(ifFalse);
  node.code.bind(done);
}

}  // namespace etho
