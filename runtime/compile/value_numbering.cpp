#include "runtime/compile/value_numbering.hpp"

#include <bit>
#include <cmath>
#include <optional>

#include "runtime/code/operations.hpp"
#include "runtime/compile/operand_map.hpp"

namespace etho {
namespace {

// Two slots with the same number hold the same bits. Numbers only go up, so forgetting all is moving a threshold.
class ValueNumbering {
 public:
  ValueNumbering(Program& program, Assembler& assembler)
      : program_(program), code_(program.code), assembler_(assembler) {}

  void run() {
    size_t size = 0;
    for (Instruction instruction : code_.instructions) {
      if (improve(instruction)) code_.instructions[size++] = instruction;
    }
    code_.instructions.resize(size);
  }

 private:
  using Number = uint32_t;

  struct Computed {
    Op op = Op::End;
    Number a = 0;
    Number b = 0;
    Number result = 0;
  };

  Number fresh(Operand holder) {
    holders_.push_back(holder);
    return numbers_[holder] = static_cast<Number>(holders_.size()) - 1;
  }

  Number numberOf(Operand operand) { return numbers_[operand] >= known_ ? numbers_[operand] : fresh(operand); }

  std::optional<Operand> holderOf(Number number) {
    return number >= known_ && numbers_[holders_[number]] == number ? std::optional(holders_[number]) : std::nullopt;
  }

  // The best slot to read a value from. A variable is not traded for the temporary that it was copied from, since
  // that temporary can usually go.
  Operand forward(Operand operand) {
    const Operand holder = holderOf(numberOf(operand)).value_or(operand);
    if (holder.in(Space::Constant) || operand.in(Space::Temporary)) return holder;
    return operand.in(Space::Register) && !holder.in(Space::Temporary) ? holder : operand;
  }

  std::optional<Slot> constant(Operand operand) const {
    return operand.in(Space::Constant) ? std::optional(program_.constants[operand.index()]) : std::nullopt;
  }

  // Returns whether the instruction is still needed.
  bool improve(Instruction& instruction) {
    if (instruction.op != Op::Next) {
      for (Operand& input : code_.inputs(instruction)) input = forward(input);
    }
    if (isOperation(instruction.op)) return improveOperation(instruction);
    if (instruction.op == Op::JumpIf) return improveJump(instruction);
    if (instruction.op == Op::Label || info(instruction.op).has(OpInfo::kHidden) ||
        instruction.outputs > Type::kMostComponents) {
      known_ = static_cast<Number>(holders_.size());
    } else {
      for (const Operand output : code_.outputs(instruction)) fresh(output);
    }
    return true;
  }

  std::optional<Slot> fold(Op op, std::span<const Operand> inputs) const {
    const std::optional<Slot> a = constant(inputs.front());
    const std::optional<Slot> b = constant(inputs.back());
    if (!a || !b) return std::nullopt;
    return withOperation(op, [&]<class Body>(Body /*body*/) -> std::optional<Slot> {
      if (Operation<Body>::fails(*a, *b)) return std::nullopt;
      return Operation<Body>::onSlots(*a, *b);
    });
  }

  bool improveJump(Instruction& jump) {
    const std::optional<Slot> outcome = fold(jump.test, code_.inputs(jump));
    if (!outcome) return true;
    jump.op = Op::Jump;
    jump.inputs = 0;
    return *outcome == jump.mode;
  }

  void reduceStrength(Instruction& instruction) {
    Operand& right = code_.inputs(instruction).back();
    const Slot divisor = constant(right).value_or(0);
    const auto become = [&](Op op, Slot operand) {
      instruction.op = op;
      right = assembler_.bits(operand);
    };
    const bool powerOfTwo = fromSlot<int64_t>(divisor) > 0 && std::has_single_bit(divisor);
    if (instruction.op == Op::ModuloInt && powerOfTwo) become(Op::MaskInt, divisor - 1);
    if (instruction.op == Op::DivideInt && powerOfTwo) become(Op::ShiftInt, std::countr_zero(divisor));
    if (instruction.op != Op::DivideFloat) return;
    int exponent = 0;
    const auto real = fromSlot<double>(divisor);
    if (std::frexp(real, &exponent) == 0.5 && std::isnormal(real) && std::isnormal(1 / real))
      become(Op::MultiplyFloat, toSlot(1 / real));
  }

  void becomeCopyOf(Instruction& instruction, Operand source) {
    instruction.op = Op::Copy;
    instruction.first += instruction.inputs - 1;
    instruction.inputs = 1;
    code_.inputs(instruction)[0] = source;
  }

  bool improveOperation(Instruction& instruction) {
    const Operand result = code_.outputs(instruction)[0];
    if (instruction.op != Op::Copy) {
      if (const std::optional<Slot> folded = fold(instruction.op, code_.inputs(instruction))) {
        becomeCopyOf(instruction, assembler_.bits(*folded));
      } else {
        reduceStrength(instruction);
        const Number a = numberOf(code_.inputs(instruction).front());
        const Number b = numberOf(code_.inputs(instruction).back());
        Computed& computed = computed_[(a * 61 + b * 7 + static_cast<Number>(instruction.op) * 131) % computed_.size()];
        const bool same = computed.op == instruction.op && computed.a == a && computed.b == b;
        const std::optional<Operand> holder = same ? holderOf(computed.result) : std::nullopt;
        if (!holder) {
          computed = {instruction.op, a, b, fresh(result)};
          return true;
        }
        becomeCopyOf(instruction, *holder);
      }
    }
    const Number number = numberOf(code_.inputs(instruction)[0]);
    return std::exchange(numbers_[result], number) != number;
  }

  Program& program_;
  Code& code_;
  Assembler& assembler_;
  OperandMap<Number> numbers_;
  std::vector<Operand> holders_{Operand()};  // By number: the slot that had it first.
  Number known_ = 1;
  std::array<Computed, 1021> computed_{};
};

}  // namespace

void numberValues(Program& program, Assembler& assembler) { ValueNumbering(program, assembler).run(); }

}  // namespace etho
