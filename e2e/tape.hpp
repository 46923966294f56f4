// The steps of a recording as JSON text, with what repeats merged.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace etho {

// One call of a host's node. The texts are members of a JSON object, each but the first after a comma.
struct TapedCall {
  std::string node;
  std::string by;
  std::string inputs;
  std::string outcome;
};

class Tape {
 public:
  // `members` are those of a JSON object. The calls that are added next are the answers of this step.
  void add(std::string members);
  void addTick(bool fixed, const std::string& rest);
  void add(TapedCall call) { calls_.push_back(std::move(call)); }

  // A snapshot that is never rolled back to is left out.
  void addSnapshot(size_t slot);
  void addRollback(size_t slot);

  // The text of each step. The first is `opening`, with the calls that came before any other.
  std::vector<std::string> steps(const std::string& opening) const;

 private:
  struct Step {
    std::string tickKey;  // Empty unless the step ticks.
    int64_t ticks = 1;
    std::string members;
    std::string answers;
    bool isNeeded = true;
  };

  static void append(std::vector<Step>& steps, Step step);
  void begin(Step step);

  std::vector<Step> done_;
  Step open_;
  std::vector<TapedCall> calls_;
  std::vector<size_t> snapshots_;  // By slot: the step that last took it.
};

}  // namespace etho
