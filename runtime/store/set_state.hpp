// The one function that changes a machine's state (rule 5.1), for one instance or for a mask of them.
#pragma once

#include <algorithm>
#include <cstdint>

#include "runtime/code/program.hpp"
#include "runtime/store/visit.hpp"

namespace etho {

// A change of state within one region, the same for all the instances that it is queued for.
struct Move {
  const Machine* machine = nullptr;
  StateId from = kNoState;  // Leaves.
  StateId to = kNoState;
  uint32_t kept = 0;            // The depth of the innermost state that stays active.
  StateId previous = kNoState;  // The leaves that listeners are told of. Where a region is entered or left as a
  StateId next = kNoState;      // whole, those of the move that caused that.
  Slot number = 0;              // Names the visits that it begins.
};

template <class Lanes>
void setState(const Lanes& lanes, const Machine& machine, StateId target, MoveMode mode);

// Writing a StateCell takes one of these, and only setState can make one.
class MoveKey {
  MoveKey() = default;

  template <class Lanes>
  friend void setState(const Lanes& lanes, const Machine& machine, StateId target, MoveMode mode);
};

// The steps of one setState. They recurse as deep as states are nested.
//
// `Lanes` gives:
//   split(cell, visit)               visit(some, value) for each value that the cell has, with the lanes that have it
//   write(cell, value, key)
//   now(), nextMoveNumber(), queue(move)
//   endVisits(machine, levels, next) cancels the waits of those levels; a running flow of theirs passes to `next`
template <class Lanes>
struct MoveSteps {
  // `target` is the goal, or the state around it that has regions.
  void moveTo(const Lanes& lanes, StateId target, bool restart) const {
    lanes.split(machine.leafOf(target), [&](const Lanes& leaving, Slot leaf) {
      const auto from = static_cast<StateId>(leaf);
      if (from == kNoState && tree[target].region != 0) return moveTo(leaving, tree.regionOf(target).owner, false);
      if (target == kNoState ? from == kNoState : !restart && tree.contains(target, from)) return;

      StateId stays = tree[target].parent;
      while (!tree.contains(stays, from)) stays = tree[stays].parent;
      descend(leaving, {&machine, from, target, tree[stays].depth, from}, false);
    });
  }

  // Rule 5.7: takes the move on from its `to` down to a leaf.
  void descend(const Lanes& lanes, Move move, bool deep) const {
    while (move.to != kNoState && !tree.isLeaf(move.to)) {
      const StateTree::State& state = tree[move.to];
      if (move.to != goal && tree.contains(move.to, goal)) {
        move.to = tree.around(goal, state.depth + 1);
      } else if (deep || state.history != History::None) {
        return lanes.split(machine.history[state.historyCell], [&](const Lanes& some, Slot last) {
          move.to = last != kNoState ? static_cast<StateId>(last) : state.start;
          descend(some, move, deep || state.history == History::Deep);
        });
      } else {
        move.to = state.start;
      }
    }
    move.next = move.to;
    change(lanes, move);
    for (const StateId region : tree[move.to].regions)
      descend(lanes, {&machine, kNoState, region, tree[move.to].depth, move.previous},
              deep || tree[move.to].history == History::Deep);
  }

  void leaveRegions(const Lanes& lanes, StateId state, StateId next) const {
    for (auto region = tree[state].regions.rbegin(); region != tree[state].regions.rend(); ++region) {
      lanes.split(machine.leafOf(*region), [&](const Lanes& some, Slot leaf) {
        const auto from = static_cast<StateId>(leaf);
        change(some, {&machine, from, kNoState, tree[state].depth, from, next});
      });
    }
  }

  void change(const Lanes& lanes, Move move) const {
    if (!tree[move.from].regions.empty()) leaveRegions(lanes, move.from, move.next);

    const StateId inner = move.to != kNoState ? move.to : move.from;
    const StateTree::Region& region = tree.regionOf(inner);
    if (machine.tracksVisits()) {
      const Levels left{region.firstLevel + move.kept - tree[region.owner].depth, region.endLevel};
      lanes.endVisits(machine, left, goal != kNoState ? Visit::of(machine.id, tree[goal].level) : Visit{machine.id, 0});
      move.number = lanes.nextMoveNumber();
      for (uint32_t level = left.first; level <= std::max(tree[move.from].level, tree[move.to].level); ++level)
        lanes.write(machine.visit[level], move.number, key);
    }

    lanes.write(machine.leaves[tree[inner].region], move.to, key);
    lanes.write(machine.since[region.firstLevel], toSlot(lanes.now()), key);
    for (StateId state = move.to; tree[state].depth > move.kept && tree[state].parent != kNoState;
         state = tree[state].parent) {
      const StateTree::State& parent = tree[tree[state].parent];
      if (parent.historyCell != StateTree::kNoHistory) lanes.write(machine.history[parent.historyCell], state, key);
      if (parent.depth > move.kept) lanes.write(machine.since[parent.level + 1], toSlot(lanes.now()), key);
    }
    if (machine.scope != Machine::Scope::Call) lanes.queue(move);  // Rule 5.9.
  }

  const Machine& machine;
  const StateTree& tree;
  StateId goal;
  MoveKey key;
};

template <class Lanes>
void setState(const Lanes& lanes, const Machine& machine, StateId target, MoveMode mode) {
  const MoveKey key;
  const MoveSteps<Lanes> steps{machine, *machine.tree, target, key};
  if (mode >= MoveMode::Start) [[unlikely]] {
    const StateId owner = steps.tree[target].parent;
    if (mode == MoveMode::Region)
      return steps.descend(lanes, {&machine, kNoState, target, steps.tree[owner].depth, owner}, false);
    for (uint32_t cell = 0; cell < machine.leaves.size(); ++cell) lanes.write(machine.leaves[cell], kNoState, key);
    for (uint32_t cell = 0; cell < machine.history.size(); ++cell) lanes.write(machine.history[cell], kNoState, key);
    lanes.write(machine.since[0], toSlot(lanes.now()), key);
  }
  steps.moveTo(lanes, target, mode != MoveMode::Plain);
}

// One of the things that a move is heard as.
struct Passage {
  const Audiences& audiences;
  StateId state;
  StateId otherLeaf;
  Visit visit;  // That the flows which hear it belong to, unless it has ended meanwhile.
};

// Rule 5.3.
template <class Hear>
void forEachPassage(const Move& move, Hear&& hear) {
  const Machine& machine = *move.machine;
  const StateTree& tree = *machine.tree;
  if (!machine.exited.empty()) {
    for (StateId state = move.from; tree[state].depth > move.kept; state = tree[state].parent) {
      hear(Passage{machine.exited, state, move.next, Visit::none()});
    }
  }
  if (machine.entered.empty()) return;
  for (uint32_t depth = move.kept + 1; depth <= tree[move.to].depth; ++depth) {
    const StateId state = tree.around(move.to, depth);
    hear(Passage{machine.entered, state, move.previous,
                 machine.tracksVisits() ? Visit::of(machine.id, tree[state].level) : Visit::none()});
  }
}

}  // namespace etho
