// How a world runs. The defaults are valid as they stand.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "runtime/code/kernel.hpp"
#include "runtime/save/report.hpp"
#include "runtime/value/error.hpp"
#include "schema/limits.hpp"

namespace etho {

enum class Severity : uint8_t { Trace, Error };

// Lends the host's threads to a world.
struct TaskHook {
  // Must call task(0) to task(count - 1), each once and on any threads, and return when all have returned.
  std::function<void(int count, const std::function<void(int)>& task)> run;
  int threads = 1;
};

// A move, as it is delivered.
struct StateChange {
  Instance instance;  // None for a global machine.
  MachineId machine{};
  StateId from = kNoState;  // Leaves.
  StateId to = kNoState;
};

// A callback can read the world and attach objects. Any other call from inside one is refused.
struct WorldOptions {
  // In place of the scene's.
  std::optional<Limits> limits;
  std::optional<OnError> onError;
  std::optional<int64_t> seed;

  // For the host's nodes, as Self::context().
  void* context = nullptr;

  // Hears of each instance just before it starts, and just after its end, whoever made or destroyed it.
  std::function<void(Instance)> onStart;
  std::function<void(Instance, void* object)> onEnd;

  std::function<void(const StateChange&)> onMove;

  // Hears of each load and reload once it has taken place, and before any flow runs: the time to attach objects.
  std::function<void(const RestoreReport&)> onRestore;

  // Hears of each error that suspends an instance.
  std::function<void(const Error&)> onSuspend;

  // Sees each call of a host's node first. If it returns true it has set the outputs, and the node's function is not
  // called.
  std::function<bool(const HostCall&)> intercept;

  // Likewise for the cancelled wait of a latent node, and its onCancel.
  std::function<bool(Token)> interceptCancel;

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
