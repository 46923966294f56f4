// Within each stretch of code that has one way in: folds constants, forwards copies, reuses what is already computed
// and picks cheaper operations.
#pragma once

#include "runtime/code/assembler.hpp"

namespace etho {

void numberValues(Program& program, Assembler& assembler);

// Something for each slot that instructions can name.
template <class T>
class OperandMap {
 public:
  T& operator[](Operand operand) {
    std::vector<T>& all = spaces_[static_cast<size_t>(operand.space())];
    if (operand.index() >= all.size()) all.resize(std::max<size_t>(2 * all.size(), operand.index() + 1));
    return all[operand.index()];
  }

 private:
  std::array<std::vector<T>, static_cast<size_t>(Space::Local) + 1> spaces_;
};

}  // namespace etho
