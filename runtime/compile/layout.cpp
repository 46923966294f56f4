#include "runtime/compile/layout.hpp"

#include <algorithm>

namespace etho {
namespace {

bool hasTarget(const Instruction& instruction) { return info(instruction.op).has(OpInfo::kTarget); }

// A piece runs from a label to the next, or to an instruction that never goes on.
class Layout {
 public:
  Layout(Program& program, const Assembler& assembler)
      : program_(program),
        assembler_(assembler),
        written_(program.code.instructions),
        boundAt_(assembler.labelCount()),
        visited_(assembler.labelCount()) {
    for (uint32_t at = 0; at < written_.size(); ++at) {
      if (written_[at].op == Op::Label) boundAt_[written_[at].extra] = at;
    }
  }

  void run() {
    forEachListener(program_, [&](Listener& listener) {
      listener.entry = destination(listener.entry);
      visit(listener.entry);
    });
    placed_.reserve(written_.size() / 2);
    std::for_each(postorder_.rbegin(), postorder_.rend(), [&](uint32_t label) { place(label); });
    program_.code.instructions = std::move(placed_);
  }

 private:
  uint32_t destination(uint32_t label) const {
    return static_cast<uint32_t>(assembler_.destination(static_cast<Label>(label)));
  }

  // The instruction with its target followed to the end. Falling into a label is a jump to it, and a jump to the end
  // of a flow is that end.
  Instruction resolved(uint32_t at) const {
    Instruction instruction = written_[at];
    if (instruction.op == Op::Label) instruction.op = Op::Jump;
    if (!hasTarget(instruction)) return instruction;
    instruction.extra = destination(instruction.extra);
    Instruction there = written_[boundAt_[instruction.extra] + 1];
    there.site = instruction.site;
    return instruction.op == Op::Jump && (there.op == Op::End || there.op == Op::Return) ? there : instruction;
  }

  void visit(uint32_t root) {
    constexpr uint32_t kFinished = 0;
    const auto begin = [&](uint32_t label) {
      if (visited_[label]) return;
      visited_[label] = true;
      path_.emplace_back(label, boundAt_[label] + 1);
    };
    for (begin(root); !path_.empty();) {
      auto& [label, at] = path_.back();
      if (at == kFinished) {
        postorder_.push_back(label);
        path_.pop_back();
        continue;
      }
      const Instruction instruction = resolved(at);
      at = info(instruction.op).has(OpInfo::kStops) ? kFinished : at + 1;
      if (hasTarget(instruction)) begin(instruction.extra);
    }
  }

  void fallInto(uint32_t label) {
    if (placed_.empty() || placed_.back().op != Op::Jump) return;
    const uint32_t target = placed_.back().extra;
    Instruction& before = placed_[placed_.size() - 2];
    if (target == label) {
      placed_.pop_back();
    } else if (before.op == Op::JumpIf && before.extra == label) {
      before.extra = target;
      before.mode ^= 1U;
      placed_.pop_back();
    }
  }

  void place(uint32_t label) {
    fallInto(label);
    uint32_t at = boundAt_[label];
    placed_.push_back(written_[at]);
    do {
      placed_.push_back(resolved(++at));
    } while (!info(placed_.back().op).has(OpInfo::kStops));
  }

  Program& program_;
  const Assembler& assembler_;
  const std::vector<Instruction>& written_;
  std::vector<uint32_t> boundAt_;
  std::vector<bool> visited_;
  std::vector<std::pair<uint32_t, uint32_t>> path_;
  std::vector<uint32_t> postorder_;
  std::vector<Instruction> placed_;
};

}  // namespace

void dropUnusedLabels(Program& program, uint32_t labelCount) {
  std::vector<bool> used(labelCount);
  forEachListener(program, [&](const Listener& listener) { used[listener.entry] = true; });
  for (const Instruction& instruction : program.code.instructions) {
    if (hasTarget(instruction)) used[instruction.extra] = true;
  }
  std::erase_if(program.code.instructions,
                [&](const Instruction& one) { return one.op == Op::Label && !used[one.extra]; });
}

void layOut(Program& program, const Assembler& assembler) {
  Layout(program, assembler).run();
  dropUnusedLabels(program, assembler.labelCount());
}

}  // namespace etho
