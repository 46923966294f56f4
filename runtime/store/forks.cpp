// The branches of a Fork. They are one flow, and share the frames that it was in: a record for the fork holds those
// while no branch runs. The waits of its branches, and the forks within them, hang from that record.
//
// Forks can nest as deep as a file is long, so nothing here recurses, and walking up them counts as work.
#include "runtime/store/store.hpp"

namespace etho {

Ties& Store::tiesOf(WaitId id) {
  if (id >= ties_.size()) ties_.resize(id + 1);
  return ties_[id];
}

void Store::joinFork(WaitId id) {
  tiesOf(id).fork = flow.fork;
  linkWait(ties_, id, &Ties::ofFork, ties_[flow.fork].firstBranch);
}

// Gives the fork.
WaitId Store::leaveFork(WaitId id) {
  const WaitId fork = std::exchange(ties_[id].fork, 0);
  if (fork != 0) unlinkWait(ties_, id, &Ties::ofFork, ties_[fork].firstBranch);
  return fork;
}

void Store::beginFork(uint32_t frame, bool firstIsEnough, uint32_t next) {
  budget.charge(sizeof(Wait) + sizeof(Ties));
  const WaitId id = schedule.addUntimed();
  schedule[id].kind = Wait::Kind::Fork;
  schedule[id].owner = flow.row.instance();
  schedule[id].resume = next;

  Ties& fork = tiesOf(id) = {};
  fork.depth = program.frames[frame].isCall ? depthOf(read(program.frames[frame][0])) : 0;
  fork.firstIsEnough = firstIsEnough;
  fork.isRunning = true;
  if (flow.fork != 0) joinFork(id);
  flow.fork = id;
}

void Store::beginBranch(uint32_t next) {
  ties_[flow.fork].nextBranch = next;
  if (ties_[flow.fork].visitIsOver) flow.visit = Visit::over();
}

void Store::endVisitOfForks() {
  for (WaitId fork = flow.fork; fork != 0 && !std::exchange(ties_[fork].visitIsOver, true);) fork = ties_[fork].fork;
}

// Gives the fork around it.
WaitId Store::removeFork(WaitId fork) {
  const WaitId outer = leaveFork(fork);
  releaseFrames(schedule[fork].frames);
  schedule.remove(fork);
  budget.refund(sizeof(Wait) + sizeof(Ties));
  return outer;
}

// A fork with no branch left is gone, and so is lost to the one around it.
void Store::loseBranch(WaitId fork) {
  for (; fork != 0; fork = removeFork(fork)) {
    ties_[fork].lostBranch = true;
    if (ties_[fork].firstBranch != 0 || ties_[fork].isRunning) return;
  }
}

void Store::cancelBranches(WaitId fork) {
  while (ties_[fork].firstBranch != 0) {
    WaitId id = fork;
    while (schedule[id].kind == Wait::Kind::Fork) id = static_cast<WaitId>(ties_[id].firstBranch);
    cancelWait(id, flow.row);
  }
}

void Store::enterFork(WaitId fork) {
  flow.fork = fork;
  for (; fork != 0; fork = ties_[fork].fork) forksEntered_.push_back(fork);
  spendWork(static_cast<int64_t>(forksEntered_.size()) - 1);
  for (; !forksEntered_.empty(); forksEntered_.pop_back()) {
    const WaitId outer = forksEntered_.back();
    ties_[outer].isRunning = true;
    spendWork(static_cast<int64_t>(sizeOf(schedule[outer].frames) >> Fuel::kItemsPerStepLog2));
    restoreFrames(std::exchange(schedule[outer].frames, 0));
  }
}

// The running branch has stopped, and its frames are kept. Begins the next branch of the innermost fork that has one.
void Store::leaveForks() {
  for (WaitId fork = std::exchange(flow.fork, 0); fork != 0;) {
    Ties& ties = ties_[fork];
    if (ties.nextBranch != 0) {
      flow.goesOnAt = ties.nextBranch;
      return enterFork(fork);
    }
    ties.isRunning = false;
    if (ties.firstBranch != 0) {
      fork = ties.fork;
    } else if ((fork = removeFork(fork)) != 0) {
      ties_[fork].lostBranch = true;
    }
  }
}

void Store::endBranch(uint32_t frame, uint32_t resume) {
  const Ties& fork = ties_[flow.fork];
  if (fork.firstIsEnough || (fork.nextBranch == 0 && fork.firstBranch == 0 && !fork.lostBranch)) {
    cancelBranches(flow.fork);
    flow.fork = removeFork(flow.fork);
    flow.goesOnAt = resume;
  } else if (fork.nextBranch != 0) {
    flow.goesOnAt = fork.nextBranch;
  } else {
    keepFrames(frame);
    leaveForks();
  }
}

void Store::abandonForks() {
  for (; flow.fork != 0; flow.fork = removeFork(flow.fork)) cancelBranches(flow.fork);
}

}  // namespace etho
