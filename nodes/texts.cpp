// The nodes of texts.
#include "nodes/families.hpp"

namespace etho {

void declareTextNodes(Registry& nodes) {
  nodes.family("Texts");

  nodes.pure("To text", "A value as Log would print it.").in("value").joins({kAny});
}

}  // namespace etho
