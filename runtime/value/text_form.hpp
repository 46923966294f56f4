// Values as text (section 2 of the language).
#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/value/heap.hpp"
#include "runtime/value/instance_names.hpp"

namespace etho {

std::string floatText(double value);
std::string toText(const Value& value, const InstanceNames& names);

// Appends to a text on the heap, so that what it writes counts against the world's memory and the flow's steps.
// Short pieces are gathered first, so the text is whole only after finish().
class TextWriter {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): clearing the buffer would cost more than most texts.
  TextWriter(Slot& text, Heap& heap, const InstanceNames& names, Fuel& fuel)
      : text_(text), heap_(heap), names_(names), fuel_(fuel) {}

  void write(Type type, const Slot* slots) {
    if (used_ > kBufferSize - kLongestPiece) finish();
    if (type == kText && sizeOf(*slots) <= kSmallestBlock) {
      if (*slots != 0) std::memcpy(buffer_.data() + used_, objectAt(*slots)->bytes(), kSmallestBlock);
      used_ += sizeOf(*slots);
    } else if (type == kInt) {
      used_ = std::to_chars(buffer_.data() + used_, buffer_.data() + kBufferSize, fromSlot<int64_t>(*slots)).ptr -
              buffer_.data();
    } else {
      writeOther(type, slots);
    }
  }

  void finish() { append({buffer_.data(), std::exchange(used_, 0)}); }

  // What has been written, if it is all still in the buffer.
  std::optional<std::string_view> gathered() const {
    return appended_ ? std::nullopt : std::optional(std::string_view(buffer_.data(), used_));
  }

 private:
  static constexpr size_t kBufferSize = 512;
  static constexpr size_t kLongestPiece = kSmallestBlock;

  void append(std::string_view piece) {
    heap_.append(text_, piece);
    fuel_.chargeItems(piece.size());
    appended_ = true;
  }

  void write(std::string_view piece);
  void writeOther(Type type, const Slot* slots);
  void writeParts(Type type, const Slot* slots);

  Slot& text_;
  Heap& heap_;
  const InstanceNames& names_;
  Fuel& fuel_;
  size_t used_ = 0;
  bool appended_ = false;
  std::array<char, kBufferSize> buffer_;
};

}  // namespace etho
