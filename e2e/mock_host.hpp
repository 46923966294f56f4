// Stands between a world and the host's nodes: answers the calls that are mocked, and keeps those that steps ask about.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "e2e/pending_queues.hpp"
#include "e2e/scenario.hpp"

namespace etho {

class MockHost {
 public:
  struct Call {
    std::string node;
    Instance by;
    std::vector<Value> inputs;
  };

  struct Wait {
    Call call;
    uint64_t order = 0;
    bool mocked = false;
  };

  using Waits = std::map<Token, Wait>;

  // The scenario must outlive this.
  explicit MockHost(const Scenario& scenario);

  // Leaves the options alone if no step needs them changed. The host's own interceptors get what no mock answers.
  void attachTo(WorldOptions& options);

  void add(const MockStep& mock) { mocks_.push_back({&mock, mock.times}); }

  // The wait that the step is to complete, or what to tell the user if there is none.
  Result<Token, std::string> take(const World& world, const FinishStep& step);

  // Empty if the calls were as expected.
  Diff check(const World& world, const CallsCheck& expected);

  std::string describe(const HostCall& made) const;

  // To keep beside a save, and to go on with once the world has gone back to that.
  const Waits& waits(const World& world);
  uint64_t waitsBegun() const { return waitsBegun_; }
  void goOnWith(const World& world, const Waits& known);

  // After a reload, which may give instances new handles.
  void replaceInstances(const std::function<Instance(Instance)>& replace);
  static void replaceInstances(Waits& waits, const std::function<Instance(Instance)>& replace);

 private:
  struct Mock {
    const MockStep* step;
    std::optional<int64_t> timesLeft;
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
  std::optional<Token> takeCancelled(const World& world, const FinishStep& step);
  std::string describe(const World& world, const Call& call) const;
  bool fits(const World& world, const CallPattern& pattern, const Call& call) const;
  std::string describe(const World& world, const CallPattern& pattern) const;

  const Scenario& scenario_;
  std::vector<Mock> mocks_;
  Record made_;
  Record cancelled_;
  Waits waits_;
  PendingQueues pending_;
  Waits cancelledWaits_;  // Kept only if a step finishes one late.
  uint64_t waitsBegun_ = 0;
  bool needed_ = false;
  bool finishesLate_ = false;
};

}  // namespace etho
