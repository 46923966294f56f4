#include "runtime/world/wide_pool.hpp"

namespace etho {

const WideCode* WidePool::codeOf(BehaviorId behavior) {
  const Program& program = store_.program;
  if (behaviors_.empty()) {
    behaviors_.resize(program.behaviors.size());
    forEachListener(program, [&](const Listener& listener) {
      behaviors_[program.sites[listener.site].behavior].entries.push_back(listener.entry);
    });
  }
  Entry& entry = behaviors_[behavior];
  if (!std::exchange(entry.translated, true))
    entry.code = WideCode::translate(store_, program.behaviors[behavior], entry.entries, set_);
  return entry.code ? &*entry.code : nullptr;
}

WideInterpreter& WidePool::interpreter(BehaviorId behavior, size_t thread) {
  auto& interpreters = behaviors_[behavior].interpreters;
  while (interpreters.size() <= thread) {
    interpreters.push_back(std::make_unique<WideInterpreter>(*codeOf(behavior), store_.program.behaviors[behavior],
                                                             store_, set_, ++made_, profiler_));
  }
  return *interpreters[thread];
}

}  // namespace etho
