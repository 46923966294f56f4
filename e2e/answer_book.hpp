// Finds the recorded answer for each call of a host's node, or the nearest thing to one.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "e2e/step.hpp"

namespace etho {

class AnswerBook {
 public:
  struct Found {
    const Answer* answer = nullptr;  // Null if the node has not been heard from yet.
    bool isRecorded = false;         // For this very call. Otherwise it is only a likely one.
  };

  // The script must outlive this.
  AnswerBook(const Script& script, bool exact) : script_(script), exact_(exact) {}

  bool isExact() const { return exact_; }

  // Goes on to the answers of the next step.
  void open(std::span<const Answer> answers);

  Found find(const HostCall& made);

  // After each call from the host, since each tick of a step has all of its answers. Gives one that an exact replay
  // should have used, if there is one.
  const Answer* rewind();

 private:
  // Indexes of answers, in the order written.
  struct Queue {
    std::vector<size_t> answers;
    size_t next = 0;
  };

  const Answer* standing(const std::string& key) const;

  const Script& script_;
  bool exact_;
  std::span<const Answer> answers_;
  std::vector<int64_t> used_;
  std::unordered_map<std::string, Queue> queues_;            // By node, inputs and instance.
  std::unordered_map<std::string, const Answer*> standing_;  // The latest so far, by node and instance, and by node.
};

}  // namespace etho
