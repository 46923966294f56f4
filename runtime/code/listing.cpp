#include "runtime/code/listing.hpp"

#include <map>
#include <unordered_map>

#include "runtime/value/text_form.hpp"
#include "schema/text.hpp"

namespace etho {
namespace {

// Constants carry no type, so one is shown as a float if its bits would make an unlikely int.
std::string constantText(Slot slot) {
  constexpr int64_t kLargestShown = int64_t{1} << 52;
  const auto whole = fromSlot<int64_t>(slot);
  if (whole > -kLargestShown && whole < kLargestShown) return std::to_string(whole);
  const std::string text = floatText(fromSlot<double>(slot));
  return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

class Lister {
 public:
  explicit Lister(const Program& program) : program_(program), locals_(program.behaviors.size()) {
    const std::array fixed = {"$now",   "$occasion", "$dt",      "$key",    "$other",
                              "$state", "$leaf",     "$elapsed", "$sender", "$heard"};
    for (uint32_t index = 0; index < fixed.size(); ++index) shared_[Operand(Space::Global, index).key()] = fixed[index];
    for (const auto& [index, value] : program.heapConstants) {
      shared_[Operand(Space::Constant, index).key()] =
          value.type() == kText ? quote(value.asText()) : concat(value.type().name(), "#", index);
    }
    for (const Variable& variable : program.variables) {
      if (!variable.places.empty())
        addNames(namesOf(variable.owner), printable(variable.name), variable.type, variable.places);
    }
    for (const Machine& machine : program.machines) {
      Names& names = namesOf(machine.scope == Machine::Scope::Local ? std::optional(machine.owner) : std::nullopt);
      for (uint32_t i = 0; i < machine.leaves.size(); ++i)
        names[machine.leaves[i].read().key()] =
            concat(printable(machine.name), ".state", i > 0 ? std::to_string(i) : "");
      for (uint32_t i = 0; i < machine.since.size(); ++i)
        names[machine.since[i].read().key()] = concat(printable(machine.name), ".since", i);
    }
    forEachListener(program, [&](const Listener& listener) { entries_.emplace(listener.entry, listener.site); });
  }

  std::string list() {
    std::string out;
    for (uint32_t at = 0; at < program_.code.instructions.size(); ++at) {
      for (auto [entry, end] = entries_.equal_range(at); entry != end; ++entry) {
        const Site& site = program_.sites[entry->second];
        behavior_ = site.behavior;
        out += concat(printable(program_.behaviors[site.behavior].name), ".", printable(site.node), ":\n");
      }
      const Instruction& instruction = program_.code.instructions[at];
      const std::string address = std::to_string(at);
      std::string line = concat(std::string(std::max<size_t>(5, address.size()) - address.size(), ' '), address, "  ",
                                describe(instruction));
      line.append(std::max<size_t>(60, countCodePoints(line) + 1) - countCodePoints(line), ' ');
      out += concat(line, "; ", printable(program_.sites[instruction.site].node), "\n");
    }
    return out;
  }

 private:
  using Names = std::unordered_map<uint32_t, std::string>;

  static void addNames(Names& names, const std::string& name, Type type, const Places& places) {
    names[places[0].read().key()] = name;
    for (size_t i = 0; i < type.components().size(); ++i)
      names[places[i].read().key()] = concat(name, ".", type.components().substr(i, 1));
    for (const Field& field : type.isStruct() ? type.fields() : std::span<const Field>())
      addNames(names, concat(name, ".", printable(field.name)), field.type, places.part(field.offset, field.type));
  }

  Names& namesOf(std::optional<BehaviorId> owner) { return owner ? locals_[static_cast<size_t>(*owner)] : shared_; }

  std::string nameOf(Operand operand) const {
    const Names& names = operand.in(Space::Local) ? locals_[static_cast<size_t>(behavior_)] : shared_;
    if (const auto found = names.find(operand.key()); found != names.end()) return found->second;
    if (operand == kSelf) return "$self";
    if (operand == kRandomState) return "$random";
    if (operand.in(Space::Constant)) return constantText(program_.constants[operand.index()]);
    constexpr std::array<std::string_view, 5> kPrefixes = {"$g", "", "$r", "$t", "$l"};
    return concat(kPrefixes[static_cast<size_t>(operand.space())], operand.index());
  }

  std::string namesOf(std::span<const Operand> operands) const {
    std::string out;
    for (const Operand operand : operands) out += (out.empty() ? " " : ", ") + nameOf(operand);
    return out;
  }

  std::string subjectOf(const Instruction& instruction) const {
    switch (instruction.op) {
      case Op::JumpIf: return concat(instruction.mode != 0 ? " " : " not ", info(instruction.test).name);
      case Op::Begin:
      case Op::HostCall:
      case Op::Function: return concat(" ", quote(program_.kernels[instruction.extra].name));
      case Op::Inspect:
      case Op::Build: return concat(" ", quote(program_.procedures[instruction.extra].name));
      case Op::Peek: return concat(" ", quote(program_.variables[static_cast<VariableId>(instruction.extra)].name));
      case Op::Open:
      case Op::ListGet:
      case Op::ListSet:
      case Op::MapSet: return instruction.extra != 0 ? concat("+", instruction.extra) : "";
      case Op::FindState:
      case Op::SetState: return concat(" ", quote(program_.machines[static_cast<MachineId>(instruction.extra)].name));
      case Op::Send:
      case Op::Broadcast: return concat(" ", quote(program_.events[static_cast<EventId>(instruction.extra)].name));
      case Op::Spawn: return concat(" ", quote(program_.behaviors[program_.spawns[instruction.extra].behavior].name));
      default: return "";
    }
  }

  std::string inputsOf(const Instruction& instruction) const {
    const std::span<const Operand> inputs = program_.code.inputs(instruction);
    if (instruction.op != Op::SetState || !inputs[0].in(Space::Constant)) return namesOf(inputs);
    const StateTree& tree = *program_.machines[static_cast<MachineId>(instruction.extra)].tree;
    return concat(" to ", quote(tree[static_cast<StateId>(program_.constants[inputs[0].index()])].name));
  }

  std::string describe(const Instruction& instruction) const {
    const OpInfo& op = info(instruction.op);
    std::string out = instruction.outputs > 0 ? namesOf(program_.code.outputs(instruction)).substr(1) + " = " : "";
    out += concat(op.name, subjectOf(instruction), inputsOf(instruction));
    return op.has(OpInfo::kTarget) ? concat(out, " -> ", instruction.extra) : out;
  }

  const Program& program_;
  BehaviorId behavior_{};  // Of the flow being listed, whose columns these are even inside a call.
  Names shared_;
  std::vector<Names> locals_;
  std::multimap<uint32_t, uint32_t> entries_;
};

}  // namespace

std::string listing(const Program& program) { return Lister(program).list(); }

}  // namespace etho
