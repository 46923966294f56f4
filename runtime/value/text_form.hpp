// Values as text (section 2 of the language).
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/value/heap.hpp"
#include "runtime/value/instance_names.hpp"

namespace etho {

std::string floatText(double value);
std::string toText(const Value& value, const InstanceNames& names);

// Appends to a text on the heap, so that what it writes counts against the world's memory and the flow's steps.
class TextWriter {
 public:
  TextWriter(Slot& text, Heap& heap, const InstanceNames& names, Fuel& fuel)
      : text_(text), heap_(heap), names_(names), fuel_(fuel) {}

  void write(Type type, const Slot* slots);

 private:
  void write(std::string_view piece);
  void writeItems(Type item, std::span<const Slot> slots, std::string_view brackets);

  Slot& text_;
  Heap& heap_;
  const InstanceNames& names_;
  Fuel& fuel_;
  uint64_t uncharged_ = 0;
};

}  // namespace etho
