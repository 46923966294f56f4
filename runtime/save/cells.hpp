// The slots of what a save keeps, wherever they lie: among the globals, in an instance's columns or in a frame.
#pragma once

#include <array>
#include <string_view>
#include "runtime/store/store.hpp"

namespace etho {

struct Cells {
  static Cells ofGlobals(Store& store) { return {store.slots()}; }
  static Cells of(Row row) { return {row.slots(), kLanes}; }
  static Cells of(const Frame& frame, Slot* slots) { return {slots, 1, frame.first}; }

  Slot& operator[](Operand operand) const { return slots[(operand.index() - first) * stride]; }

  Slot* slots = nullptr;
  size_t stride = 1;
  uint32_t first = 0;
};

// By Kept::Kind.
inline constexpr std::array<std::string_view, 6> kKeptKinds = {"variable", "machine", "memory",
                                                               "press",    "output",  "progress"};

// The outputs that a latent node is completed with, which lie in a row.
inline std::vector<Kept> keptOf(const Event& completion) {
  std::vector<Kept> all;
  for (const Event::Parameter& parameter : completion.parameters) {
    Kept& kept = all.emplace_back(Kept{Kept::Kind::Output, parameter.name, parameter.type});
    for (int i = 0; i < parameter.type.width(); ++i) kept.slots.add({Space::Register, parameter.offset + i});
  }
  return all;
}

// Times wrap, as they do in a flow.
constexpr Time minus(Time a, Time b) { return static_cast<Time>(toSlot(a) - toSlot(b)); }

}  // namespace etho
