#include "runtime/compile/dead_code.hpp"

#include <algorithm>

#include "runtime/compile/operand_map.hpp"

namespace etho {
namespace {

struct Usage {
  uint32_t reads = 0;
  uint32_t writes = 0;
};

bool belongsToFlow(Operand operand) { return operand.in(Space::Temporary) || operand.in(Space::Register); }
bool contains(std::span<const Operand> all, Operand one) { return std::find(all.begin(), all.end(), one) != all.end(); }

OperandMap<Usage> countUsage(const Code& code) {
  OperandMap<Usage> usage;
  for (const Instruction& instruction : code.instructions) {
    if (instruction.op == Op::Drop) continue;
    for (const Operand input : code.inputs(instruction)) ++usage[input].reads;
    for (const Operand output : code.outputs(instruction)) ++usage[output].writes;
  }
  return usage;
}

// Of a struct in a list, mostly a field or two are read.
void narrow(Instruction& get, Code& code, OperandMap<Usage>& usage) {
  const auto isUnread = [&](Operand output) { return output.in(Space::Temporary) && usage[output].reads == 0; };
  while (get.outputs > 1 && isUnread(code.outputs(get).back())) --get.outputs;
  for (; get.outputs > 1 && isUnread(code.outputs(get).front()); --get.outputs, ++get.first, ++get.extra)
    std::copy_backward(code.inputs(get).begin(), code.inputs(get).end(), code.inputs(get).data() + get.inputs + 1);
}

void removeUnread(Code& code, OperandMap<Usage>& usage) {
  auto kept = code.instructions.rbegin();
  for (auto at = kept; at != code.instructions.rend(); ++at) {
    if (at->op == Op::ListGet) narrow(*at, code, usage);
    const bool pure = info(at->op).has(OpInfo::kPure);
    if (pure && belongsToFlow(code.outputs(*at)[0]) && usage[code.outputs(*at)[0]].reads == 0) {
      for (const Operand input : code.inputs(*at)) --usage[input].reads;
    } else {
      *kept++ = *at;
    }
  }
  code.instructions.erase(code.instructions.begin(), kept.base());
}

// Finds values given to registers that no path reads, as a callee's defaults mostly are. It looks only so far.
class OverwriteFinder {
 public:
  OverwriteFinder(const Code& code, uint32_t labelCount) : code_(code), labelAt_(labelCount) {
    for (uint32_t at = 0; at < code.instructions.size(); ++at) {
      if (code.instructions[at].op == Op::Label) labelAt_[code.instructions[at].extra] = at;
    }
  }

  bool isNeverRead(uint32_t at) {
    constexpr int kFarthest = 48;
    const Instruction& store = code_.instructions[at];
    if (store.op != Op::Copy || !code_.outputs(store)[0].in(Space::Register)) return false;
    const Operand place = code_.outputs(store)[0];
    paths_ = {at + 1};
    for (int looked = 0; !paths_.empty(); ++looked) {
      const Instruction& next = code_.instructions[paths_.back()++];
      const OpInfo& op = info(next.op);
      const bool unknown = op.has(OpInfo::kHidden) || next.op == Op::Return || next.op == Op::Link ||
                           next.inputs + next.outputs > kFarthest;
      if (looked == kFarthest || unknown || contains(code_.inputs(next), place)) return false;
      const bool overwrites = isOperation(next.op) && code_.outputs(next)[0] == place;
      if (overwrites || op.has(OpInfo::kStops)) paths_.pop_back();
      if (op.has(OpInfo::kTarget)) paths_.push_back(labelAt_[next.extra]);
    }
    return true;
  }

 private:
  const Code& code_;
  std::vector<uint32_t> labelAt_;
  std::vector<uint32_t> paths_;
};

void removeOverwritten(Code& code, uint32_t labelCount) {
  OverwriteFinder finder(code, labelCount);
  std::vector<bool> dead(code.instructions.size());
  for (uint32_t at = 0; at < dead.size(); ++at) dead[at] = finder.isNeverRead(at);
  size_t size = 0;
  for (size_t at = 0; at < dead.size(); ++at) {
    if (!dead[at]) code.instructions[size++] = code.instructions[at];
  }
  code.instructions.resize(size);
}

// Has the instruction that computes `temporary` write to `place` instead, if nothing since could tell.
bool redirect(Code& code, size_t end, Operand temporary, Operand place) {
  constexpr size_t kFarthest = 12;
  for (size_t at = end; at-- > end - std::min(end, kFarthest);) {
    const Instruction& instruction = code.instructions[at];
    if (!isOperation(instruction.op) && instruction.outputs > Type::kMostComponents) return false;
    const std::span<Operand> outputs = code.outputs(instruction);
    if (contains(outputs, place)) return false;
    if (contains(outputs, temporary)) {
      std::replace(outputs.begin(), outputs.end(), temporary, place);
      return true;
    }
    const bool pure = info(instruction.op).has(OpInfo::kPure) || instruction.op == Op::Step;
    if (!pure || contains(code.inputs(instruction), place)) return false;
  }
  return false;
}

void removeCopies(Code& code, OperandMap<Usage>& usage) {
  size_t size = 0;
  for (const Instruction instruction : code.instructions) {
    if (instruction.op == Op::Copy) {
      const Operand source = code.inputs(instruction)[0];
      const bool onlyUse = source.in(Space::Temporary) && usage[source].reads == 1 && usage[source].writes == 1;
      if (onlyUse && redirect(code, size, source, code.outputs(instruction)[0])) continue;
    }
    code.instructions[size++] = instruction;
  }
  code.instructions.resize(size);
}

}  // namespace

void removeDeadCode(Code& code, Assembler& assembler) {
  removeOverwritten(code, assembler.labelCount());
  OperandMap<Usage> usage = countUsage(code);
  for (const Assembler::OpenFrame& frame : assembler.frames()) {
    for (const Operand kept : frame.plain) usage[kept].reads += frame.waits ? 1 : 0;
  }
  removeUnread(code, usage);
  removeCopies(code, usage);
}

}  // namespace etho
