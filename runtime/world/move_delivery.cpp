// Delivers queued moves, in rounds (rules 4.3 and 5.3 to 5.8).
#include "runtime/world/hearing.hpp"

namespace etho {

void Hearing::beginPassage(const Passage& passage) {
  store_.fixed(kHeardState) = passage.state;
  store_.fixed(kOtherLeaf) = passage.otherLeaf;
}

Visit Hearing::visitOf(const Passage& passage, const Move& move, Row row) const {
  if (!passage.visit.goesOn()) return Visit::none();
  const bool goesOn = store_.read(move.machine->visit[passage.visit.level()].read(), row) == move.number;
  return goesOn ? passage.visit : Visit::over();
}

void Hearing::deliverLocalMove(const QueuedMove& queued) {
  forEachPassage(queued.move, [&](const Passage& passage) {
    beginPassage(passage);
    const Machine& machine = *queued.move.machine;
    const Audience& audience = machine.scope == Machine::Scope::Local
                                   ? passage.audiences.front()
                                   : *audienceOf(machine.catchingUp, queued.row.instance().behavior());
    audience.forEach(passage.state, [&](const Listener& listener) {
      if (queued.row.is(&Chunk::suspended) ||
          (machine.scope == Machine::Scope::Global && !queued.row.is(&Chunk::existing)))
        return;
      if (journal_.traces()) journal_.heard(audience, passage.state, listener, queued.row);
      store_.flow.visit = visitOf(passage, queued.move, queued.row);
      runFlow(listener.entry, queued.row);
    });
  });
}

void Hearing::queueMissedEntries(Row row) {
  for (const Machine* machine : caughtUpOn_) {
    if (!row.is(&Chunk::existing) || audienceOf(machine->catchingUp, row.instance().behavior()) == nullptr) continue;
    for (const StateId id : store_.activeStates(*machine, {})) {
      const StateTree::State& state = (*machine->tree)[id];
      const Slot number = machine->tracksVisits() ? store_.read(machine->visit[state.level].read()) : 0;
      store_.queueMove({machine, kNoState, id, state.depth - 1, kNoState, id, number}, row);
    }
  }
}

void Hearing::deliverGlobalMove(const Move& move) {
  globalMove_ = &move;
  forEachPassage(move, [&](const Passage& passage) {
    beginPassage(passage);
    passage_ = &passage;
    for (const Audience& audience : passage.audiences) {
      const Job job{select(audience, passage.state, moveListeners_), false};
      if (!job.listeners.empty()) hearCrowd(audience, job, store_.crowds[audience.behavior].size());
    }
  });
}

// Too many rounds are one instance's doing if all the moves left are of its own machines.
void Hearing::beginRound() {
  const std::vector<QueuedMove>& queue = store_.moves;
  store_.checkInterrupt();
  try {
    rounds_.beginRound([&] { return describe(store_, queue.front()); });
  } catch (Fault& fault) {
    if (rounds_.round() > 1) fault.locate(store_.lastMover.site, store_.lastMover.instance);
    fault.isWorldwide = std::any_of(queue.begin(), queue.end(), [&](const QueuedMove& queued) {
      return !queued.row || queued.row.instance() != fault.instance;
    });
    isolateOrStop(fault);
  }
}

void Hearing::deliverQueuedMoves() {
  std::vector<QueuedMove>& queue = store_.moves;
  for (rounds_.restart(); !queue.empty(); round_.clear()) {
    beginRound();
    round_.swap(queue);
    for (const QueuedMove& queued : round_) {
      if (queued.row && queued.row.is(&Chunk::suspended)) {
        store_.hold(queued);
        continue;
      }
      if (store_.watch && (!queued.row || queued.move.machine->scope == Machine::Scope::Local)) store_.watch(queued);
      if (journal_.traces()) journal_.move(queued, rounds_.round());
      if (queued.row) {
        deliverLocalMove(queued);
      } else {
        deliverGlobalMove(queued.move);
      }
    }
    store_.budget.refund(round_.size() * sizeof(QueuedMove));
  }
  store_.flow.visit = Visit::none();
}

}  // namespace etho
