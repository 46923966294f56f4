// The slots that instructions name, and who may write them.
//
// Any slot can be read, as an Operand. Only a Place can be given to an instruction to write. The slots of a machine
// are handed out as StateCells, from which no Place can be made; setState alone can write those (rule 5.1).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

#include <vector>
#include "schema/type.hpp"

namespace etho {

enum class Space : uint8_t {
  Global,     // One for the world.
  Constant,   //
  Register,   // Belongs to the running flow.
  Temporary,  // Belongs to the running flow, and lives no longer than its basic block once code is emitted.
  Local,      // A column: one for each instance.
};

class Operand {
 public:
  constexpr Operand() = default;
  constexpr Operand(Space space, uint32_t index) : bits_(index << kSpaceBits | static_cast<uint32_t>(space)) {}

  constexpr Space space() const { return static_cast<Space>(bits_ & ((1U << kSpaceBits) - 1)); }
  constexpr uint32_t index() const { return bits_ >> kSpaceBits; }
  constexpr bool in(Space space) const { return this->space() == space; }
  constexpr uint32_t key() const { return bits_; }
  constexpr bool operator==(const Operand&) const = default;

 private:
  static constexpr unsigned kSpaceBits = 3;

  uint32_t bits_ = ~0U;
};

class Place {
 public:
  constexpr Place() = default;
  constexpr operator Operand() const { return operand_; }
  constexpr Operand read() const { return operand_; }

 private:
  friend class SlotAllocator;
  constexpr explicit Place(Operand operand) : operand_(operand) {}

  Operand operand_;
};

class StateCell {
 public:
  constexpr StateCell() = default;
  constexpr Operand read() const { return operand_; }

 private:
  friend class StateCells;
  constexpr explicit StateCell(Operand operand) : operand_(operand) {}

  Operand operand_;
};

class StateCells {
 public:
  constexpr StateCells() = default;
  constexpr uint32_t size() const { return size_; }
  constexpr StateCell operator[](uint32_t index) const {
    return StateCell(Operand(first_.space(), first_.index() + index));
  }

 private:
  friend class SlotAllocator;
  constexpr StateCells(Operand first, uint32_t size) : first_(first), size_(size) {}

  Operand first_;
  uint32_t size_ = 0;
};

// The slots of one value: one for most types, and one for each component of a vector or of a struct's fields.
template <class T>
class Bundle : public std::vector<T> {
 public:
  using std::vector<T>::vector;

  template <class Other>
  Bundle(const Bundle<Other>& other) : std::vector<T>(other.begin(), other.end()) {}

  void add(T item) { this->push_back(item); }
  void add(std::span<const T> items) { this->insert(this->end(), items.begin(), items.end()); }
  Bundle part(size_t first, Type type) const { return {this->begin() + first, this->begin() + first + type.width()}; }
};

using Operands = Bundle<Operand>;
using Places = Bundle<Place>;

// Hands out each slot of a space once, for good: as a place, as a machine's, or for the runtime to fill.
class SlotAllocator {
 public:
  explicit SlotAllocator(Space space) : space_(space) {}

  Operand reserve(uint32_t size = 1) {
    size_ += size;
    return {space_, size_ - size};
  }
  Place place() { return Place(reserve()); }
  Places places(Type type) {
    Places all;
    for (int i = 0; i < type.width(); ++i) all.add(place());
    return all;
  }
  StateCells cells(uint32_t size) { return {reserve(size), size}; }

  uint32_t size() const { return size_; }

 private:
  Space space_;
  uint32_t size_ = 0;
};

}  // namespace etho
