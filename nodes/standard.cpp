#include "nodes/standard.hpp"

#include "nodes/families.hpp"

namespace etho {

Registry standardNodes() {
  Registry nodes;
  declareEventNodes(nodes);
  declareStateNodes(nodes);
  declareFlowNodes(nodes);
  declareWaitNodes(nodes);
  declareDataNodes(nodes);
  declareListNodes(nodes);
  declareMapNodes(nodes);
  declareTextNodes(nodes);
  declareWorldNodes(nodes);
  declareInputNodes(nodes);
  declareClockNodes(nodes);
  declareRandomNodes(nodes);
  declareMathNodes(nodes);
  declareLogicNodes(nodes);
  declareVectorNodes(nodes);
  declareAngleNodes(nodes);
  declareRotationNodes(nodes);
  declareColorNodes(nodes);
  declareEasingNodes(nodes);
  nodes.beginHostNodes();
  return nodes;
}

}  // namespace etho
