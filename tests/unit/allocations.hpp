// Counts the calls of operator new, which this program replaces.
#pragma once

#include <cstdint>

namespace etho::test {

// By this thread, since it began.
uint64_t allocationCount();

}  // namespace etho::test
