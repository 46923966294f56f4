#include "runtime/compile/emitter.hpp"

#include <algorithm>
#include <vector>

#include "runtime/compile/linker.hpp"
#include "runtime/compile/save_mapper.hpp"

namespace etho {
namespace {

constexpr uint32_t kUnset = ~0U;

// Straight code is not counted as it runs. Each address has a number of steps that are owed on getting there, and a
// jump pays the difference between its own and its target's. The count is exact, and is checked at most this late.
constexpr int32_t kMostOwed = 16;

void resolveLabelsAndSteps(Program& program, uint32_t labelCount) {
  struct Target {
    uint32_t address = 0;
    int32_t owed = 0;
    bool enteredFreely = false;  // From a Return or the world, which know of no debt.
  };
  std::vector<Instruction>& code = program.code.instructions;
  std::vector<Target> targets(labelCount);
  forEachListener(program, [&](const Listener& listener) { targets[listener.entry].enteredFreely = true; });
  for (const Instruction& instruction : code) {
    if (instruction.op == Op::Link) targets[instruction.extra].enteredFreely = true;
  }

  // Each Charge takes the place of a Step or a Label, so the code can be rewritten where it is.
  uint32_t size = 0;
  int32_t owed = 0;
  bool isTarget = false;
  const auto keep = [&](Instruction instruction) {
    const OpInfo& op = info(instruction.op);
    instruction.isTarget = std::exchange(isTarget, instruction.op == Op::Wait);
    if (op.has(OpInfo::kCharges)) instruction.steps = owed;
    if (op.has(OpInfo::kStops) || instruction.op == Op::Wait || instruction.op == Op::Charge) owed = 0;
    code[size++] = instruction;
  };
  for (Instruction instruction : code) {
    const Op op = instruction.op;
    if (op != Op::Step && op != Op::Label) {
      keep(instruction);
      continue;
    }
    instruction.op = Op::Charge;
    if (op == Op::Step ? ++owed > kMostOwed : owed > 0 && targets[instruction.extra].enteredFreely) keep(instruction);
    if (op == Op::Step) continue;
    targets[instruction.extra].address = size;
    targets[instruction.extra].owed = owed;
    isTarget = true;
  }
  code.resize(size);
  code.shrink_to_fit();

  for (Instruction& instruction : code) {
    if (!info(instruction.op).has(OpInfo::kTarget)) continue;
    instruction.steps -= targets[instruction.extra].owed;
    instruction.extra = targets[instruction.extra].address;
  }
  forEachListener(program, [&](Listener& listener) { listener.entry = targets[listener.entry].address; });
}

// A temporary that lives within a stretch of code which all its lanes run without a pause can share its slot, and
// can be written in idle lanes too. Any other becomes a register of its own.
class TemporaryAllocator {
 public:
  TemporaryAllocator(Code& code, Assembler& assembler)
      : code_(code), assembler_(assembler), lives_(assembler.temporaryCount()) {}

  uint32_t allocate() {
    findLives();
    for (uint32_t at = 0; at < code_.instructions.size(); ++at) {
      const std::span<Operand> operands = operandsOf(code_.instructions[at]);
      dying_.clear();
      for (Operand& operand : operands) {
        if (operand.in(Space::Temporary)) operand = slotFor(lives_[operand.index()], at);
      }
      free_.insert(free_.end(), dying_.begin(), dying_.end());
    }
    return slots_;
  }

 private:
  struct Life {
    uint32_t stretch = kUnset;
    uint32_t last = 0;
    bool crosses = false;
    std::optional<Operand> slot;
  };

  std::span<Operand> operandsOf(const Instruction& instruction) {
    if (instruction.op == Op::Drop) return {};  // Several may share one list, which holds registers only.
    return {code_.operands.data() + instruction.first, instruction.inputs + instruction.outputs};
  }

  void findLives() {
    uint32_t stretch = 0;
    for (uint32_t at = 0; at < code_.instructions.size(); ++at) {
      const Instruction& instruction = code_.instructions[at];
      if (instruction.isTarget) ++stretch;
      for (const Operand operand : operandsOf(instruction)) {
        if (!operand.in(Space::Temporary)) continue;
        Life& life = lives_[operand.index()];
        life.crosses |= life.stretch != kUnset && life.stretch != stretch;
        life.stretch = stretch;
        life.last = at;
      }
      if (info(instruction.op).has(OpInfo::kTarget) && instruction.extra <= at) ++stretch;
    }
  }

  Operand slotFor(Life& life, uint32_t at) {
    if (!life.slot && life.crosses) {
      life.slot = assembler_.registers().reserve();
    } else if (!life.slot) {
      if (free_.empty()) free_.emplace_back(Space::Temporary, slots_++);
      life.slot = free_.back();
      free_.pop_back();
    }
    if (!life.crosses && life.last == at) {
      dying_.push_back(*life.slot);
      life.last = kUnset;
    }
    return *life.slot;
  }

  Code& code_;
  Assembler& assembler_;
  std::vector<Life> lives_;
  std::vector<Operand> free_;
  std::vector<Operand> dying_;
  uint32_t slots_ = 0;
};

void lineUpFrames(Program& program, Assembler& assembler) {
  std::vector<uint32_t> renumbered(assembler.registers().size(), kUnset);
  uint32_t next = 0;
  for (const Assembler::OpenFrame& frame : assembler.frames()) {
    program.frames.push_back(
        {next, static_cast<uint32_t>(frame.plain.size()), static_cast<uint32_t>(frame.owners.size()), frame.isCall});
    for (const Operand plain : frame.plain) renumbered[plain.index()] = next++;
    for (const Operand owner : frame.owners) renumbered[owner.index()] = next++;
  }
  for (uint32_t& index : renumbered) index = index == kUnset ? next++ : index;
  for (std::vector<Operand>* operands : {&program.code.operands, &program.ownerRegisters}) {
    for (Operand& operand : *operands) {
      if (operand.in(Space::Register)) operand = {Space::Register, renumbered[operand.index()]};
    }
  }
  mapAddresses(program, renumbered);
  for (Machine& machine : program.machines) {
    if (machine.scope != Machine::Scope::Call) continue;
    SlotAllocator cells(Space::Register);
    cells.reserve(renumbered[machine.leaves[0].read().index()]);
    layOutMachine(machine, cells);
  }
}

}  // namespace

void emit(Program& program, Assembler& assembler) {
  resolveLabelsAndSteps(program, assembler.labelCount());
  const uint32_t temporaries = TemporaryAllocator(program.code, assembler).allocate();
  lineUpFrames(program, assembler);
  const std::array sizes = {program.globals.size(), static_cast<uint32_t>(program.constants.size()),
                            assembler.registers().size(), temporaries};
  for (size_t space = 0; space < sizes.size(); ++space)
    program.firstSlot[space + 1] = program.firstSlot[space] + sizes[space];
}

}  // namespace etho
