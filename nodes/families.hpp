// Each family of standard nodes is declared in a file of its own.
#pragma once

#include "runtime/api/lowering.hpp"
#include "runtime/api/registry.hpp"

namespace etho {

void declareEventNodes(Registry& nodes);
void declareStateNodes(Registry& nodes);
void declareFlowNodes(Registry& nodes);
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
    node.code.emit(op, arguments, node.variable(), node.fieldOffset()).type = node.variableType();
  };
}

}  // namespace etho
