// A wait keeps each frame that its flow is in, innermost first. Each is its plain registers, then its owners, then
// its number, so that the list can be read from its end. A branch of a fork keeps only the frames of its own calls.
#pragma once

#include "runtime/code/program.hpp"

namespace etho {

// Shows `visit` each frame and its slots, outermost first.
void forEachFrame(const Program& program, Slot frames, auto visit) {
  for (size_t end = sizeOf(frames); end > 0;) {
    Slot* slots = objectAt(frames)->slots();
    const Frame& frame = program.frames[slots[end - 1]];
    end -= 1 + frame.size();
    visit(frame, slots + end);
  }
}

}  // namespace etho
