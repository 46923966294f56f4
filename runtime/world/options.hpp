// How a world runs. The defaults are valid as they stand.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "runtime/code/lanes.hpp"
#include "schema/limits.hpp"

namespace etho {

enum class Severity : uint8_t { Trace, Error };

// Lends the host's threads to a world.
struct TaskHook {
  // Must call task(0) to task(count - 1), each once and on any threads, and return when all have returned.
  std::function<void(int count, const std::function<void(int)>& task)> run;
  int threads = 1;
};

struct WorldOptions {
  // In place of the scene's.
  std::optional<Limits> limits;

  // Gets each line of a Log node.
  std::function<void(std::string_view line)> onLog;

  // Gets the library's own messages: the error that stops a run and, with `trace`, each move and who hears it.
  std::function<void(Severity severity, std::string_view message)> onMessage;
  bool trace = false;

  // None of the rest changes a result.
  bool wide = true;                                        // Whether 64 instances may run at a time.
  InstructionSet instructionSet = InstructionSet::Avx512;  // The widest to use, if the processor has it.
  TaskHook tasks;
};

}  // namespace etho
