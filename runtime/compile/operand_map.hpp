// Something for each slot that instructions can name.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "runtime/code/operand.hpp"

namespace etho {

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
