// Writes a generated behavior's functions.
#pragma once

#include <string>

#include "tests/unit/generator_terms.hpp"

namespace etho::test {

// Gives the key "functions". Each one is added to the owner's draft, so that all that is written later may call it.
std::string writeFunctions(Draft& owner);

}  // namespace etho::test
