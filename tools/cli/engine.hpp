// The ways of running that change the speed and never a result.
#pragma once

#include <memory>

#include "e2e/scenario.hpp"
#include "tools/cli/thread_pool.hpp"

namespace etho::cli {

struct EngineChoice {
  bool plain = false;
  InstructionSet instructionSet = InstructionSet::Avx512;
  int threads = 1;
};

// The options keep their thread pool alive.
inline ScenarioOptions optionsFor(const EngineChoice& choice) {
  ScenarioOptions options;
  options.load.optimize = !choice.plain;
  options.world.wide = !choice.plain;
  options.world.instructionSet = choice.instructionSet;
  if (choice.threads > 1) {
    options.world.tasks.threads = choice.threads;
    options.world.tasks.run = [pool = std::make_shared<ThreadPool>(choice.threads)](
                                  int count, const ThreadPool::Task& task) { pool->run(count, task); };
  }
  return options;
}

}  // namespace etho::cli
