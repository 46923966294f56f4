// A world's wide interpreters: made for a behavior when it first has a crowd, one for each thread.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "runtime/vm/wide.hpp"

namespace etho {

class WidePool {
 public:
  WidePool(Store& store, InstructionSet set, Profiler* profiler) : store_(store), set_(set), profiler_(profiler) {}

  // Null if the behavior is too large to run wide.
  const WideCode* codeOf(BehaviorId behavior);

  // The behavior must have code.
  WideInterpreter& interpreter(BehaviorId behavior, size_t thread);

  void clear() { behaviors_.clear(); }

 private:
  struct Entry {
    std::vector<uint32_t> entries;
    bool translated = false;
    std::optional<WideCode> code;
    std::vector<std::unique_ptr<WideInterpreter>> interpreters;
  };

  Store& store_;
  InstructionSet set_;
  Profiler* profiler_;
  Table<BehaviorId, Entry> behaviors_;
  uint64_t made_ = 0;
};

}  // namespace etho
