// Stands between a world and the host's nodes: answers the calls that are mocked, and keeps those that steps ask about.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "e2e/scenario.hpp"

namespace etho {

class MockHost {
 public:
  // The scenario must outlive this.
  explicit MockHost(const Scenario& scenario);

  // Leaves the options alone if no step needs them changed. The host's own interceptors get what no mock answers.
  void attachTo(WorldOptions& options);

  void add(const MockStep& mock) { mocks_.push_back({&mock, mock.times}); }

  // The wait that the step is to complete, or what to tell the user if there is none.
  Result<Token, std::string> take(const World& world, const FinishStep& step);

  // Empty if the calls were as expected.
  Diff check(const World& world, const CallsCheck& expected);

 private:
  struct Call {
    std::string node;
    Instance by;
    std::vector<Value> inputs;
  };

  struct Mock {
    const MockStep* step;
    std::optional<int64_t> timesLeft;
  };

  struct Wait {
    Call call;
    uint64_t order = 0;
    bool mocked = false;
  };

  // The calls since the last check, though no more than the next one can use.
  struct Record {
    void keep(const Call& call);

    std::deque<size_t> checksToCome;  // How many calls each expects.
    std::vector<Call> calls;
    size_t count = 0;
  };

  bool intercept(const HostCall& made);
  bool answer(const HostCall& made, const Call& call);
  bool cancel(Token token);
  bool fits(const World& world, const CallPattern& pattern, const Call& call) const;
  std::string describe(const World& world, const CallPattern& pattern) const;

  const Scenario& scenario_;
  std::vector<Mock> mocks_;
  Record made_;
  Record cancelled_;
  std::map<Token, Wait> waits_;
  std::map<Token, Wait> cancelledWaits_;  // Kept only if a step finishes one late.
  uint64_t waitsBegun_ = 0;
  bool needed_ = false;
  bool finishesLate_ = false;
};

}  // namespace etho
