#include "runtime/save/binding.hpp"
#include "schema/names.hpp"

namespace etho {
namespace {

constexpr size_t kWorkPerKept = 64;

}  // namespace

std::vector<const Kept*> pointersTo(const std::vector<Kept>& kept) {
  std::vector<const Kept*> all;
  all.reserve(kept.size());
  for (const Kept& one : kept) all.push_back(&one);
  return all;
}

Binding::Binding(Restoring& restoring, ValueReader& values, std::optional<BehaviorId> owner, Part declarations,
                 std::vector<const Kept*> kept, std::string_view function)
    : restoring_(restoring),
      values_(values),
      owner_(owner),
      function_(function),
      declarations_(declarations),
      savedCount_(declarations.size()) {
  restoring.spend((kept.size() + savedCount_) * kWorkPerKept);
  std::sort(kept.begin(), kept.end(), [](const Kept* a, const Kept* b) { return *a < *b; });
  for (const Kept* one : kept) targets_.push_back({one});
  for (size_t index = 0; index < savedCount_; ++index) match(declarations.item(index), index);

  for (const Target& target : targets_) {
    if (!target.source && target.kept->kind == Kept::Kind::Machine)
      findings_.push_back(&restoring.findings.note(subjectOf(*target.kept), "the machine is new, and starts now"));
  }
}

void Binding::noteMissingOutputs(const std::set<std::string_view>& nodes) {
  for (const Target& target : targets_) {
    const Kept& kept = *target.kept;
    if (!target.source && !target.isRetyped && kept.kind == Kept::Kind::Output && kept.isRead &&
        nodes.contains(kept.node))
      findings_.push_back(&restoring_.findings.note(
          subjectOf(kept), "a waiting flow has no value for this output, and reads its default"));
  }
}

// By the names that it has now.
Kept Binding::identify(Part declaration) const {
  const auto kind = std::find(kKeptKinds.begin(), kKeptKinds.end(), declaration["kind"].text());
  if (kind == kKeptKinds.end()) declaration["kind"].fail("there is no such kind");
  const std::string_view name = declaration["name"].text();
  Kept saved{static_cast<Kept::Kind>(kind - kKeptKinds.begin()), std::string(name)};
  const Program& program = restoring_.program;
  const std::string_view owner = owner_ ? std::string_view(program.behaviors[*owner_].name) : "";
  if (saved.kind < Kept::Kind::Memory && function_.empty()) {
    saved.name = renamed(program, saved.kind == Kept::Kind::Variable ? Rename::Kind::Variable : Rename::Kind::Machine,
                         owner, name);
  } else if (const std::optional<Part> node = declaration.find("node"); node && owner_) {
    saved.node = restoring_.node(*owner_, node->text());
    saved.nodeType = declaration["node_type"].text();
    const auto ofNode = std::partition_point(targets_.begin(), targets_.end(), [&](const Target& one) {
      return std::tie(one.kept->kind, one.kept->node) < std::tie(saved.kind, saved.node);
    });
    if (ofNode != targets_.end() && ofNode->kept->node == saved.node && ofNode->kept->run)
      saved.name = renamed(program, Rename::Kind::Variable, program.behaviors[*ofNode->kept->run].name, name);
  }
  return saved;
}

std::string Binding::subjectOf(const Kept& kept) const {
  const std::string owner = owner_ ? restoring_.program.behaviors[*owner_].name + "." : "";
  if (kept.kind == Kept::Kind::Output) return concat(owner, kept.node, kept.node.empty() ? "" : ".", kept.name);
  return owner + (kept.node.empty() ? nodeName(function_, kept.name) : kept.node);
}

std::string Binding::whyGone(const Kept& saved) const {
  const Program& program = restoring_.program;
  const bool isVariable = saved.kind == Kept::Kind::Variable;
  const bool isGlobal =
      isVariable ? program.globalVariables.contains(saved.name) : program.globalMachines.contains(saved.name);
  const auto hasIt = [&](const Behavior& one) {
    return isVariable ? one.variables.contains(saved.name) : one.machines.contains(saved.name);
  };
  const bool isLocal = !owner_ && std::any_of(program.behaviors.begin(), program.behaviors.end(), hasIt);
  return concat("the ", isVariable ? "variable" : "machine",
                isGlobal  ? " is global now"
                : isLocal ? " is local now"
                          : " is gone");
}

void Binding::match(Part declaration, size_t index) {
  const Kept saved = identify(declaration);
  const auto target =
      std::partition_point(targets_.begin(), targets_.end(), [&](const Target& one) { return *one.kept < saved; });
  const auto lose = [&](std::string message) {
    findings_.push_back(&restoring_.findings.loss(subjectOf(saved), std::move(message)));
  };
  const bool isThere = target != targets_.end() && !(saved < *target->kept) &&
                       restoring_.isSameNodeType(saved.nodeType, target->kept->nodeType);
  if (!isThere || target->source) {
    // Nothing could read the other kinds any more.
    if (saved.kind == Kept::Kind::Memory)
      lostMemories_.emplace_back(
          index, &restoring_.findings.loss(subjectOf(saved),
                                           concat("the ", quote(saved.nodeType), " is gone, with what it remembered")));
    if (saved.kind < Kept::Kind::Memory)
      lose(isThere
               ? concat("two of the save's names stand for it, and ", quote(declaration["name"].text()), " is dropped")
               : whyGone(saved));
    return;
  }

  const Kept& kept = *target->kept;
  if (kept.kind == Kept::Kind::Machine) {
    target->machine =
        std::make_unique<MachineReader>(restoring_, restoring_.program.machines[kept.machine], declaration["states"]);
  } else if ((target->conversion = values_.conversion(declaration["type"].text(), kept.type)) == nullptr) {
    if (kept.isRead)
      lose(concat("it was of type ", quote(declaration["type"].text()), ", and is now ", withArticle(kept.type)));
    target->isRetyped = true;
    return;
  }
  target->source = index;
}

const Kept* Binding::lacking() const {
  for (const Target& target : targets_) {
    const Kept& kept = *target.kept;
    if (kept.kind == Kept::Kind::Progress && !target.source &&
        (target.isRetyped || (!kept.ifMissing && !kept.slots[0].in(Space::Constant))))
      return &kept;
  }
  return nullptr;
}

void Binding::readOne(Target& target, Part value, Cells cells, Row row, Time now) {
  const Kept& kept = *target.kept;
  if (target.machine) return target.machine->read(value, cells, row, now);
  ValueSlots slots;
  std::fill_n(slots.begin(), kept.slots.size(), 0);
  if (kept.form == Kept::Form::State) {
    slots[0] =
        restoring_.state(restoring_.program.machines[kept.machine], values_.follow(value).bytes()).value_or(kNoState);
  } else {
    values_.read(*target.conversion, value, slots.data());
    for (const uint16_t slot : kept.type.references()) restoring_.store.heap.release(cells[kept.slots[slot]]);
  }
  if (kept.form == Kept::Form::Time) slots[0] += toSlot(now);
  for (size_t i = 0; i < kept.slots.size(); ++i) {
    if (!kept.slots[i].in(Space::Constant)) cells[kept.slots[i]] = slots[i] ^ kept.mask;
  }
}

void Binding::fillIn(const Kept& kept, Cells cells, Row row) {
  const Program& program = restoring_.program;
  if (kept.kind == Kept::Kind::Machine) {
    const Machine& machine = program.machines[kept.machine];
    restoring_.reentries.push_back({&machine, row, machine.tree->start(), MoveMode::Start});
  } else if (kept.ifMissing) {
    cells[kept.slots[0]] = *kept.ifMissing;
  } else if (kept.kind == Kept::Kind::Variable && kept.slots[0].in(Space::Register)) {
    ValueSlots slots;
    std::fill_n(slots.begin(), kept.slots.size(), 0);
    restoring_.store.heap.store(program.variables[kept.variable].initial, kept.type, slots.data());
    for (size_t i = 0; i < kept.slots.size(); ++i) cells[kept.slots[i]] = slots[i];
  }
}

}  // namespace etho
