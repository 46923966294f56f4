// What a Library holds.
#pragma once

#include <utility>

#include "runtime/code/program.hpp"
#include "runtime/vm/scalar.hpp"

namespace etho {

struct Executable {
  explicit Executable(Program compiled) : program(std::move(compiled)), scalar(program) {}

  const Program program;
  const ScalarCode scalar;
};

}  // namespace etho
