// Each family of standard nodes is declared in a file of its own.
#pragma once

#include "runtime/api/lowering.hpp"
#include "runtime/api/registry.hpp"

namespace etho {

void declareEventNodes(Registry& nodes);
void declareStateNodes(Registry& nodes);
void declareFlowNodes(Registry& nodes);
void declareDataNodes(Registry& nodes);
void declareWorldNodes(Registry& nodes);
void declareMathNodes(Registry& nodes);
void declareLogicNodes(Registry& nodes);
void declareVectorNodes(Registry& nodes);
void declareAngleNodes(Registry& nodes);
void declareRotationNodes(Registry& nodes);
void declareColorNodes(Registry& nodes);
void declareEasingNodes(Registry& nodes);

}  // namespace etho
