#include "runtime/save/machine_reader.hpp"

namespace etho {

MachineReader::MachineReader(Restoring& restoring, const Machine& machine, Part savedStates)
    : restoring_(restoring), machine_(machine), tree_(*machine.tree), states_(tree_.size()) {
  restoring.spend(tree_.size());
  for (const Part state : savedStates.items()) {
    const Part parent = state.item(1);
    saved_[state.item(0).text()] = {restoring.state(machine, state.item(0).text()),
                                    parent.isNull() ? kNoState : restoring.state(machine, parent.text())};
  }
}

void MachineReader::read(Part value, Cells cells, Row row, Time now) {
  if (machine_.scope == Machine::Scope::Global) now = restoring_.store.now(machine_.clock);
  for (const StateId state : touched_) states_[state] = {};
  touched_ = {kNoState};
  states_[kNoState] = {true, false, kNoState, now};

  for (size_t at = 0; at < value.size(); at += 2) {
    const Part name = value.item(at);
    const Part age = value.item(at + 1);
    if (name.isNull()) {
      states_[kNoState].since = minus(now, age.integer());
      if (tree_.start() != kNoState)
        ++restoring_.findings.note(restoring_.subjectOf(machine_), "the machine has a start now, and enters it");
      continue;
    }
    const auto found = saved_.find(name.text());
    if (found == saved_.end()) name.fail("the save's machine has no such state");
    auto& [state, parent, loss] = found->second;
    if (age.isNull() && state && parent == tree_[*state].parent &&
        tree_[*parent].historyCell != StateTree::kNoHistory) {
      remember(*state, cells);
    } else if (!age.isNull() && state && canActivate(*state)) {
      activate(*state, minus(now, age.integer()));
    } else if (age.isNull()) {
      ++restoring_.findings.loss(restoring_.subjectOf(machine_),
                                 concat("history remembered ", quote(name.text()), ", and no longer can"));
    } else {
      if (loss == nullptr) {
        loss = &restoring_.findings.loss(restoring_.subjectOf(machine_),
                                         concat("the state ", quote(name.text()),
                                                state ? " is no longer active with the others that were" : " is gone"));
      }
      ++*loss;
      if (!state && parent) states_[touched_.emplace_back(*parent)].lostChild = true;
    }
  }
  settle(kNoState, cells, row);
}

bool MachineReader::canActivate(StateId state) const {
  for (; !states_[state].isActive; state = tree_[state].parent) {
    const StateId parent = tree_[state].parent;
    if (tree_[parent].regions.empty() && states_[parent].child != kNoState) return false;
  }
  return true;
}

void MachineReader::activate(StateId state, Time since) {
  states_[state].since = since;
  for (; !states_[state].isActive; state = tree_[state].parent) {
    states_[touched_.emplace_back(state)].isActive = true;
    states_[state].since = since;
    states_[tree_[state].parent].child = state;
  }
}

void MachineReader::remember(StateId state, Cells cells) const {
  const uint32_t cell = tree_[tree_[state].parent].historyCell;
  if (cell != StateTree::kNoHistory) cells[machine_.history[cell].read()] = state;
}

// Writes the cells of one region. It recurses as deep as regions are nested.
void MachineReader::settle(StateId top, Cells cells, Row row) {
  StateId state = top;
  for (;; remember(state = states_[state].child, cells)) {
    cells[machine_.since[tree_.clockOf(state)].read()] = toSlot(states_[state].since);
    if (!tree_[state].regions.empty() || states_[state].child == kNoState) break;
  }
  cells[machine_.leafOf(top).read()] = state;

  if (tree_[state].start != kNoState) {
    restoring_.reentries.push_back({&machine_, row, tree_[state].start, MoveMode::Plain});
  } else if (state != kNoState && states_[state].lostChild && tree_[state].regions.empty()) {
    restoring_.reentries.push_back({&machine_, row, state, MoveMode::Restart});
    restoring_.restarts.emplace(machine_.id, row ? row.instance() : Instance(), state);
  }
  for (const StateId region : tree_[state].regions) {
    if (states_[region].isActive) {
      settle(region, cells, row);
    } else {
      restoring_.reentries.push_back({&machine_, row, region, MoveMode::Region});
    }
  }
}

}  // namespace etho
