#include "runtime/vm/wide_code.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "runtime/vm/reachable.hpp"
#include "runtime/vm/wide_kinds.hpp"

namespace etho {
namespace {

using Kind = WideStep::Kind;

constexpr uint32_t kMostColumns = 4096;

}  // namespace

class WideTranslator {
 public:
  WideTranslator(const Store& store, const Behavior& behavior, InstructionSet set)
      : program_(store.program), code_(program_.code), behavior_(behavior), set_(set), intercepted_(store.intercept) {
    for (const auto& [name, id] : behavior.machines) {
      const StateCells leaves = program_.machines[id].leaves;
      for (uint32_t region = 0; region < leaves.size(); ++region) leaves_.insert(leaves[region].read().key());
    }
  }

  std::optional<WideCode> translate(std::span<const uint32_t> entries) {
    const auto found = reachable({entries.begin(), entries.end()}, [&](uint32_t at, auto reach) {
      const Instruction& instruction = code_.instructions[at];
      const OpInfo& op = info(instruction.op);

      if (const Kernel* kernel = kernelOf(program_, instruction)) hostWrites_ |= kernel->traits->touches.writesOwn;
      for (const Operand output :
           instruction.op == Op::Drop ? std::span<const Operand>() : code_.outputs(instruction)) {
        if (output.in(Space::Local)) written_.insert(output.key());
      }
      if (op.has(OpInfo::kTarget)) reach(instruction.extra);
      if (!op.has(OpInfo::kStops)) reach(at + 1);
    });
    std::vector<uint32_t> order(found.begin(), found.end());
    std::sort(order.begin(), order.end());
    out_.targets_.resize(std::bit_ceil(2 * order.size()));
    for (uint32_t step = 0; step < order.size(); ++step) {
      if (!code_.instructions[order[step]].isTarget) continue;
      size_t bucket = out_.bucketOf(order[step]);
      while (out_.targets_[bucket].address != WideStep::kNowhere) bucket = (bucket + 1) & (out_.targets_.size() - 1);
      out_.targets_[bucket] = {order[step], step};
    }
    for (const uint32_t at : order) {
      out_.steps.push_back(stepFor(code_.instructions[at]));
      if (out_.columns > kMostColumns) return std::nullopt;
    }
    return std::move(out_);
  }

 private:
  Address addressOf(Operand operand) {
    if (operand.in(Space::Local)) return addressOfLocal(operand);
    const auto [entry, isNew] = columns_.try_emplace(operand.key(), out_.columns);
    if (isNew) {
      const WideCode::Uniform uniform{out_.columns++, program_.slotOf(operand)};
      if (operand.in(Space::Constant)) out_.constants.push_back(uniform);
      if (operand.in(Space::Global)) out_.globals.push_back(uniform);
      if (operand == kHeardState) out_.heardStateColumn = uniform.column;
      if (operand == kOtherLeaf) out_.otherLeafColumn = uniform.column;
    }
    return static_cast<Address>(entry->second * sizeof(Column));
  }

  void addAddresses(std::span<const Operand> operands) {
    for (const Operand operand : operands) out_.addresses.push_back(addressOf(operand));
  }

  // One instance must see what those before it have written, and not what those after it will.
  bool readsWhatCrowdWrites(const Instruction& peek) const {
    const Variable& variable = program_.variables[static_cast<VariableId>(peek.extra)];
    return &program_.behaviors[*variable.owner] == &behavior_ &&
           std::any_of(variable.places.begin(), variable.places.end(),
                       [&](Place place) { return written_.contains(place.read().key()); });
  }

  WideStep stepFor(const Instruction& instruction) {
    WideStep step;
    step.kind = kindOf(program_, instruction);
    step.instruction = &instruction;
    step.kernel = kernelOf(program_, instruction);
    if (step.kernel != nullptr && step.kernel->isHost) {
      // One instance must see what those before it have written, and an interceptor must see every call in order.
      if ((step.kernel->traits->touches.reads & hostWrites_) != 0 || intercepted_) step.kind = Kind::Block;
    }
    if (instruction.op == Op::Peek && readsWhatCrowdWrites(instruction)) step.kind = Kind::Block;
    if (step.kind == Kind::Block) return step;

    const std::span<const Operand> inputs = code_.inputs(instruction);
    const std::span<const Operand> outputs = code_.outputs(instruction);
    step.steps = std::max(instruction.steps, 0);
    step.firstAddress = static_cast<uint32_t>(out_.addresses.size());
    addAddresses(inputs);

    addAddresses(outputs);
    for (uint32_t i = 0; step.kind == Kind::Wait && i < program_.frames[instruction.extra].size(); ++i) {
      out_.addresses.push_back(addressOf(program_.frames[instruction.extra][i]));
    }
    step.addresses = static_cast<uint32_t>(out_.addresses.size()) - step.firstAddress;
    if (!inputs.empty()) {
      step.a = addressOf(inputs.front());
      step.b = addressOf(inputs.back());
    }
    if (!outputs.empty()) step.result = addressOf(outputs[0]);
    if (info(instruction.op).has(OpInfo::kTarget)) {
      const Instruction& target = code_.instructions[instruction.extra];
      step.target = target.op == Op::End ? WideStep::kNowhere : out_.stepAt(instruction.extra);
      step.jumpsBack = step.target <= out_.steps.size();
      if (target.op == Op::End) step.steps += target.steps;
    }
    chooseFunctions(step, outputs);
    return step;
  }

  void chooseFunctions(WideStep& step, std::span<const Operand> outputs) {
    const Instruction& instruction = *step.instruction;
    if (step.kind == Kind::Compute || step.kind == Kind::Check) {
      const bool borrows = instruction.op == Op::Assign;
      step.function = columnOperation(borrows ? Op::Copy : instruction.op, !outputs[0].in(Space::Temporary), set_);
      if (borrows) out_.owners.push_back(step.result / sizeof(Column));
    } else if (step.kind == Kind::JumpIf) {
      step.function = columnTest(instruction.test, set_);
      step.inverts = instruction.mode != 0 ? 0 : kAllLanes;
      const std::span<const Operand> inputs = code_.inputs(instruction);
      if (instruction.test != Op::EqualInt || !leaves_.contains(inputs[0].key()) || !inputs[1].in(Space::Constant))
        return;
      step.kind = Kind::JumpIfState;
      step.result = stateTests_.try_emplace({step.a, step.b}, stateTests_.size()).first->second;
      out_.stateTests = static_cast<uint32_t>(stateTests_.size());
    } else {
      step.action = withAction(instruction.op, []<class Body>(Body /*body*/) { return &Body::run; });
      if (step.kind == Kind::Vectorized) step.vectorized = step.kernel->all[static_cast<size_t>(set_)];
    }
  }

  const Program& program_;
  const Code& code_;
  const Behavior& behavior_;
  InstructionSet set_;
  bool intercepted_;
  uint64_t hostWrites_ = 0;
  WideCode out_;
  std::unordered_map<uint32_t, uint32_t> columns_;
  std::unordered_set<uint32_t> leaves_;
  std::unordered_set<uint32_t> written_;
  std::map<std::pair<Address, Address>, uint32_t> stateTests_;
};

std::optional<WideCode> WideCode::translate(const Store& store, const Behavior& behavior,
                                            std::span<const uint32_t> entries, InstructionSet set) {
  return WideTranslator(store, behavior, set).translate(entries);
}

}  // namespace etho
