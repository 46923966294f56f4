#include "runtime/value/fault.hpp"

#include <new>

#include "schema/text.hpp"

namespace etho {

Fault currentFault() {
  try {
    throw;
  } catch (const Fault& fault) {
    return fault;
  } catch (const std::bad_alloc&) {
    return {ErrorCode::OutOfMemory, "no memory left"};
  } catch (const std::exception& error) {
    return {ErrorCode::HostError, concat("the host's code threw an exception: ", printable(error.what()))};
  } catch (...) {
    return {ErrorCode::HostError, "the host's code threw an exception"};
  }
}

void Fuel::runOut() {
  throw Fault(ErrorCode::EndlessLoop, "the flow took too many steps without waiting",
              "make the loop end, give it a Delay, or raise the limit 'steps'");
}

void MemoryBudget::runOut() const {
  throw Fault(ErrorCode::OutOfMemory, concat("the world needs more than its ", limit_, " bytes of memory"),
              "look for a list, text or crowd that only grows, or raise the limit 'memory'");
}

}  // namespace etho
