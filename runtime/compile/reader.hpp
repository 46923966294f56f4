// Writes the code that evaluates terms.
//
// Nothing is written to a variable during a reading, so a temporary only borrows a text or a list. One that the
// reading makes is held by an owner register until the reading is over.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "runtime/compile/unit.hpp"

namespace etho {

class Reader {
 public:
  explicit Reader(Unit& unit)
      : unit_(unit), code_(unit.shop.code), pool_(unit.isPure() ? ownPool_ : unit.shop.ownerPool) {}

  // The readings that follow are of one node or rule.
  void beginNode(bool usesRoutines);

  // May be written on each of several paths out of one reading.
  void endReading();

  Operands read(TermId term);
  void jumpIf(TermId term, bool outcome, Label label);
  void store(const Places& to, TermId term);
  uint32_t readParts(TermId term, std::vector<Operand>& parts);
  Place owner();

  // Writes the routines that the readings so far have called.
  void writeRoutines();

  Unit& unit() const { return unit_; }

 private:
  struct Known {
    Operands value;
    uint32_t position = 0;
    uint32_t reading = 0;
  };

  struct Routine {
    TermId term;
    SharedCode code;
    Place reading;  // The last one in which it ran.
    Places result;
  };

  void beginReading();
  Place addRegister();
  Place addOwner();
  Place counter();
  const Operands* known(TermId term) const;
  bool isWrittenOut(TermId term) const {
    const TermPlan::Entry& plan = unit_.plan[term];
    return !plan.routine && !(plan.shared && plan.callsHost) && known(term) == nullptr;
  }
  Operands evaluate(TermId id);

  Operands evaluateNode(const Term& term);
  Operands callRoutine(TermId term);
  void join(Place to, TermId term);
  void gatherParts(TermId id, std::vector<Operand>& parts, std::vector<Type>& types);
  uint32_t addFormat(std::vector<Type> types);

  Unit& unit_;
  Assembler& code_;
  std::vector<Place> ownPool_;
  std::vector<Place>& pool_;
  std::optional<Place> counter_;  // Of the readings that use routines.
  uint32_t reading_ = 0;
  bool open_ = false;
  bool usesRoutines_ = false;
  bool inRoutine_ = false;
  size_t owners_ = 0;
  std::optional<Instruction> drop_;

  std::unordered_map<TermId, Known> known_;
  std::unordered_map<TermId, size_t> routineOf_;
  std::vector<Routine> routines_;
};

// The part of Lowering that is the same for pure nodes and the others.
template <class Interface>
class InputLowering : public Interface {
 public:
  explicit InputLowering(Reader& reader) : Interface(reader.unit().shop.code), reader_(reader), unit_(reader.unit()) {}

  bool has(int input) const override { return termOf(input) != kAbsent; }
  Type type(int input) const override { return unit_.graph.terms[termOf(input)].type; }
  Operands read(int input) override { return reader_.read(termOf(input)); }
  void store(const Places& to, int input) override { reader_.store(to, termOf(input)); }
  void jumpIf(int input, bool outcome, Label label) override { reader_.jumpIf(termOf(input), outcome, label); }

  const Value* literal(int input) const override {
    if (termOf(input) == kAbsent) return nullptr;
    const Term& term = unit_.graph.terms[termOf(input)];
    return term.isLiteral ? &unit_.graph.constants[term.index] : nullptr;
  }

  bool hasSubject() const override { return subject_.id != kAbsent; }
  Type generic() const override { return subject_.generic; }
  Places variable() override {
    return unit_.variable(static_cast<VariableId>(subject_.id)).part(subject_.offset, subject_.part);
  }
  Type variableType() const override { return subject_.part; }
  uint32_t fieldOffset() const override { return subject_.fieldOffset; }
  BehaviorId behavior() const override { return static_cast<BehaviorId>(subject_.id); }
  ClockId clock() const override { return static_cast<ClockId>(subject_.id); }
  ActionId action() const override { return static_cast<ActionId>(subject_.id); }
  AxisId axis() const override { return static_cast<AxisId>(subject_.id); }
  const Machine& machine() const override { return unit_.machine(static_cast<MachineId>(subject_.id)); }
  StateId state() const override { return subject_.state; }
  Place owner() override { return reader_.owner(); }

  uint32_t addKernel(const Kernel& kernel) override {
    Program& program = unit_.shop.program;
    const auto [entry, isNew] = unit_.shop.kernels.try_emplace(&kernel, static_cast<uint32_t>(program.kernels.size()));
    if (isNew) {
      const auto carries = [&](const Event& event) { return !kernel.isLatent || event.name == kernel.name; };
      program.kernels.push_back(kernel);
      program.completions.push_back(static_cast<EventId>(
          std::find_if(program.events.begin(), program.events.end(), carries) - program.events.begin()));
    }
    return entry->second;
  }

  void setInputs(Range inputs, Subject subject) {
    inputs_ = inputs;
    subject_ = subject;
  }

 protected:
  TermId termOf(int input) const { return unit_.graph.operands[inputs_.first + input]; }
  Reader& reader() const { return reader_; }

 private:
  Reader& reader_;
  Unit& unit_;
  Range inputs_;
  Subject subject_;
};

}  // namespace etho
