// A program's bytecode as text, for `etho check --listing` and the compiler's tests.
#pragma once

#include <string>

#include "runtime/code/program.hpp"

namespace etho {

std::string listing(const Program& program);

}  // namespace etho
