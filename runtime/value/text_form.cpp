#include "runtime/value/text_form.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "runtime/value/map.hpp"
#include "schema/text.hpp"

namespace etho {
namespace {

using NumberBuffer = std::array<char, 40>;

std::string_view formatInt(int64_t value, NumberBuffer& buffer) {
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value).ptr};
}

// The shortest digits that read back as the value, laid out by ECMAScript's rules.
std::string_view formatFloat(double value, NumberBuffer& buffer) {
  if (std::isnan(value)) return "nan";
  if (std::isinf(value)) return value < 0 ? "-inf" : "inf";
  const double size = std::abs(value);
  if (size < 0x1p53 && static_cast<double>(static_cast<int64_t>(value)) == value) {
    return formatInt(static_cast<int64_t>(value), buffer);
  }
  char* const begin = buffer.data();
  char* const limit = begin + buffer.size();
  if (size >= 1e-6 && size < 0x1p53) return {begin, std::to_chars(begin, limit, value, std::chars_format::fixed).ptr};

  char* end = std::to_chars(begin, limit, value, std::chars_format::scientific).ptr;
  char* const exponentMark = std::find(begin, end, 'e');
  if (size < 1e-6 || size >= 1e21) {
    if (exponentMark[2] == '0') end = std::copy(exponentMark + 3, end, exponentMark + 2);
    return {begin, end};
  }
  // A large whole number is its shortest digits padded with zeros, not its exact value.
  int exponent = 0;
  std::from_chars(exponentMark + 2, end, exponent);
  char* const last = begin + (value < 0 ? 1 : 0) + exponent + 1;
  std::fill(std::remove(begin, exponentMark, '.'), last, '0');
  return {begin, last};
}

}  // namespace

std::string floatText(double value) {
  NumberBuffer buffer;
  return std::string(formatFloat(value, buffer));
}

std::string toText(const Value& value, const InstanceNames& names) {
  MemoryBudget budget(std::numeric_limits<int64_t>::max());
  Fuel fuel{std::numeric_limits<int64_t>::max()};
  Heap heap(budget);
  ValueSlots slots;
  heap.store(value, value.type(), slots.data());
  Slot text = 0;
  TextWriter writer(text, heap, names, fuel);
  writer.write(value.type(), slots.data());
  writer.finish();
  return std::string(textOf(text));
}

void TextWriter::write(std::string_view piece) {
  if (piece.size() > kBufferSize - used_) finish();
  if (piece.size() > kBufferSize) return append(piece);
  used_ += piece.copy(buffer_.data() + used_, piece.size());
}

void TextWriter::writeParts(Type type, const Slot* slots) {
  const char* separator = "";
  const auto part = [&](Type partType, const Slot* first) {
    write(std::exchange(separator, ", "));
    write(partType, first);
  };
  std::string_view brackets = type.isVector() ? "()" : "{}";
  if (type.isList()) brackets = "[]";
  write(brackets.substr(0, 1));
  if (type.isList()) {
    const std::span<const Slot> items = itemSlots(*slots, type.item());
    for (size_t at = 0; at < items.size(); at += type.item().width()) part(type.item(), &items[at]);
  } else if (type.isMap()) {
    map::forEachEntry(*slots, [&](const Slot* entry) {
      part(type.key(), entry);
      separator = ": ";
      part(type.value(), entry + 1);
    });
  } else if (type.isStruct()) {
    for (const Field& field : type.fields()) {
      write(std::exchange(separator, ": "));
      write(field.name);
      part(field.type, slots + field.offset);
    }
  } else {
    for (int i = 0; i < type.width(); ++i) {
      const Slot component = toSlot(componentAt(type, slots, i));
      part(kFloat, &component);
    }
  }
  write(brackets.substr(1));
}

void TextWriter::writeOther(Type type, const Slot* slots) {
  NumberBuffer buffer;
  if (type == kText) return write(textOf(*slots));

  if (type == kFloat) return write(formatFloat(fromSlot<double>(*slots), buffer));
  if (type == kBool) return write(*slots != 0 ? "true" : "false");
  if (type.isInstance()) return write(names_.textOf(fromSlot<Instance>(*slots)));
  if (type.isHost()) return write(*slots == 0 ? "none" : concat(type.name(), "#", *slots));
  writeParts(type, slots);
}

}  // namespace etho
