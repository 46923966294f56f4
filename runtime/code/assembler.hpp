// Writes instructions with labels and as many temporaries as it is asked for. The compiler puts them in order later.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/code/program.hpp"
#include "schema/reporter.hpp"

namespace etho {

enum class Label : uint32_t {};

// A condition that JumpIf can test.
struct Test {
  Op comparison;
  Operand a;
  Operand b;
};

// The last press of an action that an instance has heard.
struct Press {
  Place unused;  // Its occasion, or 0 once it is used.
  Place time;
};

class Assembler {
 public:
  // What it writes counts against the reporter's budget.
  Assembler(Program& program, Reporter& reporter);

  const Program& program() const { return program_; }

  // The instructions that follow come from this site. Returns the site before.
  uint32_t setSite(uint32_t site) { return std::exchange(site_, site); }
  uint32_t site() const { return site_; }

  Operand bits(Slot slot);
  Operand integer(int64_t value) { return bits(toSlot(value)); }
  Operand number(double value) { return bits(toSlot(value)); }
  Operands constant(const Value& value);

  Place temporary() { return temporaries_.place(); }
  Places temporaries(Type type) { return temporaries_.places(type); }
  SlotAllocator& registers() { return registers_; }
  // A frame's registers are put in a row when the code is finished.
  struct OpenFrame {
    std::vector<Operand> plain;
    std::vector<Operand> owners;
    bool isCall = false;
    bool waits = false;  // Then a save reads its registers, whether or not the code does.
  };
  uint32_t addFrame(bool isCall);
  Places addToFrame(uint32_t frame, Type type);
  std::vector<OpenFrame>& frames() { return frames_; }

  // A register outside any frame, for a text or a list.
  Place addOwner();

  uint32_t temporaryCount() const { return temporaries_.size(); }

  // The reference is good until the next instruction is written.
  Instruction& emit(Op op, std::span<const Operand> inputs, std::span<const Place> outputs, uint32_t extra = 0);
  Instruction& emit(Op op, std::initializer_list<Operand> inputs = {}, std::initializer_list<Place> outputs = {},
                    uint32_t extra = 0) {
    return emit(op, std::span(inputs), std::span(outputs), extra);
  }
  void repeat(Instruction instruction);

  // An instruction with one result, in a new temporary.
  Operand compute(Op op, std::initializer_list<Operand> inputs, uint32_t extra = 0, Type type = {});
  Operand compute(const Test& test) { return compute(test.comparison, {test.a, test.b}); }
  Operands listItem(Operand list, Operand index, Type listType);
  Operand seconds(Operand time) {
    return compute(Op::DivideFloat, {compute(Op::ToFloat, {time}), number(kUnitsPerSecond)});
  }

  // A vector's component, as a float.
  Operand component(const Operands& vector, Type type, size_t index) {
    return componentMask(type, index) == 0 ? vector[index]
                                           : compute(Op::Xor, {vector[index], bits(componentMask(type, index))});
  }

  // Gives a place that stands for a list or a map inside another, as the output of the next instruction.
  Place open(Place whole, Type type, Operand key, uint32_t offset);

  // Writes an Inspect or a Build. `generic` is what T stands for.
  void run(Op op, const Procedure& procedure, std::span<const Operand> inputs, std::span<const Place> outputs,
           Type generic);

  // Copies slots as if all at once. A reference is only borrowed.
  void copy(const Places& to, const Operands& from);

  // Like copy(), but `to` comes to own the references.
  struct Transfer {
    Places to;
    Operands from;
    Type type;
  };
  void assign(std::span<const Transfer> transfers);
  void assign(const Places& to, const Operands& from, Type type) { assign(std::array{Transfer{to, from, type}}); }

  Label label();
  void bind(Label label);
  void jump(Label label) { emit(Op::Jump, {}, {}, static_cast<uint32_t>(label)); }
  void jumpIf(const Test& test, bool outcome, Label label);
  void jumpIf(Operand condition, bool outcome, Label label) {
    jumpIf({Op::EqualInt, condition, integer(0)}, !outcome, label);
  }
  uint32_t labelCount() const { return static_cast<uint32_t>(labels_.size()); }

  // One label for all those that lead to the same instruction by nothing but jumps, as far as they are written.
  Label destination(Label label) const;

  // Whether all paths to here pass the point that was position(), provided that no jump since leads backward.
  bool alwaysPasses(uint32_t point) const;
  uint32_t position() const { return static_cast<uint32_t>(program_.code.instructions.size()); }

  // Runs the code at `routine`, which ends with a Return through `link`, and goes on from here.
  void call(Label routine, Place link, LandmarkId landmark = 0);

  // A state is active if the machine's leaf is among the states inside it.
  Test isActive(const Machine& machine, StateId state, Operand leaf);
  Test isActive(const Machine& machine, StateId state) {
    return isActive(machine, state, machine.leafOf(state).read());
  }
  Operand timeIn(const Machine& machine, StateId state);
  void setState(const Machine& machine, Operand state, MoveMode mode);

  // Jumps unless the press is unused, and no older than the duration `within`.
  void jumpUnlessBuffered(const Press& press, Operand within, Label label);

  // Is 1 while the key is down.
  Operand keyHeld(std::string_view key);

 private:
  static constexpr uint32_t kNowhere = ~0U;

  struct LabelUse {
    uint32_t boundAt = kNowhere;
    uint32_t firstJump = kNowhere;
  };

  // The code between a forward jump and its label.
  struct Skipped {
    uint32_t jump;
    uint32_t label;
  };

  Operand addConstant(Slot slot);
  Operand addHeapConstant(const Value& value);

  Program& program_;
  Reporter& reporter_;
  SlotAllocator registers_{Space::Register};
  SlotAllocator temporaries_{Space::Temporary};
  std::unordered_map<Slot, Operand> plainConstants_;
  std::unordered_map<std::string, Operand> textConstants_;
  std::vector<OpenFrame> frames_;
  Operand opened_;
  std::vector<Place> relays_;  // Hold references while several change hands.
  std::vector<LabelUse> labels_;
  std::vector<Skipped> skipped_;  // In order, and apart.
  uint32_t site_ = 0;
};

}  // namespace etho
