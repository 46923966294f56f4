// The one function that changes a machine's state (rule 5.1), for one instance or for a mask of them.
#pragma once

#include <algorithm>
#include <cstdint>

#include "runtime/code/program.hpp"
#include "runtime/store/visit.hpp"

namespace etho {

// A change of state, the same for all the instances that it is queued for.
struct Move {
  const Machine* machine = nullptr;
  StateId from = kNoState;  // Leaves.
  StateId to = kNoState;
  uint32_t kept = 0;  // How many levels stay active.
  Slot number = 0;    // Names the visits that it begins.
};

template <class Lanes>
void setState(const Lanes& lanes, const Machine& machine, StateId target, MoveMode mode);

// Writing a StateCell takes one of these, and only setState can make one.
class MoveKey {
  MoveKey() = default;

  template <class Lanes>
  friend void setState(const Lanes& lanes, const Machine& machine, StateId target, MoveMode mode);
};

// Rule 5.7. Calls `arrive` for each leaf that some of the lanes come to. Recurses as deep as states are nested.
template <class Lanes, class Arrive>
void descend(const Lanes& lanes, const Machine& machine, StateId state, const Arrive& arrive) {
  const StateTree& tree = *machine.tree;
  while (state != kNoState && !tree.isLeaf(state)) {
    if (tree[state].history != StateTree::kNoHistory) {
      return lanes.split(machine.history[tree[state].history], [&](const Lanes& some, Slot last) {
        descend(some, machine, last != kNoState ? static_cast<StateId>(last) : tree[state].start, arrive);
      });
    }
    state = tree[state].start;
  }
  arrive(lanes, state);
}

// `Lanes` gives:
//   split(cell, visit)             visit(some, value) for each value that the cell has, with the lanes that have it
//   write(cell, value, key)
//   now(), nextMoveNumber(), queue(move)
//   endVisits(machine, kept, next) cancels the waits of the levels below `kept`; a running flow of theirs passes to
//   `next`
template <class Lanes>
void setState(const Lanes& lanes, const Machine& machine, StateId target, MoveMode mode) {
  const MoveKey key;
  const StateTree& tree = *machine.tree;
  if (mode == MoveMode::Start) {
    lanes.write(machine.leaf, kNoState, key);
    lanes.write(machine.since[0], toSlot(lanes.now()), key);
    for (uint32_t cell = 0; cell < machine.history.size(); ++cell) lanes.write(machine.history[cell], kNoState, key);
  }
  lanes.split(machine.leaf, [&](const Lanes& leaving, Slot leaf) {
    const auto from = static_cast<StateId>(leaf);
    if (target == kNoState ? from == kNoState : mode == MoveMode::Plain && tree.contains(target, from)) return;
    StateId stays = tree[target].parent;
    while (!tree.contains(stays, from)) stays = tree[stays].parent;
    const uint32_t kept = tree[stays].depth;
    if (machine.tracksVisits()) leaving.endVisits(machine, kept, Visit{machine.id, tree[target].depth});

    descend(leaving, machine, target, [&](const Lanes& moving, StateId to) {
      Move move{&machine, from, to, kept, 0};
      moving.write(machine.leaf, to, key);
      moving.write(machine.since[0], toSlot(moving.now()), key);
      for (StateId state = to; state != stays && tree[state].parent != kNoState; state = tree[state].parent) {
        const StateTree::State& parent = tree[tree[state].parent];
        if (parent.history != StateTree::kNoHistory) moving.write(machine.history[parent.history], state, key);
        if (parent.depth > kept) moving.write(machine.since[parent.depth], toSlot(moving.now()), key);
      }
      if (machine.tracksVisits()) {
        move.number = moving.nextMoveNumber();
        for (uint32_t level = kept; level < std::max(tree[from].depth, tree[to].depth); ++level) {
          moving.write(machine.visit[level], move.number, key);
        }
      }
      if (machine.scope != Machine::Scope::Call) moving.queue(move);  // Rule 5.9.
    });
  });
}

// One of the things that a move is heard as.
struct Passage {
  const Audiences& audiences;
  StateId state;
  StateId otherLeaf;
  uint32_t visitDepth;  // If the flows that hear it belong to a visit; else 0.
};

// Rule 5.3.
template <class Hear>
void forEachPassage(const Move& move, Hear&& hear) {
  const Machine& machine = *move.machine;
  const StateTree& tree = *machine.tree;
  if (!machine.exited.empty()) {
    for (StateId state = move.from; tree[state].depth > move.kept; state = tree[state].parent) {
      hear(Passage{machine.exited, state, move.to, 0});
    }
  }
  if (machine.entered.empty()) return;
  for (uint32_t depth = move.kept + 1; depth <= tree[move.to].depth; ++depth) {
    hear(Passage{machine.entered, tree.around(move.to, depth), move.from, machine.tracksVisits() ? depth : 0});
  }
}

}  // namespace etho
