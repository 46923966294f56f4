#include "runtime/compile/optimizer.hpp"

#include <unordered_map>

#include "runtime/compile/dead_code.hpp"
#include "runtime/compile/layout.hpp"
#include "runtime/compile/value_numbering.hpp"

namespace etho {
namespace {

// A jump back to a loop's test does that test itself, which saves an instruction in each pass.
void invertLoops(Program& program, Assembler& assembler) {
  Code& code = program.code;
  const std::vector<Instruction> old = std::exchange(code.instructions, {});
  std::vector<uint32_t> testAt(assembler.labelCount());  // For each label passed so far that a JumpIf follows.
  std::unordered_map<uint32_t, Label> afterTest;
  for (uint32_t at = 0; at < old.size(); ++at) {
    if (old[at].op == Op::Label && old[at + 1].op == Op::JumpIf) testAt[old[at].extra] = at + 1;
    if (old[at].op == Op::Jump && testAt[old[at].extra] != 0)
      afterTest.try_emplace(testAt[old[at].extra], assembler.label());
  }
  code.instructions.reserve(old.size() + 2 * afterTest.size());
  for (uint32_t at = 0; at < old.size(); ++at) {
    const uint32_t test = old[at].op == Op::Jump ? testAt[old[at].extra] : 0;
    assembler.setSite(old[at].site);
    if (test != 0 && test < at && afterTest.contains(test)) {
      const Instruction& exit = old[test];
      assembler.jumpIf({exit.test, code.inputs(exit)[0], code.inputs(exit)[1]}, exit.mode == 0, afterTest.at(test));
      if (at + 1 == old.size() || old[at + 1].op != Op::Label || old[at + 1].extra != exit.extra)
        assembler.jump(static_cast<Label>(exit.extra));
      continue;
    }
    code.instructions.push_back(old[at]);
    if (old[at].op == Op::JumpIf && afterTest.contains(at))
      assembler.emit(Op::Label, {}, {}, static_cast<uint32_t>(afterTest.at(at)));
  }
}

}  // namespace

void optimize(Program& program, Assembler& assembler) {
  invertLoops(program, assembler);
  dropUnusedLabels(program, assembler.labelCount());
  numberValues(program, assembler);
  removeDeadCode(program.code, assembler);
}

}  // namespace etho
