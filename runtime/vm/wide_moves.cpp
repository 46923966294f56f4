// Local moves in a wide run. Lanes that make the same move share one entry in its queue, so a move is delivered to
// them together, and each lane still hears its own in the order in which it made them.
#include "runtime/vm/wide.hpp"

namespace etho {

// Some lanes of the running chunk, for setState.
class WideInterpreter::SomeLanes {
 public:
  SomeLanes(WideInterpreter& wide, Mask lanes) : wide_(wide), lanes_(lanes) {}

  template <class Visitor>
  void split(const Slot* column, const Visitor& visit) const {
    for (Mask rest = lanes_; rest != 0;) {
      const Slot value = column[firstLane(rest)];
      const Mask same = (rest & (rest - 1)) == 0 ? rest : rest & wide_.tools_.lanesWith(column, value);
      rest &= ~same;
      visit(SomeLanes(wide_, same), value);
    }
  }

  template <class Visitor>
  void split(StateCell cell, const Visitor& visit) const {
    split(wide_.column(addressOf(cell)), visit);
  }

  void write(StateCell cell, Slot value, MoveKey /*key*/) const {
    wide_.tools_.fill(wide_.writable(addressOf(cell)), value, lanes_);
  }
  Time now() const { return wide_.store_.now(); }
  Slot nextMoveNumber() const { return ++wide_.moveNumber_; }

  void queue(const Move& move) const {
    if (wide_.moves_.size() >= WideCode::kMostMoves || wide_.effects_.isFull()) return wide_.block(lanes_, nullptr);
    wide_.moves_.push_back({move, lanes_, wide_.moving_});
  }

  void endVisits(const Machine& machine, Levels left, Visit next) const {
    Slot* visits = wide_.scratch_[WideCode::kVisitColumn].lanes;
    split(visits, [&](const SomeLanes& some, Slot visit) {
      if (visit != toSlot(next) && fromSlot<Visit>(visit).isAmong(machine.id, left))
        wide_.tools_.fill(visits, toSlot(next), some.lanes_);
    });
    Mask waiting = wide_.effects_.lanes();
    for (uint32_t level = left.first; level < left.end; ++level) {
      waiting |= ~wide_.tools_.lanesWith(wide_.chunk_->columns()[machine.waits[level].read().index()].lanes, 0);
    }
    if ((waiting & lanes_) == 0 || wide_.effects_.isFull()) return;
    wide_.effects_.add(
        {DeferredEffects::Effect::Kind::CancelVisits, waiting & lanes_, nullptr, 0, 0, {&machine}, left});
  }

 private:
  static Address addressOf(StateCell cell) { return addressOfLocal(cell.read()); }

  WideInterpreter& wide_;
  Mask lanes_;
};

void WideInterpreter::setState(const WideStep& step, Mask lanes) {
  ++stateChanges_;
  moving_ = &step;
  const Instruction& instruction = *step.instruction;
  const Machine& machine = store_.program.machines[static_cast<MachineId>(instruction.extra)];
  const auto move = [&](const SomeLanes& some, Slot target) {
    etho::setState(some, machine, static_cast<StateId>(target), static_cast<MoveMode>(instruction.mode));
  };
  if (store_.program.code.inputs(instruction)[0].in(Space::Constant)) return move({*this, lanes}, *column(step.a));
  SomeLanes(*this, lanes).split(column(step.a), move);
}

void WideInterpreter::hear(const Passage& passage, const WideMove& move) {
  passage.audiences.front().forEach(passage.state, [&](const Listener& listener) {
    if (code_.heardStateColumn) setUniform(*code_.heardStateColumn, passage.state);
    if (code_.otherLeafColumn) setUniform(*code_.otherLeafColumn, passage.otherLeaf);
    Slot* visits = scratch_[WideCode::kVisitColumn].lanes;
    if (waits_) tools_.fill(visits, toSlot(passage.visit.goesOn() ? Visit::over() : Visit::none()), kAllLanes);
    if (passage.visit.goesOn()) {
      const Machine& machine = *move.move.machine;
      const Slot* numbers = chunk_->columns()[machine.visit[passage.visit.level()].read().index()].lanes;
      tools_.fill(visits, toSlot(passage.visit), tools_.lanesWith(numbers, move.move.number));
    }
    runFlow(listener.entry, move.lanes);
  });
}

void WideInterpreter::deliverMoves() {
  int64_t round = 0;
  size_t roundEnd = 0;
  for (size_t next = 0; next < moves_.size(); ++next) {
    if (next == roundEnd) {
      ++round;
      roundEnd = moves_.size();
    }
    const WideMove move = moves_[next];
    if (round > std::min(store_.limits.rounds, kMostRounds)) block(move.lanes, nullptr);
    outcome_.work += countLanes(move.lanes);
    if (store_.watch) effects_.add({DeferredEffects::Effect::Kind::Watch, move.lanes, nullptr, 0, 0, move.move});
    forEachPassage(move.move, [&](const Passage& passage) { hear(passage, move); });
  }
  moves_.clear();
}

}  // namespace etho
