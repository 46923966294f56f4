#include "runtime/code/assembler.hpp"

#include <algorithm>
#include <unordered_set>

namespace etho {

Assembler::Assembler(Program& program, Reporter& reporter) : program_(program), reporter_(reporter) {
  for (Machine& machine : program.machines) {
    machine.stateNames = addConstant(0).index();
    for (StateId state = 1; state < machine.tree->size(); ++state) {
      const std::string& name = (*machine.tree)[state].name;
      textConstants_.try_emplace(name, addHeapConstant(name));
    }
  }
}

Operand Assembler::addConstant(Slot slot) {
  program_.constants.push_back(slot);
  return {Space::Constant, static_cast<uint32_t>(program_.constants.size() - 1)};
}

Operand Assembler::addHeapConstant(const Value& value) {
  reporter_.spend(value.countParts());
  const Operand operand = addConstant(0);
  program_.heapConstants.push_back({operand.index(), value});
  return operand;
}

Operand Assembler::bits(Slot slot) {
  const auto [entry, isNew] = plainConstants_.try_emplace(slot);
  if (isNew) entry->second = addConstant(slot);
  return entry->second;
}

Operands Assembler::constant(const Value& value) {
  if (value.type().isStruct()) {
    Operands fields;
    for (const Value& field : value.items()) fields.add(constant(field));
    return fields;
  }
  if (!value.items().empty()) return {addHeapConstant(value)};
  if (!value.asText().empty()) {
    const auto [entry, isNew] = textConstants_.try_emplace(value.asText());
    if (isNew) entry->second = addHeapConstant(value);
    return {entry->second};
  }
  Operands operands;
  for (const Slot slot : value.slots()) operands.add(bits(slot));
  return operands;
}

Place Assembler::addOwner() {
  const Place owner = registers_.place();
  program_.ownerRegisters.push_back(owner);
  return owner;
}

uint32_t Assembler::addFrame(bool isCall) {
  frames_.push_back({{}, {}, isCall});
  return static_cast<uint32_t>(frames_.size()) - 1;
}

Places Assembler::addToFrame(uint32_t frame, Type type) {
  reporter_.spend(type.width());
  Places places = registers_.places(type);
  const std::span<const uint16_t> references = type.references();
  for (size_t i = 0; i < places.size(); ++i) {
    const bool owns = std::binary_search(references.begin(), references.end(), i);
    if (owns) program_.ownerRegisters.push_back(places[i]);
    (owns ? frames_[frame].owners : frames_[frame].plain).push_back(places[i]);
  }
  return places;
}

Instruction& Assembler::emit(Op op, std::span<const Operand> inputs, std::span<const Place> outputs, uint32_t extra) {
  reporter_.spend(1 + (inputs.size() + outputs.size()) / 4);
  if (op == Op::Jump || op == Op::JumpIf) labels_[extra].firstJump = std::min(labels_[extra].firstJump, position());
  std::vector<Operand>& operands = program_.code.operands;
  Instruction& instruction = program_.code.instructions.emplace_back();
  instruction.op = op;
  instruction.first = static_cast<uint32_t>(operands.size());
  instruction.inputs = static_cast<uint32_t>(inputs.size());
  instruction.outputs = static_cast<uint32_t>(outputs.size());
  instruction.extra = extra;
  instruction.site = site_;
  instruction.isIndirect = !outputs.empty() && outputs[0].read() == opened_;
  for (const Operand input : inputs) operands.push_back(input);
  for (const Place output : outputs) operands.push_back(output);
  return instruction;
}

void Assembler::repeat(Instruction instruction) { program_.code.instructions.push_back(instruction); }

Operand Assembler::compute(Op op, std::initializer_list<Operand> inputs, uint32_t extra, Type type) {
  const Place result = temporary();
  emit(op, inputs, {result}, extra).type = type;
  return result;
}

Operands Assembler::listItem(Operand list, Operand index, Type listType) {
  const Places item = temporaries(listType.item());
  emit(Op::ListGet, Operands{list, index}, item).type = listType;
  return item;
}

Place Assembler::open(Place whole, Type type, Operand key, uint32_t offset) {
  const Place address = temporary();
  emit(Op::Open, {key}, {whole, address}, offset).type = type;
  opened_ = address;
  return address;
}

void Assembler::run(Op op, const Procedure& procedure, std::span<const Operand> inputs, std::span<const Place> outputs,
                    Type generic) {
  std::vector<Procedure>& all = program_.procedures;
  const auto index = static_cast<size_t>(
      std::find_if(all.begin(), all.end(), [&](const Procedure& one) { return one.run == procedure.run; }) -
      all.begin());
  if (index == all.size()) all.push_back(procedure);
  emit(op, inputs, outputs, static_cast<uint32_t>(index)).type = generic;
}

void Assembler::copy(const Places& to, const Operands& from) {
  Operands sources = from;
  std::unordered_set<uint32_t> overwritten;
  for (size_t i = 1; i < to.size(); ++i) {
    if (to[i - 1].read() != from[i - 1]) overwritten.insert(to[i - 1].read().key());
    if (overwritten.contains(from[i].key())) sources[i] = compute(Op::Copy, {from[i]});
  }
  for (size_t i = 0; i < to.size(); ++i) {
    if (to[i].read() != sources[i]) emit(Op::Copy, {sources[i]}, {to[i]});
  }
}

void Assembler::assign(std::span<const Transfer> transfers) {
  Transfer plain;
  Transfer owned;
  for (const auto& [to, from, type] : transfers) {
    const std::span<const uint16_t> references = type.references();
    for (size_t i = 0; i < to.size(); ++i) {
      if (to[i].read() == from[i]) continue;
      Transfer& kind = std::binary_search(references.begin(), references.end(), i) ? owned : plain;
      kind.to.add(to[i]);
      kind.from.add(from[i]);
    }
  }
  copy(plain.to, plain.from);

  // Letting go of one old value may free what a later source only borrows.
  size_t relayed = 0;
  for (size_t i = 1; i < owned.to.size(); ++i) {
    if (owned.from[i].in(Space::Constant)) continue;
    if (relayed == relays_.size()) relays_.push_back(addOwner());
    emit(Op::Assign, {owned.from[i]}, {relays_[relayed]});
    owned.from[i] = relays_[relayed++];
  }
  for (size_t i = 0; i < owned.to.size(); ++i) emit(Op::Assign, {owned.from[i]}, {owned.to[i]});
  if (relayed > 0) emit(Op::Drop, std::span<const Operand>(), std::span(relays_).first(relayed));
}

Label Assembler::label() {
  labels_.emplace_back();
  return static_cast<Label>(labels_.size() - 1);
}

void Assembler::bind(Label label) {
  LabelUse& use = labels_[static_cast<size_t>(label)];
  use.boundAt = position();
  if (use.firstJump != kNowhere) {
    uint32_t jump = use.firstJump;
    for (; !skipped_.empty() && skipped_.back().label > jump; skipped_.pop_back())
      jump = std::min(jump, skipped_.back().jump);
    skipped_.push_back({jump, position()});
  }
  emit(Op::Label, {}, {}, static_cast<uint32_t>(label));
}

bool Assembler::alwaysPasses(uint32_t point) const {
  const auto range = std::partition_point(skipped_.begin(), skipped_.end(),
                                          [point](const Skipped& skipped) { return skipped.label < point; });
  return range == skipped_.end() || point <= range->jump;
}

Label Assembler::destination(Label label) const {
  const std::vector<Instruction>& written = program_.code.instructions;
  while (labels_[static_cast<size_t>(label)].boundAt != kNowhere) {
    const uint32_t next = labels_[static_cast<size_t>(label)].boundAt + 1;
    if (next == written.size() || (written[next].op != Op::Label && written[next].op != Op::Jump)) break;
    label = static_cast<Label>(written[next].extra);
  }
  return label;
}

void Assembler::jumpIf(const Test& test, bool outcome, Label label) {
  Instruction& jump = emit(Op::JumpIf, {test.a, test.b}, {}, static_cast<uint32_t>(label));
  jump.test = test.comparison;
  jump.mode = outcome ? 1 : 0;
}

void Assembler::call(Label routine, Place link, LandmarkId landmark) {
  const Label back = label();
  emit(Op::Link, {}, {link}, static_cast<uint32_t>(back)).landmark = landmark;
  jump(routine);
  bind(back);
}

Test Assembler::isActive(const Machine& machine, StateId state, Operand leaf) {
  if (machine.tree->isLeaf(state)) return {Op::EqualInt, leaf, integer(state)};
  return {Op::BelowInt, compute(Op::SubtractInt, {leaf, integer(state)}), integer((*machine.tree)[state].end - state)};
}

Operand Assembler::timeIn(const Machine& machine, StateId state) {
  const bool onOwnClock = program_.mixesClocks && machine.scope == Machine::Scope::Global;
  return compute(Op::SubtractInt, {onOwnClock ? program_.clocks[machine.clock].now.read() : kNow,
                                   machine.since[machine.tree->clockOf(state)].read()});
}

void Assembler::setState(const Machine& machine, Operand state, MoveMode mode) {
  emit(Op::SetState, {state}, {}, static_cast<uint32_t>(machine.id)).mode = static_cast<uint8_t>(mode);
}

void Assembler::jumpUnlessBuffered(const Press& press, Operand within, Label label) {
  jumpIf(press.unused, false, label);
  jumpIf({Op::LessEqualInt, compute(Op::SubtractInt, {kNow, press.time}), within}, false, label);
}

Operand Assembler::keyHeld(std::string_view key) {
  std::optional<Place>& held = program_.key(key).held;
  if (!held) held = program_.globals.place();
  return *held;
}

}  // namespace etho
