#include "runtime/value/fault.hpp"

#include "schema/text.hpp"

namespace etho {

void Fuel::runOut() {
  throw Fault(ErrorCode::EndlessLoop, "the flow took too many steps without waiting",
              "make the loop end, give it a Delay, or raise the limit 'steps'");
}

void MemoryBudget::runOut() const {
  throw Fault(ErrorCode::OutOfMemory, concat("the world needs more than its ", limit_, " bytes of memory"),
              "look for a list, text or crowd that only grows, or raise the limit 'memory'");
}

}  // namespace etho
